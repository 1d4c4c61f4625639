// Elements that are controls only by their listeners or cursor. The debugger finds the listeners; Go hands them over.

import { styleOf } from './style.js'
import { isSameKind } from './tree.js'

/** @type {WeakMap<Element, string>} */
const listening = new WeakMap()

/**
 * @param {string[]} kinds for each element 'clickable', 'draggable', 'dropzone', or '' once it no longer listens
 * @param {...(Node | null)} nodes
 */
export function markListeners(kinds, ...nodes) {
  for (const [i, node] of nodes.entries()) if (node instanceof Element) listening.set(node, kinds[i])
}

const controls = 'a[href],button,input,select,th,[role]'
const dragCursors = /^(grab|grabbing|move|(col|row|ew|ns)-resize)$/

/**
 * @param {Element} element one with no control role
 * @param {string} cursor its cursor, or '' if it only inherits its parent's
 * @returns {string} 'clickable', 'draggable', 'dropzone' or ''
 */
export function affordanceOf(element, cursor) {
  if (element.getAttribute('draggable') === 'true' || (cursor && dragCursors.test(cursor))) return 'draggable'
  const kind = cursor === 'pointer' ? 'clickable' : (listening.get(element) ?? delegatedKind(element))
  if (!kind || element === document.body || element === document.documentElement) return ''
  // A label is part of its control.
  if (element instanceof HTMLLabelElement && (element.control || namesAnother(element))) return ''
  if (!listening.get(element) && isFaceOfLabel(element)) return ''
  return cursor === 'pointer' || !isDelegate(element, kind) ? kind : ''
}

/**
 * A list, or a pane that fills the screen, listens on behalf of what is in it.
 * @param {Element} element
 * @param {string} kind
 */
function isDelegate(element, kind) {
  if (element.matches('ul,ol,table,tbody')) return true
  const { width, height } = element.getBoundingClientRect()
  if (element.childElementCount > 0 && width * height > (innerWidth * innerHeight) / 2) return true
  if (!isPlainList(element)) return false
  for (const item of element.children) listening.set(item, kind)
  return true
}

/**
 * Suggestions and menus are often bare elements in a box that floats over the page.
 * @param {Element} element
 */
function isPlainList(element) {
  const first = element.firstElementChild
  if (!first || element.childElementCount < 2 || !/absolute|fixed/.test(styleOf(element).position)) return false
  const isLikeFirst = (/** @type {Element} */ item) => isSameKind(item, first) && !!item.textContent?.trim()
  return [...element.children].every(isLikeFirst) && !element.querySelector(controls)
}

/**
 * The items of a list that listens are clickable, unless they hold controls, which are then what it listens for.
 * @param {Element} element
 */
function delegatedKind(element) {
  const tag = element.localName
  const list = (tag === 'li' || tag === 'tr') && element.parentElement
  if (!list) return ''
  const kind = listening.get(list) || (tag === 'tr' && list.parentElement && listening.get(list.parentElement))
  return kind && !element.querySelector(controls) ? kind : ''
}

/**
 * It draws a label's tick or holds all its words, unlike the "terms" that a label may lead to.
 * @param {Element} element
 */
function isFaceOfLabel(element) {
  const label = element.closest('label')
  return !!label?.control && ['', label.textContent?.trim()].includes(element.textContent?.trim())
}

/** @param {HTMLLabelElement} label */
function namesAnother(label) {
  const root = /** @type {ParentNode} */ (label.getRootNode())
  return !!label.id && !!root.querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`)
}
