// The helpers that lower.go compiles async generators and using declarations to.
// The built-ins arrive as arguments because a cell may have declared its own Promise or Symbol.

/**
 * @typedef {{kind: 'next' | 'throw' | 'return', value: unknown, resolve: (result: IteratorResult<unknown>) => void, reject: (error: unknown) => void}} GeneratorRequest
 * @typedef {{yield(value: unknown): Promise<unknown>, delegate(iterable: any): Promise<unknown>, passReturn(caught: unknown): void}} GeneratorControl
 */

/**
 * @param {Pick<typeof globalThis, 'Promise' | 'Symbol' | 'Error' | 'TypeError' | 'Object'>} builtins
 * @param {() => void} handOver makes the next await resume on behalf of whichever cell wakes it
 */
// biome-ignore lint/correctness/noUnusedVariables: called from Go
function helpers(builtins, handOver) {
  // biome-ignore lint/suspicious/noShadowRestrictedNames: these are the originals
  const { Promise, Symbol, Error, TypeError, Object } = builtins

  /** Unwinds the body of a generator that was asked to return. */
  class Return {
    /** @param {unknown} value */
    constructor(value) {
      this.value = value
    }
  }

  class AsyncGenerator {
    /** @type {GeneratorRequest[]} the first is being served */
    #requests = []
    /** @type {((control: GeneratorControl) => Promise<unknown>) | undefined} until it starts */
    #body
    /** @type {((request: GeneratorRequest) => void) | undefined} while suspended at a yield */
    #wake

    /** @param {(control: GeneratorControl) => Promise<unknown>} body */
    constructor(body) {
      this.#body = body
    }

    /** @param {unknown} value */
    next(value) {
      return this.#request('next', value)
    }

    /** @param {unknown} value */
    throw(value) {
      return this.#request('throw', value)
    }

    /** @param {unknown} value */
    return(value) {
      return this.#request('return', value)
    }

    [Symbol.asyncIterator]() {
      return this
    }

    async [Symbol.asyncDispose]() {
      await this.return(undefined)
    }

    /**
     * @param {GeneratorRequest['kind']} kind
     * @param {unknown} value
     */
    #request(kind, value) {
      return new Promise((resolve, reject) => {
        if (this.#requests.push({ kind, value, resolve, reject }) === 1) this.#serve()
      })
    }

    #serve() {
      const request = this.#requests[0]
      if (!request) return
      const body = this.#body
      const wake = this.#wake
      this.#body = this.#wake = undefined
      if (wake) wake(request)
      else if (body && request.kind === 'next') this.#finish(() => body(this.#control()))
      else this.#finish(() => (request.kind === 'next' ? undefined : this.#resume(request)))
    }

    /** @param {() => unknown} run the rest of the generator */
    async #finish(run) {
      let value
      try {
        const rest = run()
        handOver()
        value = await rest
      } catch (error) {
        if (!(error instanceof Return)) {
          this.#requests.shift()?.reject(error)
          this.#serve()
          return
        }
        value = error.value
      }
      this.#requests.shift()?.resolve({ value, done: true })
      this.#serve()
    }

    /**
     * Answers the current request, and waits for the next.
     * @param {unknown} value
     * @returns {Promise<GeneratorRequest>}
     */
    #suspend(value) {
      return new Promise((wake) => {
        this.#wake = wake
        this.#requests.shift()?.resolve({ value, done: false })
        this.#serve()
      })
    }

    /** @param {GeneratorRequest} request */
    async #resume({ kind, value }) {
      if (kind === 'return') throw new Return(await value)
      if (kind === 'throw') throw value
    }

    /** @param {unknown} value */
    async #yield(value) {
      const next = this.#suspend(await value)
      handOver()
      const request = await next
      if (request.kind !== 'next') await this.#resume(request)
      return [request.value]
    }

    /** @param {any} iterable */
    async #delegate(iterable) {
      const isAsync = iterable?.[Symbol.asyncIterator] != null
      const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]()
      /** @type {Pick<GeneratorRequest, 'kind' | 'value'>} */
      let request = { kind: 'next', value: undefined }
      for (;;) {
        if (iterator[request.kind] == null) {
          if (request.kind === 'return') throw new Return(await request.value)
          await iterator.return?.()
          throw new TypeError(`The iterator does not provide a '${request.kind}' method`)
        }
        const result = await iterator[request.kind](request.value)
        const value = isAsync ? result.value : await result.value
        if (result.done && request.kind === 'return') throw new Return(value)
        if (result.done) return [value]
        const next = this.#suspend(value)
        handOver()
        request = await next
      }
    }

    /** @returns {GeneratorControl} */
    #control() {
      /** @param {Promise<unknown[]>} resumed holds the value in an array, so that a promise sent in stays one */
      const handingOver = (resumed) => {
        handOver()
        return resumed
      }
      return {
        yield: (value) => handingOver(this.#yield(value)),
        delegate: (iterable) => handingOver(this.#delegate(iterable)),
        passReturn(caught) {
          if (caught instanceof Return) throw caught
        },
      }
    }
  }
  Object.defineProperty(AsyncGenerator.prototype, Symbol.toStringTag, { value: 'AsyncGenerator' })

  /** The resources of one block, released last first. */
  class Resources {
    /** @type {(() => unknown)[]} */
    #releases = []
    /** @type {unknown[]} empty, or the error that the block ends with */
    #failure = []

    /**
     * @param {any} value
     * @param {boolean} isAsync
     */
    add(value, isAsync) {
      if (value == null) return value
      const release = (isAsync ? value[Symbol.asyncDispose] : undefined) ?? value[Symbol.dispose]
      if (typeof release !== 'function') {
        throw new TypeError(`The value has no [Symbol.${isAsync ? 'asyncDispose' : 'dispose'}] method`)
      }
      this.#releases.unshift(() => release.call(value))
      return value
    }

    /** @param {unknown} error */
    fail(error) {
      if (this.#failure.length > 0 && !(this.#failure[0] instanceof Return)) {
        const details = { name: 'SuppressedError', error, suppressed: this.#failure[0] }
        error = Object.assign(new Error('An error was suppressed during disposal'), details)
      }
      this.#failure = [error]
      return error
    }

    dispose() {
      for (const release of this.#releases) {
        try {
          release()
        } catch (error) {
          this.fail(error)
        }
      }
      if (this.#failure.length > 0) throw this.#failure[0]
    }

    async disposeAsync() {
      for (const release of this.#releases) {
        try {
          await release()
        } catch (error) {
          this.fail(error)
        }
      }
      if (this.#failure.length > 0) throw this.#failure[0]
    }
  }

  return {
    /** @param {(control: GeneratorControl) => Promise<unknown>} body */
    asyncGenerator: (body) => new AsyncGenerator(body),
    resources: () => new Resources(),
  }
}
