// MathML on one line. Its layout is its meaning, which the bare text of its parts would lose.

import { styleOf } from './style.js'
import { tidy } from './visible.js'

const maxDepth = 50

/**
 * @param {Element} math
 * @returns {string} the formula as its author wrote it, or else as it would be typed: (a+b)/2 + x^2
 */
export function formulaOf(math) {
  const source = math.getAttribute('alttext') || math.querySelector('annotation[encoding$="tex" i]')?.textContent
  return tidy(source || typed(math, 0))
}

/**
 * @param {Element} element
 * @param {number} depth
 * @returns {string}
 */
function typed(element, depth) {
  if (/^(annotation|mphantom)/.test(element.localName)) return ''
  if (/^m(space|text)$/.test(element.localName)) return ` ${element.textContent} `
  if (!element.firstElementChild || depth > maxDepth) return element.textContent?.trim() ?? ''
  const parts = [...element.children].map((child) => typed(child, depth + 1))
  const [a, b, c] = [0, 1, 2].map((i) => grouped(parts[i] ?? ''))
  switch (element.localName) {
    case 'mfrac':
      return ` ${a}/${b} `
    case 'msup':
    case 'mover':
      return `${a}^${b} `
    case 'msub':
    case 'munder':
      return `${a}_${b} `
    case 'msubsup':
    case 'munderover':
      return `${a}_${b}^${c} `
    case 'msqrt':
      return `√${grouped(parts.join(''))} `
    case 'mroot':
      return `${a}^(1/${b}) `
    case 'mtr':
      return parts.join(', ')
    case 'mtable':
      return parts.join('; ')
  }
  return parts.join('')
}

/** @param {string} part */
function grouped(part) {
  const bare = part.trim()
  return /^(.?|[\d.]+)$/u.test(bare) ? bare : `(${bare})`
}

/**
 * A typesetter draws a formula in boxes whose order means nothing, and keeps MathML beside them for screen readers.
 * @param {Element} element
 * @returns {Element | undefined} that MathML, if the element is such a drawing
 */
export function mathDrawnBy(element) {
  if (element.ariaHidden !== 'true' || element.localName === 'img') return
  for (const other of [element.previousElementSibling, element.nextElementSibling]) {
    const math = other?.firstElementChild
    if (math?.localName === 'math' && other && styleOf(other).position === 'absolute') return math
  }
}
