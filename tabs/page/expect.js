// What tab.expect reads of one document.

import { elementOf } from '../../observe/page/identity.js'
import { ariaOf } from '../../observe/page/internals.js'
import { roleOf } from '../../observe/page/roles.js'
import { isPassword, passwordMask, shownValue } from '../../observe/page/states.js'
import { textOf, tidy } from '../../observe/page/visible.js'
import { textAsDrawn } from './bytext.js'
import { isChooser } from './choices.js'
import { checkStateOf, isOff } from './controls.js'
import { controlFor, fieldKind, valueIn } from './fields.js'
import { exactMatcher, partMatcher } from './match.js'
import { isPutAway } from './putaway.js'

/** @typedef {import('./match.js').Pattern} Pattern */

const excerptLength = 300

/**
 * @param {string} text
 * @param {Pattern} [pattern]
 * @returns {string} the part that comes nearest to holding the pattern, or else the start
 */
function excerpt(text, pattern) {
  const wanted = tidy(pattern?.text ?? '').toLowerCase()
  const lower = text.toLowerCase()
  let at = pattern?.regexp ? text.search(new RegExp(pattern.regexp.source, pattern.regexp.flags)) : -1
  for (let length = wanted.length; at < 0 && length >= Math.min(4, wanted.length) && length; length >>= 1) {
    at = lower.indexOf(wanted.slice(0, length))
  }
  const start = text.length > excerptLength ? Math.max(0, at - excerptLength / 3) : 0
  const end = start + excerptLength
  return (start ? '…' : '') + text.slice(start, end) + (end < text.length ? '…' : '')
}

/**
 * @param {number} id 0 for the whole document
 * @param {{text?: Pattern, notText?: Pattern, value?: Pattern}} wanted
 */
export function inspect(id, wanted) {
  const element = id ? elementOf(id) : document.documentElement
  if (!element) return null
  const isField = element.matches('input,textarea,select')
  const read = () => (isField && shownValue(element, '')) || textOf(element, Number.POSITIVE_INFINITY, isPutAway)
  const text = wanted.text || wanted.notText ? tidy(read()) : ''
  /** @type {string | undefined} */
  let drawn
  const shows = (/** @type {Pattern} */ pattern) => {
    const matches = partMatcher(pattern)
    if (matches(text)) return true
    drawn ??= isField ? text : textAsDrawn(element, Number.POSITIVE_INFINITY, isPutAway)
    return matches(drawn)
  }
  const facts = {
    hasText: !!wanted.text && shows(wanted.text),
    hasNotText: !!wanted.notText && shows(wanted.notText),
    text: excerpt(text, wanted.text),
    notText: excerpt(text, wanted.notText),
  }
  if (!id) return facts
  const state = checkStateOf(controlFor(element, (inner) => checkStateOf(inner) !== undefined))
  return { ...facts, ...valueFacts(element, wanted.value), checked: String(state), enabled: !isOff(element) }
}

/**
 * @param {Element} target
 * @param {Pattern} [wanted]
 */
function valueFacts(target, wanted) {
  if (!wanted) return {}
  const element = controlFor(target, (inner) => fieldKind(inner) || isChooser(inner) || ariaOf(inner, 'aria-valuenow'))
  const shown = fieldKind(element) ? valueIn(element) : shownValue(element, roleOf(element))
  const forms = [
    shown,
    ariaOf(element, 'aria-valuenow'),
    element instanceof HTMLSelectElement ? element.value : undefined,
  ]
  const hasValue = forms.some((form) => typeof form === 'string' && exactMatcher(wanted)(form))
  const password = isPassword(element)
  return { hasValue, password, value: password ? shown && passwordMask : shown?.slice(0, excerptLength) }
}
