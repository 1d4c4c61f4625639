// Rows, list items and cards, and the text that tells one from its neighbours.

import { groupOf } from './groups.js'
import { hasMark, markOf } from './marks.js'
import { nameOf } from './names.js'
import { words } from './roles.js'
import { isMasked, styleOf } from './style.js'
import { contains, everyChild, hasMetShadow, isSameKind, parentOf } from './tree.js'
import { opaqueTags, tidy } from './visible.js'

const maxPieces = 8
const maxVisits = 300
const maxPieceLength = 200
const neighboursCompared = 10

const itemTags = words('tr li article')
const itemRoles = words('row listitem article treeitem')
const cardTags = words('div section form fieldset')
const fields = 'input,textarea,select,[role=combobox],[role=textbox]'
const dialogs = 'dialog,[role$=dialog],.modal'
const letter = /\p{L}/u
const longNumber = /(\d[ ()-]*){5}/

/**
 * @typedef {{node: Text, text: string}} Piece one text node of an item
 * @typedef {{element: Element, key: Piece[]}} Item key is the leading pieces that identify it
 */

/** Finds items. It caches, so use one only while the page cannot change: within one synchronous pass. */
export class Items {
  /** @type {Map<Element, {pieces: Piece[], marked: Element[], wanted: number}>} */
  #pieces = new Map()
  /** @type {Map<Element, Item | null>} */
  #nearest = new Map()
  /** @type {Map<Element, Element | null>} */
  #groups = new Map()
  /** @type {Map<Element, string[]>} the leading marks of those rows that their words do not set apart */
  #marks = new Map()
  /** @type {Map<Element, Element | null>} */
  #dialogs = new Map()
  /** @type {Map<Element, string>} */
  #names = new Map()
  /** @type {Map<Element, string[]>} */
  #fieldNames = new Map()
  /** @type {boolean | undefined} */
  #hasDialog

  /**
   * @param {Element} element
   * @returns {Item | null} the nearest item around the element that says more than the element does itself
   */
  around(element) {
    let item = this.#from(isDeclaredItem(element) ? element : parentOf(element))
    while (item && item.element !== element && !this.#tellsWhich(item, element)) {
      item = this.#from(parentOf(item.element))
    }
    return item
  }

  /**
   * @param {Element} item
   * @param {number} [wanted] how many are enough
   * @returns {Piece[]} its first texts, leaving out buttons and fields, whose text says nothing of which item it is
   */
  piecesOf(item, wanted = maxPieces) {
    const known = this.#pieces.get(item)
    if (known && known.wanted >= wanted) return known.pieces
    /** @type {Piece[]} */
    const pieces = []
    /** @type {Element[]} */
    const marked = []
    let visits = 0
    /** @type {(node: Node) => boolean} */
    const gather = (node) => {
      if (node instanceof Text) {
        const text = tidy(node.data.slice(0, maxPieceLength))
        if (text) pieces.push({ node, text })
      } else if (node instanceof Element && hasMark(node)) {
        marked.push(node)
      }
      if (++visits >= maxVisits || pieces.length >= wanted) return false
      return !(node instanceof Element) || isMute(node) || everyChild(node, gather)
    }
    if (wanted) everyChild(item, gather)
    this.#pieces.set(item, { pieces, marked, wanted })
    return pieces
  }

  /**
   * @param {Element} item
   * @returns {Element[]} the images and fields among its first texts
   */
  markedIn(item) {
    this.piecesOf(item)
    return this.#pieces.get(item)?.marked ?? []
  }

  /**
   * @param {Element} element
   * @param {Element} [item] what around gave for it
   * @returns {{row: Element, marks: string[]} | undefined} the row around it, if only images or fields say which it is
   */
  marksAround(element, item) {
    if (!this.#marks.size) return
    for (let row = /** @type {Element | null} */ (element); row; row = row === item ? null : parentOf(row)) {
      const marks = this.#marks.get(row)
      if (marks) return { row, marks }
    }
  }

  /**
   * @param {Element} element
   * @returns {Element | null}
   */
  dialogAround(element) {
    if (this.#dialogs.size > maxVisits) this.#hasDialog ??= mayShowDialog() // cheaper than to go on climbing
    const parent = this.#hasDialog !== false && parentOf(element)
    if (!parent) return null
    let dialog = this.#dialogs.get(parent)
    if (dialog === undefined) {
      dialog = parent.matches(dialogs) ? parent : this.dialogAround(parent)
      this.#dialogs.set(parent, dialog)
    }
    return dialog
  }

  /**
   * @param {Element} item
   * @returns {string} the title of the group of rows that it is in, without a count such as "(3)"
   */
  groupTitleOf(item) {
    const title = item.localName === 'tr' && groupOf(item, this.#groups)
    return (title && this.piecesOf(title, 1)[0]?.text.replace(/\s*\(\d[^)]*\)$/, '')) || ''
  }

  /** @param {Element | null} start */
  #from(start) {
    const passed = []
    /** @type {Item | null | undefined} */
    let item
    for (let element = start; element && item === undefined; element = parentOf(element)) {
      item = this.#nearest.get(element)
      if (item !== undefined) break
      passed.push(element)
      const key = this.#keyOf(element)
      if (key.length) item = { element, key }
    }
    for (const element of passed) this.#nearest.set(element, item ?? null)
    return item ?? null
  }

  /**
   * The key runs to the first visible words that set the item apart. What follows (a price, a status, a time) may
   * change while the item stays the same.
   * @param {Element} element
   * @returns {Piece[]} empty if it is not an item
   */
  #keyOf(element) {
    const declared = isDeclaredItem(element)
    if (!declared && !isCard(element)) return []
    const pieces = this.piecesOf(element)
    const worded = pieces.findIndex((piece) => letter.test(piece.text) && isShown(piece))
    if (this.markedIn(element).length) this.#noteMarks(element, declared, worded >= 0)
    if (worded < 0 && !declared) return []
    const least = Math.min(Math.max(worded, 0) + 1, pieces.length)
    let length = least
    for (const neighbour of neighboursOf(element)) {
      const other = this.piecesOf(neighbour)
      length = Math.max(length, pieces.findIndex((piece, i) => piece.text !== other[i]?.text) + 1)
    }
    return pieces.slice(0, length)
  }

  /**
   * Notes its marks up to the first that sets it apart, unless its words do that. A short number is an amount, which
   * comes and goes.
   * @param {Element} row
   * @param {boolean} declared
   * @param {boolean} worded
   */
  #noteMarks(row, declared, worded) {
    const pieces = this.piecesOf(row)
    const hasSameWords = (/** @type {Element} */ other) =>
      pieces.every(({ text }, i) => text === this.piecesOf(other)[i]?.text || !letter.test(text))
    const marked = this.markedIn(row).slice(0, maxPieces)
    const isNamesake = (/** @type {Element | undefined} */ other) =>
      other?.localName === marked[0].localName &&
      (other.localName === 'img' || this.#nameOf(other) === this.#nameOf(marked[0]))
    const alike = neighboursOf(row).filter(
      (other) => hasSameWords(other) && (declared || isNamesake(this.markedIn(other)[0])),
    )
    if (!alike.length && (worded || !declared)) return
    const marks = marked.map((element) => {
      const mark = markOf(element)
      return (letter.test(mark) || (declared && longNumber.test(mark))) && element.checkVisibility() ? mark : ''
    })
    const lengths = alike.map((other) => {
      const theirs = this.markedIn(other)
      return marks.findIndex((mark, i) => mark && (!theirs[i] || mark !== markOf(theirs[i]))) + 1
    })
    this.#marks.set(row, marks.slice(0, Math.max(marks.findIndex(Boolean) + 1, ...lengths)))
  }

  /**
   * Whether the item's text says which of its kind the element is. The wrappers of fields look like cards too, but their
   * text is a placeholder or a value, and the fields in them have names of their own.
   * @param {Item} item
   * @param {Element} element
   */
  #tellsWhich(item, element) {
    if (item.key.every((piece) => contains(element, piece.node))) return false
    if (isDeclaredItem(item.element) || item.element.classList.contains('card') || !element.matches(fields)) return true
    const name = this.#nameOf(element)
    return !name || neighboursOf(item.element).some((other) => this.#fieldNamesIn(other).includes(name))
  }

  /** @param {Element} item */
  #fieldNamesIn(item) {
    let names = this.#fieldNames.get(item)
    if (!names) {
      names = [...item.querySelectorAll(fields)].slice(0, maxPieces).map((field) => this.#nameOf(field))
      this.#fieldNames.set(item, names)
    }
    return names
  }

  /** @param {Element} field */
  #nameOf(field) {
    const name = this.#names.get(field) ?? nameOf(field)
    this.#names.set(field, name)
    return name
  }
}

/** @param {Piece} piece */
export function isShown(piece) {
  const parent = piece.node.parentElement
  if (!parent) return true
  return (
    (parent.checkVisibility({ visibilityProperty: true }) || parent.localName === 'slot') && !isMasked(styleOf(parent))
  )
}

/** @param {Element} element */
export function isDeclaredItem(element) {
  return itemTags.has(element.localName) || itemRoles.has(element.getAttribute('role') ?? '')
}

function mayShowDialog() {
  return hasMetShadow() || [...document.querySelectorAll(dialogs)].some((dialog) => dialog.checkVisibility())
}

/**
 * A card is called one, or is built like the element beside it.
 * @param {Element} element
 */
function isCard(element) {
  if (!cardTags.has(element.localName) && !element.localName.includes('-')) return false
  if (element.classList.contains('card')) return true
  return isTwin(element, element.nextElementSibling) || isTwin(element, element.previousElementSibling)
}

/**
 * @param {Element} element
 * @param {Element | null} other
 */
function isTwin(element, other) {
  return (
    isSameKind(element, other) &&
    other.firstElementChild?.localName === element.firstElementChild?.localName &&
    other.lastElementChild?.localName === element.lastElementChild?.localName
  )
}

/** @param {Element} element */
function isMute(element) {
  const tag = element.localName
  if (tag === 'button' || opaqueTags.has(tag)) return true
  return element.getAttribute('role') === 'button' || element.hasAttribute('contenteditable')
}

/** @param {Element} element */
function neighboursOf(element) {
  const neighbours = []
  let before = element.previousElementSibling
  let after = element.nextElementSibling
  for (let i = 0; i < neighboursCompared && (before || after); i++) {
    if (before?.localName === element.localName) neighbours.push(before)
    if (after?.localName === element.localName) neighbours.push(after)
    before = before?.previousElementSibling ?? null
    after = after?.nextElementSibling ?? null
  }
  return neighbours
}

/**
 * @param {Element} element
 * @returns {{element: Element, texts: string[]} | null} the row, list item or card around it, and the whole visible
 *   texts that identify that item
 */
export function itemOf(element) {
  const item = new Items().around(element)
  return item && { element: item.element, texts: item.key.filter(isShown).map((piece) => piece.text) }
}
