const { DATE_FIELDS, TIME_FIELDS, keyOf, only } = require('./date_keys.js')
const { Options, intlClass, resolveLocale, table, textOf, unsupported } = require('./locale.js')
const { resolveZone, zoneName } = require('./zone.js')

/**
 * @typedef {import('./locale.js').Part} Part
 * @typedef {import('./date_keys.js').Fields} Fields
 * @typedef {{tokens: string[][], resolved: Fields}} Pattern each token is a type, and its text, width or list of names
 */

const NUMERIC_DATE = { year: 'numeric', month: 'numeric', day: 'numeric' }
const NUMERIC_TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' }
const RESOLVED_ORDER = ['hourCycle', 'hour12', ...DATE_FIELDS, ...TIME_FIELDS]

/** @param {InstanceType<typeof Options>} options @returns {Fields} */
function readFields(options) {
  options.refuseAllBut({
    calendar: 'gregory',
    numberingSystem: 'latn',
    dayPeriod: undefined,
    formatMatcher: 'best fit',
  })
  const [digits, words, styles] = ['numeric 2-digit', 'narrow short long', 'full long medium short']
  const timeZoneName = options.choice('timeZoneName', 'short long shortOffset longOffset shortGeneric longGeneric')
  if (timeZoneName?.endsWith('Generic')) options.refuseAllBut({ timeZoneName: undefined })
  const fields = {
    weekday: options.choice('weekday', words),
    era: options.choice('era', words),
    year: options.choice('year', digits),
    month: options.choice('month', `${digits} ${words}`),
    day: options.choice('day', digits),
    hour: options.choice('hour', digits),
    minute: options.choice('minute', digits),
    second: options.choice('second', digits),
    fractionalSecondDigits: options.integer('fractionalSecondDigits', 1, 3),
    timeZoneName,
  }
  const [dateStyle, timeStyle] = [options.choice('dateStyle', styles), options.choice('timeStyle', styles)]
  const clash = (dateStyle || timeStyle) && Object.entries(fields).find(([, value]) => value)
  if (clash) throw new TypeError(`Can't set option ${clash[0]} when ${dateStyle ? 'dateStyle' : 'timeStyle'} is used`)
  return { ...fields, dateStyle, timeStyle }
}

/**
 * Adds the fields that a method shows when none of its own is asked for.
 * @param {Fields} fields
 * @param {'format' | 'date' | 'time' | 'all'} method
 */
function withDefaults(fields, method) {
  if (method === 'date' && fields.timeStyle) throw new TypeError('Invalid option : timeStyle')
  if (method === 'time' && fields.dateStyle) throw new TypeError('Invalid option : dateStyle')
  const hasDate = DATE_FIELDS.some((name) => name !== 'era' && fields[name])
  const hasTime = TIME_FIELDS.some((name) => name !== 'timeZoneName' && fields[name])
  if ((hasDate && method !== 'time') || (hasTime && method !== 'date')) return fields
  return {
    ...fields,
    ...(method !== 'time' && NUMERIC_DATE),
    ...((method === 'time' || method === 'all') && NUMERIC_TIME),
  }
}

/** @param {string} locale @param {Fields} fields @returns {Pattern} */
function findPattern(locale, fields) {
  const dates = table(`dates/${locale}`)
  dates.list ??= dates.rows.split('\n')
  /** @param {Fields} some */
  const listed = (some) => {
    const key = keyOf(some)
    const [template, changes, glue] = dates.list[table('dateKeys').indexOf(key) / (key.length + 1)]?.split('|') ?? []
    return template && { template, resolved: { ...some, ...dates.pool[changes] }, glue: dates.pool[glue] }
  }
  let found = listed(fields)
  if (!found) {
    const [date, time] = [DATE_FIELDS, TIME_FIELDS].map((names) => listed(only(fields, names)))
    if (!date?.glue || !time || !fields.hour)
      throw unsupported(`The combination of ${JSON.stringify(fields)} in ${locale}`)
    const template = date.glue.replace('{date}', date.template).replace('{time}', time.template)
    found = { template, resolved: { ...date.resolved, ...time.resolved } }
  }
  const pieces = `${found.template}`.split(/(\{.*?\})/).filter(Boolean)
  return {
    tokens: pieces.map((piece) => (piece[0] === '{' ? piece.slice(1, -1).split(':') : ['literal', piece])),
    resolved: found.resolved,
  }
}

/** @type {(format: DateTimeFormat) => [locale: string, options: Fields]} */
let argumentsOf

class DateTimeFormat {
  #tag
  #locale
  #zone
  #fields
  #pattern

  static {
    argumentsOf = (format) => [format.#tag, { ...format.#fields, timeZone: format.#zone.name }]
  }

  /** @param {unknown} [locales] @param {unknown} [given] @param {'format' | 'date' | 'time' | 'all'} method whose defaults apply */
  constructor(locales, given, method = 'format') {
    const [tag, locale] = resolveLocale(locales)
    const options = new Options('DateTimeFormat', given)
    const fields = withDefaults(readFields(options), method)
    if (locale !== 'en-US' && `${fields.timeZoneName}`.endsWith('Offset'))
      options.refuseAllBut({ timeZoneName: undefined })
    const hourCycle = options.choice('hourCycle', 'h11 h12 h23 h24')
    if (fields.hour || fields.timeStyle) {
      Object.assign(
        fields,
        options.raw('hour12') === undefined ? { hourCycle } : { hour12: Boolean(options.raw('hour12')) },
      )
    }
    this.#tag = tag
    this.#locale = locale
    this.#zone = resolveZone(options.raw('timeZone'))
    this.#fields = fields
    this.#pattern = findPattern(locale, fields)
  }

  /** @param {string} type @param {any} detail @param {Date} wall the local time, as if it were UTC @param {number} ms */
  #field(type, detail, wall, ms) {
    const names = table(`dates/${this.#locale}`).pool[detail]
    switch (type) {
      case 'weekday':
        return names[wall.getUTCDay()]
      case 'era':
        return names[wall.getUTCFullYear() > 0 ? 1 : 0]
      case 'month':
        return names[wall.getUTCMonth()]
      case 'hour':
      case 'dayPeriod':
        return names[wall.getUTCHours()]
      case 'year': {
        const year = `${Math.max(wall.getUTCFullYear(), 1 - wall.getUTCFullYear())}`
        return detail === '2' ? year.padStart(2, '0').slice(-2) : year
      }
      case 'fractionalSecond':
        return `${wall.getUTCMilliseconds()}`.padStart(3, '0').slice(0, Number(this.#fields.fractionalSecondDigits))
      case 'timeZoneName':
        return zoneName(this.#zone, ms, this.#locale, `${this.#fields.timeZoneName ?? detail}`)
      case 'day':
        return `${wall.getUTCDate()}`.padStart(detail, '0')
      case 'minute':
        return `${wall.getUTCMinutes()}`.padStart(detail, '0')
      case 'second':
        return `${wall.getUTCSeconds()}`.padStart(detail, '0')
    }
    throw unsupported(`The ${type} in ${JSON.stringify(this.#fields)} in ${this.#tag}`)
  }

  /** @param {unknown} [date] @returns {Part[]} */
  formatToParts(date = Date.now()) {
    const ms = new Date(Number(date)).getTime()
    const wall = new Date(ms + this.#zone.offsetAt(ms))
    if (Number.isNaN(wall.getTime())) throw new RangeError('Invalid time value')
    return this.#pattern.tokens.map(([type, detail]) => ({
      type,
      value: type === 'literal' ? detail : this.#field(type, detail, wall, ms),
    }))
  }

  /** Bound, as the standard has it. V8 makes the narrow space before AM a plain one here, though not in the parts. */
  get format() {
    return (/** @type {unknown} */ date) => textOf(this.formatToParts(date)).replaceAll('\u202f', ' ')
  }

  formatRange() {
    throw unsupported('Intl.DateTimeFormat.formatRange')
  }

  resolvedOptions() {
    const resolved = { ...this.#pattern.resolved, ...only(this.#fields, ['fractionalSecondDigits', 'timeZoneName']) }
    return {
      locale: this.#tag,
      calendar: 'gregory',
      numberingSystem: 'latn',
      timeZone: this.#zone.name,
      ...only(resolved, RESOLVED_ORDER),
    }
  }
}

intlClass(DateTimeFormat)

module.exports = { DateTimeFormat, argumentsOf }
