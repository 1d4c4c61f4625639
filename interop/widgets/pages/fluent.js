// Fluent UI declares its roles and states through ElementInternals, so none is in an attribute.
import { setTheme } from '@fluentui/web-components'
import '@fluentui/web-components/web-components.js'
import { webLightTheme } from '@fluentui/tokens'

setTheme(webLightTheme)
const field = (label, control) =>
  `<fluent-field label-position="after"><label slot="label">${label}</label>${control}</fluent-field>`
document.querySelector('main').innerHTML = `<form>
  <fluent-text-input name="name">Name</fluent-text-input>
  ${field('Gift wrap', '<fluent-checkbox slot="input" name="gift"></fluent-checkbox>')}
  ${field('Newsletter', '<fluent-switch slot="input" name="news"></fluent-switch>')}
  <fluent-radio-group name="plan" value="free" aria-label="Plan">
    ${field('Free', '<fluent-radio slot="input" value="free"></fluent-radio>')}
    ${field('Pro', '<fluent-radio slot="input" value="pro"></fluent-radio>')}
  </fluent-radio-group>
  ${field(
    'Size',
    `<fluent-dropdown slot="input" name="size" placeholder="Choose"><fluent-listbox>
      <fluent-option value="s">Small</fluent-option><fluent-option value="l">Large</fluent-option>
    </fluent-listbox></fluent-dropdown>`,
  )}
  ${field('Volume', '<fluent-slider slot="input" name="volume" value="3" min="0" max="10" step="1"></fluent-slider>')}
  <fluent-toggle-button>Bold</fluent-toggle-button>
  <fluent-menu><fluent-menu-button slot="trigger">More</fluent-menu-button><fluent-menu-list>
    <fluent-menu-item>Copy</fluent-menu-item><fluent-menu-item role="menuitemcheckbox">Wrap</fluent-menu-item>
  </fluent-menu-list></fluent-menu>
  <fluent-progress-bar value="40" max="100"></fluent-progress-bar>
  <fluent-button disabled>Delete</fluent-button>
  <fluent-button type="submit">Send</fluent-button>
</form>`
let sent = null
document.querySelector('form').onsubmit = (event) => {
  event.preventDefault()
  sent = Object.fromEntries(new FormData(event.target))
}
window.state = () => sent
