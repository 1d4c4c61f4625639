const { isBinary, isObject, unavailable } = require('../shared.js')
const { Blob, partBytes, utf8Text } = require('./blob.js')
const { randomUUID } = require('./crypto.js')
const { FormData, decodeMultipart, encodeMultipart, formOf } = require('./form.js')
const { Headers } = require('./headers.js')
const { ReadableStream } = require('./stream.js')
const { URLSearchParams } = require('./url.js')

const FORM_TYPE = 'application/x-www-form-urlencoded'

/** @param {unknown} body @returns {[bytes: Uint8Array, type: string]} */
function extract(body) {
  if (body instanceof FormData) {
    const boundary = `----formdata-${randomUUID()}`
    return [encodeMultipart(body, boundary), `multipart/form-data; boundary=${boundary}`]
  }
  if (body instanceof Blob) return [partBytes(body), body.type]
  if (isBinary(body)) return [partBytes(body).slice(), '']
  if (isObject(body) && body[Symbol.asyncIterator])
    throw unavailable('A streamed body', 'pass a string, a Buffer or a Blob')
  return [partBytes(body), body instanceof URLSearchParams ? `${FORM_TYPE};charset=UTF-8` : 'text/plain;charset=UTF-8']
}

/** @type {(body: Body) => {bytes: Uint8Array | null, used: boolean}} */
let bodyState

/** Gives the bytes of a body, which can be done once. @param {Body} body */
function consume(body) {
  const state = bodyState(body)
  if (state.used) throw new TypeError('Body is unusable: Body has already been read')
  const bytes = state.bytes ?? new Uint8Array()
  if (state.bytes) Object.assign(state, { bytes: new Uint8Array(), used: true })
  return bytes
}

/** What a Request and a Response share. */
class Body {
  /** @type {InstanceType<typeof Headers>} */
  #headers
  #state
  /** @type {InstanceType<typeof ReadableStream> | undefined} */
  #stream

  static {
    bodyState = (body) => body.#state
  }

  /** @param {unknown} body @param {unknown} headers */
  constructor(body, headers) {
    this.#headers = new Headers(headers)
    const [bytes, type] = body === undefined || body === null ? [null, ''] : extract(body)
    if (type && !this.#headers.has('content-type')) this.#headers.set('content-type', type)
    this.#state = { bytes, used: false }
  }

  get headers() {
    return this.#headers
  }

  get body() {
    if (!this.#state.bytes) return null
    this.#stream ??= new ReadableStream(() => consume(this))
    return this.#stream
  }

  get bodyUsed() {
    return this.#state.used
  }

  async bytes() {
    return consume(this).slice()
  }

  async arrayBuffer() {
    return consume(this).slice().buffer
  }

  async text() {
    return utf8Text(consume(this))
  }

  async json() {
    return JSON.parse(utf8Text(consume(this)))
  }

  async blob() {
    return new Blob([consume(this)], { type: this.#contentType().replace(/;\s+/g, ';') })
  }

  async formData() {
    const type = this.#contentType()
    if (!type.toLowerCase().startsWith(FORM_TYPE)) return decodeMultipart(consume(this), type)
    return formOf(new URLSearchParams(utf8Text(consume(this))).entries())
  }

  #contentType() {
    return `${this.#headers.get('content-type') ?? ''}`
  }
}

module.exports = { Body, bodyState, consume }
