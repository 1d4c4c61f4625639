// Unlike its neighbours, this function runs in the page's own world, where built-ins may be patched. It is sent as
// source with each evaluate, so it stands alone and calls no method of an array or a string.

/**
 * Turns a value into wire JSON (protocol/wire.go) that Chrome can return by value.
 * @param {unknown} result
 * @returns {unknown}
 */
export function encode(result) {
  const maxDepth = 100
  const key = '$tabrepl'
  /** @type {unknown[]} */
  const path = []

  /**
   * @param {any} value
   * @param {number} depth
   * @returns {unknown}
   */
  function visit(value, depth) {
    switch (typeof value) {
      case 'undefined':
        return { [key]: 'undefined' }
      case 'number':
        if (value === 0 && 1 / value < 0) return { [key]: 'number', value: '-0' }
        return value - value === 0 ? value : { [key]: 'number', value: `${value}` }
      case 'bigint':
        return { [key]: 'bigint', value: `${value}` }
      case 'symbol':
        return value.toString()
      case 'function':
        return `[Function ${value.name || '(anonymous)'}]`
      case 'object':
        if (value === null) return null
        break
      default:
        return value
    }
    for (let i = 0; i < depth; i++) if (path[i] === value) return '[Circular]'
    if (depth >= maxDepth) throw new RangeError(`the result is nested more than ${maxDepth} deep`)
    path[depth] = value
    return visitObject(value, depth + 1)
  }

  /**
   * @param {Iterable<unknown>} items
   * @param {number} depth
   */
  function list(items, depth) {
    const out = []
    for (const item of items) out[out.length] = visit(item, depth)
    return out
  }

  /**
   * @param {any} value
   * @param {number} depth
   */
  function visitObject(value, depth) {
    const kind = {}.toString.call(value)
    switch (kind) {
      case '[object Array]':
        return list(value, depth)
      case '[object Date]':
        return { [key]: 'date', value: +value || +value === 0 ? +value : null }
      case '[object RegExp]':
        return { [key]: 'regexp', source: value.source, flags: value.flags }
      case '[object Map]':
        return { [key]: 'map', value: list(value, depth) }
      case '[object Set]':
        return { [key]: 'set', value: list(value, depth) }
      case '[object Error]':
      case '[object DOMException]':
        return {
          [key]: 'error',
          value: { name: `${value.name}`, message: `${value.message}`, stack: `${value.stack}` },
        }
      case '[object ArrayBuffer]':
      case '[object Uint8Array]':
        return { [key]: 'bytes', value: base64(new Uint8Array(value)) }
      case '[object Window]':
        return kind
    }
    if (kind !== '[object Object]') {
      if (typeof value.nodeName === 'string') return `[${value.nodeName}${value.id ? `#${value.id}` : ''}]`
      if (typeof value.toJSON === 'function') return visit(value.toJSON(), depth)
      if (typeof value.length === 'number' && value[Symbol.iterator]) return list(value, depth)
    }
    /** @type {any} */
    const out = { __proto__: null }
    for (const name in value) {
      if (name === key) throw new TypeError(`the result has a property named ${key}, which is reserved`)
      // The fields of a platform object are getters on its prototype.
      const shown = kind === '[object Object]' ? Object.hasOwn(value, name) : typeof value[name] !== 'function'
      if (shown) out[name] = visit(value[name], depth)
    }
    return out
  }

  /** @param {Uint8Array} bytes */
  function base64(bytes) {
    let text = ''
    for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode(...bytes.subarray(i, i + 8192))
    return btoa(text)
  }

  return visit(result, 0)
}
