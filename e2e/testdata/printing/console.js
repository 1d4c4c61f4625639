// Prints the same here and in Node. To renew the answers: node console.js > console.txt
// biome-ignore-all lint: odd values are the point
const log = console.log
const range = (n, f = (i) => i) => Array.from({ length: n }, (_, i) => f(i))

log(1, -0, 1e21, NaN, 10n, true, null, undefined, Symbol('s'), Symbol(), 'raw')
log([-0, 10n, "it's", 'say "x"', `'"`, '\'"`', 'a\nb\t\\', '\x00\x1b\x7f\x9b', '\ud800', 'é😀'])
log({}, [], [[]], { a: {} }, new Map(), new Set(), Object.create(null))
log({ a: 1, 'b-c': 2, 3: 4, $d: 5, é: 6, [Symbol('k')]: 7, ['__proto__']: 8 })
log({ a: { b: { c: { d: 1 } } }, list: [[[[1]]]], map: { m: { m: new Map([[1, 2]]) } } })
log({ name: 'a'.repeat(30), city: 'b'.repeat(30), country: 'c'.repeat(30) })
log({ text: `${'long line '.repeat(9)}\nsecond\nthird` })
log(range(6), range(7), range(30), range(120))
log(range(26, (i) => String.fromCharCode(97 + i).repeat((i % 5) + 1)))
log(
  range(12, (i) => i * 1234.5),
  range(8, (i) => ({ i })),
  range(8, () => '日本'),
)
log(range(3, (i) => ({ id: i, title: `Item number ${i}`, tags: ['alpha', 'beta'], price: 12.5 })))
log([1, , , 4], Array(5), Object.assign([1], { extra: true }), Object.assign([], { 1000000: 1 }))
log(
  new Map([
    ['a', { b: 1 }],
    [{ k: 1 }, [2]],
  ]),
  new Set([1, 'two', new Set([3])]),
  new WeakMap(),
  new WeakSet(),
)
log(new Date(0), new Date(NaN), new Date(-1e14), /a\/b[/]/gi, new RegExp('a/b'), new RegExp(''))
log(Object(1), Object('s'), Object(true), Object(1n), Object(Symbol('s')))
log(
  function named() {},
  () => {},
  async function a() {},
  function* g() {},
  async function* ag() {},
  Math.max,
)
log(Object.assign(function withProps() {}, { a: 1 }))
class Point {
  x = 1
  #hidden = 2
}
class Pixel extends Point {}
class List extends Array {}
class Tagged {
  get [Symbol.iterator.description]() {}
}
Object.defineProperty(Tagged.prototype, Symbol.toStringTag, { value: 'Tag' })
log(Point, Pixel, class {}, new Pixel(), List.of(1, 2), new Tagged(), Object.assign(Object.create(null), { a: 1 }))
log({ a: { b: { c: new Point(), d: [1], e: Object.create(null), f: {} } } })
log({
  get a() {
    throw 1
  },
  set b(_) {},
  get c() {
    throw 1
  },
  set c(_) {},
})
const cycle = { name: 'cycle', list: [] }
cycle.self = cycle
cycle.list.push(cycle, { cycle })
log(cycle)
log(new Uint8Array([1, 2, 3]), new Float64Array(2), new BigInt64Array(1), new Uint8Array(200))
log(new ArrayBuffer(3), new DataView(new ArrayBuffer(2), 1), Buffer.from('hi'))
const rejected = Promise.reject(3)
rejected.catch(() => {})
log(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected)
log(
  new Proxy({ a: 1 }, {}),
  new Proxy([1], {}),
  (function () {
    return arguments
  })(1, 'a'),
)
log(Math, JSON, (function* () {})(), [].keys())
log({ [Symbol.for('nodejs.util.inspect.custom')]: (depth) => `custom at ${depth}` })
log([{ [Symbol.for('nodejs.util.inspect.custom')]: () => ({ instead: 1 }) }])
const withoutStack = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}` })
log(withoutStack(new TypeError('bad')), [withoutStack(Object.assign(new Error('m', { cause: 1 }), { code: 'E' }))])

log('%s|%s|%s|%s|%s', 'a', 1, -0, 2n, null)
log('%s %s', { a: { b: 1 } }, { toString: () => 'own' })
log('%d %d %i %f %d', '4.5', {}, '4.5px', '4.5px', 3n)
log('%j %j %O %c|', { a: [1] }, cycle, { a: 1 }, 'color: red')
log('100%', '%% %s %x', 1)
log('%s %s', 'only')
log('%%s', 1, 'extra')
log()

console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null })
console.dir({ b: [1, 2, 3], a: 'abcdef' }, { sorted: true, maxArrayLength: 2, maxStringLength: 3 })
console.dir({ a: [1], b: { c: 2 } }, { compact: false })
console.dir({ a: { b: 1 } }, { depth: 0 })
console.group('group')
log('two\nlines', { a: 1 })
console.group()
console.info('deeper')
console.groupEnd()
console.groupEnd()
console.count()
console.count('x')
console.count()
console.countReset()
console.count()
console.table([{ a: 1, b: 'two' }, { b: [1, 2, 3, 4], c: { x: 1, y: 2, z: 3 } }, 5])
console.table({ ada: { age: 36, city: '東京' } }, ['city'])
console.table([[1, 2], [3]])
console.table(new Map([['k', 1]]))
console.table(new Set(['v']))
console.table([])
console.table('not a table')

setTimeout((word) => log(word), 0, 'timeout')
Promise.resolve().then(() => log('then'))
queueMicrotask(() => log('microtask'))
clearTimeout(+setTimeout(() => log('cleared'), 0))
let ticks = 0
new Promise((resolve) => {
  const interval = setInterval(() => {
    log('tick', ++ticks)
    if (ticks === 2) resolve(clearInterval(interval))
  }, 2)
})
