// The state of the control that an element is, or is a part or the label of.

import { roleOf } from '../../observe/page/roles.js'
import { checkedState, isDisabled } from '../../observe/page/states.js'
import { wholeOf } from './aim.js'
import { labelledControl } from './fields.js'

/** @param {Element} element */
export function checkStateOf(element) {
  const pressed = element.ariaPressed
  return checkedState(element, roleOf(element)) ?? (pressed === null ? undefined : pressed === 'true')
}

/** @param {Element} element */
export function isOff(element) {
  const control = labelledControl(element)
  return isDisabled(element) || isDisabled(wholeOf(element)) || (!!control && isDisabled(control))
}
