// Blocks of code, as highlighters and editors build them.

import { styleOf } from './style.js'

const languageClass = /(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]+)/

/**
 * @param {Element} block
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} whether it is laid out as a pre is, and holds only text
 */
export function isCodeBlock(block, style) {
  const keepsLines = style.whiteSpaceCollapse === 'preserve' || placesLines(block, style)
  if (!keepsLines || !block.firstChild || !style.fontFamily.includes('monospace')) return false
  return !block.matches('tr,td,th,textarea,[role$=cell]') && !block.querySelector('table,[role=row],h1,h2,h3,pre,input')
}

/**
 * An editor may put each line in its place by script, and space it with no-break spaces.
 * @param {Element} block
 * @param {CSSStyleDeclaration} style
 */
function placesLines(block, style) {
  const line = style.position === 'absolute' && block.firstElementChild
  return !!line && style.textWrapMode === 'nowrap' && styleOf(line).position === 'absolute'
}

/**
 * A gutter is kept out of what a person copies.
 * @param {Element} element one inside a block of code
 * @param {CSSStyleDeclaration} style
 */
export function isLineNumber(element, style) {
  return style.userSelect === 'none' && !element.firstElementChild && /^\s*\d+\s*$/.test(element.textContent ?? '')
}

/** @param {Element} line a block inside a block of code */
export function isEmptyLine(line) {
  const only = line.firstChild
  if (!(only instanceof Element)) return !only && line.clientHeight > 4
  return !only.nextSibling && isLineNumber(only, styleOf(only))
}

/**
 * @param {Element} block
 * @returns {string} its language, which highlighters state on it, just inside it or just around it
 */
export function languageOf(block) {
  for (const element of [block.querySelector('code'), block, block.parentElement, block.parentElement?.parentElement]) {
    const stated = element?.getAttribute('data-language') ?? element?.getAttribute('data-lang')
    const language = stated?.match(/^[\w+#]+$/)?.[0] ?? element?.getAttribute('class')?.match(languageClass)?.[1]
    if (language) return language
  }
  return ''
}
