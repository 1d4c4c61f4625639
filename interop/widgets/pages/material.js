import '@material/web/all.js'

document.querySelector('main').innerHTML = `<form>
  <md-tabs aria-label="Steps"><md-primary-tab>Cart</md-primary-tab><md-primary-tab>Pay</md-primary-tab></md-tabs>
  <md-outlined-text-field name="name" label="Name"></md-outlined-text-field>
  <md-outlined-select name="size" label="Size">
    <md-select-option value="s"><div slot="headline">Small</div></md-select-option>
    <md-select-option value="l"><div slot="headline">Large</div></md-select-option>
  </md-outlined-select>
  <label><md-checkbox name="gift" aria-label="Gift wrap"></md-checkbox>Gift wrap</label>
  <md-radio id="free" name="plan" value="free" checked></md-radio><label for="free">Free</label>
  <md-radio id="pro" name="plan" value="pro"></md-radio><label for="pro">Pro</label>
  <md-filled-button>Send</md-filled-button>
</form>`
let sent = null
document.querySelector('form').onsubmit = (event) => {
  event.preventDefault()
  sent = { ...Object.fromEntries(new FormData(event.target)), step: document.querySelector('md-tabs').activeTabIndex }
}
window.state = () => sent
