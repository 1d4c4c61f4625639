const go = require('go:crypto')
const { bytesOf, codedError, integerIn, refusing } = require('../shared.js')
const { crypto: webcrypto } = require('../web/crypto.js')
const { Buffer } = require('./buffer.js')
const { fromBytes, toBytes } = require('./bytes.js')
const { callbackify } = require('./util.js')

const hashes = Array.from(go.algorithms())
const getHashes = () => [...hashes]

/** @param {unknown} algorithm */
function hashName(algorithm) {
  const name = `${algorithm}`.toLowerCase().replace(/^(rsa-)?sha-?/, 'sha')
  if (hashes.includes(name)) return name
  throw new Error(`Digest method not supported: ${algorithm}; use one of ${hashes.join(', ')}`)
}

class Hash {
  /** @type {import('go:crypto').Running | undefined} */
  #running

  /** @param {import('go:crypto').Running} running */
  constructor(running) {
    this.#running = running
  }

  #open() {
    if (!this.#running) throw codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called')
    return this.#running
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    this.#open()[0](toBytes(data, encoding))
    return this
  }

  copy() {
    return new Hash(this.#open()[2]())
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const sum = this.#open()[1]()
    this.#running = undefined
    return fromBytes(sum, encoding)
  }
}

/** @param {string} algorithm */
const createHash = (algorithm) => new Hash(go.hash(hashName(algorithm)))

/** @param {string} algorithm @param {unknown} key */
const createHmac = (algorithm, key) => new Hash(go.hmac(hashName(algorithm), toBytes(key)))

/** @param {string} algorithm @param {unknown} data */
const hash = (algorithm, data, encoding = 'hex') => createHash(algorithm).update(data).digest(encoding)

/** The offset and size count elements. @param {ArrayBufferView} data @param {number} [size] */
function randomFillSync(data, offset = 0, size = undefined) {
  const unit = Reflect.get(data, 'BYTES_PER_ELEMENT') ?? 1
  go.fillRandom(bytesOf(data).subarray(offset * unit, size === undefined ? undefined : (offset + size) * unit))
  return data
}

/** @param {number} size @param {Function} [callback] */
function randomBytes(size, callback) {
  const bytes = randomFillSync(Buffer.alloc(size))
  return callback ? callbackify(async () => bytes)(callback) : bytes
}

/** @param {number[]} bounds a maximum, which is left out, perhaps after a minimum */
function randomInt(...bounds) {
  const min = bounds.length > 1 ? integerIn('min', bounds[0], Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) : 0
  const span = integerIn('max', bounds.at(-1), min + 1, min + 2 ** 48 - 1) - min
  for (;;) {
    const draw = Number(webcrypto.getRandomValues(new BigUint64Array(1))[0] >> 16n)
    if (draw < 2 ** 48 - (2 ** 48 % span)) return min + (draw % span)
  }
}

/** @param {unknown} a @param {unknown} b */
function timingSafeEqual(a, b) {
  if (bytesOf(a).length !== bytesOf(b).length) {
    throw codedError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length')
  }
  return go.equal(bytesOf(a), bytesOf(b))
}

/** @param {unknown} password @param {unknown} salt @param {number} rounds @param {number} length @param {string} digest */
function pbkdf2Sync(password, salt, rounds, length, digest) {
  integerIn('iterations', rounds, 1, 2 ** 31 - 1)
  integerIn('keylen', length, 1, 2 ** 31 - 1)
  return fromBytes(go.pbkdf2(hashName(digest), toBytes(password), toBytes(salt), rounds, length))
}

const OTHER_CRYPTO = "use a pure-JS package such as @noble/ciphers, or the page's crypto.subtle through tab.evaluate"

module.exports = {
  ...webcrypto,
  webcrypto,
  createHash,
  createHmac,
  getHashes,
  hash,
  randomBytes,
  randomFillSync,
  randomInt,
  timingSafeEqual,
  pbkdf2Sync,
  pbkdf2: callbackify(async (/** @type {Parameters<typeof pbkdf2Sync>} */ ...args) => pbkdf2Sync(...args)),
  ...refusing('crypto', {
    'createCipheriv createDecipheriv createSign createVerify sign verify scrypt scryptSync': OTHER_CRYPTO,
    'generateKeyPair generateKeyPairSync createPrivateKey createPublicKey': OTHER_CRYPTO,
  }),
}
