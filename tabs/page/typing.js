// Text that goes on from one box of a code to the next.

import { focusedElement, parentOf } from '../../observe/page/tree.js'
import { fieldKind, hasFocus, isTextControl, valueIn } from './fields.js'
import { judge } from './guard.js'

/** A box narrower than this holds one character of a code, or one part of a date. */
const narrowBox = 80

const groupDepth = 3

/** Follows typing, which may move on from one box of a code to the next, but nowhere else. */
export class Typing {
  /** @type {Element[]} */
  fields
  /** The lines that the page took out of the field at an Enter, as a chat sends them. */
  sent = ''
  #entered = false
  #beforeEnter = ''

  /** @param {Element} first */
  constructor(first) {
    this.fields = [first]
  }

  /**
   * @param {Event} event
   * @param {import('./guard.js').Guard} guard
   */
  onEvent(event, guard) {
    if (event.type !== 'keydown' && event.type !== 'beforeinput') return
    const last = this.fields[this.fields.length - 1]
    const now = focusedElement()
    if (now && !hasFocus(last)) {
      // An editor may have an element for each line.
      const isNext = isFull(last) || (fieldKind(last) === 'editor' && this.#entered)
      if (!fieldKind(now) || !isNext) return judge(guard, false, now)
      if (!last.isConnected) this.fields.pop()
      this.fields.push(now)
    }
    const isEnter = event instanceof KeyboardEvent && event.key === 'Enter'
    this.#entered ||= isEnter
    // The beforeinput of an Enter comes before the page has had its say.
    if (event instanceof InputEvent && event.data === null) return
    const value = this.#beforeEnter || isEnter ? valueIn(this.fields[this.fields.length - 1]) : ''
    if (this.#beforeEnter && !value.trim()) this.sent += `${this.#beforeEnter}\n`
    this.#beforeEnter = isEnter ? value.trim() : ''
  }
}

/** @param {Element} field */
function isFull(field) {
  if (!field.isConnected || field.getBoundingClientRect().width < narrowBox) return true
  return isTextControl(field) && field.maxLength > 0 && field.value.length >= field.maxLength
}

/**
 * @param {Element} field
 * @returns {string} its value and those of the boxes after it, if it is a box of a code, which a page may spread over them
 */
export function spreadFrom(field) {
  const isBox = (/** @type {Element} */ box) => isTextControl(box) && box.getBoundingClientRect().width < narrowBox
  let group = isBox(field) ? parentOf(field) : null
  for (let level = 0; group && level < groupDepth; level++, group = parentOf(group)) {
    const boxes = [...group.querySelectorAll('input')].filter(isBox)
    if (boxes.length > 1)
      return boxes
        .slice(boxes.indexOf(/** @type {HTMLInputElement} */ (field)))
        .map((box) => box.value)
        .join('')
  }
  return ''
}
