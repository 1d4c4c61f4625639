// The ways in which pages keep rendered text from being seen, most often to leave it to screen readers.

import { drawsLigatures, generatedText, iconCharacters } from './names.js'
import { styleOf } from './style.js'
import { closest } from './tree.js'

/**
 * Whether a box is clipped or scaled to nothing, or put far off the page.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
export function isTuckedAway(element, box, style, position) {
  // A tiny box hides its content by overflow, and may still be a field that people reach through its label.
  if (box.width <= 1 && box.height <= 1) return /** @type {HTMLElement} */ (element).offsetWidth > 1
  if (/^inset\((50|100)%|^circle\(0(px|%)/.test(style.clipPath)) return true
  if (position === 'static' || position === 'sticky') return false
  const offPage = box.right + scrollX <= 0 || box.bottom + scrollY <= 0
  // The offsets tell it from a box that a scroller has carried away.
  if (offPage && Math.min(Number.parseFloat(style.left), Number.parseFloat(style.top)) < 0) return true
  return position !== 'relative' && /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'))
}

/**
 * Whether the element's own text is drawn as text.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isLegible(element, style) {
  if (style.fontSize === '0px' || Number.parseFloat(style.textIndent) < -500) return false
  if (drawsLigatures(element, style)) return false
  if (!/^rgba.*, 0\)$/.test(style.color)) return true
  // Transparent text shows through a gradient or an outline, or is laid over a picture of itself, as in a PDF viewer.
  if (style.position === 'absolute' || style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return true
  return element instanceof SVGElement || !!closest(element, (e) => styleOf(e).backgroundClip === 'text')
}

/**
 * The text that a style sheet puts in the flow before or after an element, such as a sign or a tick. A tooltip is laid
 * over the flow, and an icon is no text.
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function drawnText(element, pseudo) {
  const text = generatedText(element, pseudo).replace(iconCharacters, '')
  if (!/[^\s\u200b]/.test(text)) return ''
  const style = getComputedStyle(element, pseudo)
  const inFlow = style.position === 'static' || style.position === 'relative'
  const isIcon = /icon|symbols|awesome/i.test(style.fontFamily.split(',')[0])
  return inFlow && !isIcon && style.opacity !== '0' && isLegible(element, style) ? text : ''
}
