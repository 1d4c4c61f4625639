// The capture behind a reading: the elements that are rendered, with their text and their fields' values.

import { addressOf, liveAttributes } from './attributes.js'
import { Generated } from './generated.js'
import { elementOf, idOf } from './identity.js'
import { describeFrame, isDataTable, spansOf } from './layout.js'
import { nameOf } from './names.js'
import { Ordinals, shiftMark } from './numbers.js'
import { cellRoles, headingLevel, roleOf, tableRoles } from './roles.js'
import { checkedState, shownValue } from './states.js'
import { styleOf } from './style.js'
import { closest, parentOf } from './tree.js'
import { standIn } from './visible.js'
import { Walker } from './walker.js'

/** @typedef {import('./walker.js').Place} Place */

/**
 * @typedef {object} Options
 * @property {number} [root] the id of the element to start from
 * @property {boolean} [table] start from the table around root, if root holds none
 * @property {boolean} [attributes] keep every attribute
 * @property {boolean} [spots] say where each element lies in its scroller
 */

const tables = 'table,[role=table],[role=grid],[role=treegrid]'
const keptAttributes = ['alt', 'start', 'aria-rowindex', 'aria-colindex', 'aria-rowcount', 'aria-colcount']
/** An empty row taller than this is no mere rule between rows. */
const spacerHeight = 60
const indexAttributes = [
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
export function scrolls(element) {
  if (element === document.scrollingElement) return true
  if (element.scrollHeight <= element.clientHeight + 4 || element.clientHeight < 20) return false
  return /auto|scroll/.test(styleOf(element).overflowY) && !element.matches('html,textarea,select')
}

/** @param {Options} options */
export function captureMarkup(options) {
  let root = options.root ? elementOf(options.root) : (document.body ?? document.documentElement)
  if (options.table && !root?.querySelector(tables)) root = closest(root, (above) => above.matches(tables)) ?? root
  // Spots are measured in the scroller that will be moved, which may lie around the root.
  const around = options.spots && root ? closest(parentOf(root), scrolls) : null
  const pane = around === document.scrollingElement ? null : around
  const [top, height] = pane ? [pane.scrollTop, pane.clientHeight] : [scrollY, innerHeight]
  const reader = new Reader(options, (pane?.getBoundingClientRect().top ?? 0) - top)
  if (root) reader.run(root)
  return reader.encode({ view: { top, bottom: top + height } })
}

class Reader extends Walker {
  /** The top of the nearest scroller's content, in the viewport. */
  #origin
  #ordinals = new Ordinals()
  #generated = new Generated()

  /**
   * @param {Options} options
   * @param {number} origin
   */
  constructor(options, origin) {
    super(null)
    this.#origin = origin
    this.options = options
  }

  /** @type {Walker['text']} */
  text(text, preserved) {
    this.events.push(preserved ? text : text.replace(/\s+/g, ' '))
  }

  /** @type {Walker['unseenInput']} */
  unseenInput(input, outer) {
    if (!outer.faded && standIn(input)) this.events.push({ tag: 'input', ...fieldOf(input) }, 0)
  }

  /** @type {Walker['element']} */
  element(element, style, place) {
    const origin = this.#origin
    const node = this.#describe(element, place)
    if (node.kind === 'row' && style.visibility === 'collapse') return
    if (this.options.spots) node.spot = this.#spot(element, place)
    if (element.localName === 'li') node.ordinal = this.#ordinals.of(element)
    else if (place.inline) node.shift = shiftMark(element, style)
    this.events.push(node)
    const drawn = this.#generated.around(element, place)
    if (drawn?.[0]) this.events.push(drawn[0])
    this.children(element, style, place)
    if (drawn?.[1]) this.events.push(drawn[1])
    this.events.push(0)
    this.#origin = origin
  }

  /**
   * @param {Element} element
   * @param {Place} place
   */
  #describe(element, place) {
    const tag = element.localName
    const shown = place.visible && !place.faded && place.inView
    const block = !place.inline && !place.display.startsWith('inline')
    /** @type {Record<string, unknown>} the fields of observe.Node */
    const node = { tag: shown || element.hasChildNodes() ? tag : 'span', block: block || undefined }
    if (!place.inline && !block) node.padded = true
    const role = !place.inline || tag === 'iframe' || element.hasAttribute('role') ? roleOf(element) : ''
    if (role === 'row') node.kind = 'row'
    else if (role === 'heading') node.level = headingLevel(element)
    else if (cellRoles.has(role)) {
      const header = element.parentElement?.parentElement?.localName === 'thead'
      Object.assign(node, { kind: 'cell', role: header ? 'columnheader' : role }, spansOf(element))
    } else if (tableRoles.has(role) && (!(element instanceof HTMLTableElement) || this.#holdsData(element))) {
      Object.assign(node, { role, name: nameOf(element, role), id: idOf(element) })
    }
    if (tag === 'input' && place.faded && standIn(/** @type {HTMLInputElement} */ (element)))
      Object.assign(node, fieldOf(element))
    if (!shown) return node
    node.attrs = this.options.attributes ? liveAttributes(element) : someAttributes(element)
    if (tag === 'input' || tag === 'textarea' || tag === 'select') Object.assign(node, fieldOf(element))
    if (role === 'checkbox' || role === 'switch') node.states = { checked: checkedState(element, role) }
    if ((role === 'progressbar' || role === 'meter') && isEmpty(element)) Object.assign(node, fieldOf(element))
    if (this.options.table && role === 'img' && tag !== 'img') node.attrs = { alt: nameOf(element, role) }
    if (this.options.table && role === 'row' && Number(place.box?.height) > spacerHeight)
      node.spacer = isEmpty(element) && !element.querySelector('img,svg,input')
    if (role === 'iframe') node.frame = describeFrame(element, null)
    return node
  }

  /** @param {HTMLTableElement} table */
  #holdsData(table) {
    return (
      isDataTable(table) ||
      (!!this.options.table && (!table.querySelector('table') || !!table.rows[0]?.querySelector(':scope > th')))
    )
  }

  /**
   * @param {Element} element
   * @param {Place} place
   * @returns {object} an observe.Spot
   */
  #spot(element, place) {
    const box = element.getBoundingClientRect()
    const index = indexAttributes.map((name) => element.getAttribute(name)).find((value) => value !== null)
    const [top, bottom] = [box.top - this.#origin, box.bottom - this.#origin]
    const spot = { serial: serialOf(element), index, top, bottom, left: box.left, pinned: place.pinned }
    if (!place.scrolls && !place.pinned) return spot
    this.#origin = box.top - element.scrollTop
    return { ...spot, view: { top: element.scrollTop, bottom: element.scrollTop + box.height } }
  }
}

/** @param {Element} element */
const isEmpty = (element) => !element.textContent?.trim()

/** @param {Element} element */
function someAttributes(element) {
  if (!element.hasAttributes()) return undefined
  /** @type {Record<string, string> | undefined} */
  let attributes
  const tag = element.localName
  for (const name of element.getAttributeNames()) {
    const isAddress = (name === 'href' && tag === 'a') || (name === 'src' && tag === 'img')
    // The class of a code block names its language.
    if (!isAddress && !keptAttributes.includes(name) && !(name === 'class' && (tag === 'code' || tag === 'pre')))
      continue
    attributes ??= {}
    attributes[name] = isAddress ? addressOf(element, name) : (element.getAttribute(name) ?? '')
  }
  return attributes
}

/** @param {Element} field */
function fieldOf(field) {
  const role = roleOf(field)
  const checked = checkedState(field, role)
  if (checked !== undefined) return { states: { checked } }
  return { value: shownValue(field, role) ?? nameOf(field, role) }
}
