// Buffer's readUInt16LE, writeDoubleBE and the rest of that family.
const { codedError, defineHidden, integerIn, outOfRange } = require('../shared.js')

/** @param {Uint8Array} buffer @param {number} offset @param {number} size */
function viewAt(buffer, offset, size) {
  if (buffer.length < size) {
    throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', 'Attempt to access memory outside buffer bounds')
  }
  return new DataView(buffer.buffer, buffer.byteOffset + integerIn('offset', offset, 0, buffer.length - size), size)
}

/** @param {number | bigint} value @param {number} size @param {boolean} signed */
function checkFits(value, size, signed) {
  const span = 1n << BigInt(8 * size)
  const min = signed ? -span / 2n : 0n
  if (value < min || value > min + span - 1n) throw outOfRange('value', value, min, min + span - 1n)
}

/** @param {object} prototype @param {string} name @param {Function} read @param {Function} write */
function define(prototype, name, read, write) {
  for (const spelling of [name, name.replace('UInt', 'Uint')]) {
    defineHidden(prototype, `read${spelling}`, read)
    defineHidden(prototype, `write${spelling}`, write)
  }
}

/** @param {object} prototype @param {string} name @param {number} size @param {string} order */
function addFixed(prototype, name, size, order) {
  const type = name.replace('UInt', 'Uint').replace('Float', 'Float32').replace('Double', 'Float64')
  const [get, set] = ['get', 'set'].map((verb) => Reflect.get(DataView.prototype, verb + type))
  /** @this {Uint8Array} */
  function read(offset = 0) {
    return get.call(viewAt(this, offset, size), 0, order === 'LE')
  }
  /** @this {Uint8Array} @param {number | bigint} value */
  function write(value, offset = 0) {
    if (name.includes('Int')) checkFits(value, size, !name.includes('UInt'))
    set.call(viewAt(this, offset, size), 0, value, order === 'LE')
    return offset + size
  }
  define(prototype, size === 1 ? name : name + order, read, write)
}

/** @param {object} prototype @param {boolean} signed @param {string} order */
function addVariable(prototype, signed, order) {
  /** @param {number} i @param {number} size */
  const weight = (i, size) => 256 ** (order === 'LE' ? i : size - 1 - i)
  /** @this {Uint8Array} @param {number} offset @param {number} size */
  function read(offset, size) {
    const view = viewAt(this, offset, integerIn('byteLength', size, 1, 6))
    let value = 0
    for (let i = 0; i < size; i++) value += view.getUint8(i) * weight(i, size)
    return signed && value >= 256 ** size / 2 ? value - 256 ** size : value
  }
  /** @this {Uint8Array} @param {number} value @param {number} offset @param {number} size */
  function write(value, offset, size) {
    const view = viewAt(this, offset, integerIn('byteLength', size, 1, 6))
    checkFits(value, size, signed)
    for (let i = 0; i < size; i++) view.setUint8(i, Math.floor(Math.trunc(value) / weight(i, size)))
    return offset + size
  }
  define(prototype, (signed ? 'Int' : 'UInt') + order, read, write)
}

/** @param {object} prototype */
function addNumberMethods(prototype) {
  const sizes = {
    Int8: 1,
    UInt8: 1,
    Int16: 2,
    UInt16: 2,
    Int32: 4,
    UInt32: 4,
    BigInt64: 8,
    BigUInt64: 8,
    Float: 4,
    Double: 8,
  }
  for (const order of ['LE', 'BE']) {
    for (const [name, size] of Object.entries(sizes)) addFixed(prototype, name, size, order)
    addVariable(prototype, true, order)
    addVariable(prototype, false, order)
  }
  for (const size of [2, 4, 8]) {
    /** @this {Uint8Array} */
    const swap = function () {
      if (this.length % size) {
        throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${8 * size}-bits`)
      }
      for (let at = 0; at < this.length; at += size) this.subarray(at, at + size).reverse()
      return this
    }
    defineHidden(prototype, `swap${8 * size}`, swap)
  }
}

module.exports = { addNumberMethods }
