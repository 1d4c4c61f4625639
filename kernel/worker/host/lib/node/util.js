const worker = require('go:worker')
const { defineHidden, inspectCustom, invalidType, refusing } = require('../shared.js')
const { TextDecoder, TextEncoder } = require('../web/encoding.js')
const { isDeepEqual } = require('./equal.js')

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is matched
const ESCAPES = /(\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g

/** @param {unknown} value @param {object | boolean} [options] @param {number | null} [depth] @param {boolean} [colors] */
function inspect(value, options, depth = 2, colors = false) {
  return worker.inspect(value, typeof options === 'object' ? options : { showHidden: options, depth, colors })
}
inspect.custom = inspectCustom

/** @param {Function} original */
function promisify(original) {
  if (typeof original !== 'function') throw invalidType('original', 'of type function', original)
  if (original === setTimeout) return require('./timers.js').promises.setTimeout
  if (original === setImmediate) return require('./timers.js').promises.setImmediate
  /** @this {unknown} @param {unknown[]} args */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
        error ? reject(error) : resolve(value),
      )
    })
  }
  return Reflect.get(original, promisify.custom) ?? promised
}
promisify.custom = Symbol.for('nodejs.util.promisify.custom')

/** @param {(...args: any[]) => Promise<unknown>} original */
function callbackify(original) {
  /** @this {unknown} @param {unknown[]} args */
  return function withCallback(...args) {
    const callback = args.pop()
    if (typeof callback !== 'function') throw invalidType('cb', 'of type function', callback)
    original.apply(this, args).then(
      (value) => (value === undefined ? callback(null) : callback(null, value)),
      (error) => callback(error),
    )
  }
}

/** @param {Function} Class @param {Function} Parent */
function inherits(Class, Parent) {
  defineHidden(Class, 'super_', Parent)
  Object.setPrototypeOf(Class.prototype, Parent.prototype)
}

/** @param {Function} original @param {string} message */
function deprecate(original, message) {
  let warned = false
  /** @this {unknown} @param {unknown[]} args */
  return function deprecated(...args) {
    if (!warned) worker.write(true, `DeprecationWarning: ${message}\n`)
    warned = true
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args)
  }
}

/** @param {string} kind */
const ofKind = (kind) => (/** @type {unknown} */ value) => worker.kindOf(value) === kind
/** @param {string} tag */
const tagged = (tag) => (/** @type {unknown} */ value) => Object.prototype.toString.call(value) === `[object ${tag}]`

const types = {
  isDate: ofKind('Date'),
  isRegExp: ofKind('RegExp'),
  isPromise: ofKind('Promise'),
  isProxy: ofKind('Proxy'),
  isNativeError: ofKind('Error'),
  isArrayBuffer: ofKind('ArrayBuffer'),
  isAnyArrayBuffer: ofKind('ArrayBuffer'),
  /** @param {unknown} value */
  isArrayBufferView: (value) => ArrayBuffer.isView(value),
  /** @param {unknown} value */
  isTypedArray: (value) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  ...Object.fromEntries(
    ['Map', 'Set', 'WeakMap', 'WeakSet', 'DataView', 'Uint8Array', 'AsyncFunction', 'GeneratorFunction'].map((tag) => [
      `is${tag}`,
      tagged(tag),
    ]),
  ),
}

module.exports = {
  TextDecoder,
  TextEncoder,
  callbackify,
  deprecate,
  inherits,
  inspect,
  promisify,
  types,
  /** @param {unknown[]} args */
  format: (...args) => worker.format(...args),
  /** @param {unknown} a @param {unknown} b */
  isDeepStrictEqual: (a, b) => isDeepEqual(a, b, true),
  /** NODE_DEBUG has no meaning here, so the log is always off. */
  debuglog: () => Object.assign(() => {}, { enabled: false }),
  /** @param {string} text */
  stripVTControlCharacters: (text) => text.replace(ESCAPES, ''),
  ...refusing('util', { parseArgs: 'use params, which holds the --param values', styleText: 'print plain text' }),
}
