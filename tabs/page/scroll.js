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
function overflows(element, axis) {
  return (axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth) > 1
}

/**
 * @param {Element} element
 * @param {'x' | 'y'} axis
 */
function scrolls(element, axis) {
  if (!overflows(element, axis)) return false
  if (element === document.scrollingElement) return true
  const style = getComputedStyle(element)
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false
  return /auto|scroll/.test(axis === 'y' ? style.overflowY : style.overflowX)
}

/**
 * @param {Element} element
 * @param {Scroll} scroll
 * @returns {Element | null} the element if it scrolls, or else the largest pane or frame in it, or the nearest pane
 *   around it; null for what only the wheel moves
 */
export function scrollerFor(element, { by, to }) {
  const axis = (by?.y ?? to?.y) === undefined || (by?.y === 0 && by.x) ? 'x' : 'y'
  const whole = element === document.documentElement || element === document.body
  const start = whole ? (document.scrollingElement ?? element) : element
  if (scrolls(start, axis) || isFrame(start)) return start
  if (whole) {
    const middle = closest(
      elementAt({ x: innerWidth / 2, y: innerHeight / 2 }),
      (above) => scrolls(above, axis) || isFrame(above),
    )
    if (middle) return middle
  }
  const area = (/** @type {Element} */ pane) => pane.clientWidth * pane.clientHeight
  const inside = element.firstElementChild || element.shadowRoot ? new Query().select('*') : []
  const panes = inside.filter((pane) => scrolls(pane, axis) && contains(element, pane))
  if (panes.length) return panes.reduce((a, b) => (area(b) > area(a) ? b : a))
  if (whole) return null
  const overflow = getComputedStyle(element)[axis === 'y' ? 'overflowY' : 'overflowX']
  // A canvas scrolls what it draws by the wheel, and so does a pane with scrollbars of its own making.
  if (element.localName === 'canvas') return null
  if (overflow === 'hidden' && overflows(element, axis)) return by ? null : element
  // A pane with too little in it does not stand for the page.
  if (/auto|scroll/.test(overflow) && !overflows(element, axis === 'y' ? 'x' : 'y')) return element
  return (
    inside.find((inner) => isFrame(inner) && contains(element, inner) && area(inner) > area(element) / 2) ??
    paneAround(element, axis)
  )
}

/** @param {Element} element */
export const isFrame = (element) => element.matches('iframe,frame')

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
  const pane = by || to ? scrollerFor(element, scroll) : paneAround(element, 'y')
  const measured = pane ?? document.scrollingElement ?? element
  const place = () => {
    const { x, y } = element.getBoundingClientRect()
    return [measured.scrollLeft, measured.scrollTop, ...(by || to ? [] : [x, y])].join()
  }
  const before = place()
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
    moved: place() !== before,
  }
}

/**
 * @param {Element} element
 * @returns {boolean} whether it is in a fixed layer outside the viewport, such as a closed drawer
 */
export function isPinnedAway(element) {
  const layer = /** @type {HTMLElement | null} */ (
    closest(element, (above) => getComputedStyle(above).position === 'fixed')
  )
  if (!layer || layer.offsetParent) return false
  const { left, right, top, bottom } = layer.getBoundingClientRect()
  return right > left && bottom > top && (right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight)
}
