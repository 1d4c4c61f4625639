// What has a box, and so can be acted on, but is not there for a person to see.

import { closest } from '../../observe/page/tree.js'
import { isInline } from '../../observe/page/visible.js'

/**
 * A message that waits in the page, transparent or folded shut, has not been shown. What is transparent below the fold
 * is taken to fade in as it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isPutAway(element, style) {
  if (style.opacity === '0') return style.position === 'fixed' || element.getBoundingClientRect().top <= innerHeight
  if (style.overflowY === 'visible' || isInline(style.display) || element.matches('html,body')) return false
  if (element.getBoundingClientRect().height > 0) return false
  // A positioned descendant can escape the fold.
  return ![...element.querySelectorAll('*')].some((inner) => {
    const { position } = getComputedStyle(inner)
    return position === 'fixed' || (position === 'absolute' && style.position === 'static')
  })
}

/**
 * A field is often transparent itself, over a drawing of it.
 * @param {Element} element
 */
export function isUnseen(element) {
  const hides = (/** @type {Element} */ above) =>
    !above.matches('input,select') && isPutAway(above, getComputedStyle(above))
  return closest(element, hides) !== null
}
