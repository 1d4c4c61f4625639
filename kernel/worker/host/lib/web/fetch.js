const worker = require('go:worker')
const { unavailable, webClass } = require('../shared.js')
const { Body, bodyState, consume } = require('./body.js')
const { AbortSignal, abortable } = require('./events.js')
const { Headers, TOKEN } = require('./headers.js')
const { URL } = require('./url.js')

const BODILESS_STATUSES = [101, 204, 205, 304]

/**
 * @typedef {object} RequestOptions
 * @property {string} [method]
 * @property {unknown} [headers]
 * @property {unknown} [body]
 * @property {string} [redirect]
 * @property {InstanceType<typeof AbortSignal> | null} [signal]
 * @property {string} [referrer]
 */

/** @param {unknown} input */
function requestURL(input) {
  if (!URL.canParse(input)) throw new TypeError(`Failed to parse URL from ${input}`)
  const url = new URL(input)
  if (url.username || url.password) {
    throw new TypeError(
      'Request cannot be constructed from a URL that includes credentials: send an Authorization header',
    )
  }
  return url.href
}

/** @param {unknown} name */
function requestMethod(name) {
  const method = `${name}`
  if (!TOKEN.test(method) || /^(connect|trace|track)$/i.test(method))
    throw new TypeError(`'${method}' is not a supported HTTP method.`)
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method
}

class Request extends Body {
  /** @type {{url: string, method: string, redirect: string, signal: InstanceType<typeof AbortSignal>}} */
  #fields

  /** @param {unknown} input @param {RequestOptions | null} [options] */
  constructor(input, options) {
    const base = input instanceof Request ? input : undefined
    const fields = {
      url: base?.url ?? requestURL(input),
      method: requestMethod(options?.method ?? base?.method ?? 'GET'),
      redirect: options?.redirect ?? base?.redirect ?? 'follow',
      signal: options?.signal ?? base?.signal ?? new AbortSignal(),
    }
    const body = options?.body ?? (base?.body ? consume(base) : null)
    if (body !== null && /^(GET|HEAD)$/.test(fields.method))
      throw new TypeError('Request with GET/HEAD method cannot have body.')
    if (!/^(follow|manual|error)$/.test(fields.redirect))
      throw new TypeError('redirect must be follow, manual or error')
    for (const option of ['dispatcher', 'integrity']) {
      if (Reflect.get(options ?? {}, option)) throw unavailable(`The ${option} option of fetch`, 'leave it out')
    }
    super(body, options?.headers ?? base?.headers)
    this.#fields = fields
    if (/^https?:/.test(options?.referrer ?? '')) this.headers.set('referer', options?.referrer)
  }

  get url() {
    return this.#fields.url
  }

  get method() {
    return this.#fields.method
  }

  get redirect() {
    return this.#fields.redirect
  }

  get signal() {
    return this.#fields.signal
  }

  clone() {
    return new Request(this.url, { ...this.#fields, headers: this.headers, body: unread(this) })
  }
}

/** @param {Request | Response} message */
function unread(message) {
  if (message.bodyUsed) throw new TypeError('Cannot clone: Body has already been consumed.')
  return bodyState(message).bytes
}

/**
 * @typedef {{status: number, statusText: string, url: string, redirected: boolean, type: string}} ResponseFields
 * @typedef {ResponseFields & {headers: unknown, bytes: Uint8Array | null, used: boolean}} ResponseState
 */

/** @type {(response: Response) => ResponseState} */
let responseState
/** @type {(state: ResponseState) => Response} */
let responseFrom

class Response extends Body {
  /** @type {ResponseFields} */
  #fields

  static {
    responseState = (response) => ({
      ...response.#fields,
      ...bodyState(response),
      headers: [...response.headers.entries()],
    })
    responseFrom = ({ headers, bytes, used, ...fields }) => {
      const response = new Response(null, { headers })
      response.#fields = fields
      Object.assign(bodyState(response), { bytes, used })
      return response
    }
  }

  /** @param {unknown} [body] @param {{status?: number, statusText?: string, headers?: unknown}} [options] */
  constructor(body, options) {
    const status = Number(options?.status ?? 200)
    if (!(status >= 200 && status <= 599))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.')
    super(body, options?.headers)
    if (this.body && BODILESS_STATUSES.includes(status)) {
      throw new TypeError(`Response constructor: Invalid response status code ${status}`)
    }
    this.#fields = { status, statusText: `${options?.statusText ?? ''}`, url: '', redirected: false, type: 'default' }
  }

  /** @param {unknown} data @param {{status?: number, statusText?: string, headers?: unknown}} [options] */
  static json(data, options) {
    const text = JSON.stringify(data)
    if (text === undefined) throw new TypeError('Value is not JSON serializable')
    const headers = new Headers(options?.headers)
    if (!headers.has('content-type')) headers.set('content-type', 'application/json')
    return new Response(text, { ...options, headers })
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`Invalid status code ${status}`)
    return new Response(null, { status, headers: { location: requestURL(url) } })
  }

  static error() {
    return responseFrom({ ...responseState(new Response()), status: 0, type: 'error' })
  }

  get status() {
    return this.#fields.status
  }

  get statusText() {
    return this.#fields.statusText
  }

  get ok() {
    return this.status >= 200 && this.status <= 299
  }

  get url() {
    return this.#fields.url
  }

  get redirected() {
    return this.#fields.redirected
  }

  get type() {
    return this.#fields.type
  }

  clone() {
    return responseFrom({ ...responseState(this), bytes: unread(this) })
  }
}

/** @param {string} url */
function dataResponse(url) {
  const [, type, base64, data] = /^data:(.*?)(;base64)?,(.*)$/i.exec(url) ?? []
  if (data === undefined) throw new TypeError('fetch failed: the data: URL has no comma')
  const latin1 = data.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
  const body = require('../node/bytes.js').toBytes(latin1, base64 ? 'base64' : 'latin1')
  const headers = { 'content-type': type || 'text/plain;charset=US-ASCII' }
  return { url, status: 200, statusText: 'OK', redirected: false, headers, body }
}

/**
 * Makes the handler that throws the TypeError that Node users expect, with the cause's code and hint.
 * The error is made now, while the stack still has the caller's line.
 */
function failureHandler() {
  const failure = new TypeError('fetch failed')
  return (/** @type {Error & {code?: string, hint?: string}} */ cause) => {
    const { code, hint, message } = cause
    throw Object.assign(failure, { message: `fetch failed: ${message}`, cause, code }, hint && { hint })
  }
}

/** @param {unknown} input @param {RequestOptions} [options] */
async function fetch(input, options) {
  const request = new Request(input, options)
  const { method, redirect, signal } = request
  const url = request.url.split('#')[0]
  const { body, ...fields } = await abortable(signal, () => {
    if (url.startsWith('data:')) return [Promise.resolve(dataResponse(url)), () => {}]
    const headers = Array.from(request.headers.entries(), ([name, value]) => ({ name, value }))
    /** @type {[Promise<any>, () => void]} */
    const [reply, cancel] = worker.call('fetch', { url, method, redirect, headers, body: consume(request) })
    return [reply.catch(failureHandler()), cancel]
  })
  const bodiless = method === 'HEAD' || BODILESS_STATUSES.includes(fields.status)
  const bytes = bodiless ? null : new Uint8Array(body.buffer, body.byteOffset, body.length)
  return responseFrom({ ...fields, type: 'basic', bytes, used: false })
}

webClass(Request, 'method url headers redirect signal')
webClass(Response, 'status statusText headers body bodyUsed ok redirected type url')

module.exports = { fetch, Request, Response, responseState, responseFrom }
