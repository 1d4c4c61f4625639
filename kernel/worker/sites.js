/**
 * @typedef {{file: string, defaults: object}} Prepared
 * @typedef {Pick<typeof globalThis, 'Error' | 'Proxy'> & {
 *   prepare(site: string, name: string, args: unknown): Promise<Prepared>,
 *   load(file: string): Promise<{default: {run(args: unknown): unknown}}>,
 * }} SiteTools
 */

/**
 * Makes the prototype of `sites`, on which any path is a helper: sites.shop.find, and also
 * sites['example.com'].find or sites.example.com.find. The files are looked at only by a call.
 * @param {SiteTools} tools
 */
// biome-ignore lint/correctness/noUnusedVariables: called from Go
function savedSites(tools) {
  /**
   * @param {string[]} path
   * @param {unknown} args
   */
  async function call(path, args) {
    const { file, defaults } = await tools.prepare(path.slice(0, -1).join('.') || path[0], path[path.length - 1], args)
    try {
      const helper = (await tools.load(file)).default
      const isRecord = args == null || (typeof args === 'object' && args.constructor === {}.constructor)
      return await helper.run(isRecord ? { ...args, ...defaults } : args)
    } catch (thrown) {
      const error = thrown instanceof tools.Error ? thrown : new tools.Error(`${thrown}`, { cause: thrown })
      if (!error.message.includes(file)) error.message += `\n  in the helper ${file}`
      throw error
    }
  }

  /**
   * @param {string[]} path
   * @param {object} target
   * @returns {object}
   */
  const member = (path, target) =>
    new tools.Proxy(target, {
      get(_, key) {
        // What await, printing and JSON look for must not pass for a helper.
        const asked = typeof key === 'symbol' || key === 'then' || key === 'toJSON' || key in {}
        if (asked) return /** @type {any} */ (target)[key]
        const name = `sites.${[...path, key].join('.')}`
        return member([...path, key], { [name]: () => {} }[name])
      },
      apply: (_, __, [args]) => call(path, args),
    })

  return member([], {})
}
