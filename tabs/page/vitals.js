// Core Web Vitals. The browser buffers only the first few layout shifts and the slowest
// interactions, so the top document is watched from its start.

const keptInteractions = 10
const keptTasks = 10
const longTask = 50

/** @type {{time: number, element: string} | undefined} */
let largestPaint
let worstBurst = 0
let burst = { value: 0, first: 0, last: 0 }
/** @type {{id: number, duration: number, event: string, element: string}[]} */
let slowest = []
/** @type {{count: number, blockingMs: number, longest: {start: number, duration: number}[]}} */
const tasks = { count: 0, blockingMs: 0, longest: [] }

/** @param {number} ms */
const rounded = (ms) => Math.round(ms * 10) / 10

/** @param {unknown} node */
function label(node) {
  if (!(node instanceof Element)) return ''
  return (node.localName + (node.id ? `#${node.id}` : [...node.classList].map((name) => `.${name}`).join(''))).slice(
    0,
    100,
  )
}

/** @param {any} entry */
function noteShift({ hadRecentInput, startTime, value }) {
  if (hadRecentInput) return
  // CLS is the worst burst: shifts under 1 s apart, for up to 5 s.
  if (!burst.value || startTime - burst.last >= 1000 || startTime - burst.first >= 5000)
    burst = { value: 0, first: startTime, last: 0 }
  burst.value += value
  burst.last = startTime
  worstBurst = Math.max(worstBurst, burst.value)
}

/** @param {any} entry */
function noteInteraction({ interactionId: id, duration, name, target }) {
  if (!id || slowest.some((known) => known.id === id && known.duration >= duration)) return
  slowest = [...slowest.filter((known) => known.id !== id), { id, duration, event: name, element: label(target) }]
    .sort((a, b) => b.duration - a.duration)
    .slice(0, keptInteractions)
}

/** @param {PerformanceEntry} entry */
function noteTask({ startTime, duration }) {
  tasks.count++
  tasks.blockingMs += duration - longTask
  tasks.longest = [...tasks.longest, { start: rounded(startTime), duration }]
    .sort((a, b) => b.duration - a.duration)
    .slice(0, keptTasks)
}

/** @type {Record<string, (entry: any) => void>} */
const notes = {
  'largest-contentful-paint': ({ startTime, element }) => {
    largestPaint = { time: startTime, element: label(element) }
  },
  'layout-shift': noteShift,
  'first-input': noteInteraction,
  event: noteInteraction,
  longtask: noteTask,
}

/** @param {PerformanceEntry[]} entries */
function note(entries) {
  for (const entry of entries) notes[entry.entryType](entry)
}

const observer = new PerformanceObserver((list) => note(list.getEntries()))
if (window === top) {
  for (const type in notes)
    observer.observe(
      /** @type {PerformanceObserverInit} */ ({
        type,
        buffered: true,
        ...(type === 'event' && { durationThreshold: 16 }),
      }),
    )
}

/** The vitals of this document so far. */
export function vitals() {
  note(observer.takeRecords())
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))
  const [firstPaint] = performance.getEntriesByName('first-contentful-paint')
  const interactions = /** @type {{interactionCount?: number}} */ (performance).interactionCount ?? slowest.length
  // INP forgives the worst of every fifty.
  const slow = slowest[Math.min(slowest.length - 1, Math.floor(interactions / 50))]
  return {
    lcp: largestPaint && rounded(largestPaint.time),
    lcpElement: largestPaint?.element,
    cls: Math.round(worstBurst * 1e4) / 1e4,
    inp: slow?.duration,
    inpTarget: slow && `${slow.event} ${slow.element}`.trim(),
    fcp: firstPaint && rounded(firstPaint.startTime),
    ttfb: navigation && rounded(navigation.responseStart),
    longTasks: tasks.longest,
    longTaskCount: tasks.count,
    blockingMs: tasks.blockingMs,
  }
}
