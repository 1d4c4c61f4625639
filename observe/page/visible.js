// What a person can see of an element, and its text.

import { formulaOf } from './math.js'
import { words } from './roles.js'
import { standIn } from './standins.js'
import { styleOf } from './style.js'
import { childrenOf, parentOf } from './tree.js'

/** Elements whose children are never shown as text. */
export const opaqueTags = words(`script style noscript template head title desc metadata defs iframe frame object
  embed canvas video audio textarea select datalist`)

/**
 * Collapses white space, and drops what cannot be seen or sent: zero-width spaces, soft hyphens and lone surrogates.
 * @param {string} text
 */
export function tidy(text) {
  if (!/[^!-~ ]|^ | $| {2}/.test(text)) return text
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toWellFormed()
}

/**
 * Whether the element is rendered with some area. Being scrolled away, covered or transparent does not count against
 * it. An input is as visible as what stands in for it.
 * @param {Element} element
 * @returns {boolean}
 */
export function isVisible(element) {
  if (hasArea(element)) return true
  if (element instanceof HTMLInputElement) return standIn(element) !== null
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) {
    const select = element.closest('select')
    return !!select && !element.hidden && isVisible(select)
  }
  if (/** @type {{editContext?: unknown}} */ (element).editContext)
    return element.checkVisibility({ visibilityProperty: true })
  if (element instanceof HTMLAreaElement) return imageOf(element) !== null
  const { display, overflow } = styleOf(element)
  if (display !== 'contents' && (overflow !== 'visible' || !element.checkVisibility())) return false
  // With no box of its own, it shows through its children: floats, say.
  return childrenOf(element).some((child) => (child instanceof Element ? isVisible(child) : isTextVisible(child)))
}

/** @param {Element} element */
export function hasArea(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false
  const box = element.getBoundingClientRect()
  return box.width > 0 && box.height > 0
}

/** @param {Node} node */
function isTextVisible(node) {
  const parent = parentOf(node)
  if (!(node instanceof Text) || !parent || styleOf(parent).visibility !== 'visible') return false
  const box = textBox(node)
  return box.width > 0 && box.height > 0
}

const range = new Range()

/** @param {Text} text */
export function textBox(text) {
  range.selectNodeContents(text)
  return range.getBoundingClientRect()
}

/**
 * Whether a margin parts two words that follow each other on a line with no space between them.
 * @param {Text} before
 * @param {Text} after
 * @param {string} text that of after
 */
export function areApart(before, after, text) {
  if (!/^[\p{L}\p{N}\p{Sc}]/u.test(text) || !/[\p{L}\p{N}:%]/u.test(before.data.slice(-1))) return false
  if (before.nextSibling === after) return false
  range.selectNodeContents(before)
  const a = [...range.getClientRects()].at(-1)
  range.selectNodeContents(after)
  const b = range.getClientRects()[0]
  return (
    !!a && !!b && b.top < a.bottom - 2 && a.top < b.bottom - 2 && Math.max(b.left - a.right, a.left - b.right) > 2.5
  )
}

/**
 * @param {HTMLAreaElement} area
 * @returns {HTMLImageElement | null} the visible image that uses the area's map
 */
export function imageOf(area) {
  const name = area.closest('map')?.name
  return [...document.images].find((image) => image.useMap === `#${name}` && hasArea(image)) ?? null
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Node[]} the flat-tree children that can be rendered
 */
export function shownChildren(element, style) {
  if (opaqueTags.has(element.localName) || style.contentVisibility === 'hidden') return []
  const children = childrenOf(element)
  if (!(element instanceof HTMLDetailsElement) || element.open) return children
  return children.filter((child) => child.nodeName === 'SUMMARY').slice(0, 1)
}

/**
 * A page that animates a word or a number gives each character a box, and it is still one word.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function displayOf(element, style) {
  const display = style.display
  const letter = display === 'inline-block' && onlyLetterIn(element)
  if (!letter) return display
  const own = textBox(letter)
  const touches = (/** @type {Node | null} */ sibling) => {
    const other = sibling instanceof Element && onlyLetterIn(sibling)
    const box = other && textBox(other)
    return box && Math.min(Math.abs(box.left - own.right), Math.abs(own.left - box.right)) < 1.5
  }
  return touches(element.nextSibling) || touches(element.previousSibling) ? 'inline' : display
}

/** @param {Element} element */
function onlyLetterIn(element) {
  let only = element.firstChild
  if (only instanceof Element && !only.nextSibling) only = only.firstChild
  return only instanceof Text && only.length === 1 && !only.nextSibling ? only : null
}

/** @param {string} display */
export function isInline(display) {
  return display === 'inline' || display === 'contents' || display.startsWith('ruby')
}

/**
 * The rendered text of an element on one line, through slots and shadow roots. Field values are not part of it.
 * @param {Element} root
 * @param {number} [limit] stop once about this many characters are gathered
 * @param {(element: Element, style: CSSStyleDeclaration) => boolean} [isLeftOut]
 * @param {(element: Element, style: CSSStyleDeclaration, before: string) => string[] | null} [around] gives text
 *   to put before and after an element's own, given the character before it
 */
export function textOf(root, limit = Number.POSITIVE_INFINITY, isLeftOut = undefined, around = undefined) {
  let text = ''
  let last = ''
  let endsInSpace = false // asking the text itself would copy all of it each time
  const add = (/** @type {string} */ more) => {
    text += more
    if (more) endsInSpace = more.endsWith(' ')
  }
  /** @type {(Element | string)[]} */
  const pending = [root]
  while (pending.length && text.length < limit) {
    const next = /** @type {Element | string} */ (pending.pop())
    if (typeof next === 'string') {
      add(next.slice(0, limit * 8).replace(/\s+/g, ' '))
      last = next.at(-1) ?? last
      continue
    }
    const style = styleOf(next)
    const display = displayOf(next, style)
    if (display === 'none' || isLeftOut?.(next, style)) continue
    if (!isInline(display) || next.localName === 'br') {
      if (!endsInSpace) add(' ')
      pending.push(' ')
      last = ' '
    }
    if (next.localName === 'math') {
      add(formulaOf(next))
      continue
    }
    if (next instanceof HTMLInputElement && /^(button|submit|reset)$/.test(next.type)) add(next.value)
    const visible = style.visibility === 'visible'
    const added = visible && around?.(next, style, last)
    if (added) {
      add(added[0])
      pending.push(added[1])
    }
    for (const child of shownChildren(next, style).reverse()) {
      if (child instanceof Element) pending.push(child)
      else if (visible && child instanceof Text) pending.push(child.data)
    }
  }
  return tidy(text.slice(0, limit))
}
