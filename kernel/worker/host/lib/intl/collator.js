const go = require('go:intl')
const { Options, getCanonicalLocales, intlClass, unsupported } = require('./locale.js')

/** The languages whose order in golang.org/x/text is still Node's. */
const LANGUAGES = /^(cs|de|en|es|fi|fr(?!-CA)|id|it|nl|pl|pt|sv|tr)(-[A-Z]{2})?$/

class Collator {
  #options
  #compare

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const locale = getCanonicalLocales(locales).find((tag) => tag !== 'default' && tag !== 'und') ?? 'en-US'
    if (!LANGUAGES.test(locale)) throw unsupported(`Collation in the locale ${locale}`)
    const options = new Options('Collator', given)
    options.refuseAllBut({ usage: 'sort', collation: 'default' })
    const settings = {
      locale,
      usage: 'sort',
      sensitivity: options.choice('sensitivity', 'base accent case variant') ?? 'variant',
      ignorePunctuation: Boolean(options.raw('ignorePunctuation')),
      collation: 'default',
      numeric: Boolean(options.raw('numeric')),
      caseFirst: options.choice('caseFirst', 'upper lower false') ?? 'false',
    }
    const compare = go.collator(
      locale,
      settings.sensitivity,
      settings.numeric,
      settings.ignorePunctuation,
      settings.caseFirst === 'upper',
    )
    this.#options = settings
    this.#compare = (/** @type {unknown} */ a, /** @type {unknown} */ b) => compare(`${a}`, `${b}`)
  }

  get compare() {
    return this.#compare
  }

  resolvedOptions() {
    return { ...this.#options }
  }
}

intlClass(Collator)

module.exports = { Collator }
