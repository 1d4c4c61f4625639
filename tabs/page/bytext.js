// Finds elements by their text. The rendered text of an element is costly, so its raw markup says where to look.

import { Generated } from '../../observe/page/generated.js'
import { shiftMark } from '../../observe/page/numbers.js'
import { isClobbered, parentOf, shadowOf } from '../../observe/page/tree.js'
import { opaqueTags, textOf, tidy } from '../../observe/page/visible.js'
import { bare, nameMatcher, quickTidy } from './match.js'
import { textSieve } from './sieve.js'

/** A RegExp is tried on this much of an element that has others in it, and on each of its text nodes. */
const maxPartText = 2000

/**
 * @param {Element} element
 * @param {number} [limit]
 * @returns {string} what it shows, or would show if it were not hidden
 */
export function ownText(element, limit) {
  const text = textOf(element, limit)
  return text || element.checkVisibility({ visibilityProperty: true })
    ? text
    : tidy((element.textContent ?? '').slice(0, limit))
}

/**
 * @param {Element} root
 * @param {number} [limit]
 * @param {(element: Element, style: CSSStyleDeclaration) => boolean} [isLeftOut]
 * @returns {string} its text as an observation gives it, with generated text and the marks of raised numbers
 */
export function textAsDrawn(root, limit, isLeftOut) {
  const generated = new Generated()
  const shown = { visible: true, faded: false, inView: true }
  return textOf(root, limit, isLeftOut, (element, style, before) => {
    const mark = (/\d/.test(before) && shiftMark(element, style)) || ''
    const [first, last] = generated.around(element, shown) ?? ['', '']
    return mark || first || last ? [mark + first, last] : null
  })
}

/**
 * A style sheet may draw the sign, the currency or the unit's symbol.
 * @param {import('./match.js').Pattern} pattern
 * @param {(text: string) => boolean} matches
 * @returns {(element: Element, text: string) => boolean} whether the element's text matches, as given or as drawn
 */
export function withDrawnSymbols(pattern, matches) {
  const letters = /[\p{P}\p{S}]/u.test(pattern.text ?? '') && bare(pattern.text ?? '')
  return (element, text) =>
    matches(text) || (!!letters && bare(text).includes(letters) && matches(textAsDrawn(element, 2 * text.length + 100)))
}

/**
 * @param {import('./query.js').Query} query
 * @param {import('./match.js').Pattern} pattern
 * @returns {Element[]} the smallest elements whose text matches
 */
export function byText(query, pattern) {
  const matches = nameMatcher(pattern)
  const matchesIn = withDrawnSymbols(pattern, matches)
  const mayHold = textSieve(query, pattern)
  const limit = pattern.regexp ? maxPartText : 2 * (pattern.text ?? '').length + 100
  /** @param {Element} element */
  const shows = (element) => {
    if (isClobbered(element)) return false // it is left out of the tree
    if (element.localName === 'slot') return false // it has no box of its own to act on
    const raw =
      element.firstElementChild || element.matches('input') || shadowOf(element) ? null : (element.textContent ?? '')
    if (raw !== null) return matchesIn(element, quickTidy(raw))
    const text = ownText(element, limit)
    return (
      (text !== '' && matchesIn(element, text)) ||
      (!!pattern.regexp && text.length >= limit - 2 && hasTextNode(element, matches))
    )
  }

  /** @type {Element[]} */
  const candidates = []
  const pending = query.roots.flatMap((root) =>
    root instanceof Document ? (root.documentElement ?? []) : root instanceof Element ? root : [...root.children],
  )
  for (let element = pending.pop(); element; element = pending.pop()) {
    if ((opaqueTags.has(element.localName) && element.localName !== 'select') || !mayHold(element)) continue
    candidates.push(element)
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) pending.push(child)
  }
  // Backwards, so that an element comes after what is in it, and is not tried if that matches.
  const found = []
  const outer = new Set()
  for (const element of candidates.reverse()) {
    if (outer.has(element) || !shows(element)) continue
    found.push(element)
    for (let above = parentOf(element); above && !outer.has(above); above = parentOf(above)) outer.add(above)
  }
  return found.filter((element) => !outer.has(element))
}

/**
 * @param {Element} element
 * @param {(text: string) => boolean} matches
 */
function hasTextNode(element, matches) {
  return [...element.childNodes].some((child) => child instanceof Text && matches(tidy(child.data)))
}
