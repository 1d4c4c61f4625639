// The state of the control that an element is, or is a part or the label of.

import { roleOf } from '../../observe/page/roles.js'
import { checkedState, isDisabled } from '../../observe/page/states.js'
import { closest } from '../../observe/page/tree.js'
import { wholeOf } from './aim.js'

/** @param {Element} element */
export function checkStateOf(element) {
  const pressed = element.ariaPressed
  return checkedState(element, roleOf(element)) ?? (pressed === null ? undefined : pressed === 'true')
}

/** @param {Element} element */
export function isOff(element) {
  const label = closest(element, (above) => above instanceof HTMLLabelElement || roleOf(above) === 'link')
  const control = label instanceof HTMLLabelElement && label.control
  return isDisabled(element) || isDisabled(wholeOf(element)) || (!!control && isDisabled(control))
}
