// Spells the options of a DateTimeFormat as the key of its pattern, for date.js and for intl/generate.mjs.

/** @typedef {Record<string, string | number | boolean | undefined>} Fields */

const DATE_FIELDS = ['weekday', 'era', 'year', 'month', 'day', 'dateStyle']
const TIME_FIELDS = [
  'hour',
  'minute',
  'second',
  'fractionalSecondDigits',
  'timeZoneName',
  'timeStyle',
  'hour12',
  'hourCycle',
]

/** @type {Record<string, string>} */
const letters = {
  undefined: '-',
  numeric: 'n',
  '2-digit': '2',
  narrow: 'w',
  short: 's',
  medium: 'm',
  long: 'l',
  full: 'f',
  shortOffset: 's',
  longOffset: 'l',
  true: 'y',
  false: 'n',
  h11: 'K',
  h12: 'h',
  h23: 'H',
  h24: 'k',
  1: 'S',
  2: 'S',
  3: 'S',
}

/** @param {Fields} fields */
const keyOf = (fields) => [...DATE_FIELDS, ...TIME_FIELDS].map((name) => letters[`${fields[name]}`]).join('')

/** @param {Fields} fields @param {string[]} names @returns {Fields} */
const only = (fields, names) =>
  Object.fromEntries(names.filter((name) => (fields[name] ?? null) !== null).map((name) => [name, fields[name]]))

module.exports = { DATE_FIELDS, TIME_FIELDS, keyOf, only }
