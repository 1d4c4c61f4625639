const { parseDecimal, rounded, scaled, split } = require('./decimal.js')
const { Options, intlClass, resolveLocale, table, textOf, unsupported } = require('./locale.js')

/**
 * @typedef {import('./locale.js').Part} Part
 * @typedef {import('./decimal.js').Decimal} Decimal
 * @typedef {[type: string, value?: string][][]} Affixes around a positive number, a negative one, and one with a plus
 * @typedef {{affixes: Affixes, nonFiniteAffixes: Affixes, decimal: string, group: string, groupSize: number, groupsThousands: boolean}} Style
 */

/** @param {InstanceType<typeof Options>} options */
function readStyle(options) {
  const style = options.choice('style', 'decimal percent currency unit') ?? 'decimal'
  if (style === 'unit') {
    if (options.raw('unit') === undefined) throw new TypeError('Unit is required with unit style.')
    return {
      style,
      unit: `${options.raw('unit')}`,
      unitDisplay: options.choice('unitDisplay', 'short long narrow') ?? 'short',
    }
  }
  if (style !== 'currency') return { style }
  const currency = options.raw('currency')
  if (currency === undefined) throw new TypeError('Currency code is required with currency style.')
  if (!/^[a-z]{3}$/i.test(currency)) throw new RangeError(`Invalid currency code : ${currency}`)
  return {
    style,
    currency: `${currency}`.toUpperCase(),
    currencyDisplay: options.choice('currencyDisplay', 'symbol narrowSymbol code name') ?? 'symbol',
    currencySign: options.choice('currencySign', 'standard accounting') ?? 'standard',
  }
}

/** Gives no limits for compact notation that was given none. @param {InstanceType<typeof Options>} options @param {ReturnType<typeof readStyle>} style @param {boolean} compact */
function readDigits(options, { style, currency }, compact) {
  const least = options.integer('minimumSignificantDigits', 1, 21)
  const most = options.integer('maximumSignificantDigits', least ?? 1, 21)
  if (least || most) return { minimumSignificantDigits: least ?? 1, maximumSignificantDigits: most ?? 21 }
  const min = options.integer('minimumFractionDigits', 0, 100)
  const max = options.integer('maximumFractionDigits', min ?? 0, 100)
  if (compact && min === undefined && max === undefined) return {}
  const usualMin = currency ? (table('currencyDigits')[currency] ?? 2) : 0
  const usualMax = currency || style === 'percent' ? usualMin : 3
  return {
    minimumFractionDigits: min ?? Math.min(usualMin, max ?? usualMin),
    maximumFractionDigits: max ?? Math.max(usualMax, min ?? 0),
  }
}

/** @param {string} locale @param {unknown} given @returns {Record<string, any>} */
function readOptions(locale, given) {
  const options = new Options('NumberFormat', given)
  options.refuseAllBut({ numberingSystem: 'latn', roundingIncrement: 1, roundingPriority: 'auto' })
  const style = readStyle(options)
  const notation = options.choice('notation', 'standard compact scientific engineering') ?? 'standard'
  const compact = notation === 'compact'
  if (!compact) options.refuseAllBut({ notation: 'standard' })
  const grouping = options.raw('useGrouping') ?? (compact ? 'min2' : 'auto')
  return {
    locale,
    numberingSystem: 'latn',
    ...style,
    minimumIntegerDigits: options.integer('minimumIntegerDigits', 1, 21) ?? 1,
    ...readDigits(options, style, compact),
    useGrouping:
      grouping === true
        ? 'always'
        : Boolean(grouping) && (options.choice('useGrouping', 'auto always min2') ?? grouping),
    notation,
    ...(compact && { compactDisplay: options.choice('compactDisplay', 'short long') ?? 'short' }),
    signDisplay: options.choice('signDisplay', 'auto always never exceptZero negative') ?? 'auto',
    roundingMode:
      options.choice('roundingMode', 'ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven') ??
      'halfExpand',
    roundingIncrement: 1,
    trailingZeroDisplay: options.choice('trailingZeroDisplay', 'auto stripIfInteger') ?? 'auto',
    roundingPriority: 'auto',
  }
}

/** @param {unknown} value @returns {string} a decimal literal, NaN or an infinity */
function literalOf(value) {
  if (typeof value === 'bigint') return `${value}`
  const number = Number(value)
  if (typeof value === 'string' && number && Number.isFinite(number) && /^[+-]?[\d.]+(e.+)?$/i.test(value.trim()))
    return value.trim()
  return Object.is(number, -0) ? '-0' : `${number}`
}

class NumberFormat {
  #options
  /** @type {Style} */
  #style
  #symbol
  #nan
  /** By power of ten. @type {[dropped: number, affixes: Affixes][] | undefined} */
  #compact
  /** What follows one, and several, of a unit or a currency in words. @type {[string, string][][] | undefined} */
  #names

  /** @param {unknown} [locales] @param {unknown} [options] */
  constructor(locales, options) {
    const [tag, locale] = resolveLocale(locales)
    this.#options = readOptions(tag, options)
    const { style, currency, currencyDisplay, currencySign, unit, unitDisplay, compactDisplay } = this.#options
    const numbers = table(`numbers/${tag}`)
    let index = style === 'percent' ? numbers.percent : numbers.decimal
    if (unit || currencyDisplay === 'name') {
      this.#names = locale === 'en-US' ? table('englishNames')[currency ?? `${unit} ${unitDisplay}`] : undefined
      if (!this.#names)
        throw unsupported(`${unit ? `The unit ${unit}` : `currencyDisplay: "name" for ${currency}`} in ${tag}`)
    } else if (currency) {
      const forms = numbers.currencies[currency] ?? numbers.currencies.other
      const [symbol, standard, accounting] = forms[['symbol', 'narrowSymbol', 'code'].indexOf(currencyDisplay)]
      this.#symbol = symbol || currency
      index = currencySign === 'accounting' ? accounting : standard
    }
    this.#style = numbers.styles[index]
    this.#nan = numbers.nan
    if (!compactDisplay) return
    this.#compact = compactDisplay === 'long' && !currency ? numbers.compactLong : numbers.compact[index]
    if (
      !this.#compact ||
      this.#names ||
      style === 'percent' ||
      currencySign === 'accounting' ||
      (currency && !locale.startsWith('en-'))
    ) {
      throw unsupported(`notation: "compact" (${compactDisplay}) with the ${style} style in ${tag}`)
    }
  }

  /** @param {Decimal} decimal @param {boolean} negative */
  #round(decimal, negative) {
    const { maximumSignificantDigits, maximumFractionDigits, roundingMode } = this.#options
    const kept =
      maximumFractionDigits === undefined ? Math.max(decimal.point, 2) : decimal.point + maximumFractionDigits
    return rounded(decimal, maximumSignificantDigits ?? kept, roundingMode, negative)
  }

  /** Scales and rounds, which may carry 999.9K over to 1M. @param {Decimal} decimal @param {boolean} negative @returns {[Decimal, Affixes]} */
  #reduce(decimal, negative) {
    const compact = this.#compact
    if (!compact)
      return [this.#round(scaled(decimal, this.#options.style === 'percent' ? 2 : 0), negative), this.#style.affixes]
    const rowFor = (/** @type {number} */ point) => compact[Math.min(Math.max(point - 1, 0), compact.length - 1)]
    const [tried] = rowFor(decimal.point)
    const [dropped, affixes] = rowFor(this.#round(scaled(decimal, -tried), negative).point + tried)
    return [this.#round(scaled(decimal, -dropped), negative), affixes]
  }

  /** @param {Decimal} decimal @returns {Part[]} */
  #digits(decimal) {
    const {
      minimumIntegerDigits,
      minimumSignificantDigits,
      minimumFractionDigits = 0,
      useGrouping,
      trailingZeroDisplay,
    } = this.#options
    const { group, groupSize, groupsThousands } = this.#style
    const [unpadded, fraction] = split(decimal)
    const whole = unpadded.padStart(minimumIntegerDigits, '0')
    const grouped =
      useGrouping && (whole.length > 4 || useGrouping === 'always' || (useGrouping === 'auto' && groupsThousands))
    const parts = []
    let end = whole.length
    for (let size = 3; grouped && end > size; end -= size, size = groupSize) {
      parts.push({ type: 'integer', value: whole.slice(end - size, end) }, { type: 'group', value: group })
    }
    parts.push({ type: 'integer', value: whole.slice(0, end) })
    parts.reverse()
    const least = minimumSignificantDigits ? minimumSignificantDigits - decimal.point : minimumFractionDigits
    const padded = fraction || trailingZeroDisplay === 'auto' ? fraction.padEnd(least, '0') : ''
    if (padded) parts.push({ type: 'decimal', value: this.#style.decimal }, { type: 'fraction', value: padded })
    return parts
  }

  /** @param {unknown} value @returns {Part[]} */
  formatToParts(value) {
    const literal = literalOf(value)
    const negative = literal[0] === '-'
    const [decimal, affixes] = this.#reduce(parseDecimal(literal), negative)
    const special = { NaN: { type: 'nan', value: this.#nan }, Infinity: { type: 'infinity', value: '∞' } }[
      literal.replace('-', '')
    ]
    const digits = special ? [special] : this.#digits(decimal)
    const zero = !decimal.digits && special?.type !== 'infinity'
    const display = this.#options.signDisplay
    const signed = display !== 'never' && !(zero && (display === 'exceptZero' || display === 'negative'))
    const sign = signed && negative ? 1 : signed && (display === 'always' || display === 'exceptZero') ? 2 : 0
    const name = this.#names?.[textOf(digits).replace(/^[0,]+/, '') === '1' ? 0 : 1] ?? []
    return [...(special ? this.#style.nonFiniteAffixes : affixes)[sign], ...name].flatMap(([type, text]) =>
      type === 'number' ? digits : { type, value: text ?? this.#symbol },
    )
  }

  /** Bound, as the standard has it, so that it can be passed to map. */
  get format() {
    return (/** @type {unknown} */ value) => textOf(this.formatToParts(value))
  }

  formatRange() {
    throw unsupported('Intl.NumberFormat.formatRange')
  }

  resolvedOptions() {
    return { ...this.#options }
  }
}

intlClass(NumberFormat)

module.exports = { NumberFormat }
