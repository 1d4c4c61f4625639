const go = require('go:url')
const worker = require('go:worker')
const { codedError, inspectCustom, isObject, pairIterable, pairsOf, webClass, withPair } = require('../shared.js')

/** The order in which Go gives a URL's parts. */
const PARTS = ['href', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']

/** @param {unknown} value */
const text = (value) => `${value}`.toWellFormed()

/** @param {string} query @returns {[string, string][]} */
function parseQuery(query) {
  const fields = query.replace(/^\?/, '').split('&').filter(Boolean)
  return fields.map((field) => {
    const at = `${field}=`.indexOf('=')
    return [go.formDecode(field.slice(0, at)), go.formDecode(field.slice(at + 1))]
  })
}

/** @type {(params: URLSearchParams, query: string, onChange: () => void) => void} */
let follow
/** @type {(params: URLSearchParams) => boolean} */
let belongsToURL

class URLSearchParams {
  /** @type {[string, string][]} */
  #pairs
  /** @type {(() => void) | undefined} */
  #onChange

  static {
    follow = (params, query, onChange) => {
      params.#pairs = parseQuery(query)
      params.#onChange = onChange
    }
    belongsToURL = (params) => params.#onChange !== undefined
  }

  /** @param {unknown} [init] */
  constructor(init) {
    this.#pairs = isObject(init)
      ? pairsOf(init).map(([name, value]) => [text(name), text(value)])
      : parseQuery(text(init ?? ''))
  }

  get size() {
    return this.#pairs.length
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    this.#pairs.push([text(name), text(value)])
    this.#onChange?.()
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    this.#pairs = withPair(this.#pairs, [text(name), text(value)])
    this.#onChange?.()
  }

  /** @param {unknown} name @param {unknown} [value] */
  delete(name, value) {
    this.#pairs = this.#pairs.filter(
      (pair) => pair[0] !== text(name) || (value !== undefined && pair[1] !== text(value)),
    )
    this.#onChange?.()
  }

  /** @param {unknown} name */
  getAll(name) {
    const wanted = text(name)
    return this.#pairs.filter((pair) => pair[0] === wanted).map((pair) => pair[1])
  }

  /** @param {unknown} name */
  get(name) {
    return this.getAll(name)[0] ?? null
  }

  /** @param {unknown} name @param {unknown} [value] */
  has(name, value) {
    return this.getAll(name).some((found) => value === undefined || found === text(value))
  }

  sort() {
    this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b))
    this.#onChange?.()
  }

  /** @returns {IterableIterator<[string, string]>} */
  *entries() {
    for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]
  }

  toString() {
    return this.#pairs.map(([name, value]) => `${go.formEncode(name)}=${go.formEncode(value)}`).join('&')
  }

  /** @param {number} _depth @param {object} options */
  [inspectCustom](_depth, options) {
    const shown = this.#pairs.map((pair) => pair.map((part) => worker.inspect(part, options)).join(' => '))
    return shown.length ? `URLSearchParams { ${shown.join(', ')} }` : 'URLSearchParams {}'
  }
}

/** @param {unknown} input @param {unknown} [base] */
const tryParse = (input, base) => go.parse(text(input), base === undefined ? null : text(base))

/** @param {unknown} input @param {unknown} [base] */
function parse(input, base) {
  const parts = tryParse(input, base)
  if (parts) return parts
  throw Object.assign(
    codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'),
    { input: `${input}` },
    base && { base: `${base}` },
  )
}

class URL {
  #parts
  /** @type {URLSearchParams | undefined} */
  #params
  /** Set while #params is ahead of #parts, so that many appends cost one parse. */
  #behind = false

  static {
    for (const [index, part] of PARTS.entries()) {
      Object.defineProperty(URL.prototype, part, {
        configurable: true,
        enumerable: true,
        /** @this {URL} */
        get() {
          return this.#current()[index]
        },
        /** @this {URL} @param {unknown} value */
        set(value) {
          this.#parts = part === 'href' ? parse(value) : go.change(this.toString(), part, text(value))
          this.#behind = false
          if (part === 'href' || part === 'search') this.#share()
        },
      })
    }
  }

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    this.#parts = parse(input, base)
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base) {
    return tryParse(input, base) !== null
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base) {
    return URL.canParse(input, base) ? new URL(input, base) : null
  }

  #current() {
    if (this.#behind) this.#parts = go.change(this.#parts[0], 'search', `${this.#params}`)
    this.#behind = false
    return this.#parts
  }

  #share() {
    if (!this.#params) return
    follow(this.#params, this.#parts[PARTS.indexOf('search')], () => {
      this.#behind = true
    })
  }

  /** @returns {string} */
  get origin() {
    const [, protocol, , , host, , , pathname] = this.#parts
    if (protocol === 'blob:') return (/^https?:/.test(pathname) && URL.parse(pathname)?.origin) || 'null'
    return /^(https?|wss?|ftp):$/.test(protocol) ? `${protocol}//${host}` : 'null'
  }

  get searchParams() {
    if (!this.#params) {
      this.#params = new URLSearchParams()
      this.#share()
    }
    return this.#params
  }

  toString() {
    return this.#current()[0]
  }

  toJSON() {
    return this.toString()
  }
}

pairIterable(URLSearchParams)
webClass(URL, 'href origin protocol username password host hostname port pathname search searchParams hash')

module.exports = {
  // The accessors are made in a loop, where the type checker cannot see them.
  URL: /** @type {Pick<typeof URL, 'canParse'> & (new (input: unknown) => URL & Record<string, string>)} */ (
    /** @type {unknown} */ (URL)
  ),
  URLSearchParams,
  belongsToURL,
}
