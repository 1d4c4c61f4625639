// The calls of node:fs in their synchronous form. Go passes each path through the fence.
const go = require('go:fs')
const { codedError, invalidType, isObject, unavailable } = require('../shared.js')
const { randomUUID } = require('../web/crypto.js')
const { fromBytes, toBytes } = require('./bytes.js')
const path = require('./path.js')

const constants = {
  F_OK: 0,
  X_OK: 1,
  W_OK: 2,
  R_OK: 4,
  COPYFILE_EXCL: 1,
  S_IFMT: 0o170000,
  S_IFREG: 0o100000,
  S_IFDIR: 0o40000,
  S_IFLNK: 0o120000,
}

/** @param {unknown} file @returns {string} */
function pathOf(file) {
  if (typeof file === 'string') return file
  if (typeof file === 'number')
    throw unavailable('A file descriptor', 'use a path, ask(question) or process.stdout.write')
  if (file instanceof Uint8Array) return `${fromBytes(Uint8Array.from(file).buffer, 'utf8')}`
  if (isObject(file) && file.protocol) return require('./url.js').fileURLToPath(file)
  throw invalidType('path', 'of type string or an instance of Buffer or URL', file)
}

/** @param {unknown} options @returns {Record<string, any>} */
const optionsOf = (options) => (isObject(options) ? options : { encoding: options })

/** @param {unknown} mode @param {number} usual */
const modeOf = (mode, usual) => (typeof mode === 'string' ? Number.parseInt(mode, 8) : Number(mode ?? usual))

class Entry {
  #type

  /** @param {number} mode */
  constructor(mode) {
    this.#type = mode & constants.S_IFMT
  }

  isFile() {
    return this.#type === constants.S_IFREG
  }

  isDirectory() {
    return this.#type === constants.S_IFDIR
  }

  isSymbolicLink() {
    return this.#type === constants.S_IFLNK
  }

  isFIFO() {
    return this.#type === 0o10000
  }

  isSocket() {
    return this.#type === 0o140000
  }
}

class Stats extends Entry {
  /** @param {Record<string, number>} fields */
  constructor(fields) {
    super(fields.mode)
    this.mode = fields.mode
    for (const name of ['size', 'dev', 'ino', 'nlink', 'uid', 'gid']) Reflect.set(this, name, fields[name] ?? 0)
    for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) {
      Object.assign(this, { [`${time}Ms`]: fields[`${time}Ms`], [time]: new Date(Math.round(fields[`${time}Ms`])) })
    }
  }
}

class Dirent extends Entry {
  /** @param {string} name @param {string} folder */
  constructor(name, folder) {
    super(go.stat(path.join(folder, name), true).mode)
    this.name = name
    this.parentPath = folder
    this.path = folder
  }
}

/** @param {unknown} file @param {boolean} link @param {boolean} required */
function statOf(file, link, required) {
  try {
    return new Stats(go.stat(pathOf(file), link))
  } catch (error) {
    if (required || !/^(ENOENT|ENOTDIR)$/.test(Object(error).code)) throw error
  }
}

/** @param {boolean} link */
const stating = (link) => (/** @type {unknown} */ file, /** @type {unknown} */ options) => {
  if (optionsOf(options).bigint) throw unavailable('The bigint option of stat', 'leave it out')
  return statOf(file, link, optionsOf(options).throwIfNoEntry !== false)
}

/** @param {string} usualFlag */
const writing =
  (usualFlag) => (/** @type {unknown} */ file, /** @type {unknown} */ data, /** @type {unknown} */ options) => {
    const { encoding, mode, flag = usualFlag } = optionsOf(options)
    if (!/^[wa]x?\+?$/.test(flag)) throw unavailable(`The flag ${flag}`, 'use w, wx, a or ax')
    go.writeFile(pathOf(file), toBytes(data, encoding), flag[0] === 'a', flag[1] === 'x', modeOf(mode, 0o666))
  }

/** @param {string} folder @param {boolean} recursive @returns {Dirent[]} */
function direntsIn(folder, recursive) {
  const dirents = Array.from(go.readdir(folder), (name) => new Dirent(name, folder))
  for (let i = 0; recursive && i < dirents.length; i++) {
    if (!dirents[i].isDirectory()) continue
    for (const child of direntsIn(path.join(dirents[i].parentPath, dirents[i].name), false)) dirents.push(child)
  }
  return dirents
}

/** @param {string} folder @param {number} mode @returns {string | undefined} the first folder made */
function makeFolders(folder, mode) {
  if (statOf(folder, false, false)?.isDirectory()) return undefined
  const parent = path.dirname(folder)
  const first = parent === folder ? undefined : makeFolders(parent, mode)
  if (!statOf(folder, false, false)?.isDirectory()) go.mkdir(folder, mode)
  return first ?? folder
}

/** @param {unknown} from @param {unknown} to */
function copyFile(from, to, flags = 0) {
  const { mode } = go.stat(pathOf(from), false)
  go.writeFile(
    pathOf(to),
    new Uint8Array(go.readFile(pathOf(from))),
    false,
    (flags & constants.COPYFILE_EXCL) !== 0,
    mode & 0o777,
  )
}

/** @param {unknown} from @param {unknown} to @param {unknown} [options] */
function cp(from, to, options) {
  const { recursive, force = true, errorOnExist, dereference, filter } = optionsOf(options)
  const [source, target] = [pathOf(from), pathOf(to)]
  const wanted = filter ? filter(source, target) : true
  if (wanted instanceof Promise) throw unavailable('An async filter for cp', 'pass a plain function')
  if (!wanted) return
  const stats = new Stats(go.stat(source, !dereference))
  if (`${path.resolve(target)}${path.sep}`.startsWith(`${path.resolve(source)}${path.sep}`)) {
    throw codedError(Error, 'ERR_FS_CP_EINVAL', `Cannot copy ${source} into itself`)
  }
  if (stats.isDirectory()) {
    if (!recursive)
      throw codedError(Error, 'ERR_FS_EISDIR', `Path is a directory: cp needs {recursive: true} for ${source}`)
    makeFolders(target, 0o777)
    for (const name of go.readdir(source)) cp(path.join(source, name), path.join(target, name), options)
    return
  }
  makeFolders(path.dirname(target), 0o777)
  if (stats.isSymbolicLink()) go.symlink(path.resolve(path.dirname(source), go.readlink(source)), target)
  else if (force || errorOnExist || !statOf(target, true, false))
    copyFile(source, target, force ? 0 : constants.COPYFILE_EXCL)
}

/** @param {unknown} file @param {unknown} [options] */
function rm(file, options) {
  const { force, recursive } = optionsOf(options)
  const stats = statOf(file, true, !force)
  if (stats?.isDirectory() && !recursive) {
    throw codedError(Error, 'ERR_FS_EISDIR', `Path is a directory: rm needs {recursive: true} for ${pathOf(file)}`)
  }
  if (stats) go.removeAll(pathOf(file))
}

/** @param {unknown} time a Date, or seconds */
const milliseconds = (time) => (time instanceof Date ? time.getTime() : Number(time) * 1e3)

const operations = {
  copyFile,
  cp,
  rm,
  stat: stating(false),
  lstat: stating(true),
  writeFile: writing('w'),
  appendFile: writing('a'),
  /** @param {unknown} file @param {unknown} [options] */
  readFile(file, options) {
    const { encoding, flag = 'r' } = optionsOf(options)
    if (!/^(rs?\+?|[wa]x?\+)$/.test(flag)) throw unavailable(`The flag ${flag}`, 'use r, r+, a+ or w+')
    if (flag[0] !== 'r') writing(flag)(file, '', undefined)
    return fromBytes(go.readFile(pathOf(file)), encoding)
  },
  /** @param {unknown} folder @param {unknown} [options] */
  readdir(folder, options) {
    const { recursive, withFileTypes } = optionsOf(options)
    if (!recursive && !withFileTypes) return Array.from(go.readdir(pathOf(folder)))
    const dirents = direntsIn(pathOf(folder), recursive)
    return withFileTypes
      ? dirents
      : dirents.map(({ parentPath, name }) => path.relative(pathOf(folder), path.join(parentPath, name)))
  },
  /** @param {unknown} folder @param {unknown} [options] */
  mkdir(folder, options) {
    const { recursive, mode } = isObject(options) ? options : { recursive: false, mode: options }
    return (recursive ? makeFolders : go.mkdir)(pathOf(folder), modeOf(mode, 0o777))
  },
  /** @param {unknown} prefix */
  mkdtemp(prefix) {
    const folder = pathOf(prefix) + randomUUID().slice(0, 6)
    go.mkdir(folder, 0o700)
    return folder
  },
  /** @param {unknown} folder @param {unknown} [options] */
  rmdir: (folder, options) => (optionsOf(options).recursive ? rm(folder, options) : go.rmdir(pathOf(folder))),
  /** @param {unknown} file */
  unlink: (file) => go.unlink(pathOf(file)),
  /** @param {unknown} from @param {unknown} to */
  rename: (from, to) => go.rename(pathOf(from), pathOf(to)),
  /** @param {unknown} file */
  access: (file, mode = constants.F_OK) => go.access(pathOf(file), mode),
  /** @param {unknown} file */
  realpath: (file) => go.realpath(pathOf(file)),
  /** @param {unknown} file */
  readlink: (file) => go.readlink(pathOf(file)),
  /** @param {unknown} target @param {unknown} file */
  symlink: (target, file) => go.symlink(pathOf(target), pathOf(file)),
  /** @param {unknown} file @param {unknown} mode */
  chmod: (file, mode) => go.chmod(pathOf(file), modeOf(mode, 0o666)),
  /** @param {unknown} file */
  truncate: (file, size = 0) => go.truncate(pathOf(file), size),
  /** @param {unknown} file @param {unknown} accessed @param {unknown} modified */
  utimes: (file, accessed, modified) => go.utimes(pathOf(file), milliseconds(accessed), milliseconds(modified)),
}

module.exports = { constants, Dirent, Stats, operations }
