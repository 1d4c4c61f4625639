// Facts of layout that an observation reports: modals, how far things scroll, which tables hold data.

import { frameIds, isHuge } from './census.js'
import { elementOf } from './identity.js'
import { standIn } from './standins.js'
import { styleOf } from './style.js'
import { walk } from './tree.js'
import { isVisible } from './visible.js'

/**
 * @typedef {object} Extent how much lies beyond the visible part
 * @property {string} unit 'screens' or 'rows'
 * @property {number} above
 * @property {number} below
 * @property {number} left in screens
 * @property {number} right in screens
 */

/**
 * @param {Element} scroller
 * @returns {Extent}
 */
export function extentOf(scroller) {
  const { clientWidth, clientHeight, scrollLeft, scrollTop } = scroller
  const [across, down] = [scroller.scrollWidth - clientWidth, scroller.scrollHeight - clientHeight]
  // Offsets are negative in right-to-left and bottom-up scrollers.
  const style = getComputedStyle(scroller === document.scrollingElement ? (document.body ?? scroller) : scroller)
  const left = style.direction === 'rtl' ? across + scrollLeft : scrollLeft
  const above = style.flexDirection === 'column-reverse' && scrollTop <= 0 ? down + scrollTop : scrollTop
  const screens = (/** @type {number} */ pixels, /** @type {number} */ size) =>
    pixels < 5 || !size ? 0 : Math.max(0.1, Math.round((pixels / size) * 10) / 10)
  const extent = {
    unit: 'screens',
    above: screens(above, clientHeight),
    below: screens(down - above, clientHeight),
    left: screens(left, clientWidth),
    right: screens(across - left, clientWidth),
  }
  const rowHeight = scroller === document.scrollingElement ? 0 : rowHeightIn(scroller)
  if (!rowHeight) return extent
  return {
    ...extent,
    unit: 'rows',
    above: Math.round(above / rowHeight),
    below: Math.round((down - above) / rowHeight),
  }
}

/**
 * @param {Element} scroller
 * @returns {number} the height of its rows, if it holds nothing but one table of even rows; else 0
 */
function rowHeightIn(scroller) {
  const rows = scroller.querySelectorAll('tr,[role=row]')
  if (rows.length < 4) return 0
  const table = rows[0].closest('table,[role=grid],[role=table],[role=treegrid]')
  if (!table || (!table.contains(scroller) && table.scrollHeight < scroller.scrollHeight * 0.9)) return 0
  const [a, b] = [rows[2], rows[rows.length - 2]].map((row) => row.getBoundingClientRect().height)
  return Math.abs(a - b) < 2 ? a : 0
}

/**
 * Whether a <table> holds data, as against laying out the page.
 * @param {HTMLTableElement} table
 */
export function isDataTable(table) {
  if (table.tHead || table.caption || table.hasAttribute('role')) return true
  if (table.querySelector('table,h1,h2,h3')) return false
  if (table.querySelector('th')) return true
  const rows = table.rows
  return rows.length > 1 && Math.max(rows[0].cells.length, rows[1].cells.length) > 1
}

/**
 * @param {Element} cell
 * @returns {{columns?: number, rows?: number}} its spans, where they are not 1
 */
export function spansOf(cell) {
  const native = cell instanceof HTMLTableCellElement
  const columns = native ? cell.colSpan : Math.trunc(Number(cell.getAttribute('aria-colspan') ?? 1))
  let rows = native ? cell.rowSpan : Math.trunc(Number(cell.getAttribute('aria-rowspan') ?? 1))
  if (rows !== 1) {
    // A span ends with its row group, and 0 means just that.
    const limit = Math.min(rows || Infinity, 65534)
    let row = cell.closest('tr,[role=row]')
    for (rows = 0; row && rows < limit; rows++) row = row.nextElementSibling
  }
  return { columns: columns > 1 ? Math.min(columns, 1000) : undefined, rows: rows > 1 ? rows : undefined }
}

/**
 * @param {Element} frame
 * @returns {{x: number, y: number, scale: number}} where the frame's viewport lies in ours
 */
export function frameOrigin(frame) {
  const box = frame.getBoundingClientRect()
  const style = styleOf(frame)
  const { offsetWidth } = /** @type {HTMLElement} */ (frame)
  const scale = box.width / (offsetWidth || box.width) || 1
  return {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  }
}

/**
 * @param {Element} frame
 * @param {import('./rects.js').Rect | null} clip what shows of our viewport, or null for a whole-document capture
 * @returns {object} an observe.Frame
 */
export function describeFrame(frame, clip) {
  const { x, y, scale } = frameOrigin(frame)
  const inside = (/** @type {number} */ offset) => Math.min(Math.max(offset / scale, 0), 1e6)
  const view = clip && {
    left: inside(clip.left - x),
    top: inside(clip.top - y),
    right: inside(clip.right - x),
    bottom: inside(clip.bottom - y),
  }
  return { id: frameIds.get(frame), x, y, scale, view }
}

/**
 * Scrolls an element into view, if it is not there.
 * @param {number} id
 * @returns {DOMRect | null} its box; null if it is not rendered
 */
export function reveal(id) {
  const element = elementOf(id)
  const face = element instanceof HTMLInputElement && !element.offsetWidth ? standIn(element) : element
  if (!face || !isVisible(face)) return null
  bringIntoView(face)
  const box = face.getBoundingClientRect()
  if (box.width && box.height) return box
  const content = new Range()
  content.selectNodeContents(face)
  return content.getBoundingClientRect()
}

/** @param {Element} element */
export function bringIntoView(element) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
}

export const measureWindow = () => ({ width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio })

/** @type {Animation[]} */
let renderings = []

/**
 * Has the sections that the page renders only near the viewport all rendered, or lets them go again. An animation
 * does it without a change that the page could see in its DOM.
 * @param {boolean} on
 */
export function renderAll(on) {
  for (const rendering of renderings) rendering.cancel()
  renderings = []
  if (!on || isHuge()) return
  walk(document.documentElement, (node) => {
    if (!(node instanceof Element) || styleOf(node).contentVisibility !== 'auto') return true
    renderings.push(node.animate({ contentVisibility: ['visible', 'visible'] }, { fill: 'both' }))
    return true
  })
}
