const { abortable, abortError } = require('../web/events.js')

/** @typedef {{signal?: Parameters<typeof abortable>[0]}} Options */

/** @param {number} [ms] @param {unknown} [value] @param {Options} [options] */
function delay(ms, value, options) {
  const waiting = abortable(options?.signal, () => {
    const { promise, resolve } = Promise.withResolvers()
    const timer = setTimeout(resolve, ms, value)
    return [promise, () => clearTimeout(timer)]
  })
  return waiting.catch((reason) => Promise.reject(abortError(reason)))
}

const promises = {
  setTimeout: delay,
  /** @param {unknown} [value] @param {Options} [options] */
  setImmediate: (value, options) => delay(0, value, options),
  /** @param {number} [ms] @param {unknown} [value] @param {Options} [options] */
  setInterval: (ms, value, options) => ({
    next: async () => ({ value: await delay(ms, value, options), done: false }),
    [Symbol.asyncIterator]() {
      return this
    },
  }),
  scheduler: {
    /** @param {number} ms @param {Options} [options] */
    wait: (ms, options) => delay(ms, undefined, options),
    yield: () => delay(0),
  },
}

module.exports = { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate, promises }
