// Built-ins of the language that sobek lacks.
const { defineHidden, isObject, webClass } = require('./shared.js')

/**
 * @this {unknown}
 * @param {any} items
 * @param {(item: unknown, index: number) => unknown} [map]
 * @param {unknown} [self]
 */
async function fromAsync(items, map, self) {
  if (map !== undefined && typeof map !== 'function')
    throw new TypeError('Array.fromAsync: the mapper is not a function')
  const iterable = items[Symbol.asyncIterator] || items[Symbol.iterator] ? items : Array.from(items)
  const isSubclass = typeof this === 'function' && Object.prototype.isPrototypeOf.call(Array.prototype, this.prototype)
  const result = isSubclass ? Reflect.construct(this, []) : []
  for await (const item of iterable) result.push(map ? await map.call(self, item, result.length) : item)
  return result
}

/** @param {object} target @param {Function} [above] frames from this function's inwards are left out */
function captureStackTrace(target, above) {
  const frames = String(new Error().stack).split('\n').slice(1)
  const last = above?.name ? frames.findIndex((frame) => frame.includes(`at ${above.name} (`)) : -1
  defineHidden(target, 'stack', [Error.prototype.toString.call(target), ...frames.slice(last + 1)].join('\n'))
}

/** The standard allows a target never to be collected, and here none is. */
// biome-ignore lint/suspicious/noShadowRestrictedNames: this is that global
class WeakRef {
  #target

  /** @param {unknown} target */
  constructor(target) {
    if (!isObject(target) && typeof target !== 'function') throw new TypeError('WeakRef: the target must be an object')
    this.#target = target
  }

  deref() {
    return this.#target
  }
}

/** The standard allows the callback never to run, and here it never does. */
// biome-ignore lint/suspicious/noShadowRestrictedNames: this is that global
class FinalizationRegistry {
  #tokens = new WeakSet()

  /** @param {object} _target @param {unknown} _held @param {object} [token] */
  register(_target, _held, token) {
    if (token) this.#tokens.add(token)
  }

  /** @param {object} token */
  unregister(token) {
    return this.#tokens.delete(token)
  }
}

webClass(WeakRef)
webClass(FinalizationRegistry)

module.exports = { fromAsync, captureStackTrace, WeakRef, FinalizationRegistry }
