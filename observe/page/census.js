// What must be known of the whole document before part of it is walked.

import { isClobbered, parentOf, shadowOf } from './tree.js'

/** Past this many elements we stop looking for shadow roots, listeners and fixed elements. */
const maxElements = 200_000

/**
 * Counts the nodes that we can reach. The debugger counts those in closed shadow roots too, so a difference tells Go
 * that there are roots to adopt.
 */
export function countNodes() {
  const shown = NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT | NodeFilter.SHOW_CDATA_SECTION
  let count = 0
  const roots = eachElement(() => count++)
  for (const root of roots) {
    const walker = document.createTreeWalker(root, shown)
    while (walker.nextNode()) count++
  }
  return count
}

export const allRoots = () => eachElement(() => {})

export const ownDocument = () => document

export function isHuge() {
  return document.getElementsByTagName('*').length > maxElements
}

/**
 * @param {(element: Element) => unknown} visit
 * @returns {(Element | ShadowRoot)[]} the roots that were searched
 */
function eachElement(visit) {
  /** @type {(Element | ShadowRoot)[]} */
  const roots = document.documentElement ? [document.documentElement] : []
  let left = maxElements
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT)
    let element = /** @type {Element | null} */ (root instanceof Element ? root : walker.nextNode())
    for (; element && left-- > 0; element = /** @type {Element | null} */ (walker.nextNode())) {
      visit(element)
      const shadow = shadowOf(element)
      if (shadow) roots.push(shadow)
    }
  }
  return roots
}

/**
 * A fixed element can be on screen while its ancestors are not, so a walk may not skip those.
 * @returns {Set<Element>} the fixed elements and their ancestors
 */
export function pathsToFixed() {
  /** @type {Set<Element>} */
  const paths = new Set()
  eachElement((element) => {
    if (isClobbered(element)) return
    // Only what is fixed or not rendered has no offsetParent, which is cheaper to ask for than a style.
    if (/** @type {HTMLElement} */ (element).offsetParent !== null || !element.checkVisibility()) return
    if (getComputedStyle(element).position !== 'fixed') return
    for (let above = /** @type {Element | null} */ (element); above && !paths.has(above); above = parentOf(above)) {
      paths.add(above)
    }
  })
  return paths
}

/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap()

/**
 * Tells us which frame an <iframe> holds, so that Go can put the frame's capture in its place.
 * @param {Element} owner
 * @param {string} frameId
 */
export function markFrame(owner, frameId) {
  frameIds.set(owner, frameId)
}
