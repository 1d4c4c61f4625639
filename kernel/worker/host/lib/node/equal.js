// Deep equality by Node's rules, strict and loose.
const bytes = require('go:bytes')
const { kindOf } = require('go:worker')
const { bytesOf, isBinary, isObject } = require('../shared.js')

/** @typedef {(a: unknown, b: unknown) => boolean} Equal */

const { toString: tagOf, propertyIsEnumerable: isEnumerable } = Object.prototype

/** @type {Equal} */
// biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
const looselyEqual = (a, b) => a == b || Object.is(a, b)

/** @param {object} object @param {boolean} strict */
function keysOf(object, strict) {
  if (isBinary(object)) return []
  return strict ? Reflect.ownKeys(object).filter((key) => isEnumerable.call(object, key)) : Object.keys(object)
}

/** Compares Sets or Maps, whose object keys match by content and in any order. @param {any} a @param {any} b @param {Equal} equal */
function sameMembers(a, b, equal) {
  if (a.size !== b.size) return false
  /** @param {any} from @param {any} other */
  const unmatched = (from, other) =>
    [...from.entries()].filter(
      ([key, value]) => !(other.has(key) && (from instanceof Set || equal(value, other.get(key)))),
    )
  const candidates = unmatched(b, a)
  return unmatched(a, b).every((entry) => {
    const at = candidates.findIndex((candidate) => equal(entry, candidate))
    return at >= 0 && candidates.splice(at, 1)
  })
}

/** Compares what objects of one kind hold outside their properties. @param {any} a @param {any} b @param {Equal} equal */
function sameContent(a, b, equal) {
  if (Array.isArray(a)) return a.length === b.length
  if (Object.getPrototypeOf(a) === Object.prototype) return true
  if (isBinary(a)) return bytes.compare(bytesOf(a), bytesOf(b)) === 0
  if (a instanceof Set || a instanceof Map) return sameMembers(a, b, equal)
  if (a instanceof Error)
    return ['name', 'message', 'cause', 'errors'].every((key) => equal(Reflect.get(a, key), b[key]))
  if (a instanceof RegExp) return `${a}` === `${b}` && a.lastIndex === b.lastIndex
  if (/^(Date|Boxed)$/.test(kindOf(a))) return Object.is(a.valueOf(), b.valueOf())
  if (a[Symbol.toStringTag] === 'URL') return a.href === b.href
  if (/^(Headers|URLSearchParams|FormData)$/.test(a[Symbol.toStringTag])) return equal([...a], [...b])
  return true
}

/** @param {unknown} first @param {unknown} second @param {boolean} strict */
function isDeepEqual(first, second, strict) {
  /** The pairs being compared, to end a cycle. @type {Map<object, Set<object>>} */
  const open = new Map()

  /** @type {Equal} */
  const equal = (a, b) => {
    if (Object.is(a, b)) return true
    if (!isObject(a) || !isObject(b)) return !strict && !isObject(a) && !isObject(b) && looselyEqual(a, b)
    if (tagOf.call(a) !== tagOf.call(b) || (strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)))
      return false
    const partners = open.get(a) ?? new Set()
    if (partners.has(b)) return true
    open.set(a, partners.add(b))
    const keys = keysOf(a, strict)
    const same =
      keys.length === keysOf(b, strict).length &&
      sameContent(a, b, equal) &&
      keys.every((key) => isEnumerable.call(b, key) && equal(a[key], b[key]))
    partners.delete(b)
    return same
  }
  return equal(first, second)
}

module.exports = { isDeepEqual, looselyEqual }
