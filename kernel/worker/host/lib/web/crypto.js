const bytes = require('go:bytes')
const go = require('go:crypto')
const { bytesOf, refusing, webClass } = require('../shared.js')
const { DOMException } = require('./exception.js')

/** @template {ArrayBufferView} View @param {View} array */
function getRandomValues(array) {
  if (!ArrayBuffer.isView(array) || /^(Float|DataView)/.test(array.constructor.name)) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError')
  }
  if (array.byteLength > 65536)
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError')
  go.fillRandom(bytesOf(array))
  return array
}

function randomUUID() {
  const random = getRandomValues(new Uint8Array(16))
  random[6] = (random[6] & 0x0f) | 0x40
  random[8] = (random[8] & 0x3f) | 0x80
  return bytes.decode(random, 'hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

/** @typedef {string | {name: string}} Algorithm */

/** @param {Algorithm | undefined} algorithm @param {RegExp} supported */
function nameOf(algorithm, supported) {
  const name = `${typeof algorithm === 'object' ? algorithm.name : algorithm}`.toUpperCase()
  if (supported.test(name)) return name
  const message = `${name} is not available in tabrepl: crypto.subtle has SHA digests, and HMAC with raw keys`
  throw new DOMException(message, 'NotSupportedError')
}

const SHA = /^SHA-(1|256|384|512)$/

/** @param {string} name */
const goName = (name) => name.replace('-', '').toLowerCase()

/** @param {import('go:crypto').Running} running @param {unknown} data */
function sumOf([write, sum], data) {
  write(bytesOf(data))
  return sum()
}

/** @type {WeakMap<object, Uint8Array>} */
const keyBytes = new WeakMap()

/** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} data @param {string} usage */
function hmac(algorithm, key, data, usage) {
  nameOf(algorithm, /^HMAC$/)
  const secret = keyBytes.get(key)
  if (!secret || !key.usages.includes(usage))
    throw new DOMException(`Unable to use this key to ${usage}`, 'InvalidAccessError')
  return sumOf(go.hmac(goName(key.algorithm.hash.name), secret), data)
}

class CryptoKey {
  type = 'secret'

  /** @param {Uint8Array} secret @param {string} hash @param {boolean} extractable @param {string[]} usages */
  constructor(secret, hash, extractable, usages) {
    this.extractable = extractable
    this.algorithm = { name: 'HMAC', hash: { name: hash }, length: 8 * secret.length }
    this.usages = [...usages]
    keyBytes.set(this, secret.slice())
  }
}

const subtle = {
  /** @param {Algorithm} algorithm @param {unknown} data */
  async digest(algorithm, data) {
    return sumOf(go.hash(goName(nameOf(algorithm, SHA))), data)
  },
  /**
   * @param {string} format
   * @param {unknown} data
   * @param {{name: string, hash: Algorithm}} algorithm
   * @param {boolean} extractable
   * @param {string[]} usages
   */
  async importKey(format, data, algorithm, extractable, usages) {
    nameOf(format, /^RAW$/)
    nameOf(algorithm, /^HMAC$/)
    return new CryptoKey(bytesOf(data), nameOf(algorithm.hash, SHA), extractable, usages)
  },
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} data */
  async sign(algorithm, key, data) {
    return hmac(algorithm, key, data, 'sign')
  },
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} signature @param {unknown} data */
  async verify(algorithm, key, signature, data) {
    return go.equal(bytesOf(hmac(algorithm, key, data, 'verify')), bytesOf(signature))
  },
  ...refusing('crypto.subtle', {
    'encrypt decrypt generateKey deriveKey deriveBits exportKey wrapKey unwrapKey':
      "use the page's own, through tab.evaluate",
  }),
}

webClass(CryptoKey)

module.exports = { crypto: { getRandomValues, randomUUID, subtle }, randomUUID, CryptoKey }
