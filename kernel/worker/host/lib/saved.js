// How instances of our classes go into a checkpoint and come back. Those of a
// class that is not listed, or that save as undefined, are reported lost.

const buffer = () => require('./node/buffer.js')
const blob = () => require('./web/blob.js')
const fetch = () => require('./web/fetch.js')
const url = () => require('./web/url.js')

/** @type {Record<string, [save: (object: any) => unknown, revive: (state: any) => unknown]>} */
const classes = {
  Buffer: [
    (b) => new Uint8Array(b.buffer, b.byteOffset, b.length),
    (view) => buffer().Buffer.from(view.buffer, view.byteOffset, view.length),
  ],
  URL: [(u) => u.href, (href) => new (url().URL)(href)],
  URLSearchParams: [(p) => (url().belongsToURL(p) ? undefined : [...p]), (pairs) => new (url().URLSearchParams)(pairs)],
  Headers: [(h) => [...h], (pairs) => new (require('./web/headers.js').Headers)(pairs)],
  Blob: [(b) => [blob().partBytes(b), b.type], ([bytes, type]) => new (blob().Blob)([bytes], { type })],
  File: [
    (f) => [blob().partBytes(f), f.name, { type: f.type, lastModified: f.lastModified }],
    ([bytes, name, options]) => new (blob().File)([bytes], name, options),
  ],
  FormData: [(f) => [...f], (pairs) => require('./web/form.js').formOf(pairs)],
  Response: [(r) => fetch().responseState(r), (state) => fetch().responseFrom(state)],
  TextEncoder: [() => null, () => new (require('./web/encoding.js').TextEncoder)()],
  NumberFormat: [(f) => f.resolvedOptions(), (o) => new (require('./intl/number.js').NumberFormat)(o.locale, o)],
  Collator: [(c) => c.resolvedOptions(), (o) => new (require('./intl/collator.js').Collator)(o.locale, o)],
  DateTimeFormat: [
    (f) => require('./intl/date.js').argumentsOf(f),
    ([locale, options]) => new (require('./intl/date.js').DateTimeFormat)(locale, options),
  ],
}

/** @param {string} kind @param {object} object */
function save(kind, object) {
  // Asking a Buffer for its keys would list every index.
  if (!Object.hasOwn(classes, kind) || (kind !== 'Buffer' && Reflect.ownKeys(object).length > 0)) return undefined
  return classes[kind][0](object)
}

/** @param {string} kind @param {unknown} state */
const revive = (kind, state) => classes[kind][1](state)

module.exports = { save, revive }
