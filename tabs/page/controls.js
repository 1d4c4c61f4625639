// The state of the control that an element is, or is a part or the label of.

import { elementOf } from '../../observe/page/identity.js'
import { ariaOf, undisclosed } from '../../observe/page/internals.js'
import { roleOf } from '../../observe/page/roles.js'
import { checkedState, isDisabled } from '../../observe/page/states.js'
import { contains } from '../../observe/page/tree.js'
import { wholeOf } from './aim.js'
import { labelledControl } from './fields.js'

/** @param {Element} element */
export function checkStateOf(element) {
  const pressed = ariaOf(element, 'aria-pressed')
  return checkedState(element, roleOf(element)) ?? (pressed === null ? undefined : pressed === 'true')
}

/** @param {Element} element */
export function isOff(element) {
  const control = labelledControl(element)
  return isDisabled(element) || isDisabled(wholeOf(element)) || (!!control && isDisabled(control))
}

/**
 * @param {number} id if not 0, only the control that this element is, holds or labels is needed
 * @returns {Element[] | null}
 */
export function internalsToAsk(id) {
  const element = elementOf(id)
  const control = element && labelledControl(element)
  const asked = undisclosed(
    (other) => !element || other === control || contains(other, element) || contains(element, other),
  )
  return asked.length ? asked : null
}
