const worker = require('go:worker')
const { defineHidden, invalidType, isObject } = require('../shared.js')
const { isDeepEqual, looselyEqual } = require('./equal.js')

const CONTEXT_LINES = 3

/** @param {unknown} value */
const show = (value) => worker.inspect(value, { depth: 1000, compact: false, sorted: true, maxArrayLength: null })

/** Gives the lines that differ, marked, among those around them. @param {unknown} actual @param {unknown} expected */
function difference(actual, expected) {
  const [got, wanted] = [actual, expected].map((value) => show(value).split('\n'))
  if (got.length === 1 && wanted.length === 1 && !isObject(actual) && got[0].length + wanted[0].length <= 12) {
    return `\n${got[0]} !== ${wanted[0]}\n`
  }
  const shortest = Math.min(got.length, wanted.length)
  let head = 0
  while (head < shortest && got[head] === wanted[head]) head++
  let tail = 0
  while (tail < shortest - head && got.at(-1 - tail) === wanted.at(-1 - tail)) tail++
  const [gotRest, wantedRest] = [got, wanted].map((lines) => lines.slice(head, lines.length - tail))
  const changed =
    gotRest.length === wantedRest.length
      ? gotRest.flatMap((line, i) => (line === wantedRest[i] ? `  ${line}` : [`+ ${line}`, `- ${wantedRest[i]}`]))
      : [...gotRest.map((line) => `+ ${line}`), ...wantedRest.map((line) => `- ${line}`)]
  const before = got.slice(Math.max(head - CONTEXT_LINES, 0), head).map((line) => `  ${line}`)
  const after = got.slice(got.length - tail, got.length - tail + CONTEXT_LINES).map((line) => `  ${line}`)
  const lines = [head > CONTEXT_LINES ? '...' : [], before, changed, after, tail > CONTEXT_LINES ? '...' : []]
  return `+ actual - expected\n\n${lines.flat().join('\n')}`
}

class AssertionError extends Error {
  /** @param {{message?: unknown, actual?: unknown, expected?: unknown, operator?: string}} options */
  constructor({ message, actual, expected, operator }) {
    super(`${message ?? `${show(actual)} ${operator} ${show(expected)}`}`)
    this.generatedMessage = message === undefined
    this.code = 'ERR_ASSERTION'
    this.actual = actual
    this.expected = expected
    this.operator = operator
  }
}
defineHidden(AssertionError.prototype, 'name', 'AssertionError')

/**
 * @param {unknown} message the user's, which may be an Error to throw instead
 * @param {string | undefined} generated
 * @param {{actual?: unknown, expected?: unknown, operator: string}} fields
 * @returns {never}
 */
function failWith(message, generated, fields) {
  if (message instanceof Error) throw message
  const error = new AssertionError({ ...fields, message: message ?? generated })
  error.generatedMessage = message === undefined
  throw error
}

/** @param {string} operator @param {(a: any, b: any) => boolean} holds @param {(a: any, b: any) => string} [explain] */
function comparing(operator, holds, explain) {
  return (/** @type {unknown} */ actual, /** @type {unknown} */ expected, /** @type {unknown} */ message) => {
    if (!holds(actual, expected)) failWith(message, explain?.(actual, expected), { actual, expected, operator })
  }
}

/** @param {unknown} text @param {unknown} pattern */
function matches(text, pattern) {
  if (!(pattern instanceof RegExp)) throw invalidType('regexp', 'an instance of RegExp', pattern)
  return typeof text === 'string' && text.search(pattern) >= 0
}

/** @param {any} error @param {any} expected a RegExp, a class, a test, or properties */
function fits(error, expected) {
  if (expected instanceof RegExp) return matches(String(error), expected)
  if (typeof expected === 'function') {
    if (expected.prototype && error instanceof expected) return true
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])]
  const fitsKey = (/** @type {string} */ key) =>
    (expected[key] instanceof RegExp && matches(error[key], expected[key])) ||
    isDeepEqual(error[key], expected[key], true)
  return isObject(error) && keys.every(fitsKey)
}

/** @typedef {{error: unknown} | undefined} Outcome */

/** @param {unknown} action @returns {Outcome} */
function attempt(action) {
  if (typeof action !== 'function') throw invalidType('fn', 'of type function', action)
  try {
    action()
  } catch (error) {
    return { error }
  }
}

/** @param {any} action @returns {Promise<Outcome>} */
async function attemptAsync(action) {
  const promise = typeof action === 'function' ? action() : action
  if (typeof promise?.then !== 'function')
    throw invalidType('promiseFn', 'a function that returns a Promise, or a Promise', promise)
  return promise.then(
    () => undefined,
    (/** @type {unknown} */ error) => ({ error }),
  )
}

/** @param {Outcome} outcome @param {'throws' | 'rejects'} operator @param {any[]} rest what is expected, and a message */
function expectError(outcome, operator, rest) {
  const [expected, message] = typeof rest[0] === 'string' ? [undefined, rest[0]] : rest
  if (!outcome) {
    const detail = `${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`
    failWith(undefined, `Missing expected ${operator === 'throws' ? 'exception' : 'rejection'}${detail}`, {
      expected,
      operator,
    })
  }
  if (expected === undefined || fits(outcome.error, expected)) return
  const generated = `The error is expected to match ${show(expected)}. Received:\n\n${String(outcome.error)}\n`
  failWith(message, generated, { actual: outcome.error, expected, operator })
}

/** @param {Outcome} outcome @param {'doesNotThrow' | 'doesNotReject'} operator @param {any[]} rest */
function expectNoError(outcome, operator, rest) {
  if (!outcome) return
  const [expected, message] = typeof rest[0] === 'string' ? [undefined, rest[0]] : rest
  if (expected !== undefined && !fits(outcome.error, expected)) throw outcome.error
  const kind = operator === 'doesNotThrow' ? 'exception' : 'rejection'
  const said = isObject(outcome.error) ? outcome.error.message : outcome.error
  failWith(undefined, `Got unwanted ${kind}${message ? `: ${message}` : '.'}\nActual message: "${said}"`, {
    actual: outcome.error,
    operator,
  })
}

/** @param {unknown} value @param {unknown} [message] */
function ok(value, message) {
  if (!value)
    failWith(message, `The expression evaluated to a falsy value: ${show(value)}`, {
      actual: value,
      expected: true,
      operator: '==',
    })
}

const checks = {
  AssertionError,
  ok,
  /** @param {unknown} [message] */
  fail: (message) => failWith(message, 'Failed', { operator: 'fail' }),
  equal: comparing('==', looselyEqual),
  notEqual: comparing('!=', (a, b) => !looselyEqual(a, b)),
  strictEqual: comparing('strictEqual', Object.is, (a, b) =>
    isObject(a) && isDeepEqual(a, b, true)
      ? `Values have same structure but are not reference-equal:\n\n${show(a)}\n`
      : `Expected values to be strictly equal:\n${difference(a, b)}`,
  ),
  notStrictEqual: comparing(
    'notStrictEqual',
    (a, b) => !Object.is(a, b),
    (a) => `Expected "actual" to be strictly unequal to: ${show(a)}`,
  ),
  deepEqual: comparing(
    'deepEqual',
    (a, b) => isDeepEqual(a, b, false),
    (a, b) => `Expected values to be loosely deep-equal:\n${difference(a, b)}`,
  ),
  notDeepEqual: comparing(
    'notDeepEqual',
    (a, b) => !isDeepEqual(a, b, false),
    (a) => `Expected "actual" not to be loosely deep-equal to:\n\n${show(a)}`,
  ),
  deepStrictEqual: comparing(
    'deepStrictEqual',
    (a, b) => isDeepEqual(a, b, true),
    (a, b) => `Expected values to be strictly deep-equal:\n${difference(a, b)}`,
  ),
  notDeepStrictEqual: comparing(
    'notDeepStrictEqual',
    (a, b) => !isDeepEqual(a, b, true),
    (a) => `Expected "actual" not to be strictly deep-equal to:\n\n${show(a)}\n`,
  ),
  match: comparing(
    'match',
    matches,
    (a, b) => `The input did not match the regular expression ${b}. Input:\n\n${show(a)}\n`,
  ),
  doesNotMatch: comparing(
    'doesNotMatch',
    (a, b) => !matches(a, b) && typeof a === 'string',
    (a, b) => `The input was expected to not match the regular expression ${b}. Input:\n\n${show(a)}\n`,
  ),
  /** @param {unknown} action @param {unknown[]} rest */
  throws: (action, ...rest) => expectError(attempt(action), 'throws', rest),
  /** @param {unknown} action @param {unknown[]} rest */
  rejects: async (action, ...rest) => expectError(await attemptAsync(action), 'rejects', rest),
  /** @param {unknown} action @param {unknown[]} rest */
  doesNotThrow: (action, ...rest) => expectNoError(attempt(action), 'doesNotThrow', rest),
  /** @param {unknown} action @param {unknown[]} rest */
  doesNotReject: async (action, ...rest) => expectNoError(await attemptAsync(action), 'doesNotReject', rest),
  /** @param {any} value */
  ifError(value) {
    if (value === undefined || value === null) return
    failWith(undefined, `ifError got unwanted exception: ${value.message ?? show(value)}`, {
      actual: value,
      expected: null,
      operator: 'ifError',
    })
  },
}

const strict = Object.assign(
  (/** @type {unknown} */ value, /** @type {unknown} */ message) => ok(value, message),
  checks,
  {
    equal: checks.strictEqual,
    notEqual: checks.notStrictEqual,
    deepEqual: checks.deepStrictEqual,
    notDeepEqual: checks.notDeepStrictEqual,
  },
)

module.exports = Object.assign(ok, checks, { strict: Object.assign(strict, { strict }) })
