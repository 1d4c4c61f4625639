const system = require('go:system')
const { defineHidden, invalidType, webClass } = require('../shared.js')
const { DOMException } = require('./exception.js')

/** @type {WeakSet<Event>} */
const stopped = new WeakSet()

class Event {
  /** @type {EventTarget | null} */
  target = null
  /** @type {EventTarget | null} */
  currentTarget = null
  defaultPrevented = false
  timeStamp = system.now()

  /** @param {string} type @param {{bubbles?: boolean, cancelable?: boolean}} [options] */
  constructor(type, options) {
    this.type = `${type}`
    this.bubbles = Boolean(options?.bubbles)
    this.cancelable = Boolean(options?.cancelable)
  }

  preventDefault() {
    this.defaultPrevented = this.cancelable
  }

  /** Targets here have no parents, so there is nothing to stop. */
  stopPropagation() {}

  stopImmediatePropagation() {
    stopped.add(this)
  }
}

class CustomEvent extends Event {
  /** @param {string} type @param {{bubbles?: boolean, cancelable?: boolean, detail?: unknown}} [options] */
  constructor(type, options) {
    super(type, options)
    this.detail = options?.detail ?? null
  }
}

/** @typedef {((event: Event) => void) | {handleEvent(event: Event): void}} Listener */

class EventTarget {
  /** @type {Map<string, Map<Listener, {once: boolean}>>} */
  #listeners = new Map()

  /** @param {string} type @param {Listener | null} listener @param {{once?: boolean, signal?: AbortSignal}} [options] */
  addEventListener(type, listener, options) {
    if (!listener || options?.signal?.aborted) return
    const listeners = this.#listeners.get(type) ?? new Map()
    this.#listeners.set(type, listeners)
    if (!listeners.has(listener)) listeners.set(listener, { once: Boolean(options?.once) })
    options?.signal?.addEventListener('abort', () => listeners.delete(listener))
  }

  /** @param {string} type @param {Listener} listener */
  removeEventListener(type, listener) {
    this.#listeners.get(type)?.delete(listener)
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidType('event', 'an instance of Event', event)
    event.target = event.currentTarget = this
    const listeners = this.#listeners.get(event.type) ?? new Map()
    for (const [listener, { once }] of [...listeners]) {
      if (stopped.has(event) || !listeners.has(listener)) continue
      if (once) listeners.delete(listener)
      try {
        if (typeof listener === 'function') listener.call(this, event)
        else listener.handleEvent(event)
      } catch (error) {
        Promise.reject(error) // reported as unhandled, while the other listeners still run
      }
    }
    event.currentTarget = null
    stopped.delete(event)
    return !event.defaultPrevented
  }
}

/** @type {(signal: AbortSignal, reason?: unknown) => void} */
let abort

class AbortSignal extends EventTarget {
  #aborted = false
  /** @type {unknown} */
  #reason

  static {
    abort = (signal, reason = new DOMException('This operation was aborted', 'AbortError')) => {
      if (signal.#aborted) return
      signal.#aborted = true
      signal.#reason = reason
      const event = new Event('abort')
      signal.dispatchEvent(event)
      Object(signal).onabort?.(event)
    }
    defineHidden(AbortSignal.prototype, 'onabort', null)
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal()
    abort(signal, reason)
    return signal
  }

  /** @param {number} ms */
  static timeout(ms) {
    if (typeof ms !== 'number') throw invalidType('delay', 'of type number', ms)
    const signal = new AbortSignal()
    setTimeout(() => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError')), ms)
    return signal
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const any = new AbortSignal()
    for (const signal of signals) {
      if (signal.aborted) abort(any, signal.reason)
      else signal.addEventListener('abort', () => abort(any, signal.reason), { signal: any })
    }
    return any
  }

  get aborted() {
    return this.#aborted
  }

  get reason() {
    return this.#reason
  }

  throwIfAborted() {
    if (this.#aborted) throw this.#reason
  }
}

class AbortController {
  #signal = new AbortSignal()

  get signal() {
    return this.#signal
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.#signal, reason)
  }
}

/**
 * Runs a piece of work that a signal can end early, with the signal's reason.
 * @template Result
 * @param {AbortSignal | undefined} signal
 * @param {() => [result: Promise<Result>, cancel: () => void]} start
 * @returns {Promise<Result>}
 */
function abortable(signal, start) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const [result, cancel] = start()
    const onAbort = () => {
      reject(signal?.reason)
      cancel()
    }
    signal?.addEventListener('abort', onAbort)
    result.then(resolve, reject).then(() => signal?.removeEventListener('abort', onAbort))
  })
}

/** The error with which Node's own modules answer a signal. @param {unknown} cause */
function abortError(cause) {
  return Object.assign(new Error('The operation was aborted', { cause }), { code: 'ABORT_ERR', name: 'AbortError' })
}

for (const Class of [Event, CustomEvent]) webClass(Class, 'type defaultPrevented cancelable timeStamp')
webClass(EventTarget)
webClass(AbortSignal, 'aborted')
webClass(AbortController, 'signal')

module.exports = { Event, CustomEvent, EventTarget, AbortSignal, AbortController, abortable, abortError }
