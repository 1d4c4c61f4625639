import { useState } from 'react'
import { createRoot } from 'react-dom/client'

function Form() {
  const [form, setForm] = useState({ name: 'old', digits: '', day: '', size: 'S', gift: false })
  const bind = (key, read = (field) => field.value) => ({
    value: form[key],
    onChange: (event) => setForm({ ...form, [key]: read(event.target) }),
  })
  window.state = () => form
  return (
    <form>
      <input aria-label="Name" {...bind('name')} />
      <input aria-label="Digits" {...bind('digits', (field) => field.value.replace(/\D/g, ''))} />
      <input aria-label="Fixed" value="fixed" onChange={() => {}} />
      <input aria-label="Day" type="date" {...bind('day')} />
      <select aria-label="Size" {...bind('size')}>
        <option value="S">Small</option>
        <option value="L">Large</option>
      </select>
      <input aria-label="Gift" type="checkbox" checked={form.gift} {...bind('gift', (field) => field.checked)} />
      <input aria-label="Locked" type="checkbox" checked={false} onChange={() => {}} />
    </form>
  )
}
createRoot(document.querySelector('main')).render(<Form />)
