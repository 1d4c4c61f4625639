const { brief, codedError, defineHidden, invalidType, refusing } = require('../shared.js')
const { EventTarget, abortable, abortError } = require('../web/events.js')

/**
 * @typedef {string | symbol} Name
 * @typedef {{listener: Function, once: boolean}} Entry
 * @typedef {{_events?: Map<Name, Entry[]>, _maxListeners?: number, emit(name: Name, ...args: unknown[]): boolean}} Emitter
 */

/** A function rather than a class, because older packages inherit with EventEmitter.call(this). */
function EventEmitter() {}

/** Made on first use, since not every subclass calls the constructor. @param {Emitter} emitter */
function tableOf(emitter) {
  if (!Object.hasOwn(emitter, '_events')) defineHidden(emitter, '_events', new Map())
  return /** @type {Map<Name, Entry[]>} */ (emitter._events)
}

/** @param {Emitter} emitter @param {Name} name */
const entriesOf = (emitter, name) => tableOf(emitter).get(name) ?? []

/** @param {boolean} once @param {boolean} first */
const adding = (once, first) =>
  /** @this {Emitter} @param {Name} name @param {Function} listener */
  function add(name, listener) {
    if (typeof listener !== 'function') throw invalidType('listener', 'of type function', listener)
    if (tableOf(this).has('newListener')) this.emit('newListener', name, listener)
    const entries = entriesOf(this, name)
    tableOf(this).set(name, entries.toSpliced(first ? 0 : entries.length, 0, { listener, once }))
    return this
  }

/** @param {Emitter} emitter @param {Name} name @param {Entry | undefined} entry */
function remove(emitter, name, entry) {
  const entries = entriesOf(emitter, name)
  if (!entry || !entries.includes(entry)) return false
  if (entries.length === 1) tableOf(emitter).delete(name)
  else tableOf(emitter).set(name, entries.toSpliced(entries.indexOf(entry), 1))
  if (tableOf(emitter).has('removeListener')) emitter.emit('removeListener', name, entry.listener)
  return true
}

const methods = {
  on: adding(false, false),
  once: adding(true, false),
  prependListener: adding(false, true),
  prependOnceListener: adding(true, true),
  /** @this {Emitter} @param {Name} name @param {Function} listener */
  off(name, listener) {
    remove(
      this,
      name,
      entriesOf(this, name).findLast((entry) => entry.listener === listener),
    )
    return this
  },
  /** @this {Emitter} @param {Name} [name] */
  removeAllListeners(name) {
    for (const each of name === undefined ? [...tableOf(this).keys()] : [name]) {
      for (const entry of entriesOf(this, each).toReversed()) remove(this, each, entry)
    }
    return this
  },
  /** @this {Emitter} @param {Name} name @param {unknown[]} args */
  emit(name, ...args) {
    const entries = entriesOf(this, name)
    if (name === 'error' && entries.length === 0) {
      throw args[0] instanceof Error
        ? args[0]
        : codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${brief(args[0])})`)
    }
    for (const entry of entries) {
      if (!entry.once || remove(this, name, entry)) entry.listener.apply(this, args)
    }
    return entries.length > 0
  },
  /** @this {Emitter} @param {Name} name */
  listeners(name) {
    return entriesOf(this, name).map((entry) => entry.listener)
  },
  /** @this {Emitter} @param {Name} name @param {Function} [listener] */
  listenerCount(name, listener) {
    return entriesOf(this, name).filter((entry) => entry.listener === (listener ?? entry.listener)).length
  },
  /** @this {Emitter} */
  eventNames() {
    return [...tableOf(this).keys()]
  },
  /** @this {Emitter} @param {number} most */
  setMaxListeners(most) {
    defineHidden(this, '_maxListeners', most)
    return this
  },
  /** @this {Emitter} */
  getMaxListeners() {
    return this._maxListeners ?? 10
  },
}

Object.assign(EventEmitter.prototype, methods, {
  addListener: methods.on,
  removeListener: methods.off,
  rawListeners: methods.listeners,
})

/** @param {any} emitter @param {string} name @param {{signal?: Parameters<typeof abortable>[0]}} options */
async function once(emitter, name, { signal } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers()
  const isTarget = emitter instanceof EventTarget
  const [add, drop] = isTarget ? ['addEventListener', 'removeEventListener'] : ['on', 'off']
  const listeners = [[name, (/** @type {unknown[]} */ ...args) => resolve(args)]]
  if (!isTarget && name !== 'error') listeners.push(['error', reject])
  for (const listener of listeners) emitter[add](...listener)
  try {
    return await abortable(signal, () => [promise, () => {}])
  } catch (error) {
    throw signal?.aborted ? abortError(error) : error
  } finally {
    for (const listener of listeners) emitter[drop](...listener)
  }
}

module.exports = Object.assign(
  EventEmitter,
  { EventEmitter, once, defaultMaxListeners: 10 },
  refusing('events', { on: 'use emitter.on, or events.once in a loop' }),
)
