/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id))

/**
 * Copies a template, and puts the texts into the elements that the selector finds.
 * @param {string} id @param {string} selector @param {unknown[]} texts
 */
export function stamp(id, selector, texts) {
  const template = /** @type {HTMLTemplateElement} */ (byId(id))
  const item = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true))
  const slots = item.querySelectorAll(selector)
  for (const [i, text] of texts.entries()) slots[i].textContent = String(text)
  return { item, button: /** @type {HTMLButtonElement} */ (item.querySelector('button')) }
}
