const go = require('go:bytes')
const { bytesOf, codedError, webClass } = require('../shared.js')

class TextEncoder {
  get encoding() {
    return 'utf-8'
  }

  encode(text = '') {
    return new Uint8Array(go.encode(`${text}`, 'utf8'))
  }

  /** @param {string} text @param {Uint8Array} target */
  encodeInto(text, target) {
    const bytes = this.encode(text.slice(0, target.length + 1))
    let written = Math.min(bytes.length, target.length)
    while ((bytes[written] & 0xc0) === 0x80) written--
    if (written > 0) target.set(bytes.subarray(0, written))
    return { read: go.decode(bytes.subarray(0, written), 'utf8').length, written }
  }
}

class TextDecoder {
  #encoding
  #fatal
  #ignoreBOM
  #decode
  #atStart = true

  /** @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
  constructor(label = 'utf-8', options = undefined) {
    this.#encoding = go.charset(`${label}`)
    if (!this.#encoding)
      throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`)
    this.#fatal = Boolean(options?.fatal)
    this.#ignoreBOM = Boolean(options?.ignoreBOM)
    this.#decode = go.newDecoder(this.#encoding, this.#fatal)
  }

  get encoding() {
    return this.#encoding
  }

  get fatal() {
    return this.#fatal
  }

  get ignoreBOM() {
    return this.#ignoreBOM
  }

  /** @param {unknown} data @param {{stream?: boolean}} [options] */
  decode(data = new Uint8Array(), options = undefined) {
    const text = this.#decode(bytesOf(data, 'input'), !options?.stream)
    const atStart = this.#atStart
    this.#atStart = !options?.stream || (atStart && !text)
    if (text === null) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message)
    }
    return atStart && !this.#ignoreBOM && text.startsWith('\ufeff') ? text.slice(1) : text
  }
}

webClass(TextEncoder, 'encoding')
webClass(TextDecoder, 'encoding fatal ignoreBOM')

module.exports = { TextEncoder, TextDecoder }
