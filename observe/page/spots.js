// Where each element of a reading lies in its scrollers, which is how Go tells one row or column from another.

import { styleOf } from './style.js'
import { closest, parentOf } from './tree.js'

const indexAttributes = [
  'aria-colindex',
  'aria-rowindex',
  'aria-posinset',
  'data-index',
  'data-item-index',
  'data-rowindex',
  'row-index',
]

/** @type {WeakMap<Element, number>} */
const serials = new WeakMap()
let lastSerial = 0

/**
 * @param {Element} element
 * @returns {number} what tells it apart from one capture to the next
 */
export function serialOf(element) {
  if (!serials.has(element)) serials.set(element, ++lastSerial)
  return /** @type {number} */ (serials.get(element))
}

/** @param {Element} element */
export function scrollsDown(element) {
  if (element === document.scrollingElement) return true
  return element.scrollHeight > element.clientHeight + 4 && isPane(element, 'overflowY')
}

/** @param {Element} element */
export function scrollsAcross(element) {
  if (element.scrollWidth <= element.clientWidth + 4) return false
  return element === document.scrollingElement || isPane(element, 'overflowX')
}

/**
 * @param {Element} element
 * @param {'overflowX' | 'overflowY'} overflow
 */
function isPane(element, overflow) {
  if (element.clientHeight < 20 || element.matches('html,textarea,select')) return false
  return /auto|scroll/.test(styleOf(element)[overflow])
}

/**
 * @param {Element} scroller
 * @returns {boolean} whether its content starts at the right
 */
export function isRightToLeft(scroller) {
  const styled = scroller === document.scrollingElement ? (document.body ?? scroller) : scroller
  return styleOf(styled).direction === 'rtl'
}

/**
 * @param {Element} scroller
 * @returns {DOMRect} the box through which its content shows
 */
export function windowOf(scroller) {
  if (scroller !== document.scrollingElement) return scroller.getBoundingClientRect()
  return new DOMRect(0, 0, innerWidth, innerHeight)
}

/**
 * @typedef {object} Origin where the content of the nearest scrollers starts, in the viewport
 * @property {number} top
 * @property {number} side
 * @property {boolean} mirrored the content runs leftwards from side
 * @property {boolean} [inPane] side is that of a scroller other than the document
 */

/**
 * @param {Element} element
 * @returns {Omit<Origin, 'top'>}
 */
function sideOf(element) {
  const [box, mirrored] = [windowOf(element), isRightToLeft(element)]
  const side = (mirrored ? box.right : box.left) - element.scrollLeft
  return { side, mirrored, inPane: element !== document.scrollingElement }
}

/**
 * The scrollers that will be moved may lie around the root.
 * @param {Element} root
 * @returns {{origin: Origin, view: {start: number, end: number}}} view is the part of the content that is in sight
 */
export function surroundingsOf(root) {
  const page = document.scrollingElement ?? document.documentElement
  const [down, across] = [scrollsDown, scrollsAcross].map((scrolls) => closest(parentOf(root), scrolls) ?? page)
  const [box, start] = [windowOf(down), down.scrollTop]
  return { origin: { top: box.top - start, ...sideOf(across) }, view: { start, end: start + box.height } }
}

/**
 * @param {Element} element
 * @param {import('./place.js').Place} place
 * @param {boolean} isRow
 * @param {Origin} origin
 * @returns {{spot: object, inner: Origin}} an observe.Spot, and the origin for what the element holds
 */
export function spotOf(element, place, isRow, origin) {
  const { scrolls } = place
  const pinned = place.pinned && isHeld(styleOf(element), 'top', 'bottom')
  const frozen = place.pinned && isHeld(styleOf(element), 'left', 'right')
  const box = element.getBoundingClientRect()
  const start = origin.mirrored ? origin.side - box.right : box.left - origin.side
  const top = pinned ? 0 : box.top - origin.top
  const spot = {
    serial: serialOf(element),
    index: indexAttributes.flatMap((name) => element.getAttribute(name) ?? []).join(),
    down: { start: top, end: top + box.height },
    across: { start, end: start + box.width },
    pinned,
    frozen,
  }
  let inner = origin
  // A header that is kept apart from its scroller is moved along by a script, and its cells with it.
  if ((scrolls && scrollsAcross(element)) || (isRow && !origin.inPane)) inner = { ...origin, ...sideOf(element) }
  if (!pinned && !(scrolls && scrollsDown(element))) return { spot, inner }
  const view = { start: element.scrollTop, end: element.scrollTop + box.height }
  return { spot: { ...spot, view }, inner: { ...inner, top: box.top - view.start } }
}

/**
 * @param {CSSStyleDeclaration} style of a fixed or sticky element
 * @param {...('top' | 'bottom' | 'left' | 'right')} edges
 */
const isHeld = (style, ...edges) => style.position === 'fixed' || edges.some((edge) => style[edge] !== 'auto')

/**
 * Whether a scroller keeps room for many more rows or columns than the table has rendered.
 * @param {Element} table
 */
export function keepsRoom(table) {
  const rows = table.querySelectorAll('tr,[role=row]')
  const middle = rows[rows.length >> 1] // a header or a footer may be outside the scroller
  if (!middle) return false
  const [down, across] = [scrollsDown, scrollsAcross].map((scrolls) => closest(middle, scrolls))
  /**
   * @param {Iterable<Element>} parts
   * @param {'width' | 'height'} size
   */
  const extent = (parts, size) =>
    [...parts].reduce((sum, part) => sum + (isSpacer(part, size) ? 0 : part.getBoundingClientRect()[size]), 0)
  // Only what holds nothing but the table can be keeping room for it.
  const length = table.textContent?.trim().length ?? 0
  let holder = middle
  for (let above = parentOf(holder); above && holder !== down; above = parentOf(holder)) {
    if (above === document.body || (above.textContent?.trim().length ?? 0) > length) break
    holder = above
  }
  const [height, width] = [extent(rows, 'height'), extent(middle.children, 'width')]
  if (down && height > down.clientHeight / 2 && holder.scrollHeight > Math.max(height, down.clientHeight) * 1.5)
    return true
  return !!across && width > across.clientWidth / 2 && across.scrollWidth > Math.max(width, across.clientWidth) * 1.2
}

/**
 * @param {Element} part a row or a cell
 * @param {'width' | 'height'} size
 */
function isSpacer(part, size) {
  const least = size === 'height' ? 60 : 300
  return part.getBoundingClientRect()[size] > least && !part.textContent?.trim() && !part.querySelector('img,svg,input')
}
