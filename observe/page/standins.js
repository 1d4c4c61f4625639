// Controls that a page keeps for the keyboard and for screen readers, while it draws something else for the pointer.

import { styleOf } from './style.js'
import { closest, nativeLabels, parentOf } from './tree.js'
import { hasArea } from './visible.js'

const maxThumb = 48
const toggles = '[role=checkbox],[role=radio],[role=switch]'

/**
 * @param {Element} control
 * @returns {Element | null} what people see and click in its place: a label, a slider's thumb or a chooser's box
 */
export function standIn(control) {
  if (control instanceof HTMLButtonElement)
    return control.matches(`${toggles},[aria-haspopup]`) && isOperable(control) ? labelFor(control) : null
  if (!(control instanceof HTMLInputElement)) return null
  switch (control.type) {
    case 'checkbox':
    case 'radio': {
      const label = labelFor(control)
      // One that only stores the state of a control around or beside it is no second control.
      const hasTwin = () =>
        label?.querySelector(toggles) ?? closest(parentOf(control), (above) => above.matches(toggles))
      return !isOperable(control) && hasTwin() ? null : label
    }
    case 'file':
      return labelFor(control)
    case 'range': {
      const thumb = boxAround(control)
      return thumb && thumb.getBoundingClientRect().width <= maxThumb ? thumb : null
    }
  }
  if (control.role !== 'combobox' && control.autocomplete !== 'one-time-code') return null
  const { pointerEvents, opacity } = styleOf(control)
  const isOutOfReach = pointerEvents === 'none' || opacity === '0' || isSpeck(control) || isSpeck(parentOf(control))
  const box = isOutOfReach || control.readOnly ? boxAround(control) : null
  // The choice is often drawn over the input, from beside its wrapper.
  const outer = box && parentOf(box)
  return outer && isOnlyFor(control, outer) && heightOf(outer) < 1.5 * heightOf(box) ? outer : box
}

/** @param {Element} element */
const heightOf = (element) => element.getBoundingClientRect().height

/** @param {HTMLElement} control */
const isOperable = (control) => control.checkVisibility({ visibilityProperty: true }) && control.ariaHidden !== 'true'

/** @param {Element} control */
const labelFor = (control) => nativeLabels(control).find(hasArea) ?? null

/** @param {Element | null} element */
function isSpeck(element) {
  const box = element?.getBoundingClientRect()
  return !!box && Math.min(box.width, box.height) <= 1
}

/** @param {HTMLInputElement} input */
function boxAround(input) {
  const box = isOperable(input) ? closest(parentOf(input), (above) => !isSpeck(above)) : null
  return box && isOnlyFor(input, box) ? box : null
}

/**
 * A box that holds other fields is a part of the page, and the input is folded away in it.
 * @param {Element} input
 * @param {Element} box
 */
function isOnlyFor(input, box) {
  const fields = box.querySelectorAll(':is(input,select,textarea):not([type=hidden],[aria-hidden=true])')
  return [...fields].every((field) => field === input) && !box.matches('html,body,form,main') && hasArea(box)
}
