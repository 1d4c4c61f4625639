// The smaller classes of Intl, in American English only.
const { Options, intlClass, resolveLocale, unsupported } = require('./locale.js')
const { NumberFormat } = require('./number.js')

/** @param {string} owner @param {unknown} locales @param {unknown} given */
function englishOptions(owner, locales, given) {
  const [tag, locale] = resolveLocale(locales)
  if (locale !== 'en-US') throw unsupported(`Intl.${owner} in the locale ${tag}`)
  return new Options(owner, given)
}

class PluralRules {
  #ordinal
  #number

  /** @param {unknown} [locales] @param {object} [given] */
  constructor(locales, given) {
    this.#ordinal = englishOptions('PluralRules', locales, given).choice('type', 'cardinal ordinal') === 'ordinal'
    this.#number = new NumberFormat('en', { ...given, useGrouping: false, signDisplay: 'never' })
  }

  /** @param {unknown} value */
  select(value) {
    const digits = this.#number.format(Number(value))
    if (!this.#ordinal) return digits === '1' ? 'one' : 'other'
    return (
      (Math.floor((Number(digits) % 100) / 10) !== 1 && [undefined, 'one', 'two', 'few'][Number(digits) % 10]) ||
      'other'
    )
  }
}

class ListFormat {
  #word

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const options = englishOptions('ListFormat', locales, given)
    const type = options.choice('type', 'conjunction disjunction unit') ?? 'conjunction'
    if (type !== 'disjunction' && options.choice('style', 'long short narrow') === 'narrow')
      options.refuseAllBut({ style: 'long' })
    this.#word = { conjunction: options.raw('style') === 'short' ? '&' : 'and', disjunction: 'or' }[type]
  }

  /** @param {Iterable<string>} list */
  format(list = []) {
    const items = [...list]
    if (items.length < 2 || !this.#word) return items.join(', ')
    return `${items.slice(0, -1).join(', ')}${items.length > 2 ? ',' : ''} ${this.#word} ${items.at(-1)}`
  }
}

class RelativeTimeFormat {
  #inWords
  #number = new NumberFormat('en', { signDisplay: 'never' })

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const options = englishOptions('RelativeTimeFormat', locales, given)
    options.refuseAllBut({ style: 'long', numberingSystem: 'latn' })
    this.#inWords = options.choice('numeric', 'always auto') === 'auto'
  }

  /** @param {unknown} value @param {string} units */
  format(value, units) {
    const [amount, unit] = [Number(value), `${units}`.replace(/s$/, '')]
    if (!Number.isFinite(amount))
      throw new RangeError('Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()')
    if (!/^(second|minute|hour|day|week|month|quarter|year)$/.test(unit)) {
      throw new RangeError(`Invalid unit argument for format() '${units}'`)
    }
    const near = /^(minute|hour)$/.test(unit) ? ['', `this ${unit}`] : [`last ${unit}`, `this ${unit}`, `next ${unit}`]
    const words =
      this.#inWords && ({ second: ['', 'now'], day: ['yesterday', 'today', 'tomorrow'] }[unit] ?? near)[amount + 1]
    const digits = this.#number.format(amount)
    const span = `${digits} ${unit}${digits === '1' ? '' : 's'}`
    return words || (amount < 0 || Object.is(amount, -0) ? `${span} ago` : `in ${span}`)
  }
}

for (const Class of [PluralRules, ListFormat, RelativeTimeFormat]) intlClass(Class)

module.exports = { PluralRules, ListFormat, RelativeTimeFormat }
