import Sortable from 'sortablejs'

const list = (items) => `<ul>${items.map((item) => `<li style="padding:12px;cursor:grab">${item}</li>`).join('')}</ul>`
document.querySelector('main').innerHTML = list(['Ann', 'Bob', 'Cy']) + list(['One', 'Two', 'Three'])
const lists = [...document.querySelectorAll('ul')]
// The first uses native drag and drop, and the second follows the pointer.
for (const [i, element] of lists.entries()) Sortable.create(element, { animation: 150, forceFallback: i === 1 })
window.state = () => lists.map((element) => [...element.children].map((item) => item.textContent).join())
