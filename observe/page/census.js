// What must be known of the whole document before part of it is walked.

import { hasMetShadow, rootsIn } from './tree.js'

/** Past this many elements we stop looking for shadow roots and listeners. */
const maxElements = 200_000

/**
 * Counts the nodes that we can reach. The debugger counts those in closed shadow roots too, so a difference tells Go
 * that there are roots to adopt.
 * @param {boolean} thorough look for open shadow roots, even if the document has had none so far
 */
export function countNodes(thorough) {
  const top = document.documentElement
  if (!top) return 0
  let count = document.evaluate('count(descendant-or-self::node())', top, null, XPathResult.NUMBER_TYPE).numberValue
  for (const root of thorough || hasMetShadow() ? allRoots() : []) {
    if (!(root instanceof ShadowRoot)) continue
    const walker = document.createTreeWalker(root)
    while (walker.nextNode()) count++
  }
  return count
}

/** @returns {(Document | Element | ShadowRoot)[]} the document, and its shadow roots unless it is huge */
export const allRoots = () => (isHuge() ? [document] : rootsIn())

export const ownDocument = () => document

export function isHuge() {
  return document.getElementsByTagName('*').length > maxElements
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
