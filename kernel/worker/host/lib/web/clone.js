const { kindOf } = require('go:worker')
const { brief, defineHidden } = require('../shared.js')
const { Blob, File } = require('./blob.js')
const { DOMException } = require('./exception.js')

const errorClasses = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError }

/** @param {unknown} value */
function uncloneable(value) {
  return new DOMException(
    `${typeof value === 'function' ? value : brief(value)} could not be cloned.`,
    'DataCloneError',
  )
}

/** Copies one object without what it contains. @param {any} value @param {(value: unknown) => any} copy */
function shell(value, copy) {
  const kind = kindOf(value)
  if (kind === 'Proxy') throw uncloneable(value)
  if (kind === 'Array') return new Array(value.length)
  if (Object.getPrototypeOf(value) === Object.prototype) return {}
  if (kind === 'Date') return new Date(value.getTime())
  if (kind === 'RegExp') return new RegExp(value.source, value.flags)
  if (kind === 'ArrayBuffer') return value.slice(0)
  if (kind === 'Error') return new (Reflect.get(errorClasses, value.name) ?? Error)(value.message)
  if (kind === 'Boxed') return Object(value.valueOf())
  if (value instanceof Map) return new Map()
  if (value instanceof Set) return new Set()
  if (value instanceof File) return new File([value], value.name, value)
  if (value instanceof Blob) return new Blob([value], value)
  if (value instanceof DataView) return new DataView(copy(value.buffer), value.byteOffset, value.byteLength)
  if (ArrayBuffer.isView(value)) {
    const View = value instanceof Uint8Array ? Uint8Array : value.constructor
    return Reflect.construct(View, [copy(value.buffer), value.byteOffset, Reflect.get(value, 'length')])
  }
  // Anything else with a tag of its own, such as a Promise or a URL, keeps its state out of a copy's reach.
  if (typeof value[Symbol.toStringTag] === 'string' && Object.keys(value).length === 0) throw uncloneable(value)
  return {}
}

/** @param {any} from @param {any} to @param {(value: unknown) => unknown} copy */
function fill(from, to, copy) {
  if (Array.isArray(to) || Object.getPrototypeOf(to) === Object.prototype) {
    for (const key of Object.keys(from)) {
      const value = copy(from[key])
      if (key === '__proto__')
        Object.defineProperty(to, key, { value, writable: true, enumerable: true, configurable: true })
      else to[key] = value
    }
  } else if (to instanceof Map) {
    for (const [key, value] of from) to.set(copy(key), copy(value))
  } else if (to instanceof Set) {
    for (const value of from) to.add(copy(value))
  } else if (to instanceof Error) {
    to.stack = from.stack
    if (Object.hasOwn(from, 'cause')) defineHidden(to, 'cause', copy(from.cause))
  }
}

/** @param {unknown} root @param {{transfer?: any[]}} [options] */
function structuredClone(root, options) {
  const copies = new Map()
  /** @param {unknown} value */
  const copy = (value) => {
    if (typeof value === 'function' || typeof value === 'symbol') throw uncloneable(value)
    if (typeof value !== 'object' || value === null) return value
    if (!copies.has(value)) copies.set(value, shell(value, copy))
    return copies.get(value)
  }
  const result = copy(root)
  // The loop also visits what it adds, so depth costs no stack.
  for (const [from, to] of copies) fill(from, to, copy)
  for (const buffer of options?.transfer ?? []) buffer.transfer()
  return result
}

module.exports = { structuredClone }
