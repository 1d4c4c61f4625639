// What style sheets add to the text: ::before, ::after and a line through it. Asking each element is costly, so the
// sheets are asked first.

import { drawnText } from './hidden.js'
import { iconCharacters } from './names.js'
import { words } from './roles.js'
import { styleOf } from './style.js'
import { hasMetShadow, shadowOf } from './tree.js'
import { opaqueTags } from './visible.js'

const childless = words('br hr img input wbr')
const struckTags = words('s del strike')
const pseudoElement = /(?<!\\)::?(before|after)\b/g
/** Element.matches knows nothing of a sheet's scope or its namespaces. */
const needsItsSheet = /:scope|(?<!\\)\|(?!=)/

/** @typedef {{selector: string, strikes: boolean}} Rule one that gives elements text, or else strikes theirs */

/** @type {WeakMap<CSSStyleSheet, {length: number, rules: Rule[]}>} */
const scanned = new WeakMap()

/** It caches, so use one only within one synchronous pass. */
export class Generated {
  /** @type {Map<Node, {drawn: string, struck: string}>} */
  #selectors = new Map()
  #document = document

  /**
   * @param {Element} element
   * @param {Pick<import('./place.js').Place, 'visible' | 'faded' | 'inView'>} place
   * @returns {[string, string] | null} the text drawn before and after its content, if it may have any
   */
  around(element, place) {
    if (!place.visible || place.faded || !place.inView) return null
    if (element.localName === 'q' && styleOf(element, '::before').content === 'open-quote') return quotesOf(element)
    const root = this.#rootOf(element)
    const { drawn } = this.#selectorsFor(root)
    const styledFromOutside = root !== this.#document && element.hasAttribute('part')
    const may = (drawn && element.matches(drawn)) || styledFromOutside || shadowOf(element)
    return may && isTextLevel(element) ? [drawnText(element, '::before'), drawnText(element, '::after')] : null
  }

  /**
   * Whether a line is drawn through it, as through an old price or a task that is done.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {boolean} inStruck its parent is struck
   */
  isStruck(element, tag, style, inStruck) {
    if (inStruck && takesParentsLine(style)) return true
    const { struck } = this.#selectorsFor(this.#rootOf(element))
    const may = struckTags.has(tag) || element.hasAttribute('style') || (struck && element.matches(struck))
    return !!may && style.textDecorationLine.includes('line-through')
  }

  /** @param {Element} element */
  #rootOf(element) {
    return /** @type {Document | ShadowRoot} */ (hasMetShadow() ? element.getRootNode() : this.#document)
  }

  /** @param {Document | ShadowRoot} root */
  #selectorsFor(root) {
    let selectors = this.#selectors.get(root)
    if (!selectors) {
      const rules = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(rulesIn)
      selectors = { drawn: anyOf(rules.filter((r) => !r.strikes)), struck: anyOf(rules.filter((r) => r.strikes)) }
      this.#selectors.set(root, selectors)
    }
    return selectors
  }
}

/**
 * A line is not drawn through a box that stands apart from the text, such as a button or a badge.
 * @param {CSSStyleDeclaration} style
 */
function takesParentsLine({ display, position, float }) {
  return !display.startsWith('inline-') && position !== 'absolute' && position !== 'fixed' && float === 'none'
}

/**
 * The marks that a language has by default cannot be asked for, so those of English stand for them.
 * @param {Element} quotation
 * @returns {[string, string] | null}
 */
function quotesOf(quotation) {
  const stated = styleOf(quotation, '::before').quotes
  const marks = stated === 'auto' ? [...'“”‘’'] : stated.match(/"(\\.|[^"])*"/g)?.map((mark) => mark.slice(1, -1))
  if (!marks) return null
  const at = marks.length > 2 && quotation.parentElement?.closest('q') ? 2 : 0
  return [marks[at].replace('\\', ''), marks[at + 1].replace('\\', '')]
}

/**
 * @param {Rule[]} rules
 * @returns {string} a selector that matches at least the elements that they apply to
 */
function anyOf(rules) {
  const selectors = new Set(rules.map(({ selector }) => (needsItsSheet.test(selector) ? '*' : selector)))
  if (selectors.has('*')) return '*'
  return selectors.size ? `:is(${[...selectors].join()})` : ''
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {Rule[]}
 */
function rulesIn(sheet) {
  let all
  try {
    all = sheet.cssRules
  } catch {
    return [true, false].map((strikes) => ({ selector: '*', strikes })) // of another origin
  }
  let known = scanned.get(sheet)
  if (known?.length !== all.length) {
    known = { length: all.length, rules: [...all].flatMap((rule) => rulesOf(rule, '')) }
    // What a script has built or an import is still loading can change while the number of rules stays.
    if (sheet.ownerNode && ![...all].some((rule) => rule instanceof CSSImportRule)) scanned.set(sheet, known)
  }
  return known.rules
}

/**
 * @param {CSSRule} rule
 * @param {string} outer the selector of the rule that it is nested in
 * @returns {Rule[]}
 */
function rulesOf(rule, outer) {
  if (rule instanceof CSSImportRule) return rule.styleSheet ? rulesIn(rule.styleSheet) : []
  const { selectorText, style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule)
  const own = selectorText?.replace(/(?<!\\)&/g, () => `:is(${outer || '*'})`) ?? outer
  // Without its pseudo-element, a selector that ended in a combinator needs something to stand there.
  const selector = own.replace(pseudoElement, ':is(*)')
  const found = cssRules?.length ? [...cssRules].flatMap((inner) => rulesOf(inner, own)) : []
  if (selector !== own && /var\(|attr\(|"[^"]*[^\s"][^"]*"/.test(style?.content.replace(iconCharacters, '') ?? ''))
    found.push({ selector, strikes: false })
  if (own && style?.textDecorationLine.includes('line-through')) found.push({ selector: own, strikes: true })
  return found
}

/**
 * Generated content says something only beside text or in place of it.
 * @param {Element} element
 */
function isTextLevel(element) {
  if (opaqueTags.has(element.localName) || childless.has(element.localName)) return false
  const first = element.firstChild
  return (
    element instanceof HTMLElement && (!element.firstElementChild || (first instanceof Text && /\S/.test(first.data)))
  )
}
