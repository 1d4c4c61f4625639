const { defineHidden } = require('../shared.js')
const { Collator } = require('./collator.js')
const { DateTimeFormat } = require('./date.js')
const english = require('./english.js')
const { getCanonicalLocales, unsupported } = require('./locale.js')
const { NumberFormat } = require('./number.js')

/** The standard lets the three oldest classes be called without new. @param {new (...args: any[]) => object} Class */
function callable(Class) {
  /** @param {unknown} locales @param {unknown} options */
  function construct(locales, options) {
    return Reflect.construct(Class, [locales, options], new.target ?? Class)
  }
  defineHidden(construct, 'name', Class.name)
  construct.prototype = Class.prototype
  return Object.setPrototypeOf(construct, Class)
}

/** @type {Record<string, unknown>} */
const intl = {
  Collator: callable(Collator),
  DateTimeFormat: callable(DateTimeFormat),
  NumberFormat: callable(NumberFormat),
  ...english,
  getCanonicalLocales,
}

for (const name of ['DisplayNames', 'Locale', 'Segmenter', 'supportedValuesOf']) {
  intl[name] = function refuse() {
    throw unsupported(`Intl.${name}`)
  }
}
defineHidden(intl, Symbol.toStringTag, 'Intl')

module.exports = { Intl: intl }
