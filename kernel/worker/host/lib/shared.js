const worker = require('go:worker')

/** The method through which a class says how it prints. */
const inspectCustom = Symbol.for('nodejs.util.inspect.custom')

/**
 * Makes an error with one of Node's codes.
 * @param {ErrorConstructor} Class
 * @param {string} code
 * @param {string} message
 */
function codedError(Class, code, message) {
  return Object.assign(new Class(message), { code })
}

/** @param {unknown} value */
const brief = (value) => worker.inspect(value, { depth: 0, maxStringLength: 40, maxArrayLength: 5 })

/** @param {string} name @param {string} expected @param {unknown} value */
function invalidType(name, expected, value) {
  return codedError(
    TypeError,
    'ERR_INVALID_ARG_TYPE',
    `The "${name}" argument must be ${expected}. Received ${brief(value)}`,
  )
}

/** @param {string} name @param {unknown} value @param {number} min @param {number} max @returns {number} */
function integerIn(name, value, min, max) {
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value)
  if (Number.isInteger(value) && value >= min && value <= max) return value
  throw outOfRange(name, value, min, max)
}

/** @param {string} name @param {unknown} value @param {number | bigint} min @param {number | bigint} max */
function outOfRange(name, value, min, max) {
  const message = `The value of "${name}" is out of range. It must be >= ${min} and <= ${max}. Received ${value}`
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message)
}

/** @param {string} what @param {string} advice */
function unavailable(what, advice) {
  return codedError(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `${what} is not available in tabrepl: ${advice}`)
}

/**
 * Makes functions that throw, in place of those of a module that we do not have.
 * @param {string} owner
 * @param {Record<string, string>} adviceByNames keyed by names separated by spaces
 */
function refusing(owner, adviceByNames) {
  /** @type {Record<string, () => never>} */
  const functions = {}
  for (const [names, advice] of Object.entries(adviceByNames)) {
    for (const name of names.split(' ')) {
      functions[name] = function refuse() {
        throw unavailable(`${owner}.${name}`, advice)
      }
    }
  }
  return functions
}

/** @param {unknown} value @returns {value is ArrayBuffer | ArrayBufferView} */
const isBinary = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value)

/**
 * Views binary data as bytes, without copying.
 * @param {unknown} data
 * @param {string} name of the argument
 */
function bytesOf(data, name = 'data') {
  if (data instanceof ArrayBuffer) return new Uint8Array(data)
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
  throw invalidType(name, 'an instance of Buffer, TypedArray, DataView or ArrayBuffer', data)
}

/** @param {Uint8Array[]} chunks */
function joinBytes(chunks, length = chunks.reduce((sum, chunk) => sum + chunk.length, 0)) {
  const joined = new Uint8Array(length)
  let at = 0
  for (const chunk of chunks) {
    const part = chunk.length > length - at ? chunk.subarray(0, length - at) : chunk
    joined.set(part, at)
    at += part.length
  }
  return joined
}

/** @param {unknown} value @returns {value is Record<PropertyKey, any>} */
const isObject = (value) => typeof value === 'object' && value !== null

/** @param {object} object @param {PropertyKey} key @param {unknown} value */
function defineHidden(object, key, value) {
  Object.defineProperty(object, key, { value, writable: true, configurable: true, enumerable: false })
}

/**
 * Gives a web class its tag, and has it print as the getters that are named.
 * @param {Function} Class
 * @param {string} [shown] separated by spaces
 */
function webClass(Class, shown) {
  defineHidden(Class.prototype, Symbol.toStringTag, Class.name)
  if (!shown) return
  /** @this {Record<string, unknown>} @param {number} depth @param {object} options */
  function print(depth, options) {
    if (depth < 0) return `[${Class.name}]`
    const fields = Object.fromEntries(
      String(shown)
        .split(' ')
        .map((name) => [name, this[name]]),
    )
    return `${Class.name} ${worker.inspect(fields, { ...options, depth })}`
  }
  defineHidden(Class.prototype, inspectCustom, print)
}

/**
 * Gives a class that iterates over [name, value] pairs the rest of the methods of one.
 * @param {{prototype: {entries(): IterableIterator<[string, unknown]>}} & Function} Class
 */
function pairIterable(Class) {
  /** @typedef {Iterable<[string, unknown]>} Pairs */
  const methods = {
    /** @this {Pairs} */
    *keys() {
      for (const [name] of this) yield name
    },
    /** @this {Pairs} */
    *values() {
      for (const [, value] of this) yield value
    },
    /** @this {Pairs} @param {Function} visit @param {unknown} self */
    forEach(visit, self) {
      for (const [name, value] of this) visit.call(self, value, name, this)
    },
  }
  for (const [name, method] of Object.entries(methods)) defineHidden(Class.prototype, name, method)
  defineHidden(Class.prototype, Symbol.iterator, Class.prototype.entries)
  webClass(Class)
}

/**
 * Reads what Headers and URLSearchParams are made from: pairs, or an object's properties.
 * @param {Record<PropertyKey, any>} init
 * @returns {unknown[][]}
 */
function pairsOf(init) {
  if (!init[Symbol.iterator]) return Object.entries(init)
  return Array.from(/** @type {Iterable<unknown[]>} */ (init), (item) => {
    const pair = isObject(item) ? Array.from(item) : []
    if (pair.length !== 2)
      throw codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each pair must be an iterable [name, value] tuple')
    return pair
  })
}

/**
 * Puts pair in the place of the first with its name, and drops the others.
 * @template Value
 * @param {[string, Value][]} pairs
 * @param {[string, Value]} pair
 */
function withPair(pairs, pair) {
  const first = pairs.findIndex(([name]) => name === pair[0])
  const others = pairs.filter(([name]) => name !== pair[0])
  others.splice(first < 0 ? others.length : first, 0, pair)
  return others
}

module.exports = {
  brief,
  bytesOf,
  codedError,
  defineHidden,
  inspectCustom,
  integerIn,
  invalidType,
  isBinary,
  isObject,
  joinBytes,
  outOfRange,
  pairIterable,
  pairsOf,
  refusing,
  unavailable,
  webClass,
  withPair,
}
