// A tabrepl site helper: sites['127.0.0.1'].placeOrder(args)

export default {
  version: 1,
  description: "Orders products by their names, and gives the order's number.",
  params: {
    tab: 'Tab',
    products: 'string[]',
    name: { type: 'string', description: "the customer's" },
    country: { type: 'string', enum: ['Norway', 'Peru', 'Japan'], default: 'Norway' },
  },

  /** @param {{tab: tabrepl.Tab, products: string[], name: string, country: string}} args */
  async run({ tab, products, name, country }) {
    await tab.goto('/')
    for (const product of products) {
      await tab.click({ role: 'button', name: 'Add to cart', within: { role: 'listitem', has: { text: product } } })
    }
    await tab.fill({ label: 'Name' }, name)
    await tab.select({ label: 'Country' }, country)
    await tab.click({ role: 'button', name: 'Place order' }, { until: { text: 'Order placed' } })
    const [thanks] = await tab.find({ text: /Order placed/ })
    return Number(thanks.text.match(/number (\d+)/)?.[1])
  },
}
