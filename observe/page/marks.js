// The alts of images and the values of fields, which say what a row or a dialog is about where its text does not.

import { isPassword } from './states.js'
import { focusedElement } from './tree.js'

const maxLength = 200
const unmarked = /^(hidden|checkbox|radio|button|submit|reset|image|file|range|color)$/
const pickers = '[readonly],[role=combobox],[aria-haspopup],[aria-autocomplete]'
const popups = '[role=listbox],[role=menu],[role=tree],[role=dialog]'

/** @type {Element | undefined} the field whose popup is in use, and may set it with no event */
let picking
/** @type {WeakMap<Element, string[]>} what a field has held since a person, or we, began to edit it */
const edits = new WeakMap()
for (const type of ['focusin', 'beforeinput', 'input']) addEventListener(type, noteEdit, true)

/** @param {Event} event */
function noteEdit({ type }) {
  const field = focusedElement()
  notePick()
  const popup = field?.closest(popups)
  if (field?.matches(pickers)) picking = field
  else if (!popup || popup.contains(picking ?? null)) picking = undefined
  if (!field || !hasMark(field)) return
  const values = edits.get(field)
  if (type === 'input') values?.push(markOf(field))
  else if (!isAsEdited(field)) edits.set(field, [markOf(field)])
}

function notePick() {
  const values = picking && edits.get(picking)
  if (picking && values && values.at(-1) !== markOf(picking)) values.push(markOf(picking))
}

/** @param {Element} element */
export function hasMark(element) {
  const tag = element.localName
  if (tag === 'input') return !unmarked.test(/** @type {HTMLInputElement} */ (element).type)
  return tag === 'img' || tag === 'select' || tag === 'textarea'
}

/** @param {Element} element one that hasMark */
export function markOf(element) {
  if (element instanceof HTMLImageElement) return element.alt.slice(0, maxLength)
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? ''
  const { value = '' } = /** @type {HTMLInputElement} */ (element)
  return value.length > maxLength || isPassword(element) ? '' : value
}

/**
 * @param {Element} field
 * @returns {boolean} whether it holds what was last entered, which the page may have formatted or completed
 */
export function isAsEdited(field) {
  const values = edits.get(field) ?? []
  if (values.length < 2) return false
  const [entered, now] = [values[values.length - 1], markOf(field)].map((text) =>
    text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''),
  )
  return entered ? now.includes(entered) : !now
}

/**
 * @param {string[]} marks as they were reported; a blank says nothing
 * @param {Element[]} elements those that have them now
 * @returns {boolean} whether they are the same but for edits. An edit may reset the other fields, but no image.
 */
export function marksHold(marks, elements) {
  notePick()
  const isEdited = marks.some((mark, i) => {
    const values = edits.get(elements[i]) ?? []
    const now = values.length > 1 && markOf(elements[i])
    return now !== mark && values.includes(mark) && (now === '' || isAsEdited(elements[i]))
  })
  return marks.every((mark, i) => {
    const element = elements[i]
    return !mark || (!!element && (markOf(element) === mark || (isEdited && element.localName !== 'img')))
  })
}
