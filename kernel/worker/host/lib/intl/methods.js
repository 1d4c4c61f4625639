// The toLocale methods of the built-in types. Each loads only the class that it needs.
const { cached, getCanonicalLocales, unsupported } = require('./locale.js')

const numberFormat = cached((locales, options) => new (require('./number.js').NumberFormat)(locales, options).format)
const collation = cached((locales, options) => new (require('./collator.js').Collator)(locales, options).compare)

/** @param {'date' | 'time' | 'all'} method */
function dateMethod(method) {
  const format = cached(
    (locales, options) => new (require('./date.js').DateTimeFormat)(locales, options, method).format,
  )
  /** @this {Date} @param {unknown} locales @param {unknown} options */
  return function toLocale(locales, options) {
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : format(locales, options)(this)
  }
}

/** @param {'toLowerCase' | 'toUpperCase'} method */
function caseMethod(method) {
  /** @this {unknown} @param {unknown} locales */
  return function toLocale(locales) {
    const [tag = ''] = getCanonicalLocales(locales)
    if (/^(az|el|lt|tr)\b/.test(tag)) throw unsupported(`Changing case in the locale ${tag}`)
    return `${this}`[method]()
  }
}

module.exports = {
  dateToLocaleString: dateMethod('all'),
  toLocaleDateString: dateMethod('date'),
  toLocaleTimeString: dateMethod('time'),
  toLocaleLowerCase: caseMethod('toLowerCase'),
  toLocaleUpperCase: caseMethod('toUpperCase'),
  /** @this {number | bigint} @param {unknown} locales @param {unknown} options */
  numberToLocaleString(locales, options) {
    return numberFormat(locales, options)(this.valueOf())
  },
  /** @this {ArrayLike<any>} @param {unknown} locales @param {unknown} options */
  arrayToLocaleString(locales, options) {
    return Array.from(this, (item) => item?.toLocaleString(locales, options)).join(',')
  },
  /** @this {unknown} @param {unknown} other @param {unknown} locales @param {unknown} options */
  localeCompare(other, locales, options) {
    return collation(locales, options)(this, other)
  },
}
