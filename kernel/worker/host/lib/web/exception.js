const { webClass } = require('../shared.js')

/** @type {Record<string, number>} */
const codes = {
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidAccessError: 15,
  TypeMismatchError: 17,
  SecurityError: 18,
  NetworkError: 19,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
}

class DOMException extends Error {
  constructor(message = '', name = 'Error') {
    super(message)
    Object.defineProperty(this, 'name', { value: `${name}`, configurable: true })
  }

  get code() {
    return codes[this.name] ?? 0
  }
}

webClass(DOMException)

module.exports = { DOMException }
