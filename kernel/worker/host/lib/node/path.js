const system = require('go:system')
const { invalidType, unavailable } = require('../shared.js')

/** @param {unknown} path @returns {string} */
function checked(path) {
  if (typeof path !== 'string') throw invalidType('path', 'of type string', path)
  return path
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.')
  return dot <= 0 || base === '..' ? '' : base.slice(dot)
}

/**
 * Makes the module for one kind of path.
 * @param {string} sep
 * @param {(path: string) => string} clean removes ".", ".." and extra separators
 * @param {(path: string) => string} volume gives a leading drive or share
 */
function flavor(sep, clean, volume) {
  /** @param {string | undefined} character */
  const isSep = (character) => character === '/' || character === sep

  /** @param {string} path */
  function rootOf(path) {
    const { length } = volume(checked(path))
    return path.slice(0, isSep(path[length]) ? length + 1 : length)
  }

  /** @param {string} path */
  const isAbsolute = (path) => isSep(rootOf(path).at(-1)) || isSep(path[0])

  /** @param {string} path */
  function normalize(path) {
    const cleaned = clean(checked(path))
    return isSep(path.at(-1)) && !isSep(cleaned.at(-1)) ? cleaned + sep : cleaned
  }

  /** @param {string[]} paths */
  function resolve(...paths) {
    const all = [system.cwd(), ...paths.map(checked)].filter(Boolean)
    const resolved = clean(all.slice(Math.max(all.findLastIndex(isAbsolute), 0)).join(sep))
    return volume(resolved) ? resolved : volume(all[0]) + resolved
  }

  /** @param {string} path */
  function parse(path) {
    const root = rootOf(path)
    let end = path.length
    while (end > root.length && isSep(path[end - 1])) end--
    let start = end
    while (start > root.length && !isSep(path[start - 1])) start--
    const base = path.slice(start, end)
    const ext = extensionOf(base)
    const dir = start > root.length ? path.slice(0, start - 1) : root
    return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) }
  }

  return {
    sep,
    delimiter: sep === '/' ? ':' : ';',
    isAbsolute,
    normalize,
    resolve,
    parse,
    /** @param {string[]} paths */
    join: (...paths) => normalize(paths.map(checked).filter(Boolean).join(sep)),
    /** @param {string} path */
    dirname: (path) => parse(path).dir || '.',
    /** @param {string} path */
    extname: (path) => parse(path).ext,
    /** @param {string} path @param {string} [suffix] */
    basename(path, suffix) {
      const { base } = parse(path)
      if (suffix === path) return ''
      return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base
    },
    /** @param {string} from @param {string} to */
    relative(from, to) {
      const [source, target] = [resolve(from), resolve(to)]
      if (volume(source).toLowerCase() !== volume(target).toLowerCase()) return target
      const [up, down] = [source, target].map((path) => path.slice(rootOf(path).length).split(sep).filter(Boolean))
      let common = 0
      while (common < up.length && up[common] === down[common]) common++
      return [...up.slice(common).fill('..'), ...down.slice(common)].join(sep)
    },
    /** @param {{root?: string, dir?: string, base?: string, name?: string, ext?: string}} parts */
    format({ root = '', dir, base, name = '', ext = '' }) {
      const folder = dir || root
      const file = base || name + (ext && !ext.startsWith('.') ? `.${ext}` : ext)
      return folder === root ? folder + file : folder + sep + file
    },
  }
}

const posix = flavor('/', system.cleanPosix, () => '')
const native = system.os === 'windows' ? flavor('\\', system.cleanPath, system.volumeName) : posix

module.exports = Object.defineProperty(Object.assign(native, { posix }), 'win32', {
  get() {
    if (native === posix) throw unavailable('path.win32 on this system', 'use path or path.posix')
    return native
  },
})
