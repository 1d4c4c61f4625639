// The capture behind a reading: the elements that are rendered, with their text and their fields' values.

import { addressOf, liveAttributes } from './attributes.js'
import { isCodeBlock, isEmptyLine, isLineNumber, languageOf } from './code.js'
import { Generated } from './generated.js'
import { iconIn, isSeen, tipOf } from './hints.js'
import { elementOf, idOf } from './identity.js'
import { describeFrame, isDataTable, spansOf } from './layout.js'
import { nameOf } from './names.js'
import { annotationMarks, Ordinals, shiftMark } from './numbers.js'
import { cellRoles, headingLevel, roleOf, tableRoles } from './roles.js'
import { keepsRoom, spotOf, surroundingsOf } from './spots.js'
import { standIn } from './standins.js'
import { checkedState, shownValue } from './states.js'
import { closest } from './tree.js'
import { Walker } from './walker.js'

/** @typedef {import('./place.js').Place} Place */

/**
 * @typedef {object} Options
 * @property {number} [root] the id of the element to start from
 * @property {boolean} [table] start from the table around root, if root holds none
 * @property {boolean} [attributes] keep every attribute
 * @property {boolean} [spots] say where each element lies in its scroller
 */

const tables = 'table,[role=table],[role=grid],[role=treegrid]'
const controlTags = 'a,button,input,select,textarea'
const keptAttributes = ['alt', 'start', 'aria-rowindex', 'aria-colindex', 'aria-rowcount', 'aria-colcount']

/** @param {Options} options */
export function captureMarkup(options) {
  let root = options.root ? elementOf(options.root) : (document.body ?? document.documentElement)
  if (options.table && !root?.querySelector(tables)) root = closest(root, (above) => above.matches(tables)) ?? root
  const around = options.spots && root ? surroundingsOf(root) : undefined
  const reader = new Reader(options, around?.origin)
  if (root) reader.run(root)
  return reader.encode({ view: around?.view })
}

class Reader extends Walker {
  #origin
  #inCode = false
  #struck = false
  /** In code that cannot be selected at all, nothing sets a gutter apart from the numbers in the text. */
  #mayHaveGutter = false
  #ordinals = new Ordinals()
  #generated = new Generated()

  /**
   * @param {Options} options
   * @param {import('./spots.js').Origin} [origin] to measure spots from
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

  /** @type {Walker['unseenControl']} */
  unseenControl(control, outer) {
    if (control instanceof HTMLInputElement && !outer.faded && standIn(control))
      this.events.push({ tag: 'input', ...fieldOf(control) }, 0)
  }

  /** @type {Walker['element']} */
  element(element, style, place) {
    const origin = this.#origin
    const inCode = this.#inCode
    const struck = this.#struck
    if (inCode && this.#mayHaveGutter && isLineNumber(element, style)) return
    const node = this.#describe(element, place)
    if (node.kind === 'row' && style.visibility === 'collapse') return
    const tag = element.localName
    if (!inCode && (tag === 'pre' || (node.block && isCodeBlock(element, style)))) {
      this.#inCode = true
      this.#mayHaveGutter = style.userSelect !== 'none'
      node.language = languageOf(element)
    }
    this.#struck = this.#generated.isStruck(element, tag, style, struck)
    if (this.#struck) node.struck = true
    if (origin) {
      const { spot, inner } = spotOf(element, place, node.kind === 'row', origin)
      node.spot = spot
      this.#origin = inner
    }
    if (tag === 'li') node.ordinal = this.#ordinals.of(element)
    else if (place.inline) node.shift = shiftMark(element, style)
    this.events.push(node)
    const drawn = this.#generated.around(element, place) ?? annotationMarks(place)
    if (drawn?.[0]) this.events.push(drawn[0])
    this.children(element, style, place)
    if (inCode && node.block && isEmptyLine(element)) this.events.push('\n')
    if (drawn?.[1]) this.events.push(drawn[1])
    this.events.push(0)
    this.#origin = origin
    this.#inCode = inCode
    this.#struck = struck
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
    if (role === 'row') Object.assign(node, { kind: 'row', flat: isFlat(place) || undefined })
    else if (role === 'list' || role === 'listitem') node.role = role
    else if (role === 'heading') node.level = headingLevel(element)
    else if (cellRoles.has(role)) {
      const header = element.parentElement?.parentElement?.localName === 'thead'
      Object.assign(node, { kind: 'cell', role: header ? 'columnheader' : role }, spansOf(element))
    } else if (tableRoles.has(role) && (!(element instanceof HTMLTableElement) || this.#holdsData(element))) {
      Object.assign(node, { role, name: nameOf(element, role), id: idOf(element) })
      if (this.options.table && !this.#origin) node.spacer = keepsRoom(element)
    }
    if (element instanceof HTMLInputElement && place.faded && (standIn(element) || isOverItsFace(element)))
      Object.assign(node, fieldOf(element))
    if (!shown) return node.kind ? { ...node, attrs: someAttributes(element) } : node
    node.attrs = this.options.attributes ? liveAttributes(element) : someAttributes(element)
    if (tag === 'input' || tag === 'textarea' || tag === 'select') Object.assign(node, fieldOf(element))
    if (role === 'checkbox' || role === 'switch') node.states = { checked: checkedState(element, role) }
    if ((role === 'progressbar' || role === 'meter') && !element.textContent?.trim())
      Object.assign(node, fieldOf(element))
    if (this.options.table && tag !== 'img') {
      const alt = role === 'img' ? nameOf(element, role) : tipOf(element)
      if (alt) node.attrs = { ...Object(node.attrs), alt }
      const isBare = node.kind === 'cell' && element.firstElementChild && !element.querySelector(controlTags)
      const icon = isBare && !element.textContent?.trim() && iconIn(element, isSeen)
      if (icon) node.hint = ['icon', icon]
    }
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
}

/** @param {Element} element */
function someAttributes(element) {
  if (!element.hasAttributes()) return undefined
  /** @type {Record<string, string> | undefined} */
  let attributes
  const tag = element.localName
  for (const name of element.getAttributeNames()) {
    const isAddress = (name === 'href' && tag === 'a') || (name === 'src' && tag === 'img')
    if (!isAddress && !keptAttributes.includes(name)) continue
    attributes ??= {}
    attributes[name] = isAddress ? addressOf(element, name) : (element.getAttribute(name) ?? '')
  }
  return attributes
}

/** @param {HTMLInputElement} input a transparent one, which may take the clicks for a box that is drawn under it */
function isOverItsFace(input) {
  const isShown = input.parentElement?.checkVisibility({ opacityProperty: true, visibilityProperty: true })
  return (input.type === 'checkbox' || input.type === 'radio') && !!isShown
}

/** @param {Element} field */
function fieldOf(field) {
  const role = roleOf(field)
  const checked = checkedState(field, role)
  if (checked !== undefined) return { states: { checked } }
  return { value: shownValue(field, role) ?? nameOf(field, role) }
}

/** @param {Place} place of a row */
function isFlat({ display, box }) {
  return display === 'table-row' && !!box && box.height < 2
}
