// The options of a <select>, and of its ARIA look-alikes.

import { elementOf } from '../../observe/page/identity.js'
import { nameOf } from '../../observe/page/names.js'
import { roleOf } from '../../observe/page/roles.js'
import { checkedState, shownValue } from '../../observe/page/states.js'
import { closest, contains, parentOf, referencedBy } from '../../observe/page/tree.js'
import { isVisible, textOf, tidy } from '../../observe/page/visible.js'
import { isTextControl } from './fields.js'
import { exactMatcher, fold, nameMatcher } from './match.js'
import { Query } from './query.js'
import { describe } from './search.js'

/**
 * @typedef {object} Choice both label and value are set for a plain string
 * @property {import('./match.js').Pattern} [label]
 * @property {string} [value]
 * @property {number} [index]
 */

const optionSelector =
  '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio]'
const maxListed = 20

/** @param {Element} element */
export function isChooser(element) {
  const role = roleOf(element)
  return /^(combobox|listbox|radiogroup|menu|tree)$/.test(role) || /listbox|menu|true/.test(element.ariaHasPopup ?? '')
}

/** @param {Element} option */
export function labelOf(option) {
  return option instanceof HTMLOptionElement ? tidy(option.label) : nameOf(option)
}

/**
 * @template {Element} T
 * @param {T[]} options
 * @param {Choice} choice
 * @returns {T[]} those that match in the best way that any does: by label, then by value, then by label loosely
 */
export function matchOptions(options, { label, value, index }) {
  if (index !== undefined) return options.slice(index, index + 1)
  const labels = options.map(labelOf)
  /** @type {((option: T, i: number) => boolean)[]} */
  const ways = []
  if (label)
    ways.push(
      (_, i) => exactMatcher(label)(labels[i]),
      (_, i) => nameMatcher(label)(labels[i]),
    )
  if (value !== undefined) {
    const ownValue = (/** @type {T} */ o) =>
      o instanceof HTMLOptionElement ? o.value : (o.getAttribute('data-value') ?? o.getAttribute('value'))
    ways.splice(1, 0, (option) => ownValue(option) === value)
  }
  return ways.map((way) => options.filter(way)).find((found) => found.length) ?? []
}

/** @param {Element[]} options */
export function listed(options) {
  return options.slice(0, maxListed).map(labelOf)
}

/**
 * @param {Element} chooser
 * @returns {Element[]} its visible options: inside it, in the popup that it names, or else in any that is open
 */
function optionsOf(chooser) {
  const all = new Query().select(optionSelector).filter(isVisible)
  const holders = [chooser, ...referencedBy(chooser, 'aria-controls'), ...referencedBy(chooser, 'aria-owns')]
  const own = all.filter((option) => holders.some((holder) => contains(holder, option)))
  if (own.length || holders.length > 1 || !hasPopup(chooser) || chooser.ariaExpanded === 'false') return own
  return all.filter((option) => roleOf(option) !== 'radio' && !strangers.get(chooser)?.has(option))
}

/**
 * The options that were showing before a chooser was opened, and so are not its own.
 * @type {WeakMap<Element, Set<Element>>}
 */
const strangers = new WeakMap()

/** @param {Element} chooser */
function hasPopup(chooser) {
  return roleOf(chooser) === 'combobox' || chooser.hasAttribute('aria-haspopup')
}

/** @param {Element} option */
function isChosen(option) {
  return option.ariaSelected === 'true' || checkedState(option, roleOf(option)) === true
}

/**
 * @param {number} id of an ARIA chooser
 * @param {Choice} choice
 * @param {boolean} untouched true before we have opened it
 */
export function findOption(id, choice, untouched) {
  const chooser = elementOf(id)
  if (!chooser) return null
  if (untouched)
    strangers.set(
      chooser,
      new Set(chooser.ariaExpanded === 'true' ? [] : new Query().select(optionSelector).filter(isVisible)),
    )
  const options = optionsOf(chooser)
  const found = matchOptions(options, choice)
  const multiple = options.length > 0 && closest(options[0], (above) => above.ariaMultiSelectable === 'true') !== null
  return {
    open: options.length > 0 || chooser.ariaExpanded === 'true' || !hasPopup(chooser),
    searchable: isTextControl(chooser) && !chooser.readOnly && chooser.inputMode !== 'none',
    multiple,
    // In a popup that holds one choice, aria-selected often marks only the highlighted option.
    matches: found
      .slice(0, maxListed)
      .map((o) => ({ ...describe(o), chosen: isChosen(o) && (multiple || !hasPopup(chooser)) })),
    chosen: multiple ? options.filter(isChosen).map((option) => describe(option)) : [],
    labels: listed(options),
  }
}

/**
 * @param {number} id of an ARIA chooser
 * @param {number} optionId
 * @param {string} label
 * @returns {{holds: boolean, shown: string}} whether the option has become its choice
 */
export function readChoice(id, optionId, label) {
  const chooser = elementOf(id)
  const option = elementOf(optionId)
  const listing = !!option && isVisible(option)
  if (!chooser) return { holds: !!option && isChosen(option), shown: '' }
  const multiple = listing && closest(option, (above) => above.ariaMultiSelectable === 'true')
  if (!hasPopup(chooser) || multiple) {
    const holds = listing ? isChosen(option) : optionsOf(chooser).some((o) => isChosen(o) && labelOf(o) === label)
    return { holds, shown: optionsOf(chooser).filter(isChosen).map(labelOf).join(', ') }
  }
  // A search box is emptied once an option is chosen, and the choice is shown beside it.
  let shown = shownValue(chooser, 'combobox') ?? ''
  let around = /** @type {Element | null} */ (chooser)
  for (let level = 0; !shown && level < 3 && around && !(listing && contains(around, option)); level++) {
    around = parentOf(around)
    if (around && !(listing && contains(around, option))) shown = textOf(around, 500)
  }
  const typedByUs = listing && isTextControl(chooser) && !chooser.readOnly && chooser.value !== ''
  const [wanted, got] = [fold(label), fold(shown)]
  const marked = !!option && !listing && isChosen(option)
  return { holds: marked || (!typedByUs && got !== '' && (got.includes(wanted) || wanted.startsWith(got))), shown }
}
