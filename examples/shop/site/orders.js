import { byId, stamp } from './dom.js'

const { orders } = await (await fetch('/api/orders')).json()
for (const { id, customer, total } of orders) {
  const { item, button } = stamp('order', 'td', [id, customer, total])
  button.onclick = () => confirm(`Refund ${total} to ${customer}?`) && button.replaceWith('Refunded')
  byId('orders').append(item)
}
