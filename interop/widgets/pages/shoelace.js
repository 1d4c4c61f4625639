import '@shoelace-style/shoelace/dist/shoelace.js'
import '@shoelace-style/shoelace/dist/themes/light.css'

document.querySelector('main').innerHTML = `<form>
  <sl-input name="name" label="Name" value="old"></sl-input>
  <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
  <sl-checkbox name="gift">Gift wrap</sl-checkbox>
  <sl-switch name="news" checked>Newsletter</sl-switch>
  <sl-radio-group name="plan" label="Plan" value="free"><sl-radio value="free">Free</sl-radio><sl-radio value="pro">Pro</sl-radio></sl-radio-group>
  <sl-button disabled>Delete</sl-button>
  <sl-button id="review">Review</sl-button>
  <sl-dialog label="Review"><sl-input name="note" label="Note"></sl-input><sl-button type="submit">Send</sl-button></sl-dialog>
</form>`
let sent = null
document.querySelector('#review').onclick = () => document.querySelector('sl-dialog').show()
document.querySelector('form').onsubmit = (event) => {
  event.preventDefault()
  sent = Object.fromEntries(new FormData(event.target))
}
window.state = () => sent
