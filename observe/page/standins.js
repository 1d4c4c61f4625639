// Controls that a page keeps for the keyboard and for screen readers, while it draws something else for the pointer.

import { touches } from './rects.js'
import { styleOf } from './style.js'
import { closest, nativeLabels, parentOf } from './tree.js'
import { hasArea } from './visible.js'

const maxThumb = 48
const maxParts = 8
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
  return control.role === 'combobox' || control.autocomplete === 'one-time-code' ? drawingOf(control) : null
}

/** @param {HTMLInputElement} input */
function drawingOf(input) {
  const { pointerEvents, opacity } = styleOf(input)
  const wrapper = parentOf(input)?.getBoundingClientRect()
  const isOutOfReach =
    pointerEvents === 'none' ||
    opacity === '0' ||
    isSpeck(input) ||
    (!!wrapper && Math.max(wrapper.width, wrapper.height) <= 1)
  const box = isOutOfReach || input.readOnly ? boxAround(input) : null
  if (!box) return null
  // The choice is often drawn over the input, from beside its wrapper.
  const beside = [...(parentOf(box)?.children ?? [])].slice(0, maxParts)
  return beside.find((other) => other !== box && liesOver(other, box)) ?? (isOutOfReach ? box : null)
}

/**
 * @param {Element} element
 * @param {Element} box
 */
function liesOver(element, box) {
  const [over, { x, y, width, height }] = [element.getBoundingClientRect(), box.getBoundingClientRect()]
  return over.height < 1.5 * height && touches(new DOMRect(x + width / 2, y + height / 2, 1, 1), over)
}

/** @param {HTMLElement} control */
const isOperable = (control) => control.checkVisibility({ visibilityProperty: true }) && control.ariaHidden !== 'true'

/** @param {Element} control */
const labelFor = (control) => nativeLabels(control).find(hasArea) ?? null

/** @param {Element} element */
export function isSpeck(element) {
  const box = element.getBoundingClientRect()
  return Math.min(box.width, box.height) <= 1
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
