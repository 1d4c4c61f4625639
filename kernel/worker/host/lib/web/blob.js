const go = require('go:bytes')
const { bytesOf, invalidType, isBinary, isObject, joinBytes, webClass } = require('../shared.js')
const { ReadableStream } = require('./stream.js')

/** @type {(blob: Blob) => Uint8Array<ArrayBuffer>} */
let blobBytes

/** @param {unknown} part the bytes of a Blob, of binary data, or else of its text */
function partBytes(part) {
  if (part instanceof Blob) return blobBytes(part)
  return isBinary(part) ? bytesOf(part) : new Uint8Array(go.encode(`${part}`, 'utf8'))
}

class Blob {
  #bytes
  #type

  static {
    blobBytes = (blob) => blob.#bytes
  }

  /** @param {Iterable<unknown>} parts @param {{type?: string}} [options] */
  constructor(parts = [], options = undefined) {
    if (!isObject(parts) || !parts[Symbol.iterator]) throw invalidType('sources', 'a sequence', parts)
    this.#bytes = joinBytes(Array.from(parts, partBytes))
    const type = `${options?.type ?? ''}`
    this.#type = /[^ -~]/.test(type) ? '' : type.toLowerCase()
  }

  get size() {
    return this.#bytes.length
  }

  get type() {
    return this.#type
  }

  /** @param {number} [start] @param {number} [end] @param {string} [type] */
  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type })
  }

  async bytes() {
    return this.#bytes.slice()
  }

  async arrayBuffer() {
    return this.#bytes.slice().buffer
  }

  async text() {
    return utf8Text(this.#bytes)
  }

  stream() {
    return new ReadableStream(() => this.#bytes)
  }
}

class File extends Blob {
  #name
  #lastModified

  /** @param {Iterable<unknown>} parts @param {string} name @param {{type?: string, lastModified?: number}} [options] */
  constructor(parts, name, options) {
    if (name === undefined) throw invalidType('fileName', 'of type string', name)
    super(parts, options)
    this.#name = `${name}`
    this.#lastModified = Number(options?.lastModified ?? Date.now())
  }

  get name() {
    return this.#name
  }

  get lastModified() {
    return this.#lastModified
  }
}

/** @param {Uint8Array} bytes decoded as the web does, without a byte order mark */
function utf8Text(bytes) {
  const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf
  return go.decode(marked ? bytes.subarray(3) : bytes, 'utf8')
}

webClass(Blob, 'size type')
webClass(File, 'size type name lastModified')

module.exports = { Blob, File, partBytes, utf8Text }
