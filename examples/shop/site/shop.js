import { byId, stamp } from './dom.js'

const search = /** @type {HTMLInputElement} */ (byId('search'))
const checkout = /** @type {HTMLFormElement} */ (byId('checkout'))
/** @type {string[]} */
const cart = []

/** @param {string} name */
function addToCart(name) {
  cart.push(name)
  byId('cart').textContent = `In your cart: ${cart.join(', ')}.`
}

/** @param {{name: string, price: string, stock: number}} product */
function productItem({ name, price, stock }) {
  const { item, button } = stamp('product', 'b, span', [name, stock ? price : 'sold out'])
  button.disabled = !stock
  button.onclick = () => addToCart(name)
  item.draggable = stock > 0
  item.ondragstart = (event) => event.dataTransfer?.setData('text/plain', name)
  return item
}

/** @param {string} query */
async function findProducts(query) {
  return (await fetch(`/api/products?q=${encodeURIComponent(query)}`)).json()
}

async function showProducts() {
  const query = search.value
  const { products } = await findProducts(query)
  if (query === search.value) byId('products').replaceChildren(...products.map(productItem))
}

search.oninput = showProducts
byId('cart').ondragover = (event) => event.preventDefault()
byId('cart').ondrop = (event) => addToCart(event.dataTransfer?.getData('text/plain') ?? '')
checkout.onsubmit = async (event) => {
  event.preventDefault()
  const order = await (await fetch('/api/orders', { method: 'POST', body: new FormData(checkout) })).json()
  byId('thanks').textContent = `Thanks, ${order.customer}. Order placed as number ${order.id}.`
  console.info('order placed', order)
}

// WebMCP, where the browser has it.
const { modelContext } = /** @type {any} */ (document)
modelContext?.registerTool({
  name: 'find_products',
  description: 'Finds products by a part of their name.',
  inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  annotations: { readOnlyHint: true },
  execute: (/** @type {{query: string}} */ { query }) => findProducts(query),
})
await showProducts()
