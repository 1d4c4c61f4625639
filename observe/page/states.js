// The states and value of a control.

import { ariaOf } from './internals.js'
import { isEditingHost, words } from './roles.js'
import { isMasked, styleOf } from './style.js'
import { closest, focusedElement } from './tree.js'
import { textOf, tidy } from './visible.js'

/**
 * @typedef {object} States only those that apply are present
 * @property {boolean | 'mixed'} [checked]
 * @property {boolean | 'mixed'} [pressed]
 * @property {boolean} [expanded]
 * @property {true} [selected]
 * @property {true} [current]
 * @property {string} [sorted] 'ascending', 'descending' or 'other'
 * @property {true} [disabled]
 * @property {true} [readonly]
 * @property {true} [required]
 * @property {true} [invalid]
 * @property {true} [busy]
 * @property {true} [focused]
 * @property {true} [haspopup]
 */

/** What is shown in place of a password, whatever its length. */
export const passwordMask = '••••'

const checkable = words('checkbox radio switch menuitemcheckbox menuitemradio')
const ranges = words('slider spinbutton progressbar meter scrollbar')
const valueless = words('checkbox radio button submit reset image hidden')

/** @type {WeakSet<Element>} */
const knownPasswords = new WeakSet()

/**
 * Whether the field holds a password, by type, autocomplete hint or masking style. It stays one after the page's
 * "show password" switch has changed its type.
 * @param {Element} element
 */
export function isPassword(element) {
  if (knownPasswords.has(element)) return true
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false
  const secret =
    element.type === 'password' ||
    /password/i.test(element.getAttribute('autocomplete') ?? '') ||
    isMasked(styleOf(element))
  if (secret) knownPasswords.add(element)
  return secret
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string | undefined} the value that a person sees, with passwords masked; undefined if it takes none
 */
export function shownValue(element, role) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((o) => tidy(o.label)).join(', ')
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (valueless.has(element.type)) return undefined
    if (isPassword(element)) return element.value && passwordMask
    if ('files' in element && element.files) return [...element.files].map((file) => file.name).join(', ')
    return element.value.toWellFormed()
  }
  if (ranges.has(role)) {
    const declared = ariaOf(element, 'aria-valuetext') ?? ariaOf(element, 'aria-valuenow')
    if (declared !== null) return tidy(declared)
    if (element instanceof HTMLMeterElement) return String(element.value)
    const known = element instanceof HTMLProgressElement && element.position >= 0
    return known ? `${Math.round(element.position * 100)}%` : undefined
  }
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
  if (isEditingHost(element)) return /** @type {HTMLElement} */ (element).innerText.trim().toWellFormed()
  if (role !== 'textbox' && role !== 'searchbox' && role !== 'combobox') return undefined
  return textOf(element, Number.POSITIVE_INFINITY, (inner, style) => inner !== element && style.opacity === '0')
}

/**
 * Disabled natively, by a fieldset, or by aria-disabled on it or above it.
 * @param {Element} element
 */
export function isDisabled(element) {
  if (element.localName !== 'a' && element.matches(':disabled')) return true
  if (element.localName.includes('-') && ariaOf(element, 'aria-disabled') === 'true') return true
  const inPlainTree = !element.assignedSlot && element.getRootNode() === document
  const marked = inPlainTree
    ? element.closest('[aria-disabled]')
    : closest(element, (e) => e.hasAttribute('aria-disabled'))
  return marked?.getAttribute('aria-disabled') === 'true'
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {boolean | 'mixed' | undefined} undefined if it cannot be checked
 */
export function checkedState(element, role) {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return (
      liveAriaChecked(element) ?? (element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked)
    )
  }
  return tristate(element, 'aria-checked') ?? (checkable.has(role) ? false : undefined)
}

/** @type {WeakMap<Element, boolean | 'mixed' | 'live'>} as it was first seen, or that it has changed since */
const seenAriaChecked = new WeakMap()

/**
 * A page that cancels an input's clicks keeps its state in aria-checked. Others write that once and forget it.
 * @param {HTMLInputElement} input
 */
function liveAriaChecked(input) {
  const state = tristate(input, 'aria-checked')
  if (state === undefined) return
  const isLive = (seenAriaChecked.get(input) ?? state) !== state
  seenAriaChecked.set(input, isLive ? 'live' : state)
  return isLive ? state : undefined
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function tristate(element, attribute) {
  const value = ariaOf(element, attribute)?.toLowerCase()
  if (value === 'mixed') return value
  return value === 'true' || value === 'false' ? value === 'true' : undefined
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function isOn(element, attribute) {
  const value = ariaOf(element, attribute)
  return !!value && value !== 'false' && value !== 'none'
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Element | null} [focused] the focused element, if already known
 * @returns {States}
 */
export function statesOf(element, role, focused = focusedElement()) {
  /** @type {States} */
  const states = {}
  const field = /** @type {HTMLInputElement & HTMLOptionElement} */ (element)
  if (isDisabled(element)) states.disabled = true
  if (element === focused && element !== document.body) {
    // A frame remembers its active element after the focus has left it.
    if (window === top || document.hasFocus()) states.focused = true
  }
  // Most of a page's controls are links with nothing more to say.
  if (element.localName === 'a' && role === 'link' && !hasAria(element)) return states
  const checked = checkedState(element, role)
  if (checked !== undefined) states.checked = checked
  const pressed = tristate(element, 'aria-pressed')
  if (pressed !== undefined) states.pressed = pressed
  const details = element.localName === 'summary' && element.parentElement
  const expanded = details instanceof HTMLDetailsElement ? details.open : tristate(element, 'aria-expanded')
  if (typeof expanded === 'boolean') states.expanded = expanded
  if (field.selected === true || isOn(element, 'aria-selected')) states.selected = true
  if (isOn(element, 'aria-current')) states.current = true
  if (isOn(element, 'aria-sort')) {
    const order = element.getAttribute('aria-sort') ?? ''
    states.sorted = order === 'ascending' || order === 'descending' ? order : 'other'
  }
  if (field.readOnly === true || isOn(element, 'aria-readonly')) states.readonly = true
  if (field.required === true || isOn(element, 'aria-required')) states.required = true
  if (isOn(element, 'aria-invalid') || isRefused(field)) states.invalid = true
  if (isOn(element, 'aria-busy')) states.busy = true
  if (isOn(element, 'aria-haspopup') && role !== 'combobox') states.haspopup = true
  return states
}

/** @param {Element} element */
export function hasAria(element) {
  return element.getAttributeNames().some((name) => name.startsWith('aria-'))
}

/**
 * A required field that is merely still empty is not worth calling invalid.
 * @param {HTMLInputElement} field
 */
function isRefused(field) {
  if (!field.willValidate || field.validity.valid) return false
  return !field.validity.valueMissing || field.matches(':user-invalid')
}
