// Whether the row under the pointer is still the same after a click. Its text may change either because the click
// marked it, as Unread becomes Read, or because the row went and its elements now show the next.

import { Items } from '../../observe/page/items.js'
import { checkStateOf } from './controls.js'

const neighboursCompared = 10
const maxBoxes = 500

/**
 * @param {Items} items
 * @param {Element} row
 */
function wordsOf(items, row) {
  return items.piecesOf(row).flatMap(({ text }) => text.match(/[\p{L}\p{N}]+(?:[.,:/-]\p{N}+)*/gu) ?? [])
}

/** @param {Element} row */
function neighboursOf(row) {
  const found = []
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    for (let other = row[side], i = 0; other && i < neighboursCompared; other = other[side], i++) found.push(other)
  }
  return found
}

/**
 * @param {Element} element
 * @returns {(later: Element) => boolean} whether an element's row still has a word that set this one's apart, or else
 *   stands among the same others and is none of them
 */
export function rememberRow(element) {
  const items = new Items()
  const row = items.around(element)?.element
  if (!row) return () => true
  const others = neighboursOf(row).map((other) => wordsOf(items, other))
  const telling = wordsOf(items, row).filter((word) => !others.some((words) => words.includes(word)))
  return (later) => {
    const now = new Items()
    const laterRow = now.around(later)?.element
    if (!laterRow) return false
    const words = wordsOf(now, laterRow)
    const around = neighboursOf(laterRow).map((other) => wordsOf(now, other))
    const isInPlace = others.length > 0 && JSON.stringify(around) === JSON.stringify(others)
    return (
      words.some((word) => telling.includes(word)) || (isInPlace && !others.some((other) => `${other}` === `${words}`))
    )
  }
}

/**
 * A list may answer a tick by moving or dropping the item, and showing the next in the same elements.
 * @param {Element} box
 * @param {boolean} wanted
 * @returns {(() => boolean | 'mixed' | undefined) | undefined} gives the state of the box's item, if that has happened
 */
export function followItem(box, wanted) {
  const list = new Items().around(box)?.element.parentElement
  if (!list || list.childElementCount < 2) return
  const isSameRow = rememberRow(box)
  const name = box.getAttribute('name')
  return () => {
    if (!box.isConnected || isSameRow(box)) return
    const boxes = [...list.querySelectorAll(CSS.escape(box.localName))].slice(0, maxBoxes)
    const moved = boxes.filter((other) => checkStateOf(other) !== undefined && isSameRow(other))
    if (!moved.length) return boxes.length < maxBoxes ? wanted : undefined
    return checkStateOf(moved.find((other) => other.getAttribute('name') === name) ?? moved[0])
  }
}
