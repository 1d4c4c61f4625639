// The ways in which pages keep rendered text from being seen, most often to leave it to screen readers.

import { drawsLigatures, generatedText, iconCharacters } from './names.js'
import { isMasked, styleOf } from './style.js'
import { closest, isSameKind, parentOf } from './tree.js'

/**
 * Whether a box is clipped or scaled to nothing, turned away, or put off the page.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 * @param {{x: number, y: number}} scroll of the window, which is costly to ask for
 */
export function isTuckedAway(element, box, style, position, scroll) {
  const laidOut = /** @type {HTMLElement} */ (element)
  const narrow = box.width <= 1
  const flat = box.height <= 1
  if ((narrow && laidOut.offsetWidth > 1) || (flat && laidOut.offsetHeight > 1)) return true
  // A tiny box hides its content by overflow, and may still be a field that people reach through its label.
  if (narrow && flat) return false
  const clipPath = style.clipPath
  if (clipPath !== 'none' && /^inset\((50|100)%( round |\))|^circle\(0(px|%)/.test(clipPath)) return true
  if (position === 'static' || position === 'sticky') return false
  const offPage = box.right + scroll.x <= 0 || box.bottom + scroll.y <= 0
  if (offPage && isPutOff(element, style)) return true
  if (position === 'relative') return false
  // In the flow, a box that is clipped from one side is content that scrolling will reveal.
  if (/^inset\([^)]*\b100%/.test(clipPath) || /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip')))
    return true
  return (!narrow && !flat && isSlidOut(laidOut, box)) || facesAway(element, style)
}

/**
 * Tells a box that its offsets have put off the page from one that they only nudge, and that scrolling will bring back.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isPutOff(element, style) {
  const offset = Math.min(Number.parseFloat(style.left), Number.parseFloat(style.top))
  if (!(offset < 0)) return false
  const isScrolled = (/** @type {Element} */ above) =>
    above !== document.scrollingElement && (above.scrollTop !== 0 || above.scrollLeft !== 0)
  return offset < -500 || (style.direction === 'ltr' && !closest(element, isScrolled))
}

/**
 * Whether a positioned box lies wholly outside the one that holds it and cuts off its overflow, as a caption does until
 * it slides in.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 */
function isSlidOut(element, box) {
  const holder = element.offsetParent
  if (!holder || holder === document.body) return false
  const { overflowX, overflowY, display } = styleOf(holder)
  if (display === 'inline' || display.startsWith('table-row')) return false // these cut nothing off
  const [cutsX, cutsY] = [overflowX, overflowY].map((overflow) => overflow === 'hidden' || overflow === 'clip')
  if (!cutsX && !cutsY) return false
  const { left, top, right, bottom } = holder.getBoundingClientRect()
  const isPast = (cutsX && box.left >= right) || (cutsY && box.top >= bottom)
  const isBefore = (cutsX && box.right <= left) || (cutsY && box.bottom <= top)
  const spills = () => element.scrollWidth > element.offsetWidth || element.scrollHeight > element.offsetHeight
  // The rows of a list that a script scrolls are out of sight only for now.
  return (isPast || (isBefore && !spills())) && !isOneOfRows(element)
}

/** @param {Element} element */
function isOneOfRows(element) {
  return [element.previousElementSibling, element.nextElementSibling].some((other) => isSameKind(element, other))
}

/**
 * Whether it is the far side of a card that flips.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function facesAway(element, style) {
  if (style.backfaceVisibility !== 'hidden') return false
  const turn = new DOMMatrix()
  for (let above = /** @type {Element | null} */ (element); above; above = parentOf(above)) {
    const { transform, transformStyle, rotate } = styleOf(above)
    if (above !== element && transformStyle !== 'preserve-3d') break
    if (rotate !== 'none') return false
    turn.preMultiplySelf(new DOMMatrix(transform))
  }
  return turn.m33 < 0
}

/**
 * Whether the element's own text is drawn as text.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isLegible(element, style) {
  // A drawing has units of its own.
  if (Number.parseFloat(style.fontSize) <= (element instanceof SVGElement ? 0 : 1)) return false
  const indent = style.textIndent
  if (indent !== '0px' && isIndentedAway(indent, style)) return false
  if (drawsLigatures(element, style) || isMasked(style)) return false
  if (!/^rgba.*, 0\)$/.test(style.webkitTextFillColor)) return true
  // Transparent text shows through a gradient or an outline, or is laid over a picture of itself, as in a PDF viewer.
  if (style.position === 'absolute' || style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return true
  return element instanceof SVGElement || !!closest(element, (e) => styleOf(e).backgroundClip === 'text')
}

/**
 * @param {string} indent
 * @param {CSSStyleDeclaration} style
 */
function isIndentedAway(indent, style) {
  const amount = Number.parseFloat(indent)
  if (!indent.endsWith('%')) return amount < -500 || amount > 5000
  return Math.abs(amount) >= 100 && style.textWrapMode === 'nowrap'
}

/**
 * The text that a style sheet puts in the flow before or after an element, such as a sign or a tick. A tooltip is laid
 * over the flow, and an icon is no text.
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function drawnText(element, pseudo) {
  const generated = generatedText(element, pseudo)
  if (!generated) return ''
  const text = generated.replace(iconCharacters, '')
  if (!/[^\s\u200b]/.test(text)) return ''
  const style = styleOf(element, pseudo)
  const inFlow = style.position === 'static' || style.position === 'relative'
  const isIcon = /icon|symbols|awesome/i.test(style.fontFamily.split(',')[0])
  return inFlow && !isIcon && style.opacity !== '0' && isLegible(element, style) ? text : ''
}
