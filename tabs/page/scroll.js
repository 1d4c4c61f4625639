// The scroll action.

import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { elementAt } from './geometry.js'
import { Query } from './query.js'
import { nextFrame } from './timing.js'

/**
 * @typedef {{x?: number, y?: number}} Offset
 * @typedef {{by?: Offset, to?: Offset}} Scroll
 */

/**
 * @param {Element} element
 * @param {'x' | 'y'} axis
 */
function scrolls(element, axis) {
  const extra = axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth
  if (extra <= 1) return false
  if (element === document.scrollingElement) return true
  const style = getComputedStyle(element)
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false
  return /auto|scroll/.test(axis === 'y' ? style.overflowY : style.overflowX)
}

/**
 * @param {Element} element
 * @param {Scroll} scroll
 * @returns {Element | null} the element if it scrolls, or else the largest pane in it, or the nearest around it
 */
export function scrollerFor(element, { by, to }) {
  const axis = (by?.y ?? to?.y) === undefined || (by?.y === 0 && by.x) ? 'x' : 'y'
  const whole = element === document.documentElement || element === document.body
  const start = whole ? (document.scrollingElement ?? element) : element
  if (scrolls(start, axis)) return start
  if (whole) {
    const middle = closest(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }), (above) => scrolls(above, axis))
    if (middle) return middle
  }
  const area = (/** @type {Element} */ pane) => pane.clientWidth * pane.clientHeight
  const inside = element.firstElementChild || element.shadowRoot ? new Query().select('*') : []
  const panes = inside.filter((pane) => scrolls(pane, axis) && contains(element, pane))
  if (panes.length) return panes.reduce((a, b) => (area(b) > area(a) ? b : a))
  // A canvas scrolls what it draws, by the wheel.
  return element.localName === 'canvas' ? null : paneAround(element, axis)
}

/**
 * @param {Element} element
 * @param {'x' | 'y'} axis
 */
export function paneAround(element, axis) {
  return closest(parentOf(element), (above) => scrolls(above, axis))
}

/**
 * @param {Element} element
 * @param {Scroll} scroll with neither by nor to, the element is brought into view
 */
export async function scrollElement(element, scroll) {
  const { by, to } = scroll
  const pane = scrollerFor(by || to ? element : (parentOf(element) ?? element), by || to ? scroll : { by: { y: 1 } })
  const measured = pane ?? document.scrollingElement ?? element
  const before = [measured.scrollLeft, measured.scrollTop]
  if (by) pane?.scrollBy({ left: by.x, top: by.y, behavior: 'instant' })
  else if (to) pane?.scrollTo({ left: to.x, top: to.y, behavior: 'instant' })
  else element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })
  await nextFrame() // in which scroll listeners run
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = measured
  return {
    x: Math.round(scrollLeft),
    y: Math.round(scrollTop),
    maxX: scrollWidth - clientWidth,
    maxY: scrollHeight - clientHeight,
    moved: scrollLeft !== before[0] || scrollTop !== before[1],
  }
}
