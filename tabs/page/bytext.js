// Finds elements by their text. The rendered text of an element is costly, so its raw markup says where to look.

import { parentOf, shadowOf } from '../../observe/page/tree.js'
import { opaqueTags, textOf, tidy } from '../../observe/page/visible.js'
import { nameMatcher, quickTidy } from './match.js'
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
 * @param {import('./query.js').Query} query
 * @param {import('./match.js').Pattern} pattern
 * @returns {Element[]} the smallest elements whose text matches
 */
export function byText(query, pattern) {
  const matches = nameMatcher(pattern)
  const mayHold = textSieve(query, pattern)
  const limit = pattern.regexp ? maxPartText : 2 * (pattern.text ?? '').length + 100
  /** @param {Element} element */
  const shows = (element) => {
    if (element.localName === 'slot') return false // it has no box of its own to act on
    const raw =
      element.firstElementChild || element.matches('input') || shadowOf(element) ? null : (element.textContent ?? '')
    if (raw !== null) return matches(quickTidy(raw))
    const text = ownText(element, limit)
    return (
      (text !== '' && matches(text)) || (!!pattern.regexp && text.length >= limit - 2 && hasTextNode(element, matches))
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
