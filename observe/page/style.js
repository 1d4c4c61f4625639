// Computed styles. Making the object costs as much as reading three properties of it, and it is live, so it is kept.

/** @type {WeakMap<Element, CSSStyleDeclaration>[]} */
const [own, before, after] = [new WeakMap(), new WeakMap(), new WeakMap()]

/**
 * @param {Element} element
 * @param {'::before' | '::after'} [pseudo]
 */
export function styleOf(element, pseudo) {
  const styles = !pseudo ? own : pseudo === '::before' ? before : after
  let style = styles.get(element)
  if (!style) {
    style = getComputedStyle(element, pseudo)
    styles.set(element, style)
  }
  return style
}

/**
 * Whether text is drawn as a password's is.
 * @param {CSSStyleDeclaration} style
 */
export function isMasked(style) {
  const { webkitTextSecurity } = /** @type {{webkitTextSecurity?: string}} */ (style)
  return !!webkitTextSecurity && webkitTextSecurity !== 'none'
}
