// Text fields: which element takes the text, giving it the focus, and what it then holds.

import { editorAround } from '../../observe/page/editors.js'
import { orDeclaring } from '../../observe/page/internals.js'
import { roleOf } from '../../observe/page/roles.js'
import { closest, contains, focusedElement, rootsIn } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { judge } from './guard.js'
import { nextTask, signal } from './timing.js'

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextControl */

const typedTypes = /^(text|search|email|url|tel|password|number|textarea)$/
const pickedTypes = /^(date|time|datetime-local|month|week|range|color)$/

/**
 * @param {Element | null} element
 * @returns {element is TextControl}
 */
export function isTextControl(element) {
  return (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && typedTypes.test(element.type)
  )
}

/**
 * @param {Element} element
 * @returns {'text' | 'picker' | 'editor' | ''} how text gets into it: a picker's value is set directly
 */
export function fieldKind(element) {
  if (isTextControl(element)) return 'text'
  if (element instanceof HTMLInputElement) return pickedTypes.test(element.type) ? 'picker' : ''
  const { isContentEditable, editContext } = /** @type {HTMLElement & {editContext?: unknown}} */ (element)
  return isContentEditable || editContext ? 'editor' : ''
}

/**
 * @param {Element} element
 * @returns {Element | null} the control of the label that it lies in, unless a link in the label takes its clicks
 */
export function labelledControl(element) {
  const label = closest(element, (above) => above instanceof HTMLLabelElement || roleOf(above) === 'link')
  return label instanceof HTMLLabelElement ? label.control : null
}

/**
 * A label stands for its control, and a wrapper, such as a web component's host, for the only one in it.
 * @param {Element} element
 * @param {(element: Element) => unknown} fits
 * @param {boolean} [hiddenToo]
 * @returns {Element} the element itself if nothing fits
 */
export function controlFor(element, fits, hiddenToo = false) {
  if (fits(element)) return element
  const control = labelledControl(element)
  if (control && fits(control)) return control
  if (element === document.body || element === document.documentElement) return element
  const inside = rootsIn(element)
    .flatMap((root) => [...root.querySelectorAll(orDeclaring('input,textarea,select,[contenteditable],[role]'))])
    .filter((inner) => fits(inner) && (hiddenToo || (isVisible(inner) && roleOf(inner))))
  const outermost = inside.filter(
    (inner) => !inside.slice(0, 10).some((other) => other !== inner && contains(other, inner)),
  )
  return outermost.length === 1 ? outermost[0] : element
}

/** @param {Element} element */
function linesOf(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: only the rendered text has an editor's line breaks
  return /** @type {HTMLElement} */ (element).innerText ?? ''
}

/**
 * @param {Element} element
 * @returns {string}
 */
export function valueIn(element) {
  const editor = editorAround(element)
  const drawn =
    editor &&
    linesOf(editor)
      .replace(/\u00a0/g, ' ')
      .trim()
  if (drawn) return drawn
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value
  const { editContext } = /** @type {{editContext?: {text: string}}} */ (element)
  if (editContext) return editContext.text
  // Editors keep their placeholder, and the like, in parts that cannot be edited.
  let text = linesOf(element)
  for (const part of element.querySelectorAll('[contenteditable=false]')) {
    if (part.matches('[aria-hidden=true],[data-slate-placeholder]')) text = text.replace(linesOf(part), '')
  }
  return text
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/\u00a0/g, ' ')
    .replace(/\n+$/, '')
}

/**
 * @param {Element} element
 * @returns {HTMLElement} what takes the focus for it: in an editor, the outermost editable element
 */
function focusHolder(element) {
  let holder = /** @type {HTMLElement} */ (element)
  while (holder.isContentEditable && !isTextControl(holder) && holder.parentElement?.isContentEditable)
    holder = holder.parentElement
  return holder
}

/** @param {Element} element */
export function hasFocus(element) {
  return contains(focusHolder(element), focusedElement())
}

/**
 * Gives the element the focus. A field that did not have it gets its caret at the end.
 * @param {Element} element
 * @returns {Promise<boolean>} whether it took the focus, if only for a moment
 */
export async function takeFocus(element) {
  const holder = focusHolder(element)
  if (focusedElement() === holder && document.hasFocus()) return true
  const before = focusedElement()
  if (!holder.isContentEditable && holder.matches('html,body')) {
    if (before instanceof HTMLElement) before.blur()
    focus()
    return true
  }
  let took = false
  const note = () => {
    took = true
  }
  holder.addEventListener('focus', note, true)
  holder.focus({ preventScroll: true })
  holder.removeEventListener('focus', note, true)
  if (hasFocus(element)) {
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
    if (isTextControl(element)) {
      element.select() // setSelectionRange refuses email and number fields
      getSelection()?.modify('move', 'forward', 'documentboundary')
    } else if (holder.isContentEditable) {
      caretToEnd(element)
    }
    await nextTask() // masks place the caret, and traps take the focus back, from a timer
  }
  return took || focusedElement() !== before
}

/** @param {Element} editor */
export function caretToEnd(editor) {
  getSelection()?.selectAllChildren(editor)
  getSelection()?.collapseToEnd()
}

/**
 * Selects what a fill replaces.
 * @param {Element} element
 * @returns {boolean} false for a whole editor, which must select for itself: it may not render all that it holds
 */
export function selectContent(element) {
  if (isTextControl(element)) element.select()
  else if (focusHolder(element) !== element) getSelection()?.selectAllChildren(element)
  else return false
  return true
}

/**
 * Follows a fill. The value is signalled at once, in case the page submits itself when the field is full.
 * @param {Event} event
 * @param {import('./guard.js').Guard} guard
 */
export function onFillEvent(event, guard) {
  const { element } = guard
  if (event.type === 'beforeinput' && !hasFocus(element)) judge(guard, false, focusedElement())
  else if (event.type === 'beforeinput' && isTextControl(element)) element.select()
  else if (event.type === 'input') signal({ token: guard.token, verdict: 'hit', value: valueIn(element) })
}

/**
 * @param {HTMLInputElement} input a picker
 * @param {string} value
 * @returns {string} what the input would hold, found without touching it
 */
export function pickerValue(input, value) {
  const twin = document.createElement('input')
  for (const name of ['type', 'min', 'max', 'step', 'value']) {
    const attribute = input.getAttribute(name)
    if (attribute !== null) twin.setAttribute(name, attribute)
  }
  twin.value = value
  return twin.value
}

/**
 * Tells the page of a value that we set directly, as the browser does for a person's choice.
 * @param {Element} element
 */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}

/**
 * Many pages take a field's text only as a key comes up. A phone's keyboard, which also inserts whole words, ends so.
 * @param {Element} field
 */
export function announceKeyUp(field) {
  const key = { key: 'Unidentified', keyCode: 229, which: 229 }
  field.dispatchEvent(new KeyboardEvent('keyup', { ...key, bubbles: true, cancelable: true, composed: true }))
}
