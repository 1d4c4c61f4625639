// Writes locales.bin from what this Node's Intl prints. It needs the system's tzdata.zi for the names of zones.
import { Buffer } from 'node:buffer'
import { readFileSync, writeFileSync } from 'node:fs'
import process from 'node:process'
import { gzipSync } from 'node:zlib'
import dateKeys from '../lib/intl/date_keys.js'

const { DATE_FIELDS, TIME_FIELDS, keyOf, only } = dateKeys

/** @typedef {Record<string, any>} Options */

const LOCALES =
  `en-US en-GB en-AU en-CA en-IE en-IN en-NZ en-SG en-ZA cs-CZ da-DK de-DE de-AT de-CH es-ES es-AR es-MX fi-FI fr-FR
  fr-CA fr-CH hi-IN id-ID it-IT ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR pt-PT ru-RU sv-SE tr-TR uk-UA vi-VN zh-CN zh-TW`.split(
    /\s+/,
  )

/** Keeps each value once. Others refer to it by its index. */
class Pool {
  indexes = new Map()

  /** @param {unknown} value */
  add(value) {
    const text = JSON.stringify(value)
    if (!this.indexes.has(text)) this.indexes.set(text, this.indexes.size)
    return this.indexes.get(text)
  }

  toJSON() {
    return [...this.indexes.keys()].map((text) => JSON.parse(text))
  }
}

/** @param {number} length */
const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i)
/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)
/** @param {{type: string, value: string}[]} parts @param {string[]} types */
const valuesOf = (parts, ...types) => parts.filter(({ type }) => types.includes(type)).map(({ value }) => value)

/**
 * Every object that takes one of the given values for each name.
 * @param {Record<string, unknown[]>} choices
 * @returns {Options[]}
 */
function combinations(choices) {
  return Object.entries(choices).reduce(
    (all, [name, values]) => all.flatMap((o) => values.map((v) => ({ ...o, [name]: v }))),
    [{}],
  )
}

const DIGITS = ['integer', 'group', 'decimal', 'fraction', 'infinity']

/**
 * What stands around a positive number, a negative one, and one with a plus.
 * @param {string} locale
 * @param {Options} options
 * @param {number} value
 */
function affixes(locale, options, value) {
  /** @param {number} number @param {'auto' | 'always'} signDisplay */
  const around = (number, signDisplay) =>
    new Intl.NumberFormat(locale, { ...options, signDisplay })
      .formatToParts(number)
      .filter(({ type }, i, parts) => !(DIGITS.includes(type) && DIGITS.includes(parts[i - 1]?.type)))
      .map(({ type, value }) => (DIGITS.includes(type) ? ['number'] : type === 'currency' ? [type] : [type, value]))
  return [around(value, 'auto'), around(-value, 'auto'), around(value, 'always')]
}

/** @param {string} locale @param {Options} options */
function numberStyle(locale, options, value = 2) {
  const format = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 1 })
  const parts = format.formatToParts(123456789)
  return {
    affixes: affixes(locale, options, value),
    nonFiniteAffixes: affixes(locale, options, Number.POSITIVE_INFINITY),
    decimal: valuesOf(parts, 'decimal')[0],
    group: valuesOf(parts, 'group')[0],
    groupSize: valuesOf(parts, 'integer').at(-2)?.length,
    groupsThousands: valuesOf(format.formatToParts(options.style === 'percent' ? 10 : 1000), 'group').length > 0,
  }
}

/**
 * For each power of ten, the digits dropped and the affixes; null if those depend on grammatical number.
 * @param {string} locale
 * @param {Options} base
 */
function compactTable(locale, base) {
  /** @type {Options} */
  const options = { ...base, notation: 'compact', maximumSignificantDigits: 3 }
  const format = new Intl.NumberFormat(locale, options)
  const table = range(20).map((power) => {
    const [first, ...others] = [1, 1.5, 2, 2.1, 5].map((n) => affixes(locale, options, n * 10 ** power))
    const shown = valuesOf(format.formatToParts(2 * 10 ** power), 'integer').join('')
    return others.every((other) => same(other, first)) && [power + 1 - shown.length, first]
  })
  return table.every(Boolean) ? table : null
}

/** @param {string} locale */
function numbers(locale) {
  const styles = new Pool()
  /** @type {Options} */
  const compact = {}
  /** @param {Options} options */
  const add = (options) => {
    const index = styles.add(numberStyle(locale, options))
    if (options.style !== 'percent' && options.currencySign !== 'accounting' && !(index in compact)) {
      compact[index] = compactTable(locale, options)
    }
    return index
  }
  /** @param {string} code */
  const currency = (code) =>
    ['symbol', 'narrowSymbol', 'code'].map((currencyDisplay) => {
      /** @type {Options} */
      const options = { style: 'currency', currency: code, currencyDisplay }
      const [symbol] = valuesOf(new Intl.NumberFormat(locale, options).formatToParts(1), 'currency')
      return [symbol === code ? '' : symbol, add(options), add({ ...options, currencySign: 'accounting' })]
    })
  const [decimal, percent, other] = [add({}), add({ style: 'percent' }), currency('QQQ')]
  const currencies = [...Intl.supportedValuesOf('currency'), 'XXX'].map((code) => [code, currency(code)])
  return {
    decimal,
    percent,
    styles,
    compact,
    compactLong: compactTable(locale, { compactDisplay: 'long' }),
    currencies: { ...Object.fromEntries(currencies.filter(([, forms]) => !same(forms, other))), other },
    nan: Number.NaN.toLocaleString(locale),
  }
}

/** Units and the names of currencies in American English, each for one and for several. */
function englishNames() {
  const speeds = [
    'kilometer-per-hour',
    'mile-per-hour',
    'meter-per-second',
    'megabyte-per-second',
    'megabit-per-second',
  ]
  const units = combinations({
    unit: [...Intl.supportedValuesOf('unit'), ...speeds],
    unitDisplay: ['short', 'long', 'narrow'],
  })
  /** @param {Options} options */
  const after = (options) =>
    [1, 2].map((n) =>
      new Intl.NumberFormat('en-US', { ...options, maximumFractionDigits: 0 })
        .formatToParts(n)
        .slice(1)
        .map(Object.values),
    )
  return Object.fromEntries([
    ...units.map((options) => [`${options.unit} ${options.unitDisplay}`, after({ style: 'unit', ...options })]),
    ...Intl.supportedValuesOf('currency').map((currency) => [
      currency,
      after({ style: 'currency', currency, currencyDisplay: 'name' }),
    ]),
  ])
}

function currencyDigits() {
  /** @param {string} currency */
  const digitsOf = (currency) =>
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits
  return Object.fromEntries(
    Intl.supportedValuesOf('currency')
      .map((code) => [code, digitsOf(code)])
      .filter(([, digits]) => digits !== 2),
  )
}

/** The sets of options that get a pattern of their own. The rest join a date's to a time's. */
function dateOptions() {
  const widths = ['numeric', '2-digit']
  const words = ['narrow', 'short', 'long']
  const styles = [undefined, 'full', 'long', 'medium', 'short']
  const cycles = [
    {},
    { hour12: true },
    { hour12: false },
    ...['h11', 'h12', 'h23', 'h24'].map((hourCycle) => ({ hourCycle })),
  ]
  const timeZoneName = [undefined, 'short', 'long']
  const [weekday, width] = [
    [undefined, ...words],
    [undefined, ...widths],
  ]
  const dates = combinations({ weekday, year: width, month: [...width, ...words], day: width, timeZoneName })
  const eras = combinations({ era: ['short', 'long'], year: ['numeric'], month: [...width, ...words], day: width })
  const times = combinations({
    weekday,
    hour: width,
    minute: width,
    second: width,
    fractionalSecondDigits: [undefined, 3],
    timeZoneName,
  })
  /** @param {Options} o */
  const usual = (o) =>
    (o.hour ? o.minute || !o.second : !o.weekday && !o.timeZoneName) &&
    (!o.fractionalSecondDigits || (o.minute && o.second && !o.weekday))
  return [...dates, ...eras, ...times.filter(usual), ...combinations({ dateStyle: styles, timeStyle: styles })]
    .flatMap((o) => (o.hour || o.timeStyle ? cycles.map((cycle) => ({ ...o, ...cycle })) : [o]))
    .filter((o) => Object.keys(o).some((name) => name !== 'timeZoneName' && o[name]))
}

/** An instant whose fields all have one digit, which shows where they are padded. */
const instant = ({ month = 1, day = 4, hour = 5 } = {}) => Date.UTC(2003, month, day, hour, 6, 7, 891)

/** @type {Record<string, number[]>} */
const SAMPLES = {
  era: [Date.UTC(-5, 0), instant()],
  month: range(12).map((month) => instant({ month })),
  weekday: range(7, 2).map((day) => instant({ day })),
  hour: range(24).map((hour) => instant({ hour })),
}
SAMPLES.dayPeriod = SAMPLES.hour

/**
 * A row for each set of options: its pattern, the options that it changes, and how it joins a time.
 * @param {string} locale
 * @param {Options[]} optionSets
 */
function dates(locale, optionSets) {
  const pool = new Pool()
  /** @param {Options} options */
  const formatter = (options) => new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' })
  /** @param {Options} options */
  const pattern = (options) => {
    const format = formatter(options)
    const partsAt = new Map()
    /** @param {number} time @param {string} type */
    const textAt = (time, type) =>
      valuesOf(partsAt.get(time) ?? partsAt.set(time, format.formatToParts(time)).get(time), type)[0]
    const tokens = format.formatToParts(instant()).map(({ type, value }) => {
      if (type === 'literal') return value
      if (type === 'timeZoneName') return `{${type}:${value === 'UTC' ? 'short' : 'long'}}`
      return `{${type}:${SAMPLES[type] ? pool.add(SAMPLES[type].map((time) => textAt(time, type))) : value.length}}`
    })
    /** @type {Options} */
    const resolved = format.resolvedOptions()
    const changed = [...DATE_FIELDS, ...TIME_FIELDS].filter((name) => resolved[name] !== options[name])
    return [tokens.join(''), pool.add(Object.fromEntries(changed.map((name) => [name, resolved[name] ?? null])))]
  }
  const times = [
    { hour: 'numeric' },
    { hour: '2-digit', minute: '2-digit', hourCycle: 'h11' },
    { hour: '2-digit', minute: '2-digit' },
    { hour: 'numeric', minute: 'numeric', second: 'numeric' },
  ]
  /** @param {Options} options */
  const glue = (options) => {
    if (keyOf(options) !== keyOf(only(options, DATE_FIELDS)) || !(options.year || options.month || options.day))
      return null
    /** @param {Options} fields */
    const text = (fields) =>
      formatter(fields)
        .formatToParts(instant())
        .map(({ value }) => value)
        .join('')
    const glues = times.map((time) =>
      text({ ...options, ...time })
        .replace(text(time), '{time}')
        .replace(text(options), '{date}'),
    )
    return glues.every((one) => one === glues[0] && one.includes('{time}') && one.includes('{date}'))
      ? pool.add(glues[0])
      : null
  }
  const utc = ['short', 'long'].map(
    (timeZoneName) => valuesOf(formatter({ timeZoneName }).formatToParts(0), 'timeZoneName')[0],
  )
  return { rows: optionSets.map((options) => [...pattern(options), glue(options)].join('|')).join('\n'), utc, pool }
}

/** Maps each name of a zone, in lower case, to the name that Node prefers. */
function zones() {
  const names = [...`${readFileSync('/usr/share/zoneinfo/tzdata.zi')}`.matchAll(/^(?:Z|L \S+) (\S+)/gm)].map(
    ([, name]) => name,
  )
  return Object.fromEntries(
    names.flatMap((timeZone) => {
      try {
        return [[timeZone.toLowerCase(), new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone]]
      } catch {
        return []
      }
    }),
  )
}

/**
 * For each zone, its names by offset in minutes, and the year since which an offset has had one name.
 * @param {string} locale
 * @param {Record<string, string>} allZones
 * @param {number} firstYear
 */
function zoneNames(locale, allZones, firstYear) {
  /** @param {string} timeZone */
  const namesOf = (timeZone) => {
    const formats = /** @type {const} */ (['longOffset', 'short', 'long']).map(
      (timeZoneName) => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }),
    )
    /** @type {Options} */
    const names = {}
    for (let year = 2030; year >= firstYear; year--) {
      for (const month of [0, 3, 6, 9]) {
        const [offset, ...pair] = formats.map(
          (format) => valuesOf(format.formatToParts(Date.UTC(year, month, 15)), 'timeZoneName')[0],
        )
        const [, sign, hours = 0, minutes = 0] = /GMT(?:(.)(\d+):(\d+))?/.exec(offset) ?? []
        const key = (sign === '-' ? -1 : 1) * (60 * Number(hours) + Number(minutes))
        names[key] ??= pair
        if (!same(names[key], pair)) return [year + 2, names]
      }
    }
    return [firstYear, names]
  }
  return Object.fromEntries([...new Set(Object.values(allZones))].map((zone) => [zone, namesOf(zone)]))
}

/** Punctuation, symbols and emoji, in the order that they sort. */
function symbolOrder() {
  const { compare } = new Intl.Collator('en')
  const symbols = range(0x20000)
    .map((code) => String.fromCodePoint(code))
    .filter((c) => /[\p{P}\p{S}]/u.test(c) && c.normalize('NFKD') === c)
  return symbols
    .filter((c) => compare(c, '') > 0 && compare(c, '0') < 0)
    .sort(compare)
    .join('')
}

const optionSets = dateOptions()
const allZones = zones()
const languages = LOCALES.map((locale) => [locale.split('-')[0], locale]).reverse()
/** @type {Options} */
const tables = {
  source: { version: 1, node: process.versions.node, cldr: process.versions.cldr },
  locales: Object.fromEntries([...LOCALES.map((locale) => [locale, locale]), ...languages]),
  currencyDigits: currencyDigits(),
  englishNames: englishNames(),
  dateKeys: optionSets.map(keyOf).join(' '),
  symbolOrder: symbolOrder(),
  zones: allZones,
  'zoneNames/en-US': zoneNames('en-US', allZones, 1970),
  'zoneNames/en-GB': zoneNames('en-GB', allZones, 2000),
}
for (const tag of Object.keys(tables.locales)) tables[`numbers/${tag}`] = numbers(tag)
for (const locale of LOCALES) tables[`dates/${locale}`] = dates(locale, optionSets)

// The file is a line of JSON that says where each table starts, and then the tables, each as gzipped JSON.
const members = Object.values(tables).map((table) => gzipSync(JSON.stringify(table), { level: 9 }))
const starts = Object.keys(tables).map((name, i) => [name, Buffer.concat(members.slice(0, i)).length])
const index = Buffer.from(`${JSON.stringify(Object.fromEntries(starts))}\n`)
writeFileSync(new URL('locales.bin', import.meta.url), Buffer.concat([index, ...members]))
