// The running text of an observation, and the nodes that open and close in it.

import { shorthandFor } from './shorthand.js'

/** @typedef {import('./place.js').Place} Place */
/** @typedef {import('./describe.js').Described} Described */

/** Boxes lower than this that lie side by side share a line. */
const lineHeightLimit = 72
/** Stands for ~~ until the page's own tildes have been parted. No text in the flow has one. */
const strike = '\v'

export class Flow {
  #events
  /** Text not yet in events, and the white space owed before any more. */
  #text = ''
  #gap = ''
  /** @type {DOMRect | null} the box of the latest content */
  #lastBox = null
  /** @type {Described | null} the latest */
  #opened = null
  #endsInDigit = false
  #inStrike = false

  /** @param {(string | object | number)[]} events a walker's */
  constructor(events) {
    this.#events = events
  }

  /**
   * @param {string} text
   * @param {Place} place
   * @param {boolean} struck
   */
  words(text, place, struck) {
    const collapsed = /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text
    const trimmed = collapsed.trim()
    if (collapsed[0] === ' ') this.space()
    if (!trimmed) return
    this.#payGap(place, struck)
    this.#text += trimmed
    this.#endsInDigit = endsInDigit(trimmed)
    if (collapsed.endsWith(' ')) this.space()
  }

  /**
   * @param {string} text whose white space is shown as it is
   * @param {Place} place
   * @param {boolean} struck
   */
  verbatim(text, place, struck) {
    const spaced = text.replace(/[\t\v]/g, '  ')
    // A mark must close on its own line.
    for (const piece of struck ? spaced.split(/(\n *)/) : [spaced]) {
      this.#payGap(place, struck && /\S/.test(piece))
      this.#text += piece
    }
    this.#endsInDigit = endsInDigit(text)
  }

  /** @param {string} name of the open control, which stands for all the text in it */
  named(name) {
    this.#endsInDigit = endsInDigit(name)
  }

  space() {
    this.#gap ||= ' '
  }

  newLine() {
    this.#gap = '\n'
  }

  /** @param {Place} place of an element that begins or ends */
  separate({ inline, display }) {
    if (inline) return
    if (display.startsWith('inline') || display === 'math') this.space()
    else this.newLine()
  }

  /** Whether what comes next would touch a digit. */
  isAtDigit() {
    return this.#endsInDigit && !this.#gap
  }

  /** @param {Described} node an open one */
  isEmpty(node) {
    return node === this.#opened && !this.#text
  }

  /**
   * @param {Described} node
   * @param {Place} place
   */
  open(node, place) {
    if (node.kind === 'control' || node.kind === 'image') this.#payGap(place, false)
    this.flush()
    this.#events.push(shorthandFor(node))
    this.#opened = node
  }

  /** @param {Described} node */
  close(node) {
    // Most controls hold nothing but their name.
    if (node === this.#opened && node.name === this.#text && !this.#inStrike) this.#text = ''
    this.flush()
    this.#events.push(0)
  }

  /**
   * @param {Described} node
   * @param {Place} place
   */
  leaf(node, place) {
    this.open(node, place)
    this.close(node)
  }

  flush() {
    this.#endStrike()
    if (this.#text) this.#events.push(/[~\v]/.test(this.#text) ? withStrikes(this.#text) : this.#text)
    this.#text = ''
  }

  /**
   * Pays the white space owed before a piece of content. A tab stands for "beside".
   * @param {Place} place
   * @param {boolean} struck
   */
  #payGap({ box }, struck) {
    const breaks = this.#gap === '\n'
    if (breaks || !struck) this.#endStrike()
    this.#text += breaks && box && this.#lastBox && areBeside(this.#lastBox, box) ? '\t' : this.#gap
    if (struck && !this.#inStrike) this.#text += strike
    this.#inStrike = struck
    this.#gap = ''
    this.#lastBox = box
    this.#endsInDigit = false
  }

  #endStrike() {
    if (this.#inStrike) this.#text += strike
    this.#inStrike = false
  }
}

/**
 * Two tildes of the page are parted even by what will be dropped as invisible.
 * @param {string} text
 */
function withStrikes(text) {
  return text.replace(/~(?=[^\P{C}\n\t\v]*~)/gu, '~\\').replaceAll(strike, '~~')
}

/** @param {string} text */
function endsInDigit(text) {
  const last = text[text.length - 1]
  return last >= '0' && last <= '9'
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function areBeside(a, b) {
  if (a.height > lineHeightLimit || b.height > lineHeightLimit) return false
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)
  return shared > Math.min(a.height, b.height) / 2 && (b.left >= a.right - 2 || b.right <= a.left + 2)
}
