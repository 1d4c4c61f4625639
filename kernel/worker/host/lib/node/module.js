const worker = require('go:worker')
const { fileURLToPath } = require('./url.js')

/** @param {unknown} file a path or a file: URL */
const createRequire = (file) => worker.requireFrom(`${file}`.startsWith('file:') ? fileURLToPath(file) : `${file}`)

module.exports = { createRequire }
