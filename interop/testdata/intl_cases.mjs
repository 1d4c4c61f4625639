// Seeded random uses of Intl, answered by whichever engine runs this.
let seed = 1
function random() {
  seed = (seed * 48271) % 2147483647
  return seed / 2147483647
}
const pick = (choices) => choices[Math.floor(random() * choices.length)]
const words = (text) => text.split(/\s+/)
const some = (chance, choices) =>
  Object.fromEntries(
    Object.entries(choices).flatMap(([name, values]) => (random() < chance ? [[name, pick(values)]] : [])),
  )

const LOCALES =
  words(`en en-US en-GB en-AU en-CA en-IE en-IN en-NZ en-SG en-ZA cs da de de-AT de-CH es es-AR es-MX fi fr fr-CA fr-CH hi
  id it ja ko nb nl pl pt pt-PT ru sv tr uk vi zh zh-TW`)
const locale = () => (random() < 0.3 ? 'en-US' : pick(LOCALES))

function number() {
  const value = pick([
    0,
    -0,
    1,
    0.5,
    2.5,
    1.005,
    999.95,
    99999.5,
    Number.NaN,
    -1 / 0,
    ...Array(25).fill(random() * pick([1e-4, 0.1, 10, 1e3, 1e4, 1e5, 1e7, 1e10, 1e16, 1e22])),
  ])
  const options = {
    ...pick([
      {},
      { style: 'percent' },
      { style: 'unit', unit: pick(words('liter percent celsius mile-per-hour day')) },
      ...Array(3).fill({ style: 'currency', currency: pick(words('USD EUR GBP JPY CHF INR KWD BRL CVE TRY SEK ABC')) }),
    ]),
    ...some(0.15, {
      currencyDisplay: words('narrowSymbol code name'),
      currencySign: ['accounting'],
      unitDisplay: words('long narrow'),
      notation: ['compact'],
      compactDisplay: ['long'],
      minimumIntegerDigits: [2, 5],
      minimumFractionDigits: [0, 1, 4],
      maximumFractionDigits: [0, 1, 2, 6],
      minimumSignificantDigits: [1, 3],
      maximumSignificantDigits: [1, 3, 5],
      useGrouping: [true, false, 'min2'],
      signDisplay: words('always never exceptZero negative'),
      roundingMode: words('ceil floor expand trunc halfCeil halfFloor halfTrunc halfEven'),
      trailingZeroDisplay: ['stripIfInteger'],
    }),
  }
  const args = [locale(), options, value * pick([1, -1])]
  return [args, () => new Intl.NumberFormat(args[0], options).formatToParts(args[2])]
}

function date() {
  const [digits, names, styles] = [
    words('numeric 2-digit'),
    words('narrow short long'),
    words('full long medium short'),
  ]
  const options = {
    ...(random() < 0.2
      ? some(0.7, { dateStyle: styles, timeStyle: styles })
      : {
          ...some(pick([0, 0.7]), { weekday: names, year: digits, month: [...digits, ...names], day: digits }),
          ...some(pick([0, 0.8]), { hour: digits, minute: digits, second: digits }),
          ...some(0.12, {
            era: names,
            fractionalSecondDigits: [1, 3],
            timeZoneName: words('short long shortOffset longOffset'),
          }),
        }),
    ...some(0.2, { hour12: [true, false], hourCycle: words('h11 h12 h23 h24') }),
    timeZone: pick(
      words('UTC America/New_York Europe/London Europe/Berlin Asia/Kolkata Australia/Sydney America/Sao_Paulo'),
    ),
  }
  const method = pick(words('toLocaleString toLocaleDateString toLocaleTimeString formatToParts resolvedOptions'))
  const args = [locale(), options, method, Math.floor(random() * 2e12)]
  return [
    args,
    () =>
      method in Date.prototype
        ? new Date(args[3])[method](args[0], options)
        : new Intl.DateTimeFormat(args[0], options)[method](args[3]),
  ]
}

function collation() {
  const pieces = [
    ...'aAbcChHiIıİnoOsSuvwWyzZäÄáàåÅæçčéÉèłñöøßšşüž0129 _-.,!\'"()@#$%&+/€£₽’–…©→✓😀🚀🧪🥳αбЯя中あ',
    'ch',
    '10',
    '007',
  ]
  const text = () => Array.from({ length: pick([0, 1, 1, 2, 3]) }, () => pick(pieces)).join('')
  const stem = text()
  const options = some(0.25, {
    numeric: [true],
    sensitivity: words('base accent case'),
    caseFirst: words('upper lower'),
    ignorePunctuation: [true],
  })
  const other = random() < 0.3 ? stem.toUpperCase() : stem
  const args = [locale(), options, stem + text(), other + text()]
  return [args, () => args[2].localeCompare(args[3], args[0], options)]
}

/** Gives [question, answer] pairs. The answer "refused" is tabrepl's when it does not know Node's. */
export function cases(count) {
  seed = 1
  return Array.from({ length: count }, () => {
    const [args, run] = pick([number, date, collation])()
    try {
      // V8 takes an h or a k in a pattern's words for the hour's width when it resolves options.
      return [JSON.stringify(args), JSON.stringify(run(), (key, value) => (key === 'hour' ? undefined : value))]
    } catch (error) {
      return [JSON.stringify(args), error.message.includes('not supported in tabrepl') ? 'refused' : error.name]
    }
  })
}
