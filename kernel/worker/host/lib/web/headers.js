const worker = require('go:worker')
const { inspectCustom, invalidType, isObject, pairIterable, pairsOf } = require('../shared.js')

/** What HTTP allows as the name of a header or a method. */
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/

/** @param {unknown} name */
function headerName(name) {
  if (!TOKEN.test(`${name}`)) throw new TypeError(`"${name}" is an invalid header name.`)
  return `${name}`.toLowerCase()
}

/** @param {unknown} value a secret stays a handle, for the supervisor to fill in */
function headerValue(value) {
  if (worker.isSecret(value)) return value
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '')
  if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError(`${JSON.stringify(text)} is an invalid header value.`)
  return text
}

/** @param {unknown[]} values @param {string} name */
function joined(values, name) {
  return values.length === 1 ? values[0] : values.join(name === 'cookie' ? '; ' : ', ')
}

class Headers {
  /** @type {Map<string, unknown[]>} */
  #values = new Map()

  /** @param {unknown} [init] */
  constructor(init = {}) {
    if (!isObject(init)) throw invalidType('init', 'an object or a list of pairs', init)
    for (const [name, value] of pairsOf(init)) this.append(name, value)
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    const key = headerName(name)
    this.#values.set(key, [...(this.#values.get(key) ?? []), headerValue(value)])
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    this.#values.set(headerName(name), [headerValue(value)])
  }

  /** @param {unknown} name */
  get(name) {
    const key = headerName(name)
    const values = this.#values.get(key)
    return values ? joined(values, key) : null
  }

  getSetCookie() {
    return [...(this.#values.get('set-cookie') ?? [])]
  }

  /** @param {unknown} name */
  has(name) {
    return this.#values.has(headerName(name))
  }

  /** @param {unknown} name */
  delete(name) {
    this.#values.delete(headerName(name))
  }

  /** @returns {IterableIterator<[string, unknown]>} */
  *entries() {
    for (const name of [...this.#values.keys()].sort()) {
      const values = name === 'set-cookie' ? this.getSetCookie() : [this.get(name)]
      for (const value of values) if (value !== null) yield [name, value]
    }
  }

  /** @param {number} depth @param {object} options */
  [inspectCustom](depth, options) {
    const fields = Object.fromEntries([...this.#values].map(([name, values]) => [name, joined(values, name)]))
    return `Headers ${worker.inspect(fields, { ...options, depth })}`
  }
}

pairIterable(Headers)

module.exports = { Headers, TOKEN }
