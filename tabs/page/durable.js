// Durable targets: for an element that was named by a ref, a target that names it in another load of the page.
//
// One is made of the element's kind (kinds.js) and its place (identify.js), and then tried against the page with the
// very search that will replay it. It is narrowed until nothing else matches.

import { elementOf } from '../../observe/page/identity.js'
import { isDeclaredItem } from '../../observe/page/items.js'
import { reportedName } from '../../observe/page/names.js'
import { roleOf, words } from '../../observe/page/roles.js'
import { isPassword } from '../../observe/page/states.js'
import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { Context } from './context.js'
import { longText, placeOf, usableLines } from './identify.js'
import { kindsOf } from './kinds.js'
import { Query } from './query.js'
import { rootsToSearch } from './rivals.js'
import { ranking } from './search.js'

/**
 * @typedef {object} Durable
 * @property {string} [testid]
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} [label]
 * @property {string} [text]
 * @property {string} [selector]
 * @property {Durable} [has]
 * @property {Durable} [within]
 * @property {string[]} [item]
 * @property {string[]} [section]
 */

/** @typedef {import('./identify.js').Place} Place */
/** @typedef {{target?: Durable, problem?: string, guessed?: boolean}} Answer */

const landmarks = words(
  'navigation banner contentinfo main complementary dialog alertdialog search form table toolbar menu tablist',
)

/** Parts of a row or a bar that say what the controls in them are for. */
const namedHolders = words('columnheader rowheader tab menuitem treeitem option')

/**
 * @param {Element | number} subject an element, or its id
 * @param {boolean} [isPointedAt] a part of the element will do for the whole, as events bubble
 * @returns {Answer | null} null if the element has gone
 */
export function durableOf(subject, isPointedAt = false) {
  const element = typeof subject === 'number' ? elementOf(subject) : subject
  try {
    return element && choose(element, isPointedAt)
  } catch (error) {
    // The journal's trouble must not become the action's.
    return { problem: `it could not be described: ${error}` }
  }
}

/**
 * @param {Durable} target
 * @returns {boolean} whether this document has a match for a target that was made in another
 */
export function hasMatch(target) {
  const rankOf = ranking()
  return new Query().all(specOf(target)).some((element) => rankOf(element) > 0)
}

/** @param {number} id */
export function isPasswordField(id) {
  const element = elementOf(id)
  return !!element && isPassword(element)
}

/**
 * @param {Durable} target
 * @returns {import('./query.js').Spec}
 */
function specOf({ testid, name, label, text, has, within, ...rest }) {
  const pattern = (/** @type {string | undefined} */ value) => (value === undefined ? undefined : { text: value })
  return {
    ...rest,
    testid: pattern(testid),
    name: pattern(name),
    label: pattern(label),
    text: pattern(text),
    has: has && specOf(has),
    within: within && specOf(within),
  }
}

/**
 * @param {Element} element
 * @param {boolean} isPointedAt
 * @returns {Answer}
 */
function choose(element, isPointedAt) {
  const [context, rankOf] = [new Context(), ranking()]
  const role = roleOf(element)
  const name = reportedName(element, role)
  const place = placeOf(context, element, name)
  /** @type {Durable | undefined} */
  let amongShown
  let fewest = 0
  for (const kind of candidates(element, role, name, place, isPointedAt)) {
    const start = { ...kind, ...contextOf(place) }
    const matches = new Query(rootsToSearch(element, start, place), context).all(specOf(start))
    const rivals = matches.filter((match) => match !== element && !(kind.text && contains(element, match)))
    if (rivals.length === matches.length || matches.length - rivals.length > 1) continue
    const { target, left } = narrow(context, element, place, start, rivals)
    if (!left.length) return { target, guessed: place.isGuess && !rivals.length }
    // A hidden twin does not stop a replay, but one that a target can rule out may be showing when this one is not.
    const shown = left.filter((rival) => rankOf(rival) >= rankOf(element)).length
    if (!shown) amongShown ??= target
    fewest = Math.min(fewest || shown, shown)
  }
  if (amongShown) return { target: amongShown }
  const what = `${role || element.localName}${name && ` ${JSON.stringify(name.slice(0, 80))}`}`
  return {
    problem: fewest
      ? `only its position tells this ${what} from ${fewest} more`
      : `this ${what} has no name, text or attribute to know it by`,
  }
}

/** @param {Place} place */
function contextOf({ key, sections }) {
  /** @type {Durable} */
  const context = {}
  if (key.length) context.item = key.map((line) => line.text)
  if (sections.length) context.section = sections
  return context
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {Place} place
 * @param {boolean} isPointedAt
 * @returns {Generator<Durable>}
 */
function* candidates(element, role, name, place, isPointedAt) {
  if (place.scope === element && !role && place.key.length) {
    const title = place.key.find(
      (line) => line.kind === 'name' && !closest(line.node, (above) => above.matches('a,button,label')),
    )
    if (isPointedAt && title && !isDeclaredItem(element)) yield { text: title.text }
    yield {}
  }
  yield* kindsOf(element, role, name, place.key.length > 0)
}

/**
 * Adds to a target whatever rules out some of its rivals: its sections, more of its item's text, its landmark.
 * @param {Context} context
 * @param {Element} element
 * @param {Place} place
 * @param {Durable} start
 * @param {Element[]} rivals
 */
function narrow(context, element, place, start, rivals) {
  let target = start
  let left = rivals
  /**
   * @param {Durable} more
   * @param {(element: Element) => boolean} holds
   */
  const attempt = (more, holds) => {
    const remaining = left.length && holds(element) ? left.filter(holds) : left
    const helps = remaining.length < left.length
    if (helps) [target, left] = [{ ...target, ...more }, remaining]
    return helps
  }

  const lines = left.length && place.scope ? usableLines(context, place.scope) : []
  let key = place.key
  for (const kind of key.length ? ['name', 'detail', 'section', 'state'] : ['section', 'name']) {
    if (kind === 'section' && left.length) {
      for (const { text, isTitle } of context.sections(element)) {
        if (!isTitle && text.length > longText) continue
        attempt({ section: [text, ...(target.section ?? [])] }, (other) => context.isInSections(other, [text]))
        if (!left.length) break
      }
    }
    for (const [at, line] of lines.entries()) {
      if (line.kind !== kind || key.includes(line)) continue
      const longer = lines.filter((each, i) => key.includes(each) || each === line || (i < at && each.kind === 'name'))
      const item = longer.map((each) => each.text)
      if (attempt({ item }, (other) => context.isInItem(other, item))) key = longer
    }
  }
  for (let above = parentOf(element); above && left.length && !target.within; above = parentOf(above)) {
    const role = roleOf(above)
    const name = namedHolders.has(role) ? reportedName(above, role) : ''
    if (!landmarks.has(role) && !(name && name.length <= longText)) continue
    const isLike = (/** @type {Element} */ each) =>
      roleOf(each) === role && (!name || reportedName(each, role) === name)
    attempt({ within: name ? { role, name } : { role } }, (other) => !!closest(parentOf(other), isLike))
  }
  return { target, left }
}
