// Where else a target could match. Every action by ref asks, so on a large page this reads raw text, which the browser
// gathers fast, and leaves roles, names and styles to the few places that have the right words.

import { isDeclaredItem } from '../../observe/page/items.js'
import { closest, hasMetShadow, parentOf, rootsIn } from '../../observe/page/tree.js'
import { asRegExpSource } from './search.js'

/** @typedef {Document | Element | ShadowRoot} Root */

const manyChildren = 50
const maxPlaces = 200

/**
 * @param {Element} element
 * @param {import('./durable.js').Durable} target
 * @param {import('./identify.js').Place} place
 * @returns {Root[]} roots that hold the element and all else that the target may match
 */
export function rootsToSearch(element, target, { scope, key }) {
  if (hasMetShadow()) return rootsIn()
  const texts = key.flatMap((line) => (line.node instanceof Text ? longestWords(line.node.data) : []))
  if (scope && texts.length) {
    const places = placesOf(patternFor(texts.sort((a, b) => b.length - a.length)[0], scope), scope)
    const isLikeScope = (/** @type {Element} */ above) => isDeclaredItem(above) && above.localName === scope.localName
    const isBranch = (/** @type {Element} */ above) => isLikeScope(above) || parentOf(above)?.contains(scope)
    if (places) return outermost([scope, ...places.map((place) => closest(place, isBranch) ?? place)])
  } else if (!key.length && target.name && /^(link|button)$/.test(target.role ?? '')) {
    const words = target.name.match(/[\p{L}\p{N}]+/gu)?.slice(0, 6)
    const places = words && placesOf(new RegExp(words.join('\\W*'), 'gi'), element)
    if (words && places) {
      const word = words.sort((a, b) => b.length - a.length)[0]
      const named = ['aria-label', 'title', 'alt', 'value'].map((name) => `[${name}*="${word}" i]`)
      const all = [...places, ...document.querySelectorAll(`${named.join()},[aria-labelledby]`)]
      const pressed = 'a,area,button,input,summary,[role=link],[role=button]'
      return outermost([element, ...[element.parentElement, ...all].flatMap((place) => place?.closest(pressed) ?? [])])
    }
  }
  return [document]
}

/**
 * @param {string} data
 * @returns {string[]} its longest run that markup cannot have spaced differently, if it has one
 */
function longestWords(data) {
  const runs = data.split(/\s{2,}|[^\S ]/).map((run) => run.trim().slice(0, 40))
  return runs
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .slice(0, 1)
}

/** @param {Element[]} elements */
function outermost(elements) {
  const all = new Set(elements)
  return [...all].filter((element) => !closest(parentOf(element), (above) => all.has(above)))
}

/**
 * @param {string} text
 * @param {Element} own an element that holds it
 */
function patternFor(text, own) {
  // Row 12 is not to be looked for in Row 120.
  const whole = new RegExp(`${asRegExpSource(text)}(?!\\d)`, 'g')
  return /\d$/.test(text) && own.textContent?.match(whole) ? whole : new RegExp(asRegExpSource(text), 'g')
}

/**
 * @param {RegExp} pattern
 * @param {Element} own
 * @returns {Element[] | null} the smallest elements outside own whose text matches; null if they are many
 */
function placesOf(pattern, own) {
  const count = (/** @type {Element} */ element) => element.textContent?.match(pattern)?.length ?? 0

  /** @type {Element[]} */
  const places = []
  /**
   * @param {Element} parent
   * @param {Element | null} skipped
   * @param {number} expected how many times its other children hold the text, if that is known
   */
  const searchIn = (parent, skipped, expected) => {
    let found = 0
    for (
      let child = parent.firstElementChild;
      child && found < expected && places.length <= maxPlaces;
      child = child.nextElementSibling
    ) {
      const inChild = child === skipped || child.matches('script,style') ? 0 : count(child)
      if (inChild && searchIn(child, null, inChild) < inChild) places.push(child)
      found += inChild
    }
    return found
  }
  let inside = count(own)
  for (
    let inner = own, parent = own.parentElement;
    parent && inner !== document.body;
    inner = parent, parent = parent.parentElement
  ) {
    const isLong = parent.children[manyChildren] !== undefined
    inside += searchIn(parent, inner, isLong ? count(parent) - inside : Number.POSITIVE_INFINITY)
  }
  return places.length <= maxPlaces ? places : null
}
