// Which elements may have text in ::before or ::after. Asking each one is costly, so the style sheets are asked first.

import { drawnText } from './hidden.js'
import { iconCharacters } from './names.js'
import { words } from './roles.js'
import { hasMetShadow, shadowOf } from './tree.js'
import { opaqueTags } from './visible.js'

const childless = words('br hr img input wbr')
const pseudoElement = /(?<!\\)::?(before|after)\b/g
/** Element.matches knows nothing of a sheet's scope or its namespaces. */
const needsItsSheet = /:scope|(?<!\\)\|(?!=)/

/** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
const scanned = new WeakMap()

/** It caches, so use one only within one synchronous pass. */
export class Generated {
  /** @type {Map<Node, string>} */
  #selectors = new Map()
  #document = document

  /**
   * @param {Element} element
   * @param {Pick<import('./walker.js').Place, 'visible' | 'faded' | 'inView'>} place
   * @returns {[string, string] | null} the text drawn before and after its content, if it may have any
   */
  around(element, place) {
    if (!place.visible || place.faded || !place.inView) return null
    const root = /** @type {Document | ShadowRoot} */ (hasMetShadow() ? element.getRootNode() : this.#document)
    let selector = this.#selectors.get(root)
    if (selector === undefined) {
      selector = selectorFor(root)
      this.#selectors.set(root, selector)
    }
    const styledFromOutside = root !== this.#document && element.hasAttribute('part')
    const may = (selector && element.matches(selector)) || styledFromOutside || shadowOf(element)
    return may && isTextLevel(element) ? [drawnText(element, '::before'), drawnText(element, '::after')] : null
  }
}

/** @param {Document | ShadowRoot} root */
function selectorFor(root) {
  const selectors = new Set([...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsIn))
  if (selectors.has('*')) return '*'
  return selectors.size ? `:is(${[...selectors].join()})` : ''
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {string[]} selectors that match at least the elements to which it gives text
 */
function selectorsIn(sheet) {
  let rules
  try {
    rules = sheet.cssRules
  } catch {
    return ['*'] // of another origin
  }
  let known = scanned.get(sheet)
  if (known?.length !== rules.length) {
    known = { length: rules.length, selectors: [...rules].flatMap((rule) => selectorsOf(rule, '')) }
    // What a script has built or an import is still loading can change while the number of rules stays.
    if (sheet.ownerNode && ![...rules].some((rule) => rule instanceof CSSImportRule)) scanned.set(sheet, known)
  }
  return known.selectors
}

/**
 * @param {CSSRule} rule
 * @param {string} outer the selector of the rule that it is nested in
 * @returns {string[]}
 */
function selectorsOf(rule, outer) {
  if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsIn(rule.styleSheet) : []
  const { selectorText, style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule)
  const own = selectorText?.replace(/(?<!\\)&/g, () => `:is(${outer || '*'})`) ?? outer
  // Without its pseudo-element, a selector that ended in a combinator needs something to stand there.
  const hosts = own.replace(pseudoElement, ':is(*)')
  const found = cssRules?.length ? [...cssRules].flatMap((inner) => selectorsOf(inner, own)) : []
  if (hosts !== own && /var\(|attr\(|"[^"]*[^\s"][^"]*"/.test(style?.content.replace(iconCharacters, '') ?? ''))
    found.push(needsItsSheet.test(hosts) ? '*' : hosts)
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
