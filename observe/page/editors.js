// Code editors that draw their own text, and take keys through a field that is out of sight and holds at most a scrap of it.

import { styleOf } from './style.js'
import { closest, parentOf } from './tree.js'

/** No field that a person reads is this small, which is about a character. */
const speck = 12

/**
 * @param {Element} field
 * @returns {Element | null} the editor for which it only takes the keys, if it is such a field
 */
export function editorAround(field) {
  const editor = takesKeysOnly(field) ? closest(parentOf(field), isRoomy) : null
  // A page or a form keeps such a field for the clipboard, or as a trap for robots.
  return editor && !editor.matches('html,body,form') ? editor : null
}

/** @param {Element} field */
function takesKeysOnly(field) {
  if (/** @type {{editContext?: unknown}} */ (field).editContext) return !field.hasChildNodes()
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility({ visibilityProperty: true })) return false
  const holder = parentOf(field)
  if (holder && styleOf(holder).overflow === 'hidden' && Math.max(...sizeOf(holder)) < speck) return true
  const [width, height] = sizeOf(field)
  return width < speck || (height < 3 * speck && styleOf(field).opacity === '0')
}

/** @param {Element} element */
function isRoomy(element) {
  return Math.min(...sizeOf(element)) >= speck
}

/** @param {Element} element */
function sizeOf(element) {
  const { width, height } = element.getBoundingClientRect()
  return [width, height]
}
