// How the strings and RegExps of a target are compared with the page's text.

import { tidy } from '../../observe/page/visible.js'

/** @typedef {{text?: string, regexp?: {source: string, flags: string}}} Pattern */

// A sign or a point before a digit, and a final # or %, are part of what is said: -1 is not 1, nor C# C.
const leadingPunctuation = /^(?:(?![-.]\d)\p{P})+/u
const trailingPunctuation = /(?<![^\P{P}#%])[^\P{P}#%]+$/u

/**
 * The form in which names are compared: without case, spacing or surrounding punctuation.
 * @param {string} text
 */
export function fold(text) {
  const packed = tidy(text)
    .normalize()
    .toLowerCase()
    .replace(/(?<!\d) | (?!\d)/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[−–](?=\d)/g, '-')
  return packed.replace(leadingPunctuation, '').replace(trailingPunctuation, '') || packed
}

/**
 * tidy, at less cost for the text that needs only trimming.
 * @param {string} text
 */
export function quickTidy(text) {
  const trimmed = text.trim()
  return /[^ -~]| {2}/.test(trimmed) ? tidy(trimmed) : trimmed
}

/**
 * Only the letters and digits, in lower case: a cheap first test that never rejects what fold would accept.
 * @param {string} text
 */
export function bare(text) {
  const lower = text.toLowerCase()
  return /^[\0-\x7f]*$/.test(lower)
    ? lower.replace(/[^a-z\d]+/g, '')
    : lower.normalize().replace(/[^\p{L}\p{N}]+/gu, '')
}

/** @param {NonNullable<Pattern['regexp']>} regexp */
function compile({ source, flags }) {
  const expression = new RegExp(source, flags.replace(/[gy]/g, ''))
  return (/** @type {string} */ text) => expression.test(text)
}

/**
 * @param {Pattern} pattern
 * @returns {(text: string) => boolean} a string matches the whole, loosely; a RegExp matches part
 */
export function nameMatcher(pattern) {
  if (pattern.regexp) return compile(pattern.regexp)
  const wanted = fold(pattern.text ?? '')
  return (text) => fold(text) === wanted
}

/**
 * @param {Pattern} pattern
 * @returns {(text: string) => boolean} a string must be the text exactly
 */
export function exactMatcher(pattern) {
  return pattern.regexp ? compile(pattern.regexp) : (text) => text === (pattern.text ?? '')
}

/**
 * @param {Pattern} pattern
 * @param {(text: string) => string} [normal]
 * @returns {(text: string) => boolean} a string matches part of a tidy text
 */
export function partMatcher(pattern, normal = (text) => text) {
  if (pattern.regexp) return compile(pattern.regexp)
  const wanted = normal(tidy(pattern.text ?? '').normalize())
  return (text) => normal(text.normalize()).includes(wanted)
}

/**
 * @param {string} a
 * @param {string} b
 * @returns {number} from 0 to 1, by the pairs of letters that they share
 */
export function likeness(a, b) {
  const [ours, theirs] = [a, b].map((text) => new Set(Array.from(text, (_, i) => text.slice(i, i + 2))))
  const shared = [...ours].filter((pair) => theirs.has(pair)).length
  return (2 * shared) / (ours.size + theirs.size || 1)
}
