const { refusing, webClass } = require('../shared.js')

/** The reading end of a body that is already whole: it gives one chunk. */
class ReadableStream {
  #take
  #done = false
  locked = false

  /** @param {() => Uint8Array} take */
  constructor(take) {
    this.#take = take
  }

  async #read() {
    const value = this.#done ? undefined : this.#take().slice()
    this.#done = true
    return value?.length ? { value, done: false } : { value: undefined, done: true }
  }

  async cancel() {
    await this.#read()
  }

  getReader() {
    if (this.locked) throw new TypeError('Invalid state: ReadableStream is locked')
    this.locked = true
    const releaseLock = () => {
      this.locked = false
    }
    return { read: () => this.#read(), cancel: () => this.cancel(), releaseLock }
  }

  [Symbol.asyncIterator]() {
    return { next: this.getReader().read }
  }
}

Object.assign(
  ReadableStream.prototype,
  refusing('ReadableStream', { 'pipeTo pipeThrough tee': 'use arrayBuffer() or text()' }),
)
webClass(ReadableStream, 'locked')

module.exports = { ReadableStream }
