// Something to go by for a control that has no name.

import { drawsLigatures } from './names.js'
import { styleOf } from './style.js'
import { parentOf, walk } from './tree.js'
import { textOf, tidy } from './visible.js'

const maxHint = 40
const iconClass =
  /^(?:fa|bi|mdi|ti|ri|pi|bx|ph|lucide|feather|octicon|glyphicon|codicon|anticon|\w*-?icon|ico)[-_]+(.+)$|^(.+?)[-_]+icon$/i
const iconVariant =
  /^(solid|regular|light|brands|fw|lg|sm|xs|md|\dx|small|large|only|button|btn|wrapper|container|root)$/i

/**
 * @param {Element} element
 * @returns {[string, string] | undefined} the kind of hint and its text
 */
export function hintOf(element) {
  const isField = element.matches('input,select,textarea,[contenteditable]')
  const hints = {
    icon: () => iconIn(element),
    near: () => (isField ? textBeside(element) : ''),
    href: () => element.getAttribute('href')?.replace(/^(#|javascript:.*)$/, ''),
    testid: () => element.getAttribute('data-testid'),
    name: () => element.getAttribute('name'),
    id: () => element.getAttribute('id')?.replace(/.*(\d{3}|:).*/, ''),
    class: () => element.getAttribute('class'),
  }
  for (const [kind, find] of Object.entries(hints)) {
    const text = tidy(find() ?? '')
    if (text) return [kind, tidy(text.slice(0, maxHint))]
  }
  const beside = textBeside(element)
  return beside ? ['near', beside] : undefined
}

/** @param {Element} control */
function iconIn(control) {
  let icon = ''
  let visits = 0
  walk(control, (node) => {
    if (icon || ++visits > 30) return false
    if (node instanceof Element) icon = iconName(node)
    return true
  })
  return icon
}

/** @param {Element} element */
function iconName(element) {
  const declared = element.getAttribute('data-icon') ?? element.getAttribute('icon')
  if (declared) return declared
  if (element.localName.endsWith('-icon')) return element.getAttribute('name') ?? element.textContent ?? ''
  if (drawsLigatures(element, styleOf(element))) return element.textContent ?? ''
  if (element.localName === 'svg' && element.hasAttribute('data-testid'))
    return element.getAttribute('data-testid') ?? ''
  if (element.localName === 'use' || element.localName === 'img') {
    const source = element.getAttribute('href') ?? element.getAttribute('xlink:href') ?? element.getAttribute('src')
    const file = source?.startsWith('data:')
      ? ''
      : source
          ?.replace(/\?[^#]*/, '')
          .split(/[/#]/)
          .pop()
    if (file) return file.replace(/\.\w+$/, '').replace(/^icon[-_]/, '')
  }
  for (const name of element.classList) {
    const match = iconClass.exec(name)
    const icon = match?.[1] ?? match?.[2]
    if (icon && !iconVariant.test(icon)) return icon
  }
  return ''
}

/**
 * The nearest text before the element, or else after it, within a few levels.
 * @param {Element} element
 */
function textBeside(element) {
  let node = /** @type {Element | null} */ (element)
  for (let level = 0; node && node !== document.body && level < 3; level++, node = parentOf(node)) {
    for (const side of /** @type {const} */ (['previousSibling', 'nextSibling'])) {
      let sibling = node[side]
      for (let steps = 0; sibling && steps < 4; steps++, sibling = sibling[side]) {
        const text = sibling instanceof Element ? textOf(sibling, 200) : sibling instanceof Text && tidy(sibling.data)
        if (text) return tidy(side === 'previousSibling' ? text.slice(-maxHint) : text.slice(0, maxHint))
      }
    }
  }
  return ''
}
