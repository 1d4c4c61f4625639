// The registry of the elements that we have reported. Ids are local to this document; Go maps them to refs.

import { Items, isShown } from './items.js'
import { markOf, marksHold } from './marks.js'
import { reportedName } from './names.js'
import { roleOf } from './roles.js'
import { styleOf } from './style.js'
import { topicOf } from './topics.js'
import { contains } from './tree.js'

/**
 * @typedef {object} Report what we said of an element under one id
 * @property {WeakRef<Element>} element
 * @property {string} name
 * @property {WeakRef<Element>} [item] its row, list item or card
 * @property {string[]} key the item's identifying texts, in place
 * @property {string} group the title of the item's group of rows
 * @property {string} itemText the visible part of key
 * @property {{row: WeakRef<Element>, marks: string[], shown: string}} [marked] its row, if no text says which that is
 * @property {import('./topics.js').Topic} [topic] of its dialog
 */

/** @type {Report[]} ids count from 1 */
const reports = []
/** @type {WeakMap<Element, number>} */
const latestIds = new WeakMap()

/**
 * Records that the element is being reported, and gives its id: the same as before, unless its name, item or topic has changed.
 * @param {Element} element
 * @param {string} [name] its reportedName, if already known
 * @param {Items} [items] share one among the calls of a synchronous pass
 * @returns {number}
 */
export function idOf(element, name = reportedName(element), items = new Items()) {
  const latest = latestIds.get(element)
  const report = latest && reports[latest - 1]
  if (report && holds(report, element, name, items)) {
    const row = report.marked?.row.deref()
    const isFilledIn =
      report.marked && !(row && contains(row, element) && shownMarks(row, items) === report.marked.shown)
    if (isFilledIn) report.marked = markedRowOf(element, items) ?? report.marked
    return latest
  }
  const item = items.around(element)
  const key = item?.key ?? []
  reports.push({
    element: new WeakRef(element),
    name,
    item: item ? new WeakRef(item.element) : undefined,
    key: key.map((piece) => piece.text),
    group: item ? items.groupTitleOf(item.element) : '',
    itemText: key
      .filter(isShown)
      .map((piece) => piece.text)
      .join(' '),
    marked: markedRowOf(element, items, item),
    topic: topicAround(element, items),
  })
  latestIds.set(element, reports.length)
  return reports.length
}

/**
 * @param {Element} element
 * @param {Items} items
 * @param {import('./items.js').Item | null} [item] the one around it, if already known
 */
function markedRowOf(element, items, item = items.around(element)) {
  const found = items.marksAround(element, item?.element)
  if (!found) return
  const { row, marks } = found
  // The element's own image is its name.
  const isOwn = (/** @type {Element} */ part) => element !== row && part.localName === 'img' && contains(element, part)
  const others = marks.map((mark, i) => (isOwn(items.markedIn(row)[i]) ? '' : mark))
  return { row: new WeakRef(row), marks: others, shown: shownMarks(row, items) }
}

/**
 * @param {Element} row
 * @param {Items} items
 * @returns {string} what changes whenever one of its marks does
 */
function shownMarks(row, items) {
  return JSON.stringify(items.markedIn(row).map((part) => part.checkVisibility() && markOf(part)))
}

/**
 * @param {Element} element
 * @param {Items} items
 */
function topicAround(element, items) {
  const dialog = items.dialogAround(element)
  return dialog ? topicOf(dialog, items) : undefined
}

/**
 * @param {Report} report
 * @param {Element} element
 * @param {string} name
 * @param {Items} items
 */
function holds(report, element, name, items) {
  if (report.name !== name && !isNamedByLiveText(element)) return false
  if (report.topic && report.topic !== (topicAround(element, items) ?? report.topic)) return false
  const row = report.marked?.row.deref()
  if (row && contains(row, element) && !marksHold(report.marked?.marks ?? [], items.markedIn(row))) return false
  if (!report.item) return true
  const reported = report.item.deref()
  const item = reported && contains(reported, element) ? reported : items.around(element)?.element
  if (!item) return false
  if (report.group && report.group !== items.groupTitleOf(item)) return false
  const pieces = items.piecesOf(item, report.key.length)
  // The element's own text is its name, which was compared above.
  const isOwn = (/** @type {number} */ i) => item !== element && pieces[i] && contains(element, pieces[i].node)
  return report.key.every((text, i) => pieces[i]?.text === text || isOwn(i))
}

/**
 * A row is known by its key, and a pane that scrolls by being that pane: the rest of their text comes and goes.
 * @param {Element} element
 */
function isNamedByLiveText(element) {
  const role = roleOf(element)
  if (role === 'row' || role === 'listitem') return new Items().piecesOf(element, 1).length > 0
  return role === '' && /auto|scroll/.test(styleOf(element).overflow)
}

/**
 * @param {number} id
 * @returns {Element | null} null once it has left the document: the ref is stale
 */
export function elementOf(id) {
  const element = reports[id - 1]?.element.deref()
  return element?.isConnected && element.ownerDocument === document ? element : null
}

/**
 * @param {number} id of an element that is still in the document
 * @returns {{was: string, now: string, id: number} | null} null if it is still what we reported; else both
 *   descriptions, such as `"Delete" in "Ann"`, and its new id
 */
export function changeOf(id) {
  const element = elementOf(id)
  if (!element) return null
  const name = reportedName(element)
  const items = new Items()
  if (holds(reports[id - 1], element, name, items)) return null
  const newId = idOf(element, name, items)
  return { was: describe(reports[id - 1]), now: describe(reports[newId - 1]), id: newId }
}

/** @param {Report} report */
function describe({ name, itemText, group, marked, topic }) {
  const part = (/** @type {string} */ word, /** @type {(string | undefined)[]} */ texts) =>
    texts.some(Boolean) ? ` ${word} ${JSON.stringify(texts.filter(Boolean).join(' '))}` : ''
  return (
    JSON.stringify(name) +
    part('in', [itemText, ...(marked?.marks ?? [])]) +
    part('under', [group]) +
    part('in the dialog', [topic?.last, ...(topic?.marks ?? [])])
  )
}

/**
 * Accepts the element's present name under its old id, after our own action on it. Its item must still be the same:
 * a Delete button that now stands in the next row is another button.
 * @param {number} id
 */
export function keepId(id) {
  const element = elementOf(id)
  if (element) reports[id - 1].name = reportedName(element)
}

/**
 * @param {number} id
 * @returns {string} the identifying text of its row, list item or card, as it was reported
 */
export function itemTextOf(id) {
  return reports[id - 1].itemText
}
