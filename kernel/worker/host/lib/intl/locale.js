const go = require('go:intl')
const { defineHidden } = require('../shared.js')

/** Fixed, so that a notebook prints the same on every machine. */
const DEFAULT_LOCALE = 'en-US'

const tables = new Map()

/** Gives a table of intl/generate.mjs, or null. @param {string} name @returns {any} */
function table(name) {
  if (!tables.has(name)) tables.set(name, JSON.parse(go.data(name) || 'null'))
  return tables.get(name)
}

/** The error for what Node would answer and we cannot. @param {string} what */
function unsupported(what) {
  return Object.assign(new RangeError(`${what} is not supported in tabrepl`), {
    hint: 'the page has all of Intl: use tab.evaluate',
  })
}

/** @param {any} locales @returns {string[]} */
function getCanonicalLocales(locales) {
  const tags = Array.from(typeof locales === 'string' ? [locales] : (locales ?? []), (locale) => {
    const tag = locale === 'default' ? locale : go.canonicalTag(`${locale}`)
    if (!tag) throw new RangeError(`Incorrect locale information provided: ${locale}`)
    return tag
  })
  return [...new Set(tags)]
}

/** Gives the tag that was asked for, and the locale whose tables serve it. @param {unknown} locales */
function resolveLocale(locales) {
  const tag = getCanonicalLocales(locales).find((one) => one !== 'default' && one !== 'und') ?? DEFAULT_LOCALE
  if (!Object.hasOwn(table('locales'), tag)) throw unsupported(`The locale ${tag}`)
  return [tag, /** @type {string} */ (table('locales')[tag])]
}

/** Reads and checks the options of one constructor. */
class Options {
  #owner
  #given

  /** @param {string} owner @param {unknown} given */
  constructor(owner, given) {
    this.#owner = owner
    this.#given = Object(given)
  }

  /** @param {string} name @returns {any} */
  raw(name) {
    return this.#given[name]
  }

  /** @param {string} name @param {string} allowed separated by spaces @returns {string | undefined} */
  choice(name, allowed) {
    const value = this.#given[name]
    if (value === undefined) return value
    if (allowed.split(' ').includes(`${value}`)) return `${value}`
    throw new RangeError(`Value ${value} out of range for Intl.${this.#owner} options property ${name}`)
  }

  /** @param {string} name @param {number} min @param {number} max @returns {number | undefined} */
  integer(name, min, max) {
    const value = this.#given[name]
    if (value === undefined) return value
    if (!(Number(value) >= min && Number(value) <= max)) throw new RangeError(`${name} value is out of range.`)
    return Math.floor(value)
  }

  /** Refuses these options unless they are left out or have the value given. @param {Record<string, unknown>} usual */
  refuseAllBut(usual) {
    for (const name in usual) {
      const value = this.#given[name]
      if (value !== undefined && value !== usual[name])
        throw unsupported(`The Intl.${this.#owner} option ${name}: ${JSON.stringify(value)}`)
    }
  }
}

/** Keeps the last few formatters, which toLocaleString would otherwise make for each call. @template T @param {(locales: any, options: any) => T} make */
function cached(make) {
  const made = new Map()
  /** @param {unknown} locales @param {unknown} options @returns {T} */
  return (locales, options) => {
    const plain = options === undefined || Object.getPrototypeOf(Object(options)) === Object.prototype
    if (!plain) return make(locales, options)
    const key = locales === undefined && options === undefined ? '' : JSON.stringify([locales, options])
    if (made.size > 100) made.clear()
    if (!made.has(key)) made.set(key, make(locales, options))
    return made.get(key)
  }
}

/** @param {Function} Class */
function intlClass(Class) {
  defineHidden(Class.prototype, Symbol.toStringTag, `Intl.${Class.name}`)
  defineHidden(Class, 'supportedLocalesOf', (/** @type {unknown} */ locales) =>
    getCanonicalLocales(locales).filter((tag) => Object.hasOwn(table('locales'), tag)),
  )
}

/** @typedef {{type: string, value: string}} Part */

/** @param {Part[]} parts */
const textOf = (parts) => parts.map((part) => part.value).join('')

module.exports = { Options, cached, getCanonicalLocales, intlClass, resolveLocale, table, textOf, unsupported }
