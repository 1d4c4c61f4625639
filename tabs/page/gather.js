// Stepping through each scroller, so that lazy and virtualised content gets rendered.

import { elementOf } from '../../observe/page/identity.js'
import { touches } from '../../observe/page/rects.js'
import { isRightToLeft, scrollsAcross, scrollsDown, serialOf, windowOf } from '../../observe/page/spots.js'
import { styleOf } from '../../observe/page/style.js'
import { closest, contains, parentOf, walk } from '../../observe/page/tree.js'
import { watch } from './settle.js'
import { isScriptless, nextTask } from './timing.js'

/** Of a page's scrollers, only the largest are likely to be feeds. */
const likelyFeeds = 3
const frameLimit = 300
/** Steps overlap, so that Go can tell what stayed from what is new. */
const stride = 0.85
/** How long to wait at the end of a scroller that is likely to get more, and of one that just might. */
const [longWait, shortWait] = [1000, 200]

/**
 * @typedef {object} Sweep one pass through a scroller from side to side
 * @property {Element} scroller
 * @property {number} width of its content at the start
 * @property {boolean} isFirst
 */

/**
 * @typedef {object} Run
 * @property {Element} root
 * @property {Map<Element, number>} tops each scroller that was moved down, and where it stood
 * @property {Map<Element, number>} lefts the same for those that were moved sideways
 * @property {Set<Element>} lively those whose content changed in their last sweep
 * @property {Element} [current]
 * @property {number} [history] the height of its content, if it stood at its end as a chat does
 * @property {Element[]} [waiting] the scrollers still to be swept where the current one stands
 * @property {Sweep} [sweep]
 * @property {MutationObserver} observer
 * @property {boolean} changed since Go last heard
 * @property {() => void} [wake]
 */

/** @type {Run | undefined} */
let run

/** @param {number} id of the element whose content is wanted, or 0 for the document */
export function startScrolling(id) {
  restoreScrollers()
  const observer = watch((records) => {
    const news = records.filter((record) => record.type !== 'attributes' || record.attributeName !== 'style')
    if (!run || !news.length) return
    const swept = run.sweep?.scroller
    if (swept && news.some((record) => contains(swept, record.target))) run.lively.add(swept)
    run.changed = true
    run.wake?.()
  })
  const root = elementOf(id) ?? document.documentElement
  run = { root, tops: new Map(), lefts: new Map(), lively: new Set(), observer, changed: false }
}

/**
 * @param {Element} root
 * @param {(element: Element) => boolean} scrolls
 */
function scrollersIn(root, scrolls) {
  /** @type {Element[]} */
  const found = []
  walk(root, (node) => void (node instanceof Element && scrolls(node) && found.push(node)))
  return found
}

/**
 * Moves on to the top of the largest scroller not yet visited: those in the root, or else the one around it.
 * @returns {Promise<boolean>} false when there is none left
 */
export async function nextScroller() {
  if (!run) return false
  const { root, tops } = run
  const found = scrollersIn(root, scrollsDown)
  if (!found.length) found.push(closest(root, scrollsDown) ?? document.scrollingElement ?? root)
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight
  const open = found.filter((element) => !tops.has(element)).sort((a, b) => area(b) - area(a))
  const next = open.find((element) => !open.some((other) => other !== element && contains(other, element)))
  if (!next) return false
  tops.set(next, next.scrollTop)
  const standsAtEnd = next.scrollHeight > next.clientHeight && positionDown(run, next).atEnd
  Object.assign(run, {
    current: next,
    waiting: undefined,
    history: standsAtEnd ? next.scrollHeight : undefined,
    changed: true,
  })
  await rewind(next, { top: -1e9 })
  return true
}

/**
 * Moves on to the start of the next scroller that runs sideways and is in sight. One whose content stayed the same in
 * its last sweep has nothing more to show.
 * @returns {Promise<boolean>} false when there is none left
 */
export async function nextSideways() {
  if (!run?.current) return false
  const { root, current, lefts, lively } = run
  const isWanted = (/** @type {Element} */ scroller) =>
    (!lefts.has(scroller) || lively.has(scroller)) &&
    scroller.localName !== 'pre' &&
    (contains(scroller, current) || (contains(current, scroller) && touches(windowOf(scroller), windowOf(current))))
  run.waiting ??= [closest(parentOf(root), scrollsAcross) ?? [], scrollersIn(root, scrollsAcross)].flat()
  run.waiting = run.waiting.filter(isWanted)
  const scroller = run.waiting.shift()
  run.sweep = scroller && { scroller, width: scroller.scrollWidth, isFirst: !lefts.has(scroller) }
  if (!scroller) {
    run.waiting = undefined
    return false
  }
  if (!lefts.has(scroller)) lefts.set(scroller, scroller.scrollLeft)
  lively.delete(scroller)
  await rewind(scroller, { left: 0 })
  return true
}

/**
 * @param {Element} scroller
 * @param {ScrollToOptions} start
 */
async function rewind(scroller, start) {
  const [top, left] = [scroller.scrollTop, scroller.scrollLeft]
  scroller.scrollTo({ ...start, behavior: 'instant' })
  if (!run || (scroller.scrollTop === top && scroller.scrollLeft === left)) return
  // What was rendered for the old position must not be taken for the start.
  run.changed = false
  await heardOf(scroller)
  await changeWithin(150)
  run.changed = true
}

/**
 * @param {'up' | 'down' | 'across'} direction across is for the scroller of the sweep
 * @param {boolean} move whether to scroll a step first
 * @param {number} patience how many milliseconds to wait for a change, beyond the next frame
 * @returns {Promise<object>} a scrollState: whether the page changed since the last call, and what now shows
 */
export async function scrollOnward(direction, move, patience) {
  const sweep = direction === 'across' && run?.sweep
  const scroller = sweep ? sweep.scroller : run?.current
  if (!run || !scroller) throw new Error('no scroller is being read')
  const from = move ? Math.abs(scroller.scrollLeft) : -1
  const across = scroller.clientWidth * (isRightToLeft(scroller) ? -stride : stride)
  const step = sweep ? { left: across } : { top: scroller.clientHeight * stride }
  if (move) scroller.scrollBy({ ...step, behavior: 'instant' })
  await heardOf(scroller)
  // The step down before it lets the page see its top being reached anew.
  if (move && direction === 'up') await rewind(scroller, { top: -1e9 })
  await changeWithin(patience)
  const changed = run.changed
  run.changed = false
  const position = sweep ? positionAcross(sweep, from) : positionDown(run, scroller)
  const climb = direction === 'up' && climbOf(run, scroller)
  const isAround = scroller === document.scrollingElement || !contains(run.root, scroller)
  return { ...position, ...climb, changed, direction, serial: isAround ? 0 : serialOf(scroller) }
}

/**
 * A history loads its older part at the top, and is at its end there once it has stopped growing.
 * @param {Run} run
 * @param {Element} scroller
 */
function climbOf(run, scroller) {
  if (run.history === undefined) return { atEnd: true, plain: true }
  const growth = scroller.scrollHeight - run.history
  run.history = scroller.scrollHeight
  const top = run.tops.get(scroller) ?? 0
  if (top > 0) run.tops.set(scroller, top + growth)
  return { atEnd: growth <= 0, plain: growth > 0, endWait: longWait }
}

/**
 * @param {Run} run
 * @param {Element} scroller
 */
function positionDown({ root, tops }, scroller) {
  const [start, end] = [scroller.scrollTop, scroller.scrollTop + scroller.clientHeight]
  const reversed = styleOf(scroller).flexDirection === 'column-reverse'
  const pastRoot = !root.contains(scroller) && root.getBoundingClientRect().bottom < windowOf(scroller).top
  const atEnd = pastRoot || (reversed ? start >= -2 : end >= scroller.scrollHeight - 2)
  return { start, end, atEnd, endWait: start && tops.size <= likelyFeeds ? longWait : shortWait }
}

/**
 * @param {Sweep} sweep
 * @param {number} from where it stood before this step
 */
function positionAcross({ scroller, width, isFirst }, from) {
  const start = Math.abs(scroller.scrollLeft)
  const end = start + scroller.clientWidth
  // A carousel that loops puts itself back.
  const atEnd = start <= from || end >= scroller.scrollWidth - 2
  const mayGrow = isFirst && !scroller.querySelector('tr,[role=row]')
  return { start, end, atEnd, endWait: scroller.scrollWidth > width ? longWait : mayGrow ? shortWait : 0 }
}

/**
 * Resolves once the page has heard of a scroll, which takes a frame. Where none comes, as in a
 * cross-site frame that is off screen, we tell it ourselves.
 * @param {Element} scroller
 */
async function heardOf(scroller) {
  if (isScriptless()) return
  const drawn = await new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true))
    setTimeout(resolve, frameLimit, false)
  })
  const isPage = scroller === document.scrollingElement
  if (!drawn) (isPage ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: isPage }))
  await nextTask()
}

/** @param {number} limit in milliseconds */
function changeWithin(limit) {
  return new Promise((resolve) => {
    if (!run || run.changed || !limit || isScriptless()) return resolve(undefined)
    run.wake = () => resolve(undefined)
    setTimeout(resolve, limit)
  })
}

/** Puts each scroller back where it was. */
export function restoreScrollers() {
  run?.observer.disconnect()
  for (const [scroller, top] of run?.tops ?? []) scroller.scrollTo({ top, behavior: 'instant' })
  for (const [scroller, left] of run?.lefts ?? []) scroller.scrollTo({ left, behavior: 'instant' })
  run = undefined
}
