import { createRoot } from 'react-dom/client'
import Select from 'react-select'
import AsyncSelect from 'react-select/async'

const options = ['Niger', 'Nigeria', 'Norway', 'Peru'].map((label) => ({ label, value: label.toLowerCase() }))
const chosen = {}
const keep = (name) => (choice) => Object.assign(chosen, { [name]: [choice].flat().map((option) => option.value) })
const load = (text) =>
  new Promise((resolve) =>
    setTimeout(
      resolve,
      100,
      options.filter((option) => option.label.includes(text)),
    ),
  )
window.state = () => chosen
createRoot(document.querySelector('main')).render(
  <>
    <Select aria-label="Country" options={options} onChange={keep('country')} />
    <Select aria-label="Visited" isMulti options={options} onChange={keep('visited')} />
    <AsyncSelect aria-label="Remote" loadOptions={load} onChange={keep('remote')} menuPortalTarget={document.body} />
  </>,
)
