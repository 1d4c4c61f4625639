// The nodes of an observation that carry a ref.

import { addressOf, liveAttributes } from './attributes.js'
import { editorAround } from './editors.js'
import { hintOf, isChosen, symbolHint } from './hints.js'
import { idOf, itemTextOf } from './identity.js'
import { Items } from './items.js'
import { describeFrame, extentOf } from './layout.js'
import { undeclaredModal } from './modal.js'
import { nameOf, reportedName } from './names.js'
import { words } from './roles.js'
import { isPassword, shownValue, statesOf } from './states.js'
import { focusedElement } from './tree.js'
import { tidy } from './visible.js'

/** @typedef {import('./place.js').Place} Place */
/** @typedef {Record<string, unknown>} Described the fields of observe.Node */

const maxOptions = 1000
const maxValue = 20_000

export const regionRoles = words(`alert alertdialog application banner complementary contentinfo dialog feed form grid
  listbox log main menu menubar navigation radiogroup region search status table tablist tabpanel toolbar tooltip tree
  treegrid`)
export const gaugeRoles = words('progressbar meter')
const fieldRoles = words('textbox searchbox spinbutton slider combobox')
const plainInputs = words('text search checkbox radio button submit reset image range number')

/** Describes elements during one pass, and records each as reported. */
export class Describer {
  /** @type {Element | undefined} the latest list item whose class says that it is the chosen one */
  chosenItem
  #items = new Items()
  /** @type {Element | null | undefined} */
  #modal
  #focused = focusedElement()

  /**
   * @param {import('./capture.js').Options} options
   * @param {Set<string>} omitted
   */
  constructor(options, omitted) {
    this.options = options
    this.omitted = omitted
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Element} [face] what is seen of it
   * @returns {Described}
   */
  identify(element, role, face = element) {
    const name = reportedName(element, role)
    /** @type {Described} */
    const node = { role, name, id: idOf(element, name, this.#items) }
    const states = statesOf(element, role, this.#focused)
    for (const _ in states) node.states = states
    if (this.options.boxes) {
      const { x, y, width, height } = face.getBoundingClientRect()
      node.box = { x, y, width, height }
    }
    if (this.options.items) node.item = itemTextOf(/** @type {number} */ (node.id))
    if (this.options.attributes) Object.assign(node, { tag: element.localName, attrs: liveAttributes(element) })
    return node
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Element} [face]
   */
  control(element, role, face) {
    const node = this.identify(element, role, face)
    node.kind = 'control'
    const hint = node.name ? symbolHint(element, /** @type {string} */ (node.name)) : hintOf(element)
    if (hint) node.hint = hint
    if (role === 'link') {
      const chosen = isChosen(element) || (this.chosenItem && this.chosenItem.firstElementChild === element)
      if (chosen && !element.hasAttribute('aria-current')) node.states = { ...Object(node.states), current: true }
      if (this.options.urls && element.hasAttribute('href')) node.url = addressOf(element, 'href')
      return node
    }
    if (fieldRoles.has(role) || gaugeRoles.has(role) || role === 'listbox' || element.localName === 'input') {
      const value = editorAround(element) ? undefined : shownValue(element, role)
      node.value = value && value.length > maxValue ? `${value.slice(0, maxValue)}…` : value
      if (node.value !== value)
        this.omitted.add(`a field's value is cut after ${maxValue} characters; read it by its ref`)
      const placeholder = tidy(element.getAttribute('placeholder') ?? '')
      if (!value && placeholder && placeholder !== node.name) node.placeholder = placeholder
    }
    if (element instanceof HTMLInputElement && !plainInputs.has(element.type)) node.type = element.type
    // The browser's bubble, which says why it would not submit the form, is no part of the page.
    if (element.matches(':user-invalid') && !isPassword(element)) {
      node.error = tidy(/** @type {HTMLInputElement} */ (element).validationMessage)
    }
    if (element instanceof HTMLSelectElement) {
      const options = [...element.options].filter((option) => !option.hidden)
      node.options = options
        .slice(0, maxOptions)
        .map((o) => ({ label: tidy(o.label), disabled: o.matches(':disabled') }))
      node.optionCount = options.length
    }
    return node
  }

  /**
   * Whether it blocks the page without saying so. Finding that takes a hit test, which most pages are spared.
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   */
  actsAsModal(element, role, place) {
    if (!place.pinned && !role.endsWith('dialog')) return false
    if (this.#modal === undefined) this.#modal = undeclaredModal()
    return element === this.#modal
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   * @returns {Described}
   */
  region(element, role, place) {
    const node = this.identify(element, role)
    if (!regionRoles.has(role)) node.name = role === 'group' || role === '' ? nameOf(element, role) : ''
    const modal =
      this.actsAsModal(element, role, place) || (role.endsWith('dialog') && element.matches(':modal,[aria-modal=true]'))
    const extent = place.scrolls ? extentOf(element) : undefined
    return { ...node, kind: 'region', role: role || (extent ? 'pane' : 'group'), modal: modal || undefined, extent }
  }

  /**
   * @param {Element} element
   * @param {Place} place
   */
  frame(element, place) {
    const { width, height } = element.getBoundingClientRect()
    if (width <= 1 || height <= 1) return null
    const frame = describeFrame(element, this.options.view ? place.clip : null)
    return { ...this.identify(element, 'iframe'), kind: 'region', frame }
  }
}
