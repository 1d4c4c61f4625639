// Computed styles. Making the object costs as much as reading three properties of it, and it is live, so it is kept.

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const styles = new WeakMap()

/** @param {Element} element */
export function styleOf(element) {
  let style = styles.get(element)
  if (!style) {
    style = getComputedStyle(element)
    styles.set(element, style)
  }
  return style
}
