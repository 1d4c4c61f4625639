// Between text and bytes, by the names that Node gives encodings.
const go = require('go:bytes')
const { bytesOf, codedError, invalidType, isBinary } = require('../shared.js')

/** @type {Record<string, string>} */
const encodings = {
  utf8: 'utf8',
  'utf-8': 'utf8',
  hex: 'hex',
  base64: 'base64',
  base64url: 'base64url',
  ascii: 'ascii',
  latin1: 'latin1',
  binary: 'latin1',
  ucs2: 'utf16le',
  'ucs-2': 'utf16le',
  utf16le: 'utf16le',
  'utf-16le': 'utf16le',
}

/** @param {unknown} name */
const isEncoding = (name) => typeof name === 'string' && Object.hasOwn(encodings, name.toLowerCase())

/** @param {unknown} name */
function encodingOf(name) {
  if (name === undefined || name === null || name === '') return 'utf8'
  if (isEncoding(name)) return encodings[String(name).toLowerCase()]
  throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`)
}

/**
 * Gives the bytes of a string, or a view of binary data.
 * @param {unknown} data
 * @param {unknown} [encoding]
 */
function toBytes(data, encoding) {
  if (typeof data === 'string') return new Uint8Array(go.encode(data, encodingOf(encoding)))
  if (isBinary(data)) return bytesOf(data)
  throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data)
}

/**
 * Gives bytes as Node's functions do: as text if an encoding is named, else as a Buffer.
 * @param {ArrayBuffer} bytes
 * @param {unknown} [encoding]
 * @returns {string | Uint8Array}
 */
function fromBytes(bytes, encoding) {
  if (encoding && encoding !== 'buffer') return go.decode(new Uint8Array(bytes), encodingOf(encoding))
  return require('./buffer.js').Buffer.from(bytes)
}

module.exports = { encodingOf, fromBytes, isEncoding, toBytes }
