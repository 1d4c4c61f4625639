// Searches as Go asks for them: one document's share of the matches, and where its frames stand among them.

import { liveAttributes } from '../../observe/page/attributes.js'
import { idOf } from '../../observe/page/identity.js'
import { isUnasked, orDeclaring } from '../../observe/page/internals.js'
import { Items, itemOf } from '../../observe/page/items.js'
import { reportedName } from '../../observe/page/names.js'
import { controlRoles, roleOf, selectorForRole } from '../../observe/page/roles.js'
import { closest, contains, focusedElement, shadowOf } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { byText, ownText } from './bytext.js'
import { isOff } from './controls.js'
import { elementAt, frameMatrix, intoFrame, isInert, topModal } from './geometry.js'
import { bare, likeness } from './match.js'
import { isUnseen } from './putaway.js'
import { inOrder, Query } from './query.js'

/** @typedef {import('./query.js').Spec} Spec */
/** @typedef {{id: number, role: string, name: string, tag: string, item?: string}} Described */

const maxText = 500
const maxPool = 2000

const searchesKept = 4

/**
 * The matches of the last few searches. Go asks about them by position, so that only those it reports are registered.
 * @type {Map<number, Element[]>}
 */
const searches = new Map()

/**
 * @param {Element} element
 * @param {Items} [items]
 * @returns {Described}
 */
export function describe(element, items) {
  const role = roleOf(element)
  const name = reportedName(element, role)
  return { id: idOf(element, name, items), role, name, tag: element.localName }
}

/**
 * @param {Element} element
 * @returns {Described} with the text of its row, to tell it from others
 */
function describeCandidate(element) {
  return { ...describe(element), item: itemOf(element)?.texts.join(' ') }
}

/**
 * For one synchronous pass: the search for a modal dialog reads the whole document, so it is done once.
 * @returns {(element: Element) => number} how well an element serves as the one that a target means: 0 hidden, 1 behind
 *   a modal or faded out, 2 there to be used
 */
export function ranking() {
  /** @type {Element | null | undefined} */
  let modal
  return (element) => {
    if (!isVisible(element)) return 0
    if (modal === undefined) modal = topModal()
    const isFadedOut =
      !element.checkVisibility({ opacityProperty: true }) && getComputedStyle(element).pointerEvents === 'none'
    return isFadedOut || isInert(element, modal) || closest(element, (above) => above.ariaHidden === 'true') ? 1 : 2
  }
}

/** What may be the host of a closed shadow root: an element that is not a common one, or has nothing else to show. */
const suspects = ':not(div,span,a,p,li,td,tr,button,input,label,img,b,i,path,svg,option),div:empty,span:empty'

/** @type {WeakMap<Element, boolean>} suspects that the debugger has seen, and whether they were defined then */
const cleared = new WeakMap()

/**
 * @param {Query} query
 * @param {boolean} [adopted] Go has just handed over every closed root
 * @returns {{mayHide: boolean, unasked: boolean}} whether there may be a closed root that we have yet to adopt, and a
 *   role that we have yet to ask for
 */
export function blindSpots(query, adopted) {
  const found = query.select(suspects).filter((element) => /-|^(div|span)$/.test(element.localName))
  const hosts = found.filter((element) => !shadowOf(element))
  if (adopted) for (const host of hosts) cleared.set(host, host.matches(':defined'))
  return {
    mayHide: hosts.some((host) => cleared.get(host) !== host.matches(':defined')),
    unasked: found.some(isUnasked),
  }
}

/**
 * @param {number} token
 * @param {Spec} spec its nth is left to Go, which sees all frames
 * @param {boolean} adopted
 * @param {...Element} owners the elements of the child frames
 */
export function search(token, spec, adopted, ...owners) {
  const query = new Query()
  let found
  try {
    found = query.all(spec)
  } catch (error) {
    if (!(error instanceof Error) || !/^(Syntax|Type|Namespace)Error$/.test(error.name)) throw error
    return { invalid: error.message.replace(/^Failed to execute .*?: /, '') }
  }
  const descends = spec.x !== undefined || spec.focused
  if (descends) found = found.filter((element) => !owners.includes(element))
  searches.set(token, found)
  if (searches.size > searchesKept) searches.delete([...searches.keys()][0])

  const entered = owners.filter((owner) => (descends ? isUnder(spec, owner) : isVisible(owner)))
  const order = found.length && entered.length ? inOrder([...found, ...entered]) : [...found, ...inOrder(entered)]
  const positions = new Map(found.map((element, i) => [element, i]))
  const scopes = entered.length ? scopesOf(spec, query) : []
  const rankOf = ranking()
  const entries = []
  for (const element of order) {
    const index = positions.get(element)
    if (index !== undefined) entries.push({ index, rank: spec.asSeen && isUnseen(element) ? 0 : rankOf(element) })
    if (!entered.includes(element)) continue
    const point = spec.x === undefined ? undefined : intoFrame(element, { x: spec.x, y: spec.y ?? 0 })
    // The frame's own search keeps the scopes that are not already around the frame.
    const around = scopes.findIndex((scope) => scope.some((holder) => contains(holder, element)))
    entries.push({
      index: owners.indexOf(element),
      frame: true,
      rank: rankOf(element),
      around,
      x: point?.x,
      y: point?.y,
    })
  }
  return { entries, ...(spec.id === undefined && !descends && blindSpots(query, adopted)) }
}

/**
 * @param {Spec} spec
 * @param {Element} owner
 */
function isUnder(spec, owner) {
  return owner === (spec.x === undefined ? focusedElement() : elementAt({ x: spec.x, y: spec.y ?? 0 }))
}

/**
 * @param {Spec} spec
 * @param {Query} query
 * @returns {Element[][]} the matches of each `within`, innermost first
 */
function scopesOf(spec, query) {
  return spec.within ? [query.narrowed(spec.within), ...scopesOf(spec.within, query)] : []
}

/**
 * @param {number} token
 * @param {number[]} indexes positions among that search's matches
 * @param {boolean} detailed whether to give all that `find` does
 */
export function describeMatches(token, indexes, detailed) {
  const items = new Items()
  return indexes.map((index) => {
    const element = searches.get(token)?.[index]
    if (!element?.isConnected) return null
    if (!detailed) return describeCandidate(element)
    const { x, y, width, height } = element.getBoundingClientRect()
    return {
      ...describe(element, items),
      text: ownText(element, maxText),
      attrs: liveAttributes(element),
      visible: isVisible(element),
      enabled: !isOff(element),
      box: { x, y, width, height },
    }
  })
}

/**
 * What the author of a target that matches nothing may have meant.
 * @param {Spec} spec
 * @param {number} limit
 * @returns {(Described & {score: number})[]}
 */
export function nearMisses(spec, limit) {
  const query = new Query()
  const pattern = spec.name ?? spec.label ?? spec.placeholder ?? spec.text ?? spec.testid ?? spec.hasText
  const wanted = bare(pattern?.text ?? pattern?.regexp?.source ?? spec.selector ?? '')
  const isField = spec.label || spec.placeholder
  const pool = new Set([
    ...(spec.role ? query.select(selectorForRole(spec.role)).slice(0, maxPool) : []),
    ...query
      .select(orDeclaring('a[href],button,input,select,textarea,summary,[role],[contenteditable],[data-testid]'))
      .slice(0, maxPool),
    ...(pattern?.text ? byText(query, { regexp: { source: asRegExpSource(pattern.text), flags: 'i' } }) : []).slice(
      0,
      limit,
    ),
  ])
  const scored = []
  for (const element of pool) {
    const role = roleOf(element)
    const name = bare((spec.testid ? element.getAttribute('data-testid') : reportedName(element, role)) ?? '')
    const ofKind = role === spec.role || (isField && element.matches('input,select,textarea,[contenteditable]'))
    const alike = wanted && name.includes(wanted) ? 0.5 + likeness(wanted, name) / 2 : likeness(wanted, name)
    const score = alike + (ofKind ? 0.4 : 0) + (controlRoles.has(role) ? 0.05 : 0)
    if (score >= 0.4 && isVisible(element)) scored.push({ element, score })
  }
  scored.sort((a, b) => b.score - a.score)
  return scored.slice(0, limit).map(({ element, score }) => ({ ...describeCandidate(element), score }))
}

/** @param {string} text */
export function asRegExpSource(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/**
 * @param {...Element} owners
 * @returns {(Described & {visible: boolean})[]}
 */
export function describeOwners(...owners) {
  return owners.map((owner) => ({ ...describe(owner), visible: isVisible(owner) }))
}

/**
 * @param {Element} owner
 * @returns {number[]} the matrix from the frame's viewport to ours
 */
export function ownerMatrix(owner) {
  const { a, b, c, d, e, f } = frameMatrix(owner)
  return [a, b, c, d, e, f]
}
