const worker = require('go:worker')
const { refusing } = require('../shared.js')
const { constants, Dirent, Stats, operations } = require('./fs_operations.js')
const { callbackify } = require('./util.js')

/** @type {Record<string, unknown>} */
const promises = {
  constants,
  ...refusing('fs.promises', { 'open opendir watch glob': 'use readFile, writeFile, appendFile or readdir' }),
}

/** @type {Record<string, unknown>} */
const fs = {
  constants,
  Dirent,
  Stats,
  promises,
  /** @param {unknown} path */
  existsSync(path) {
    try {
      operations.access(path)
      return true
    } catch (error) {
      // Outside the fence the answer is unknown, and false might be wrong.
      if (Object(error).code === 'denied') throw error
      return false
    }
  },
  ...refusing('fs', {
    'createReadStream open openSync read readSync opendir opendirSync': 'use readFile or readdir',
    'createWriteStream write writeSync close closeSync': 'use writeFile or appendFile',
    'watch watchFile': 'poll with stat',
    'glob globSync': 'use readdir with {recursive: true}',
  }),
}

for (const [name, operation] of Object.entries(operations)) {
  // The work is done at once, which keeps calls in order. Only the answer waits its turn.
  const promised = async (/** @type {unknown[]} */ ...args) => {
    try {
      return Reflect.apply(operation, undefined, args)
    } finally {
      await worker.nextTurn()
    }
  }
  fs[`${name}Sync`] = operation
  fs[name] = callbackify(promised)
  promises[name] = promised
}

module.exports = fs
