// A tabrepl site helper: sites['127.0.0.1'].findProducts(args)

export default {
  version: 1,
  description: 'The products whose name has a word, with their stock.',
  params: { tab: 'Tab', query: { type: 'string', default: '' } },

  /** @param {{tab: tabrepl.Tab, query: string}} args */
  async run({ tab, query }) {
    // The request is the one that recon.discover found. Made from the page, it has the page's login.
    const search = async (/** @type {string} */ q) =>
      (await fetch(`/api/products?${new URLSearchParams({ q })}`)).json()
    const { products } = await tab.evaluate(search, { arg: query })
    return products
  },
}
