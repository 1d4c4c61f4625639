const go = require('go:intl')
const { table, unsupported } = require('./locale.js')

/** @typedef {{name: string | undefined, offsetAt: (ms: number) => number}} Zone */

/** @param {unknown} given @returns {Zone} */
function resolveZone(given) {
  const key = `${given ?? go.defaultZone()}`.toLowerCase()
  const name = Object.hasOwn(table('zones'), key) ? table('zones')[key] : undefined
  const offsetAt = given === undefined ? go.zoneOffsets('') : name && go.zoneOffsets(name)
  if (!offsetAt) throw new RangeError(`Invalid time zone specified: ${given}`)
  return { name, offsetAt }
}

/** @param {number} minutes @param {boolean} long */
function offsetName(minutes, long) {
  const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60]
  const time = `${hours}`.padStart(long ? 2 : 1, '0') + (long || rest ? `:${`${rest}`.padStart(2, '0')}` : '')
  return `GMT${minutes < 0 ? '-' : '+'}${time}`
}

/** @param {Zone} zone @param {number} ms @param {string} locale @param {boolean} long */
function knownName(zone, ms, locale, long) {
  if (zone.name === 'UTC') return table(`dates/${locale}`).utc[Number(long)]
  const [since, names] = table(`zoneNames/${locale}`)?.[`${zone.name}`] ?? []
  return new Date(ms).getUTCFullYear() >= since && names[zone.offsetAt(ms) / 60000]?.[Number(long)]
}

/** @param {Zone} zone @param {number} ms @param {string} locale @param {string} style a value of timeZoneName */
function zoneName(zone, ms, locale, style) {
  const minutes = zone.offsetAt(ms) / 60000
  const long = style.startsWith('long')
  const name = style.endsWith('Offset')
    ? Number.isInteger(minutes) && offsetName(minutes, long)
    : knownName(zone, ms, locale, long)
  if (!name)
    throw unsupported(`timeZoneName: "${style}" for ${zone.name ?? 'the local zone'} in ${locale} at that date`)
  return name
}

/** @this {Date} */
function toTimeString() {
  const ms = Date.prototype.getTime.call(this)
  if (Number.isNaN(ms)) return 'Invalid Date'
  const zone = resolveZone(undefined)
  const time = new Date(ms + zone.offsetAt(ms)).toISOString().slice(-13, -5)
  const offset = offsetName(Math.trunc(zone.offsetAt(ms) / 60000), true)
  return `${time} ${offset.replace(':', '')} (${knownName(zone, ms, 'en-US', true) || offset})`
}

/** @this {Date} */
function dateToString() {
  const time = toTimeString.call(this)
  return time === 'Invalid Date' ? time : `${Date.prototype.toDateString.call(this)} ${time}`
}

module.exports = { resolveZone, zoneName, toTimeString, dateToString }
