const bytes = require('go:bytes')
const system = require('go:system')
const worker = require('go:worker')
const { bytesOf, refusing, unavailable } = require('../shared.js')

/** @param {boolean} stderr */
const output = (stderr) => ({
  isTTY: false,
  /** @param {unknown} chunk @param {unknown[]} rest */
  write(chunk, ...rest) {
    worker.write(stderr, typeof chunk === 'string' ? chunk : bytes.decode(bytesOf(chunk, 'chunk'), 'utf8'))
    const done = rest.at(-1)
    if (typeof done === 'function') queueMicrotask(() => done())
    return true
  },
})

const nanoseconds = () => Math.round(system.now() * 1e6)

/** @param {number[]} since */
function hrtime(since = [0, 0]) {
  const elapsed = nanoseconds() - since[0] * 1e9 - since[1]
  return [Math.floor(elapsed / 1e9), elapsed % 1e9]
}
hrtime.bigint = () => BigInt(nanoseconds())

const variables = Array.from(system.environment(), (variable) => {
  const at = variable.indexOf('=', 1)
  return [variable.slice(0, at), variable.slice(at + 1)]
})

const noted = new Set()

/** The session has only the machine's variables. The user's code is told once that another may be the client's. */
const env = new Proxy(Object.fromEntries(variables), {
  get(known, name) {
    if (typeof name === 'string' && /^[A-Z][A-Z\d_]*$/.test(name) && !(name in known) && !noted.has(name)) {
      noted.add(name)
      const advice = `a cell does not get its client's variables: use secret('${name}') or --param`
      if (!`${new Error().stack}`.includes('node_modules'))
        worker.write(true, `process.env.${name} is undefined, since ${advice}\n`)
    }
    return Reflect.get(known, name)
  },
})

const process = {
  title: 'tabrepl',
  argv: ['tabrepl'],
  // Empty, so that a package that looks for Node takes its portable path.
  version: '',
  versions: {},
  platform: system.os === 'windows' ? 'win32' : system.os,
  arch: { amd64: 'x64', 386: 'ia32' }[system.arch] ?? system.arch,
  pid: system.pid,
  env,
  stdout: output(false),
  stderr: output(true),
  cwd: () => system.cwd(),
  exit: (code = 0) => worker.exit(code),
  /** @param {Function} callback @param {unknown[]} args */
  nextTick: (callback, ...args) => queueMicrotask(() => callback(...args)),
  uptime: () => system.now() / 1e3,
  hrtime,
  memoryUsage() {
    const [rss, heapTotal, heapUsed] = system.memory()
    return { rss, heapTotal, heapUsed }
  },
  /** @param {unknown} warning */
  emitWarning: (warning) => worker.write(true, `Warning: ${warning instanceof Error ? warning.message : warning}\n`),
  ...refusing('process', {
    chdir: "relative paths start from the client's folder; run tabrepl from the other one",
    'on once': 'the kernel reports errors and handles signals itself; use try/finally',
    kill: 'use your shell',
  }),
}

module.exports = Object.defineProperty(process, 'stdin', {
  get() {
    throw unavailable('process.stdin', 'use ask(question), or read a file')
  },
})
