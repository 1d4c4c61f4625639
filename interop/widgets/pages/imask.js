import IMask from 'imask'

const masks = Object.entries({
  Phone: { mask: '+{1} (000) 000-0000', lazy: false },
  Amount: { mask: Number, thousandsSeparator: ',', radix: '.', scale: 2, padFractionalZeros: true },
  Expiry: { mask: '00/00' },
}).map(([ariaLabel, options]) => {
  const input = Object.assign(document.createElement('input'), { ariaLabel })
  document.querySelector('main').append(input)
  return IMask(input, options)
})
window.state = () => masks.map((mask) => mask.unmaskedValue)
