const go = require('go:bytes')
const shared = require('../shared.js')
const { Blob, File } = require('../web/blob.js')
const { DOMException } = require('../web/exception.js')
const { addNumberMethods } = require('./buffer_numbers.js')
const { encodingOf, isEncoding, toBytes } = require('./bytes.js')

const { bytesOf, defineHidden, integerIn, invalidType } = shared
const MAX_LENGTH = 2 ** 32
const PRINTED_BYTES = 50

/** @param {Buffer} buffer @param {unknown} value @param {unknown} from @param {unknown} encoding @param {boolean} last */
function search(buffer, value, from, encoding, last) {
  const part =
    typeof value === 'number' ? Uint8Array.of(value) : toBytes(value, typeof from === 'string' ? from : encoding)
  let start = typeof from === 'string' ? Number.NaN : Math.trunc(Number(from))
  if (Number.isNaN(start)) start = last ? buffer.length : 0
  if (start < 0) start += buffer.length
  if (last) return start < 0 ? -1 : go.lastIndexOf(buffer.subarray(0, start + part.length), part)
  start = Math.min(Math.max(start, 0), buffer.length)
  const found = go.indexOf(buffer.subarray(start), part)
  return found < 0 ? found : start + found
}

class Buffer extends Uint8Array {
  /** @param {any} source @param {any} [offset] @param {number} [length] */
  constructor(source, offset, length) {
    if (typeof source === 'string') super(go.encode(source, encodingOf(offset)))
    else super(source, offset, length)
  }

  /** @param {any} source @param {any} [encodingOrOffset] @param {any} [length] @returns {Buffer} */
  static from(source, encodingOrOffset, length) {
    if (typeof source === 'string' || source instanceof ArrayBuffer) return new Buffer(source, encodingOrOffset, length)
    if (source instanceof String) return new Buffer(String(source), encodingOrOffset)
    if (source?.type === 'Buffer' && Array.isArray(source.data)) return new Buffer(source.data)
    if (shared.isObject(source) && source.length !== undefined) return new Buffer(source)
    throw invalidType('first', 'of type string or an instance of Buffer, ArrayBuffer, or Array', source)
  }

  /** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
  static alloc(size, fill, encoding) {
    const buffer = new Buffer(integerIn('size', size, 0, MAX_LENGTH))
    return fill === undefined ? buffer : buffer.fill(fill, 0, size, encoding)
  }

  /** @param {number} size */
  static allocUnsafe(size) {
    return Buffer.alloc(size)
  }

  /** @param {Uint8Array[]} list @param {number} [length] */
  static concat(list, length) {
    if (!Array.isArray(list)) throw invalidType('list', 'an instance of Array', list)
    const chunks = list.map((chunk, i) => bytesOf(chunk, `list[${i}]`))
    return new Buffer(shared.joinBytes(chunks, length).buffer)
  }

  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer
  }

  /** @param {unknown} data @param {string} [encoding] */
  static byteLength(data, encoding) {
    return toBytes(data, encoding).length
  }

  /** @param {Uint8Array} a @param {Uint8Array} b */
  static compare(a, b) {
    return go.compare(bytesOf(a, 'buf1'), bytesOf(b, 'buf2'))
  }

  /** @param {string} [encoding] */
  toString(encoding, start = 0, end = this.length) {
    return go.decode(this.subarray(Math.max(start, 0), Math.max(end, 0)), encodingOf(encoding))
  }

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) }
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return Buffer.compare(this, other) === 0
  }

  /** @param {Uint8Array} other @param {number[]} range of other, then of this */
  compare(other, ...range) {
    return go.compare(this.subarray(range[2], range[3]), bytesOf(other, 'target').subarray(range[0], range[1]))
  }

  /** @param {Uint8Array} target */
  copy(target, at = 0, start = 0, end = this.length) {
    const room = Math.max(target.length - integerIn('targetStart', at, 0, MAX_LENGTH), 0)
    const part = this.subarray(integerIn('sourceStart', start, 0, this.length), Math.min(end, start + room))
    if (part.length > 0) target.set(part, at)
    return part.length
  }

  /** Unlike a Uint8Array's, the slice shares memory. @param {number} [start] @param {number} [end] */
  slice(start, end) {
    return this.subarray(start, end)
  }

  /** @param {string} text @param {any[]} rest an offset, a length and an encoding, each optional */
  write(text, ...rest) {
    const encoding = encodingOf(typeof rest.at(-1) === 'string' ? rest.pop() : undefined)
    const offset = integerIn('offset', rest[0] ?? 0, 0, this.length)
    const bytes = toBytes(text, encoding)
    let size = Math.min(bytes.length, this.length - offset, rest[1] ?? MAX_LENGTH)
    // A character is written whole or not at all.
    while (encoding === 'utf8' && size > 0 && (bytes[size] & 0xc0) === 0x80) size--
    if (encoding === 'utf16le') size -= size % 2
    if (size > 0) this.set(bytes.subarray(0, size), offset)
    return size
  }

  /** @param {any} value @param {any[]} rest a start, an end and an encoding, each optional */
  fill(value, ...rest) {
    const encoding = typeof rest.at(-1) === 'string' ? rest.pop() : undefined
    const start = integerIn('offset', rest[0] ?? 0, 0, MAX_LENGTH)
    const end = integerIn('end', rest[1] ?? this.length, 0, this.length)
    const pattern =
      typeof value === 'string' || shared.isBinary(value) ? toBytes(value, encoding) : Uint8Array.of(value)
    if (pattern.length <= 1 || start >= end) return super.fill(pattern[0] ?? 0, start, end)
    this.set(pattern.subarray(0, end - start), start)
    for (let done = pattern.length; start + done < end; done *= 2) {
      this.copyWithin(start + done, start, start + Math.min(done, end - start - done))
    }
    return this
  }

  /** @param {unknown} value @param {unknown} [from] @param {string} [encoding] */
  indexOf(value, from, encoding) {
    return search(this, value, from, encoding, false)
  }

  /** @param {unknown} value @param {unknown} [from] @param {string} [encoding] */
  lastIndexOf(value, from, encoding) {
    return search(this, value, from, encoding, true)
  }

  /** @param {unknown} value @param {unknown} [from] @param {string} [encoding] */
  includes(value, from, encoding) {
    return this.indexOf(value, from, encoding) >= 0
  }

  [shared.inspectCustom]() {
    const more = this.length - PRINTED_BYTES
    const shown = this.toString('hex', 0, PRINTED_BYTES).replace(/(..)(?=.)/g, '$1 ')
    return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`
  }
}

defineHidden(Buffer, 'allocUnsafeSlow', Buffer.allocUnsafe)
defineHidden(Buffer, 'isEncoding', isEncoding)
addNumberMethods(Buffer.prototype)

/** @param {unknown} text */
function btoa(text) {
  const latin1 = `${text}`
  if (/[\u0100-\uffff]/.test(latin1)) throw new DOMException('Invalid character', 'InvalidCharacterError')
  return go.decode(toBytes(latin1, 'latin1'), 'base64')
}

/** @param {unknown} text */
function atob(text) {
  let digits = `${text}`.replace(/[\t\n\f\r ]+/g, '')
  if (digits.length % 4 === 0 && digits.endsWith('=')) digits = digits.slice(0, digits.endsWith('==') ? -2 : -1)
  if (/[^A-Za-z0-9+/]/.test(digits)) throw new DOMException('Invalid character', 'InvalidCharacterError')
  if (digits.length % 4 === 1) {
    throw new DOMException('The string to be decoded is not correctly encoded.', 'InvalidCharacterError')
  }
  return go.decode(toBytes(digits, 'base64'), 'latin1')
}

/** @param {unknown} data */
const isUtf8 = (data) => go.isUtf8(bytesOf(data))

module.exports = { Buffer, Blob, File, atob, btoa, isUtf8, constants: { MAX_LENGTH }, kMaxLength: MAX_LENGTH }
