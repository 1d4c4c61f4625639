/**
 * @typedef {{close(): Promise<unknown>}} PooledTab
 * @typedef {Pick<typeof globalThis, 'Error' | 'Symbol'> & {open(): Promise<PooledTab>, refuse(problem: string): never}} MapTools
 */

/**
 * browser.map: visits each item in one of a few tabs of its own, which it closes afterwards.
 * @param {MapTools} tools
 * @param {Iterable<unknown>} items
 * @param {(tab: PooledTab, item: unknown, index: number) => unknown} visit
 * @param {{concurrency?: number}} [options]
 */
// biome-ignore lint/correctness/noUnusedVariables: called from Go
async function mapTabs(tools, items, visit, options) {
  const { concurrency = 4, ...unknown } = options ?? {}
  if (typeof items !== 'object' || !items?.[tools.Symbol.iterator]) tools.refuse('items must be an array')
  if (typeof visit !== 'function') tools.refuse('fn must be a function')
  if (typeof options !== 'object' && options !== undefined) tools.refuse('options must be an object')
  for (const name in unknown) tools.refuse(`options has no property "${name}"`)
  if (typeof concurrency !== 'number' || concurrency % 1 !== 0 || concurrency < 1) {
    tools.refuse('options.concurrency must be a whole number from 1')
  }

  const queue = [...items]
  /** @type {unknown[]} */
  const results = queue.map(() => undefined)
  let next = 0

  /** @param {PooledTab | undefined} tab may have been closed by the visit */
  const close = (tab) => tab?.close().catch(() => {})

  const lane = async () => {
    let tab
    while (next < queue.length) {
      const index = next++
      try {
        if (!tab) tab = await tools.open() // not ??=, which the engine gets wrong across an await
        results[index] = await visit(tab, queue[index], index)
      } catch (error) {
        results[index] = error instanceof tools.Error ? error : new tools.Error(`${error}`, { cause: error })
        // A failure may leave a dialog open or the tab crashed, which must not fail the next item too.
        await close(tab)
        tab = undefined
      }
    }
    await close(tab)
  }

  for (const running of queue.slice(0, concurrency).map(lane)) await running
  return results
}
