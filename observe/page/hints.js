// Something to go by where the page gives no name or states.

import { editorAround } from './editors.js'
import { drawsLigatures } from './names.js'
import { words } from './roles.js'
import { isMasked, styleOf } from './style.js'
import { parentOf, shadowOf, walk } from './tree.js'
import { hasArea, textOf, tidy } from './visible.js'

const maxHint = 40
const boxes = '[type=checkbox],[type=radio]'
const rows = 'li,tr,[role=row],[role=listitem]'
const maxRun = 60
const maxTip = 200
const shapes = words('rect circle ellipse path polygon')
const wordCharacter = /[\p{L}\p{N}]/u
/** A state stands alone or follows what it is the state of. After other words it is none: text-current, not-active. */
const stateStart = '(?<=(?:^|\\s)(?:is[-_])?|--|(?:item|link|tab|page|row|cell|option|day|date|node|state|Mui)[-_]+)'
const chosenClass = new RegExp(`${stateStart}(active|selected|current)(?!\\S)`)
const stateClass = new RegExp(`${stateStart}(on|checked|open|unread|done|completed?|disabled|error)(?!\\S)`, 'g')
/** A hash, a variant or a state says nothing of what a control is for. */
const muteClass = /(^|[-_])(?=[a-z]*\d[a-z\d]*[a-z])[a-z\d]{6,}$|^css-|--|focus|active|disabled/
const iconClass =
  /^(?:fa|bi|mdi|ti|ri|pi|bx|ph|lucide|feather|octicon|glyphicon|codicon|anticon|\w*-?icon|ico)[-_]+(.+)$|^(.{3,}?)(?<!btn|button|[-_])[-_]+icon$|^Mui\w+-(\w+)Icon$/i
const iconVariant =
  /^(solid|regular|light|brands|fw|spin|lg|sm|xs|md|\dx|small|large|only|button|btn|wrapper|container|root|(fontSize|color)[A-Z]\w+)$/i

/**
 * @param {Element} element
 * @returns {[string, string] | undefined} the kind of hint and its text
 */
export function hintOf(element) {
  const isField = element.matches('input,select,textarea,[contenteditable]')
  const hints = {
    icon: () => iconIn(element),
    editor: () => isField && editorAround(element)?.classList[0],
    placeholder: () =>
      isField &&
      (element.getAttribute('data-placeholder') ?? element.firstElementChild?.getAttribute('data-placeholder')),
    near: () => (isField ? textBeside(element) : ''),
    href: () => element.getAttribute('href')?.replace(/^(#|javascript:.*)$/, ''),
    testid: () => element.getAttribute('data-testid'),
    name: () => element.getAttribute('name'),
    id: () => element.getAttribute('id')?.replace(/.*(\d{3}|:).*/, ''),
    class: () =>
      [...element.classList].filter((name) => !muteClass.test(name)).join(' ') || element.getAttribute('class'),
  }
  for (const [kind, find] of Object.entries(hints)) {
    const text = tidy(find() || '')
    if (text) return [kind, tidy(text.slice(0, maxHint))]
  }
  const beside = textBeside(element)
  return beside ? ['near', beside] : undefined
}

/**
 * @param {Element} element a control
 * @param {string} name
 * @returns {[string, string] | undefined} its title, if its name is only a symbol
 */
export function symbolHint(element, name) {
  const title = name.length <= 3 && !wordCharacter.test(name) && tidy(element.getAttribute('title') ?? '')
  const isAnchor = title && /^#./.test(element.getAttribute('href') ?? '') // the ¶ beside every heading
  return title && title !== name && !isAnchor ? ['title', tidy(title.slice(0, maxHint))] : undefined
}

/**
 * Menus, page numbers and chips mostly mark the chosen one by a class alone.
 * @param {Element} element
 */
export function isChosen(element) {
  const names = element.getAttribute('class')
  return !!names && chosenClass.test(names) && element.ariaSelected !== 'false'
}

/**
 * With no role, a control has only its class to say that it is chosen, unread or done.
 * @param {Element} element
 * @param {Record<string, unknown>} control
 * @returns {object | null} fields to add to it
 */
export function stateClasses(element, { states, hint }) {
  if (isChosen(element)) return { states: { ...Object(states), selected: true } }
  const found = !hint && element.getAttribute('class')?.match(stateClass)
  return found ? { hint: ['class', found.join(' ')] } : null
}

/**
 * @param {Element} element
 * @returns {string} what a mark with no content stands for, by its tooltip: a coloured dot, or a bar of a chart
 */
export function tipOf(element) {
  const first = element.firstChild
  const tip = first
    ? shapes.has(element.localName) && element.querySelector('title')?.textContent
    : element.getAttribute('title')
  return tip && !shadowOf(element) && hasArea(element) ? tidy(tip.slice(0, maxTip)) : ''
}

/**
 * @param {Element} control
 * @param {(icon: Element) => boolean} [isShown]
 * @returns {string} the name of the first icon that it shows
 */
export function iconIn(control, isShown = (icon) => icon.checkVisibility({ visibilityProperty: true })) {
  let icon = ''
  let holder = ''
  let visits = 0
  walk(control, (node) => {
    if (icon || ++visits > 30) return false
    if (!(node instanceof Element)) return false
    const name = iconName(node)
    if (name && isShown((node instanceof SVGUseElement && node.ownerSVGElement) || node)) icon = name
    // A class such as header-icon may only say where the icon in it goes.
    if (icon && node.firstElementChild && node.classList.contains(`${icon}-icon`)) [holder, icon] = [holder || icon, '']
    return true
  })
  return icon || holder
}

/**
 * An icon that is a cell's whole value says nothing while it is faded out or of no size.
 * @param {Element} icon
 */
export function isSeen(icon) {
  return icon.checkVisibility({ opacityProperty: true }) && hasArea(icon)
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
    const icon = match?.[1] ?? match?.[2] ?? match?.[3]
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
  const isBox = element.matches(boxes)
  for (let level = 0; node && node !== document.body && level < 3; level++, node = parentOf(node)) {
    const sides = /** @type {const} */ (['previousSibling', 'nextSibling'])
    for (const side of isBox && leadsItsWords(node) ? sides.toReversed() : sides) {
      let sibling = node[side]
      for (let steps = 0; sibling && steps < 4; steps++, sibling = sibling[side]) {
        const text =
          sibling instanceof Element
            ? textOf(sibling, 200, (_, style) => isMasked(style))
            : sibling instanceof Text && tidy(sibling.data)
        if (!text || !wordCharacter.test(text)) continue
        // The words of the next row are about that row.
        if (sibling instanceof Element && sibling.matches(rows) && sibling.querySelector('input,select,textarea')) break
        return tidy(side === 'previousSibling' ? text.slice(-maxHint) : text.slice(0, maxHint))
      }
    }
  }
  return ''
}

/**
 * In a run of boxes and words, each box but the first or last has words on both sides. The end of the run says which are its own.
 * @param {Element} box a checkbox or radio button, or its wrapper
 */
function leadsItsWords(box) {
  let hasWords = false
  for (let node = box.nextSibling, steps = 0; node && steps < maxRun; node = node.nextSibling, steps++) {
    if (node.nodeName === 'BR') break
    if (node instanceof Element && (node.matches(boxes) || node.querySelector(boxes))) hasWords = false
    else if (!(node instanceof Comment)) hasWords ||= wordCharacter.test(node.textContent ?? '')
  }
  return hasWords
}
