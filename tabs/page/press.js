// A press that makes no click. The element may have been disabled, moved, covered or removed before the release, and
// then a control that waits for the click has done nothing. But a menu may act on the press, and vanish.

import { roleOf } from '../../observe/page/roles.js'
import { closest, contains, focusedElement } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { reaches, wholeOf } from './aim.js'
import { afterAnimationsOf } from './animations.js'
import { isOff } from './controls.js'
import { elementAt } from './geometry.js'
import { askAbout, listensFor, pathOf } from './listening.js'

const hearsClick = listensFor(/^(click|dblclick|auxclick|contextmenu)$/)
const hearsPress = listensFor(/^(pointer|mouse)(down|up)$/)
const workedByClick = `a[href]:not([href="#"],[href^="javascript:"]),form button:not([type=button]),button[form],summary,
  input[type=submit],input[type=reset],input[type=image],input[type=checkbox],input[type=radio],input[type=file],
  label,[popovertarget],[commandfor]`
/** An element with more children than this is not the wrapper of one widget. */
const smallWidget = 8

const isEntry = (/** @type {Element} */ element) => /^(option|menuitem)/.test(roleOf(element))

/** Follows one press on an element, up to its click. */
export class Press {
  clicked = false
  /** The release came down on an entry of some other list, which would take that for a choice. */
  withheld = false
  #element
  #path
  /** How much of the path is the control, or its label. */
  #ownLength
  #released = false
  #captured = false
  /** What the page does as another element loses the focus is no answer to the press. */
  #answering = true
  #addedElsewhere = false
  #closedByPress = false
  #filled = false
  #blurred = false
  #focusedBefore = focusedElement()
  /** @type {Map<HTMLInputElement, string>} */
  #values
  /** @type {Event | undefined} */
  #last
  #observer = new MutationObserver((records) => this.#note(records))
  #following = new AbortController()

  /**
   * @param {Element} element
   * @param {Element} receiver the part of it, or of its label, that is pressed
   */
  constructor(element, receiver) {
    this.#element = wholeOf(element)
    this.#path = pathOf(receiver)
    this.#ownLength = this.#path.findIndex((part) => part === this.#element || part instanceof HTMLLabelElement) + 1
    this.#values = new Map(fieldsNear(this.#element).map((field) => [field, field.value]))
    for (const root of new Set([document, element.getRootNode()]))
      this.#observer.observe(root, { subtree: true, childList: true, characterData: true })
    const options = { capture: true, signal: this.#following.signal }
    addEventListener('blur', () => this.#onBlur(), options)
    addEventListener('focus', () => this.#resumeIf(contains(this.#element, focusedElement())), options)
  }

  /**
   * @param {Event} event one of the press, the release or the click, before the page sees it
   * @param {Element | null} receiver
   */
  onEvent(event, receiver) {
    this.#last = event
    const label = this.#path[this.#ownLength - 1]
    const control = (label instanceof HTMLLabelElement && label.control) || this.#element
    const arrives = reaches(this.#element, receiver) && (event.type === 'contextmenu' || !isOff(control))
    if (event.type === 'pointerup') {
      this.#released = arrives
      this.withheld = !arrives && this.#isStrangeEntry(receiver)
      this.#captured = !!receiver?.hasPointerCapture(/** @type {PointerEvent} */ (event).pointerId)
      this.#resumeIf(arrives)
    } else if (arrives && /click|contextmenu/.test(event.type)) {
      this.clicked = true
      this.stop()
    }
  }

  stop() {
    if (!this.clicked) this.#pause()
    this.#observer.disconnect()
    this.#following.abort()
  }

  /** Has Go find out what sufficed needs to know. */
  inquire() {
    askAbout(this.#path)
  }

  /**
   * @param {boolean} replaced the page has rendered the same control afresh
   * @returns {boolean} whether the control took the press as all that it needs
   */
  sufficed(replaced) {
    const [element, path] = [this.#element, this.#path]
    const vanished = !isVisible(element)
    if (vanished && this.#gaveWayToField()) return true
    const answered = !replaced && (this.#addedElsewhere || this.#filled)
    if (this.#ownParts().some((part) => hearsClick(part) || part.matches(workedByClick))) {
      if (!vanished) return answered && element.hasAttribute('aria-haspopup')
      if (this.#isEntryForPress()) return true
      return answered && (this.#released || this.#filled || isEntry(element))
    }
    if (this.#captured || ![...path, document, window].some(hearsClick)) return true
    // Something around it listens for clicks, perhaps on its behalf.
    if (answered || replaced) return answered
    const nearest = path.find((part) => hearsPress(part) || hearsClick(part))
    const isForPress = !!nearest && !hearsClick(nearest)
    if (vanished) return this.#closedByPress || (isForPress && this.#isInClosedPopup())
    return isForPress && !isOff(element) && this.#isUnderPointer() && !this.#released
  }

  /** @returns {boolean} whether it was pushed aside as a field lost the focus, as by an error message, and ignores presses */
  wasPushedAside() {
    return this.#blurred && !this.#released && !this.#isUnderPointer() && !this.#ownParts().some(hearsPress)
  }

  /** @returns {Promise<boolean>} whether it ignores presses, and what covered it at the release has left by itself */
  async wasCrossed() {
    if (this.#released || this.#addedElsewhere || !this.#isUnderPointer() || this.#ownParts().some(hearsPress))
      return false
    await afterAnimationsOf(this.#underPointer())
    return !this.#captured && reaches(this.#element, this.#underPointer())
  }

  #underPointer() {
    const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (this.#last)
    return elementAt({ x, y })
  }

  /** Text that can be edited in place turns into its field at the press. */
  #gaveWayToField() {
    const field = focusedElement()
    const isNew = field instanceof HTMLInputElement && field !== this.#focusedBefore
    return isNew && field === this.#underPointer() && roleOf(this.#element) !== 'button'
  }

  /** @param {Element | null} receiver */
  #isStrangeEntry(receiver) {
    const entry = closest(receiver, isEntry)
    if (!entry || !this.#element.isConnected || contains(entry, this.#element)) return false
    this.#note(this.#observer.takeRecords())
    return !this.#addedElsewhere && !this.#element.matches('[aria-haspopup],[aria-expanded]')
  }

  /** An entry of a menu may listen for both, as the keyboard makes only clicks. */
  #isEntryForPress() {
    const own = this.#ownParts()
    const isButton = roleOf(this.#element) === 'button' || own.some((part) => part.matches(workedByClick))
    return this.#closedByPress && !isButton && own.some(hearsPress)
  }

  #ownParts() {
    return this.#path.slice(0, this.#ownLength)
  }

  #onBlur() {
    if (this.#last?.eventPhase) return // a listener of the press has moved the focus
    this.#blurred = true
    this.#pause()
  }

  #isInClosedPopup() {
    const holder = this.#path[this.#ownParts().length]
    return !!holder && !isVisible(holder) && !holder.matches('html,body')
  }

  #isUnderPointer() {
    const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (this.#last)
    const { left, right, top, bottom } = this.#element.getBoundingClientRect()
    return x >= left && x <= right && y >= top && y <= bottom
  }

  /** @param {MutationRecord[]} records */
  #note(records) {
    const addsElsewhere = (/** @type {MutationRecord} */ { type, target, addedNodes }) =>
      (type === 'characterData' || addedNodes.length > 0) &&
      ![target, ...addedNodes].some((node) => contains(this.#element, node)) &&
      ![...addedNodes].some((node) => contains(node, this.#element))
    this.#addedElsewhere ||= this.#answering && records.some(addsElsewhere)
  }

  #pause() {
    if (!this.#answering) return
    this.#note(this.#observer.takeRecords())
    this.#filled ||= [...this.#values].some(([field, value]) => field.value !== value)
    this.#closedByPress ||= !this.#element.checkVisibility({ visibilityProperty: true }) && this.#isInClosedPopup()
    this.#answering = false
  }

  /** @param {boolean} isAtElement */
  #resumeIf(isAtElement) {
    if (!isAtElement || this.#answering) return
    this.#observer.takeRecords()
    for (const field of this.#values.keys()) this.#values.set(field, field.value)
    this.#answering = true
  }
}

/**
 * @param {Element} element
 * @returns {HTMLInputElement[]} those that a suggestion or a stepper's button would fill
 */
function fieldsNear(element) {
  const widget = pathOf(element)
    .slice(1, 3)
    .findLast((above) => above.childElementCount <= smallWidget && !above.matches('html,body'))
  return [focusedElement(), widget?.querySelector('input')].filter((field) => field instanceof HTMLInputElement)
}
