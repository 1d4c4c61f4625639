// Children that are shown in another order than the document's.

import { styleOf } from './style.js'
import { childrenOf, shadowOf } from './tree.js'

/** @typedef {import('./place.js').Place} Place */

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Place} place
 * @returns {Node[] | null} its children from top to bottom, if the document may have them otherwise
 */
export function reordered(element, style, place) {
  // A chat that keeps to its end lists its newest message first.
  if (place.display === 'flex' && style.flexDirection === 'column-reverse') return childrenOf(element).reverse()
  return place.inScroller || place.absolute ? pooledRows(element, place) : null
}

/**
 * A virtualised list moves a pool of rows about, so their order in the document is not the order on the screen.
 * @param {Element} list
 * @param {Place} place
 * @returns {Element[] | null} its rows from top to bottom, if it is such a list
 */
function pooledRows(list, { inScroller, box }) {
  const [first, last] = [list.firstElementChild, list.lastElementChild]
  if (!first || !last || first.nextElementSibling === last || first === last || first.localName !== last.localName)
    return null
  if (styleOf(first).position !== 'absolute' || styleOf(last).position !== 'absolute') return null
  if (!inScroller && [first, last].some((row) => row.getBoundingClientRect().width !== box?.width)) return null
  if (shadowOf(list) || [...list.childNodes].some((child) => child instanceof Text && child.data.trim())) return null
  const rows = [...list.querySelectorAll(':scope > *')].map((row) => ({
    row,
    top: Math.round(row.getBoundingClientRect().top),
  }))
  return rows.sort((a, b) => a.top - b.top).map(({ row }) => row)
}
