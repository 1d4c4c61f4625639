// What the page listens for on a few nodes. Only the debugger knows, so we name the nodes, and Go brings the answer.

import { parentOf } from '../../observe/page/tree.js'

/** @type {EventTarget[]} the window comes first, as Go cannot get at it through a node */
let asked = []
/** @type {Map<EventTarget, string[]>} */
let known = new Map()

/**
 * @param {Element | null | undefined} element
 * @returns {Element[]} it and its ancestors, which an event at it passes
 */
export function pathOf(element) {
  const path = []
  for (let above = element; above; above = parentOf(above)) path.push(above)
  return path
}

/** @param {Element[]} elements the window and the document are always asked about */
export function askAbout(elements) {
  asked = [window, document, ...new Set(elements)]
  known = new Map()
}

/** @param {number} index */
export const askedNode = (index) => asked[index] ?? null

/** @param {string[][]} types of the listeners of each that was asked about */
export function noteListeners(types) {
  known = new Map(asked.map((target, i) => [target, types[i]]))
  asked = []
}

/**
 * @param {RegExp} types
 * @returns {(target: EventTarget) => boolean}
 */
export const listensFor = (types) => (target) => !!known.get(target)?.some((type) => types.test(type))
