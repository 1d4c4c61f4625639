// What a table says of a cell from outside its row: the group that the row is in, the cells that span down into it,
// and its column. A target names them in `section`.

import { groupOf } from '../../observe/page/groups.js'

/** @typedef {import('./context.js').Context} Context */

const cells = 'td,th,[role=cell],[role=gridcell],[role=rowheader]'
const columnHeaders = 'th,[role=columnheader]'
const controls = 'button,input,select,[role=button],[role=checkbox],[role=radio],[role=switch]'
const maxSpan = 500

/** Kept for one look at the page, or each of many rows would look back over all the others.
 * @type {WeakMap<Context, Map<Element, Element | null>>} */
const groups = new WeakMap()

/**
 * @param {Context} context
 * @param {Element} element
 * @returns {string[]} the headers that it comes under
 */
export function headersOver(context, element) {
  const cell = element.closest(cells)
  return textsOf(context, [...rowHeaders(context, element), cell && columnHeader(cell), monthOver(element)])
}

/**
 * @param {Context} context
 * @param {Element} element
 * @returns {string[]} those of its headers without which it could be taken for another
 */
export function tellingHeaders(context, element) {
  const cell = element.closest(cells)
  const column = cell && isInMatrix(cell, element) ? textsOf(context, [columnHeader(cell)]) : []
  return [
    ...textsOf(context, [monthOver(element), ...rowHeaders(context, element)]),
    ...column.filter((text) => !/^actions?$/i.test(text)),
  ]
}

/**
 * @param {Context} context
 * @param {(Element | null)[]} headers
 */
function textsOf(context, headers) {
  return headers.flatMap((header) => {
    const lines = header ? context.lines(header) : []
    // A number that spans rows after their name is their total, and may change.
    const mayBeDetail = header?.matches(columnHeaders) || !header?.previousElementSibling
    const line = lines.find(({ kind }) => kind === 'name') ?? (mayBeDetail ? lines[0] : undefined)
    return line ? [line.text.replace(/(?<=\S) ?\(\d+\)$/, '')] : []
  })
}

/**
 * @param {Context} context
 * @param {Element} element
 */
function rowHeaders(context, element) {
  const row = element.closest('tr')
  const table = row?.closest('table')
  if (!row || !table || row.parentElement?.matches('thead,tfoot')) return []
  const known = groups.get(context) ?? new Map()
  groups.set(context, known)
  return [groupOf(row, known), ...spanningInto(row, table)]
}

/**
 * Other months have the very same weeks, so a day is not known by its row.
 * @param {Element} element
 * @returns {boolean} whether it is, or is in, a day of a calendar
 */
export function isDay(element) {
  const cell = element.closest(cells)
  const days = cell?.parentElement?.childElementCount
  return (days === 7 || days === 8) && /^\s*[1-3]?\d\s*$/.test(cell?.textContent ?? '') && isBesideADay(cell)
}

/** @param {Element | null} cell */
function isBesideADay(cell) {
  const day = Number(cell?.textContent)
  return (
    Number(cell?.nextElementSibling?.textContent) === day + 1 ||
    Number(cell?.previousElementSibling?.textContent) === day - 1
  )
}

/**
 * @param {Element} element
 * @returns {Element | null} the cell over a calendar's weekdays that names its month
 */
function monthOver(element) {
  const top = isDay(element) && element.closest('table')?.rows[0]
  return (top && [...top.cells].find((cell) => cell.colSpan > 1)) || null
}

/** @param {HTMLTableRowElement} row */
const widthOf = (row) => [...row.cells].reduce((sum, cell) => sum + cell.colSpan, 0)

/**
 * @param {HTMLTableRowElement} row
 * @param {HTMLTableElement} table
 */
function spanningInto(row, table) {
  const spanning = []
  const width = widthOf(table.rows[0])
  let lacking = width - widthOf(row)
  let above = row.previousElementSibling
  for (let distance = 1; lacking > 0 && above instanceof HTMLTableRowElement; distance++) {
    const reaching = [...above.cells].filter(({ rowSpan }) => rowSpan === 0 || rowSpan > distance)
    spanning.unshift(...reaching)
    for (const cell of reaching) lacking -= cell.colSpan
    // Nothing spans past a row that has all of its own cells.
    above = widthOf(above) < width && distance < maxSpan ? above.previousElementSibling : null
  }
  return spanning
}

/** @param {Element} cell */
function columnHeader(cell) {
  const row = cell.parentElement
  const table = cell.closest('table,[role=table],[role=grid],[role=treegrid]')
  const head =
    table instanceof HTMLTableElement
      ? (table.tHead?.lastElementChild ?? table.rows[0])
      : table?.querySelector('[role=columnheader]')?.parentElement
  if (!row || !head || head === row || head.childElementCount !== row.childElementCount) return null
  if (!head.lastElementChild?.matches(columnHeaders)) return null
  return head.children[[...row.children].indexOf(cell)]
}

/**
 * Whether the cells of the row are alike, as in a timetable or a chart of permissions, so that the column says which is meant.
 * @param {Element} cell
 * @param {Element} element
 */
function isInMatrix(cell, element) {
  const corner = cell.parentElement?.firstElementChild
  if (!corner || corner === cell) return false
  if (corner.matches('th,[role=rowheader]') && columnHeader(corner)?.matches(':empty')) return true
  const isAlike = (/** @type {Element | null} */ other) => {
    const twin = element === cell ? other : other?.querySelector(CSS.escape(element.localName))
    if (!twin || other === corner || twin.getAttribute('type') !== element.getAttribute('type')) return false
    return element.matches(controls) || twin.textContent?.trim() === element.textContent?.trim()
  }
  return isAlike(cell.previousElementSibling) || isAlike(cell.nextElementSibling)
}
