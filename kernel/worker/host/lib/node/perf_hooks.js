const system = require('go:system')
const { DOMException } = require('../web/exception.js')

/** @typedef {{name: string, entryType: string, startTime: number, duration: number, detail: unknown}} Entry */

/** @type {Entry[]} */
let entries = []

/** @param {Entry} entry */
function record(entry) {
  entries.push(entry)
  return entry
}

/** @param {string | number} mark */
function timeOf(mark) {
  if (typeof mark === 'number') return mark
  const entry = entries.findLast(({ name, entryType }) => name === mark && entryType === 'mark')
  if (!entry) throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError')
  return entry.startTime
}

/** @param {string} type */
const clearing = (type) => (/** @type {string | undefined} */ name) => {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name))
}

const getEntries = () => entries.toSorted((a, b) => a.startTime - b.startTime)

const performance = {
  timeOrigin: system.timeOrigin,
  now: () => system.now(),
  /** @param {string} name @param {{startTime?: number, detail?: unknown}} options */
  mark: (name, { startTime = system.now(), detail = null } = {}) =>
    record({ name, entryType: 'mark', startTime, duration: 0, detail }),
  /**
   * @param {string} name
   * @param {string | {start?: string | number, end?: string | number, duration?: number, detail?: unknown}} [from]
   * @param {string} [to]
   */
  measure(name, from, to) {
    const { start, end = to, duration, detail = null } = typeof from === 'object' ? from : { start: from }
    const endTime = timeOf(
      end ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : system.now()),
    )
    const startTime = timeOf(start ?? (duration === undefined ? 0 : endTime - duration))
    return record({ name, entryType: 'measure', startTime, duration: endTime - startTime, detail })
  },
  getEntries,
  /** @param {string} name @param {string} [type] */
  getEntriesByName: (name, type) =>
    getEntries().filter((entry) => entry.name === name && entry.entryType === (type ?? entry.entryType)),
  /** @param {string} type */
  getEntriesByType: (type) => getEntries().filter((entry) => entry.entryType === type),
  clearMarks: clearing('mark'),
  clearMeasures: clearing('measure'),
}

module.exports = { performance }
