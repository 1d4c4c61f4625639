// Cheap tests on raw markup, which rule out most elements before their names or rendered text are computed.

import { orDeclaring } from '../../observe/page/internals.js'
import { parentOf } from '../../observe/page/tree.js'
import { bare, nameMatcher, quickTidy } from './match.js'

/** @typedef {import('./match.js').Pattern} Pattern */

const maxWords = 6
const textSources = 'input:is([type=button],[type=submit],[type=reset]),slot'
const nameSources =
  'input,slot,select,textarea,meter,progress,output,[aria-label],[aria-labelledby],[title],[alt],[label],[aria-placeholder],[aria-valuenow]'

/**
 * @param {Iterable<Element | null>} elements
 * @returns {Set<Element>} them and all their ancestors
 */
export function withAncestors(elements) {
  const all = new Set()
  for (const element of elements) {
    for (let above = element; above && !all.has(above); above = parentOf(above)) all.add(above)
  }
  return all
}

/**
 * @param {import('./query.js').Query} query
 * @param {Element[]} sources
 * @returns {Set<Element>} the elements that may say more than their textContent does
 */
function unsievable(query, sources) {
  return withAncestors([...sources, ...query.roots.map((root) => (root instanceof ShadowRoot ? root.host : null))])
}

/**
 * @param {string} source of a RegExp
 * @returns {string} its literal words, as far as every match must have them
 */
function literalsOf(source) {
  let rest = source.replace(/\\(?:[pPu]\{[^}]*\}|u\w{4}|x\w\w|c\w|k<[^>]*>|\d+|.)/gs, ' ').replace(/\[.*\]/gs, ' ')
  rest = rest.replace(/\(.*\)/gs, ' ').replace(/.(?:[*?]|\{[^}]*\})|\+/gsu, ' ')
  return source.includes('|') || /[()]/.test(rest) ? '' : rest.replace(/[^\p{L}\p{N}]/gu, ' ')
}

/**
 * Markup may have hidden words between those that show, so each word is looked for by itself. A letter with an accent
 * can be written in two ways, and is skipped.
 * @param {Pattern} pattern
 * @returns {(raw: string) => boolean}
 */
function hasWordsOf({ text, regexp }) {
  const plain = [...(regexp ? literalsOf(regexp.source) : (text ?? '')).normalize()].map((c) =>
    c.normalize('NFD') === c ? c : ' ',
  )
  const words = plain.join('').match(/[\p{L}\p{N}]+/gu) ?? []
  const tests = [...new Set(words)]
    .slice(-maxWords)
    .map((word) => new RegExp([...word].slice(0, 40).join('[^\\p{L}\\p{N}]*'), 'iu'))
  return (raw) => tests.every((test) => test.test(raw))
}

/**
 * @param {import('./query.js').Query} query
 * @param {Pattern} text
 * @returns {(element: Element) => boolean} false only if the element's rendered text cannot hold it
 */
export function textSieve(query, text) {
  const exempt = unsievable(query, query.select(textSources))
  const hasWords = hasWordsOf(text)
  return (element) => exempt.has(element) || hasWords(element.textContent ?? '')
}

/**
 * @param {import('./query.js').Query} query
 * @param {Pattern} name
 * @returns {(element: Element) => boolean} false only if the element cannot have that name
 */
export function nameSieve(query, name) {
  const labelled = query.select('label').flatMap((label) => /** @type {HTMLLabelElement} */ (label).control ?? [])
  const exempt = unsievable(query, [...query.select(orDeclaring(nameSources)), ...labelled])
  if (name.regexp) {
    // A link that is only text is named by just that text.
    const matches = nameMatcher(name)
    return (element) => {
      const text = element.localName === 'a' && !element.firstElementChild && !element.role && element.textContent
      return !text || exempt.has(element) || /\p{Co}|^\s*$/u.test(text) || matches(quickTidy(text))
    }
  }
  const wanted = bare(name.text ?? '')
  const hasWords = hasWordsOf(name)
  return (element) => {
    if (exempt.has(element)) return true
    const raw = element.textContent ?? ''
    return hasWords(raw) || wanted.includes(bare(raw)) // CSS may generate the rest
  }
}
