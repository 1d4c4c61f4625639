// Rounding in decimal digits, as ICU does it: 1.005 is a tie, though the nearest double is a little less.

/**
 * A magnitude of 0.DIGITS times ten to the power of point. Digits has no zero at either end.
 * @typedef {{digits: string, point: number}} Decimal
 */

/** @param {string} digits @param {number} point @returns {Decimal} */
function trimmed(digits, point) {
  const first = digits.search(/[1-9]/)
  return first < 0 ? { digits: '', point: 1 } : { digits: digits.slice(first).replace(/0+$/, ''), point: point - first }
}

/** @param {string} text a decimal literal, whose sign is ignored */
function parseDecimal(text) {
  const [, whole = '', fraction = '', exponent = '0'] = /^[+-]?(\d*)\.?(\d*)(?:e(.+))?$/i.exec(text) ?? []
  return trimmed(whole + fraction, whole.length + Number(exponent))
}

/** @param {Decimal} decimal @param {number} power @returns {Decimal} */
const scaled = ({ digits, point }, power) => ({ digits, point: digits ? point + power : point })

/** @param {Decimal} decimal @param {number} kept how many digits stay @param {string} mode @param {boolean} negative */
function rounded(decimal, kept, mode, negative) {
  const { digits, point } = decimal
  if (kept >= digits.length) return decimal
  const head = BigInt(digits.slice(0, Math.max(kept, 0)) || 0)
  const rest = kept < 0 ? '0' : digits.slice(kept)
  const direction = mode.replace('half', '').toLowerCase()
  const away = { expand: true, trunc: false, ceil: !negative, floor: negative, even: head % 2n === 1n }[direction]
  const up = mode.startsWith('half') && rest !== '5' ? rest > '5' : away
  const result = `${head + (up ? 1n : 0n)}`
  return trimmed(result, point - kept + result.length)
}

/** @param {Decimal} decimal @returns {[whole: string, fraction: string]} */
function split({ digits, point }) {
  return point > 0
    ? [digits.slice(0, point).padEnd(point, '0'), digits.slice(point)]
    : ['0', '0'.repeat(-point) + digits]
}

module.exports = { parseDecimal, rounded, scaled, split }
