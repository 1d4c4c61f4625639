// Code editors that draw their own text, and take keys through a field that is out of sight and holds at most a scrap of it.
//
// Setting or reading that field says nothing of the document. The clipboard events are the one interface that all of them
// have to the whole of it, and a paste is also spared the indenting and bracket closing that typed text gets. The events
// carry their own data, so the user's clipboard is not touched.

import { parentOf } from '../../observe/page/tree.js'

/** No field that a person reads is this small, which is about a character. */
const speck = 12

/**
 * @param {Element} element
 * @returns {boolean} whether it only takes the keys for an editor around it
 */
export function takesKeysOnly(element) {
  if (/** @type {{editContext?: unknown}} */ (element).editContext) return !element.hasChildNodes()
  if (!(element instanceof HTMLTextAreaElement)) return false
  const holder = parentOf(element)
  const clips = holder && getComputedStyle(holder).overflow === 'hidden'
  return isSpeck(element) || (!!clips && isSpeck(holder)) || (isOneLine(element) && isTransparent(element))
}

/** @param {Element} element */
function isSpeck(element) {
  const { width, height } = element.getBoundingClientRect()
  return width < speck || height < speck / 2
}

/** @param {Element} element */
function isOneLine(element) {
  return element.getBoundingClientRect().height < 3 * speck
}

/** @param {Element} element */
function isTransparent(element) {
  return getComputedStyle(element).opacity === '0'
}

/**
 * @param {Element} element
 * @param {'copy' | 'paste'} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} whether the page dealt with it
 */
function offer(element, type, clipboardData) {
  return !element.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  )
}

/**
 * @param {Element} element
 * @param {string} text
 * @returns {boolean} whether the editor took it
 */
export function pasteInto(element, text) {
  const data = new DataTransfer()
  data.setData('text/plain', text)
  return offer(element, 'paste', data)
}

/**
 * @param {Element} element
 * @returns {string | undefined} what is selected in the editor, unless it leaves copying to the browser
 */
export function copyFrom(element) {
  const data = new DataTransfer()
  return offer(element, 'copy', data) ? data.getData('text/plain') : undefined
}
