// Stepping through each scroller, so that lazy and virtualised content gets rendered.

import { elementOf } from '../../observe/page/identity.js'
import { scrolls, serialOf } from '../../observe/page/markup.js'
import { closest, walk } from '../../observe/page/tree.js'
import { watch } from './settle.js'
import { isScriptless, nextTask } from './timing.js'

const maxScrollers = 8
const frameLimit = 300
/** Steps overlap, so that Go can tell what stayed from what is new. */
const stride = 0.85

/**
 * @typedef {object} Run
 * @property {Element} root
 * @property {Map<Element, number>} visited each scroller, and where it stood
 * @property {Element} [current]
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
    if (!run || records.every((record) => record.type === 'attributes' && record.attributeName === 'style')) return
    run.changed = true
    run.wake?.()
  })
  run = { root: elementOf(id) ?? document.documentElement, visited: new Map(), observer, changed: false }
}

/**
 * Moves on to the top of the largest scroller not yet visited: those in the root, or else the one around it.
 * @returns {Promise<boolean>} false when there is none left
 */
export async function nextScroller() {
  if (!run || run.visited.size >= maxScrollers) return false
  const { root, visited } = run
  /** @type {Element[]} */
  const found = []
  walk(root, (node) => void (node instanceof Element && scrolls(node) && found.push(node)))
  if (!found.length) found.push(closest(root, scrolls) ?? document.scrollingElement ?? root)
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight
  const next = found.filter((element) => !visited.has(element)).sort((a, b) => area(b) - area(a))[0]
  if (!next) return false
  visited.set(next, next.scrollTop)
  run.current = next
  const before = next.scrollTop
  next.scrollTo({ top: -1e9, behavior: 'instant' })
  // What was rendered for the old position must not be taken for the top.
  if (next.scrollTop !== before) await heardOf(next).then(() => changeWithin(150))
  return true
}

/**
 * @param {boolean} move whether to scroll a step first
 * @param {number} patience how many milliseconds to wait for a change, beyond the next frame
 * @returns {Promise<{changed: boolean, atEnd: boolean, top: number, bottom: number, serial: number}>}
 *   whether the page changed since the last call, and the part of the scroller that now shows
 */
export async function scrollOnward(move, patience) {
  const scroller = run?.current
  if (!run || !scroller) throw new Error('no scroller is being read')
  if (move) scroller.scrollBy({ top: scroller.clientHeight * stride, behavior: 'instant' })
  await heardOf(scroller)
  await changeWithin(patience)
  const changed = run.changed
  run.changed = false
  const [top, bottom] = [scroller.scrollTop, scroller.scrollTop + scroller.clientHeight]
  const reversed = getComputedStyle(scroller).flexDirection === 'column-reverse'
  const pastRoot = !run.root.contains(scroller) && run.root.getBoundingClientRect().bottom < windowTop(scroller)
  const atEnd = pastRoot || (reversed ? top >= -2 : bottom >= scroller.scrollHeight - 2)
  return { changed, atEnd, top, bottom, serial: scroller === document.scrollingElement ? 0 : serialOf(scroller) }
}

/** @param {Element} scroller */
function windowTop(scroller) {
  return scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top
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
  for (const [scroller, top] of run?.visited ?? []) scroller.scrollTo({ top, behavior: 'instant' })
  run = undefined
}
