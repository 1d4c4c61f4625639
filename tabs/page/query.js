// The elements of this document that a target means.

import { elementOf } from '../../observe/page/identity.js'
import { ariaOf, orDeclaring } from '../../observe/page/internals.js'
import { labelsOf, nameOf, reportedName } from '../../observe/page/names.js'
import { roleOf, selectorForRole } from '../../observe/page/roles.js'
import { statesOf } from '../../observe/page/states.js'
import { closest, focusedElement, parentOf, rootsIn, walk } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { byText, ownText, withDrawnSymbols } from './bytext.js'
import { Context } from './context.js'
import { elementAt } from './geometry.js'
import { headersOver } from './headers.js'
import { exactMatcher, nameMatcher, partMatcher } from './match.js'
import { nameSieve, textSieve, withAncestors } from './sieve.js'

/** @typedef {import('./match.js').Pattern} Pattern */

/**
 * @typedef {object} Spec a target, in which Go has replaced refs by local ids
 * @property {number} [id] -1 for an element of another document
 * @property {boolean} [focused]
 * @property {boolean} [root] the document itself
 * @property {boolean} [asSeen] what is transparent or folded shut counts as hidden
 * @property {string} [role]
 * @property {Pattern} [name]
 * @property {Pattern} [label]
 * @property {Pattern} [placeholder]
 * @property {Pattern} [text]
 * @property {Pattern} [testid]
 * @property {string} [selector]
 * @property {string} [xpath]
 * @property {number} [x]
 * @property {number} [y]
 * @property {Spec} [within]
 * @property {Spec} [has]
 * @property {Pattern} [hasText]
 * @property {string[]} [item]
 * @property {string[]} [section]
 * @property {number} [level]
 * @property {number} [nth]
 */

const fewCandidates = 20
const labelled = 'input,textarea,select,button,meter,output,progress,[aria-label],[aria-labelledby]'
export const testAttributes = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa']
const states = /** @type {const} */ (['checked', 'selected', 'expanded', 'pressed', 'disabled'])

/** One synchronous search. It looks for shadow roots once, and only if it must. */
export class Query {
  /** @type {(Document | Element | ShadowRoot)[] | undefined} */
  #roots
  #context

  /**
   * @param {(Document | Element | ShadowRoot)[]} [roots] where to look, if not everywhere
   * @param {Context} [context]
   */
  constructor(roots, context = new Context()) {
    this.#roots = roots
    this.#context = context
  }

  get roots() {
    this.#roots ??= rootsIn()
    return this.#roots
  }

  /**
   * @param {string} selector
   * @returns {Element[]}
   */
  select(selector) {
    const found = []
    for (const root of this.roots) {
      if (root instanceof Element && root.matches(selector)) found.push(root)
      // By index, which is several times faster than a NodeList's iterator.
      const list = root.querySelectorAll(selector)
      for (let i = 0, { length } = list; i < length; i++) found.push(list[i])
    }
    return found
  }

  /**
   * @param {Spec} spec
   * @returns {Element[]} all that match, hidden ones too, before nth is applied
   */
  all(spec) {
    const sources = this.#sources(spec)
    if (spec.item && !sources.length && !spec.name) sources.push(this.#context.itemsAmong(this.select('*'), spec.item))
    let found = sources.pop() ?? this.select('*')
    for (const other of sources.map((list) => new Set(list))) found = found.filter((element) => other.has(element))
    if (spec.within && found.length) {
      const scopes = new Set(this.narrowed(spec.within))
      found = found.filter((element) => closest(parentOf(element), (above) => scopes.has(above)))
    }
    if (spec.has && found.length) {
      const holders = withAncestors(this.narrowed(spec.has).filter(isVisible))
      found = found.filter((element) => holders.has(element))
    }
    for (const test of this.#tests(spec, found.length > fewCandidates)) found = found.filter(test)
    const mixed = spec.text || (this.#roots?.length ?? 1) > 1
    return mixed && found.length > 1 ? inOrder(found) : found
  }

  /**
   * @param {Spec} spec
   * @returns {Element[]} the same, after nth, which counts the visible matches if there are any
   */
  narrowed(spec) {
    const found = this.all(spec)
    if (spec.nth === undefined) return found
    const visible = found.filter(isVisible)
    const chosen = (visible.length ? visible : found).at(spec.nth)
    return chosen ? [chosen] : []
  }

  /** @param {Spec} spec */
  #sources(spec) {
    const only = (/** @type {Element | null} */ element) => (element ? [element] : [])
    if (spec.id !== undefined) return [only(elementOf(spec.id))]
    const sources = []
    if (spec.focused) sources.push(only(focusedElement()))
    if (spec.x !== undefined) sources.push(only(elementAt({ x: spec.x, y: spec.y ?? 0 })))
    if (spec.role) sources.push(this.select(selectorForRole(spec.role)))
    if (spec.label) sources.push(this.select(orDeclaring(labelled)))
    if (spec.placeholder) sources.push(this.select('[placeholder],[aria-placeholder]'))
    if (spec.testid) sources.push(this.select(testAttributes.map((name) => `[${name}]`).join()))
    if (spec.selector) sources.push(this.select(spec.selector))
    if (spec.xpath) sources.push(byXPath(spec.xpath))
    if (spec.text && !spec.role) sources.push(byText(this, spec.text))
    return sources
  }

  /**
   * @param {Spec} spec
   * @param {boolean} many whether a sieve, which first goes over the whole document, would pay
   * @returns {Generator<(element: Element) => unknown>} cheapest first
   */
  *#tests(spec, many) {
    const { item, section } = spec
    if (item) yield this.#context.mayBeInItem(item)
    if (spec.name && many) yield nameSieve(this, spec.name)
    if (spec.role) yield (element) => roleOf(element) === spec.role
    if (spec.testid) yield attributeTest(testAttributes, exactMatcher(spec.testid))
    if (spec.placeholder) yield attributeTest(['placeholder', 'aria-placeholder'], nameMatcher(spec.placeholder))
    if (spec.level) yield (element) => Number(ariaOf(element, 'aria-level') ?? element.localName[1]) === spec.level
    if (spec.hasText) {
      const matches = withDrawnSymbols(
        spec.hasText,
        partMatcher(spec.hasText, (text) => text.toLowerCase()),
      )
      if (many) yield textSieve(this, spec.hasText)
      yield (element) => matches(element, ownText(element))
    }
    if (spec.text && spec.role) {
      const matches = withDrawnSymbols(spec.text, nameMatcher(spec.text))
      if (many) yield textSieve(this, spec.text)
      yield (element) => matches(element, ownText(element))
    }
    if (spec.label) {
      const matches = nameMatcher(spec.label)
      yield (element) => labelsOf(element).some(matches)
    }
    if (spec.name) {
      const matches = nameMatcher(spec.name)
      yield (element) => matches(spec.role ? reportedName(element, spec.role) : nameOf(element))
    }
    if (item) yield (element) => this.#context.isInItem(element, item)
    if (section) {
      yield (element) => {
        const headers = headersOver(this.#context, element)
        const rest = section.filter((text) => !headers.includes(text))
        return !rest.length || this.#context.isInSections(element, rest)
      }
    }
    for (const state of states) {
      const wanted = /** @type {Record<string, unknown>} */ (spec)[state]
      if (wanted !== undefined) yield (element) => (statesOf(element, roleOf(element))[state] ?? false) === wanted
    }
  }
}

/**
 * @param {string[]} names
 * @param {(text: string) => boolean} matches
 * @returns {(element: Element) => boolean} tests the first of the attributes that the element has
 */
function attributeTest(names, matches) {
  return (element) => matches(element.getAttribute(names.find((name) => element.hasAttribute(name)) ?? '') ?? '')
}

/** @param {string} xpath */
function byXPath(xpath) {
  const result = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i))
  return [...new Set(nodes.flatMap((node) => closest(node, () => true) ?? []))]
}

/**
 * @param {Element[]} elements
 * @returns {Element[]} in the order of the flat tree; those that are in no slot come last
 */
export function inOrder(elements) {
  const left = new Set(elements)
  const paths = withAncestors(elements)
  /** @type {Element[]} */
  const ordered = []
  walk(document, (node) => {
    if (left.delete(/** @type {Element} */ (node))) ordered.push(/** @type {Element} */ (node))
    return node === document || paths.has(/** @type {Element} */ (node))
  })
  return [...ordered, ...left]
}
