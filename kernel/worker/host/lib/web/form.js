const go = require('go:bytes')
const worker = require('go:worker')
const { inspectCustom, joinBytes, pairIterable, withPair } = require('../shared.js')
const { Blob, File, partBytes } = require('./blob.js')

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Field */

/** @param {unknown} name @param {unknown} value @param {string} [filename] @returns {Field} */
function field(name, value, filename) {
  if (!(value instanceof Blob)) {
    if (filename !== undefined) throw new TypeError('FormData: a value with a file name must be a Blob')
    return [`${name}`, `${value}`]
  }
  if (value instanceof File && filename === undefined) return [`${name}`, value]
  return [`${name}`, new File([value], filename ?? 'blob', { type: value.type })]
}

class FormData {
  /** @type {Field[]} */
  #fields = []

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  append(name, value, filename) {
    this.#fields.push(field(name, value, filename))
  }

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  set(name, value, filename) {
    this.#fields = withPair(this.#fields, field(name, value, filename))
  }

  /** @param {unknown} name */
  delete(name) {
    this.#fields = this.#fields.filter(([key]) => key !== `${name}`)
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#fields.filter(([key]) => key === `${name}`).map(([, value]) => value)
  }

  /** @param {unknown} name */
  get(name) {
    return this.getAll(name)[0] ?? null
  }

  /** @param {unknown} name */
  has(name) {
    return this.getAll(name).length > 0
  }

  /** @returns {IterableIterator<Field>} */
  *entries() {
    for (const [name, value] of this.#fields) yield [name, value]
  }

  /** @param {number} depth @param {object} options */
  [inspectCustom](depth, options) {
    const shown = Object.entries(Object.groupBy(this.#fields, ([name]) => name)).map(([name, fields = []]) => {
      return [name, fields.length > 1 ? fields.map(([, value]) => value) : fields[0][1]]
    })
    return `FormData ${worker.inspect(Object.fromEntries(shown), { ...options, depth })}`
  }
}

pairIterable(FormData)

/** @param {Iterable<[string, unknown]>} pairs */
function formOf(pairs) {
  const form = new FormData()
  for (const [name, value] of pairs) form.append(name, value)
  return form
}

/** @param {string} text */
const withCRLF = (text) => text.replace(/\r?\n|\r/g, '\r\n')
/** @param {string} name */
const quoted = (name) => `"${name.replace(/[\n\r"]/g, encodeURIComponent)}"`

/** @param {FormData} form @param {string} boundary */
function encodeMultipart(form, boundary) {
  const parts = [...form.entries()].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCRLF(name))}`
    if (typeof value === 'string') return [`${head}\r\n\r\n${withCRLF(value)}\r\n`]
    const type = value.type || 'application/octet-stream'
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n']
  })
  return joinBytes([...parts, `--${boundary}--\r\n`].map(partBytes))
}

/** @param {Uint8Array} body @param {string} contentType */
function decodeMultipart(body, contentType) {
  const parts = go.multipart(body, contentType)
  if (!parts) throw new TypeError('Failed to parse body as FormData.')
  const form = new FormData()
  for (const [name, filename, type, content] of parts) {
    form.append(name, filename ? new File([content], filename, { type }) : go.decode(new Uint8Array(content), 'utf8'))
  }
  return form
}

module.exports = { FormData, formOf, encodeMultipart, decodeMultipart }
