// Attributes as they are now, rather than as the markup had them.

import { isPassword, shownValue } from './states.js'

const maxAttribute = 2000
const flags = /** @type {const} */ (['checked', 'selected'])

/**
 * @param {Element} element
 * @returns {Record<string, string>} without styles and handlers, with addresses made absolute and passwords masked
 */
export function liveAttributes(element) {
  /** @type {Record<string, string>} */
  const attributes = Object.create(null)
  // Frameworks copy a field's value into attributes.
  const password = isPassword(element) && /** @type {HTMLInputElement} */ (element).value
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? ''
    if (name === 'style' || name === 'srcdoc' || name.startsWith('on')) continue
    if (password && name !== 'type' && value.includes(password)) continue
    attributes[name] = name === 'href' || name === 'src' ? addressOf(element, name) : value.slice(0, maxAttribute)
  }
  if (element.matches('input,textarea,select')) {
    const value = shownValue(element, '')
    if (value !== undefined) attributes.value = value
  }
  for (const flag of flags) {
    const state = /** @type {HTMLInputElement & HTMLOptionElement} */ (element)[flag]
    if (state === true) attributes[flag] = ''
    else if (state === false) delete attributes[flag]
  }
  return attributes
}

/**
 * @param {Element} element
 * @param {string} attribute
 * @returns {string} the absolute address; of inline data, only its kind
 */
export function addressOf(element, attribute) {
  const address = (element instanceof HTMLImageElement && element.currentSrc) || element.getAttribute(attribute) || ''
  if (/^\s*data:/i.test(address)) return `${address.slice(0, 40).split(/[;,]/)[0]},…`
  return URL.parse(address, element.baseURI)?.href ?? address
}
