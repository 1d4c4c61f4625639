// Whether a drag that is not native did anything. No event says so, so the page is compared with how it was.

import { allRoots } from '../../observe/page/census.js'
import { elementOf } from '../../observe/page/identity.js'
import { affordanceOf } from '../../observe/page/listeners.js'
import { closest } from '../../observe/page/tree.js'
import { currentGuard } from './guard.js'
import { isScriptless, nextFrame } from './timing.js'

/** A page may take this long to show what it made of a drop, or to slide the source back. */
const answerLimit = 1000

/** @type {{source: Element, goal: Element, look: string, shown?: boolean} | undefined} */
let before
/** @type {AbortController | undefined} */
let watching

/**
 * Notes how the page looks at the next press.
 * @param {number} goalId
 */
export function watchDrag(goalId) {
  before = undefined
  watching?.abort()
  watching = new AbortController()
  const note = () => {
    const [source, goal] = [currentGuard()?.element, elementOf(goalId)]
    if (source && goal && ![source, goal].some(isOpaque)) before = { source, goal, look: lookOf(source, goal) }
  }
  addEventListener('pointerdown', note, { capture: true, once: true, signal: watching.signal })
}

/** Notes, before the release, whether the page shows the drag. */
export function noteDragShown() {
  if (before) before.shown = lookOf(before.source, before.goal) !== before.look
}

/** @returns {boolean} whether a script listens at either end but drew nothing, so that its answer may be unseen too */
export function dragMayBeUnseen() {
  if (!before || before.shown) return false
  return [before.source, before.goal].some((end) => closest(end, (above) => affordanceOf(above, '') !== ''))
}

/** @returns {Promise<boolean>} whether the page is, and stays, just as it was before the press */
export async function dragWasIgnored() {
  await nextFrame()
  watching?.abort()
  if (!before) return false
  const { source, goal, look } = before
  if (isScriptless()) return lookOf(source, goal) === look
  for (const deadline = performance.now() + answerLimit; performance.now() < deadline; ) {
    const sliding = source.getAnimations().some((animation) => animation.playState === 'running')
    if (!sliding && lookOf(source, goal) !== look) return false
    await new Promise((resolve) => setTimeout(resolve, 50))
  }
  return lookOf(source, goal) === look
}

/**
 * What these show cannot be compared.
 * @param {Element} element
 */
function isOpaque(element) {
  const tags = 'canvas,video,iframe,embed,object'
  return (
    element.matches(tags) || !!element.querySelector(tags) || !!element.parentElement?.querySelector(':scope > canvas')
  )
}

/**
 * @param {Element} source
 * @param {Element} goal
 */
function lookOf(source, goal) {
  // A source that has snapped back often keeps a style that moves it by nothing, so its box stands for its style.
  const own = source.outerHTML
  const unstyled = own.replace(/^(<[^>]*?) style="[^"]*"/, '$1')
  const markup = allRoots().map((root) => [
    (root instanceof Document ? root.documentElement : root).innerHTML
      .replace(own, () => unstyled)
      .replace(/ (style|class)=""/g, ''),
    [...root.querySelectorAll('input')].map((input) => [input.value, input.checked]),
    [...root.querySelectorAll('textarea')].map((area) => area.value),
  ])
  return JSON.stringify([markup, source.getBoundingClientRect(), goal.getBoundingClientRect()])
}
