import flatpickr from 'flatpickr'
import 'flatpickr/dist/flatpickr.css'

document.querySelector('main').innerHTML = '<input aria-label="Departure"> <input aria-label="Return">'
const pickers = [...document.querySelectorAll('input')].map((input, i) =>
  flatpickr(input, { defaultDate: '2031-03-01', allowInput: i === 1 }),
)
window.state = () => pickers.map((picker) => picker.formatDate(picker.selectedDates[0], 'Y-m-d'))
