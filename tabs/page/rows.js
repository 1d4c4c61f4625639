// Whether the row under the pointer is still the same after a click. Its text may change either because the click
// marked it, as Unread becomes Read, or because the row went and its elements now show the next.

import { Items } from '../../observe/page/items.js'

const neighboursCompared = 10

/**
 * @param {Items} items
 * @param {Element} row
 */
function wordsOf(items, row) {
  return items.piecesOf(row).flatMap(({ text }) => text.match(/[\p{L}\p{N}]+(?:[.,:/-]\p{N}+)*/gu) ?? [])
}

/**
 * @param {Element} element
 * @returns {(later: Element) => boolean} whether an element's row still has a word that set this one's apart
 */
export function rememberRow(element) {
  const items = new Items()
  const row = items.around(element)?.element
  if (!row) return () => true
  const others = new Set()
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    for (let other = row[side], i = 0; other && i < neighboursCompared; other = other[side], i++)
      for (const word of wordsOf(items, other)) others.add(word)
  }
  const telling = wordsOf(items, row).filter((word) => !others.has(word))
  return (later) => {
    const now = new Items()
    const laterRow = now.around(later)?.element
    return !!laterRow && wordsOf(now, laterRow).some((word) => telling.includes(word))
  }
}
