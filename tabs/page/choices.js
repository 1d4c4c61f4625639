// The options of a <select>, and of its ARIA look-alikes.

import { elementOf, keepId } from '../../observe/page/identity.js'
import { ariaOf, orDeclaring } from '../../observe/page/internals.js'
import { nameOf } from '../../observe/page/names.js'
import { roleOf } from '../../observe/page/roles.js'
import { checkedState, shownValue } from '../../observe/page/states.js'
import { closest, contains, parentOf, referencedBy } from '../../observe/page/tree.js'
import { isVisible, textOf, tidy } from '../../observe/page/visible.js'
import { afterAnimationsOf } from './animations.js'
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
  '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio],[role=radiogroup] [type=radio]'
const optionRoles = /^(option|menuitem\w*|treeitem|radio)$/
const maxListed = 20
const maxLabel = 1000

/**
 * @typedef {object} Visit what we know of the ARIA chooser that is being worked
 * @property {Set<Element>} strangers the options that were showing before it was opened, and so are not its own
 * @property {string} shown what it showed then
 * @property {string[]} labels of its options, as last listed
 * @property {string} [leafedAt] the first option that was listed when we last scrolled them
 */

/** @type {Visit} */
let visit = { strangers: new Set(), shown: '', labels: [] }

/** @param {Element} element */
export function isChooser(element) {
  const role = roleOf(element)
  return (
    /^(combobox|listbox|radiogroup|menu|tree)$/.test(role) ||
    /listbox|menu|true/.test(ariaOf(element, 'aria-haspopup') ?? '')
  )
}

/** @param {Element} option */
export function labelOf(option) {
  return option instanceof HTMLOptionElement ? tidy(option.label) : nameOf(option) || textOf(option)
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
      (option) =>
        nameMatcher(label)(textOf(option, maxLabel, (part, style) => part !== option && style.position === 'absolute')), // without what is said to screen readers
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

function visibleOptions() {
  const isOption = (/** @type {Element} */ element) =>
    element.matches(optionSelector) || optionRoles.test(roleOf(element))
  return new Query().select(orDeclaring(optionSelector)).filter((element) => isOption(element) && isVisible(element))
}

/**
 * @param {Element} chooser
 * @returns {Element[]} its visible options: inside it, in the popup that it names, or else in any that is open
 */
function optionsOf(chooser) {
  const all = visibleOptions()
  const holders = [chooser, ...referencedBy(chooser, 'aria-controls'), ...referencedBy(chooser, 'aria-owns')]
  const own = all.filter((option) => holders.some((holder) => contains(holder, option)))
  const unseen = holders.slice(1).find(isForScreenReaders)
  if (unseen) return optionsBeside(unseen)
  if (own.length || holders.length > 1 || !hasPopup(chooser) || ariaOf(chooser, 'aria-expanded') === 'false') return own
  return all.filter((option) => roleOf(option) !== 'radio' && !visit.strangers.has(option))
}

/** @param {Element} list */
function isForScreenReaders(list) {
  return (
    list.checkVisibility() &&
    !list.clientHeight &&
    getComputedStyle(list).overflow === 'hidden' &&
    !!list.nextElementSibling
  )
}

/**
 * A virtual list may keep its roles in a copy of no size, and draw plain elements beside that.
 * @param {Element} copy
 */
function optionsBeside(copy) {
  const drawn = [...(parentOf(copy)?.querySelectorAll('[title],[aria-selected]') ?? [])]
  return drawn.filter((option) => !contains(copy, option) && isVisible(option))
}

/**
 * A long list renders only the options in view. This shows the first of them, and on each later call the next.
 * @param {Element[]} options
 */
function leafThrough(options) {
  const pane = closest(
    options[0] ?? null,
    (above) => getComputedStyle(above).overflowY !== 'visible' && above.clientHeight * 2 < above.scrollHeight,
  )
  if (!pane || pane.matches('html,body')) return
  const span = options[options.length - 1].getBoundingClientRect().bottom - options[0].getBoundingClientRect().top
  const [first, last] = [labelOf(options[0]), visit.leafedAt]
  if (first === last || span > pane.scrollHeight - pane.clientHeight / 2) return // not yet drawn, or all there
  const rewinds = last === undefined && pane.scrollTop > span
  const step = Math.max(
    pane.clientHeight,
    options[options.length - 1].getBoundingClientRect().top - pane.getBoundingClientRect().top,
  )
  pane.scrollTo({ top: rewinds ? 0 : pane.scrollTop + step, behavior: 'instant' })
  visit.leafedAt = first
}

/** @param {Element} chooser */
function hasPopup(chooser) {
  return roleOf(chooser) === 'combobox' || ariaOf(chooser, 'aria-haspopup') !== null
}

/** @param {Element} option */
function isChosen(option) {
  return ariaOf(option, 'aria-selected') === 'true' || checkedState(option, roleOf(option)) === true
}

/**
 * @param {number} id of an ARIA chooser
 * @param {Choice} choice
 * @param {boolean} untouched true before we have opened it
 */
export async function findOption(id, choice, untouched) {
  const chooser = elementOf(id)
  if (!chooser) return null
  if (untouched) {
    const showing = ariaOf(chooser, 'aria-expanded') === 'true' ? [] : visibleOptions()
    // Options that show under a chooser that says it is closed are mostly on their way out.
    const [leaving] = showing.length && ariaOf(chooser, 'aria-expanded') === 'false' ? optionsOf(chooser) : []
    if (leaving) await afterAnimationsOf(leaving)
    visit = { strangers: new Set(showing), shown: shownBy(chooser), labels: [] }
  }
  const options = optionsOf(chooser)
  const found = matchOptions(options, choice)
  const searchable = isTextControl(chooser) && !chooser.readOnly && chooser.inputMode !== 'none'
  visit.labels = options.map(labelOf)
  if (!untouched && !found.length && !searchable && choice.index === undefined) leafThrough(options)
  // One that says it is closed may show its choice as an option.
  const expanded = ariaOf(chooser, 'aria-expanded')
  const multiple =
    options.length > 0 && closest(options[0], (above) => ariaOf(above, 'aria-multiselectable') === 'true') !== null
  return {
    open: (options.length > 0 && expanded !== 'false') || expanded === 'true' || !hasPopup(chooser),
    searchable,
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
 * @param {{id: number, name: string, role: string}} chosen
 * @returns {{holds: boolean, shown: string}} whether the option has become its choice
 */
export function readChoice(id, { id: optionId, name: label, role }) {
  const chooser = elementOf(id)
  const option = elementOf(optionId)
  const listing = !!option && isVisible(option)
  if (!chooser) return { holds: !!option && isChosen(option), shown: '' }
  keepId(id) // its name may have its choice in it
  const multiple = listing && closest(option, (above) => ariaOf(above, 'aria-multiselectable') === 'true')
  if (!hasPopup(chooser) || multiple) {
    const holds = listing ? isChosen(option) : optionsOf(chooser).some((o) => isChosen(o) && labelOf(o) === label)
    return { holds, shown: optionsOf(chooser).filter(isChosen).map(labelOf).join(', ') }
  }
  const shown = shownBy(chooser, listing ? option : null)
  // A command in a menu leaves nothing to show.
  if (!listing && role === 'menuitem') return { holds: true, shown }
  const typedByUs = listing && isTextControl(chooser) && !chooser.readOnly && chooser.value !== ''
  const marked = !!option && !listing && isChosen(option)
  return { holds: marked || (!typedByUs && showsChoice(shown, label, visit)), shown }
}

/**
 * A search box is emptied once an option is chosen, and the choice is shown beside it.
 * @param {Element} chooser
 * @param {Element | null} [option] one that is still listed, whose text says nothing
 */
function shownBy(chooser, option) {
  let shown = shownValue(chooser, 'combobox') ?? ''
  let around = parentOf(chooser)
  for (let level = 0; !shown && level < 3 && around && !(option && contains(around, option)); level++) {
    shown = textOf(around, 500)
    around = parentOf(around)
  }
  return shown
}

/**
 * A chooser may show more than the label, as in "Sort by: Date", or only a part of it, such as a country's code.
 * @param {string} shown
 * @param {string} label
 * @param {Visit} visit
 */
function showsChoice(shown, label, { shown: before, labels }) {
  const [wanted, got] = [fold(label), fold(shown)]
  const rivals = labels.map(fold).filter((other) => other !== wanted)
  if (got === wanted || !got || rivals.includes(got)) return got === wanted
  const longer = rivals.filter((other) => other.includes(wanted))
  const rest = longer.reduce((text, other) => text.replace(other, ''), got)
  return rest.includes(wanted) || (shown !== before && wanted.includes(got))
}
