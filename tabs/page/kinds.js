// The ways to say what kind of element something is, leaving aside which row or section it is in.

import { labelsOf } from '../../observe/page/names.js'
import { controlRoles, words } from '../../observe/page/roles.js'
import { ownText } from './bytext.js'
import { linesOf } from './lines.js'
import { testAttributes } from './query.js'

/** @typedef {import('./durable.js').Durable} Durable */

const maxText = 100
const maxParts = 8

/** Roles whose name is all the text in them, which comes and goes. */
const containers = words('row listitem paragraph')
/** Roles that say nothing alone of what the element does. */
const vague = words('button link img menuitem option tab treeitem cell gridcell paragraph')

/**
 * Whether a person wrote the value, and so whether it will be there tomorrow. A build tool's has digits, or no vowels.
 * @param {string | null} value
 * @returns {value is string}
 */
function isAuthored(value) {
  if (!value || value.length > 60 || /\d|^:|:$|^(css|sc|jsx|ng|_)[-_]?/i.test(value)) return false
  const parts = value.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean)
  const isNoise = (/** @type {string} */ part) =>
    /[^aeiouy]{5}|q(?!u|$|t|r)|(?!^js|js$)[jvxz][^aeiouyptc]/i.test(part) ||
    (part.length > 3 && !/[aeiouy]/i.test(part))
  return parts.length > 0 && !parts.some(isNoise) && parts.filter((part) => part.length < 3).length < 3
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} [operator]
 */
function attribute(name, value, operator = '=') {
  return `[${name}${operator}"${value.replace(/["\\]/g, '\\$&').replace(/\s/g, (space) => (space === ' ' ? space : `\\${space.charCodeAt(0).toString(16)} `))}"]`
}

/**
 * @param {Element} element
 * @returns {Generator<string>} selectors for what it is for, or shows
 */
function* meanings(element) {
  for (const name of ['data-action', 'data-icon', 'icon', 'name', 'autocomplete']) {
    const value = element.getAttribute(name)
    if (!isAuthored(value)) continue
    const choice = element.matches('input[type=radio],input[type=checkbox],button') && element.getAttribute('value')
    yield attribute(name, value) + (choice ? attribute('value', choice) : '')
  }
  const href = element.getAttribute('href')
  if (href && !/^(#?$|javascript:)/.test(href)) yield attribute('href', href)
  const source = element.getAttribute('src')
  if (source && URL.canParse(source, document.baseURI) && !/^(data|blob|about):/.test(source)) {
    const path = source.replace(/^(\w+:)?\/\/[^/]+/, '')
    if (path.length > 1) yield attribute('src', path, '$=')
  }
  if (element.matches('input[type=file],input[type=password]'))
    yield attribute('type', element.getAttribute('type') ?? '')
}

/** @param {Element} element */
function classesOf(element) {
  const names = [...element.classList].filter(
    (name) => isAuthored(name) && !/active|hover|focus|selected|open|loading|[:[]/i.test(name),
  )
  return names
    .slice(0, 3)
    .map((name) => `.${CSS.escape(name)}`)
    .join('')
}

/**
 * @param {Element} element
 * @returns {Generator<string>} selectors for the icon in it
 */
function* icons(element) {
  const parts = [...element.querySelectorAll('svg,use,path,img,i,span')].slice(0, maxParts)
  for (const part of parts) {
    for (const selector of meanings(part)) yield selector
    const testid = part.getAttribute('data-testid')
    if (isAuthored(testid)) yield attribute('data-testid', testid)
  }
  for (const part of parts) {
    const outline = part.getAttribute('d')
    if (outline) yield `path${attribute('d', outline.slice(0, 40), '^=')}`
  }
  for (const part of parts) if (classesOf(part)) yield classesOf(part)
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {boolean} inItem in which a test id is often the row's own, and so says less than a name
 * @returns {Generator<Durable>} the simplest first
 */
export function* kindsOf(element, role, name, inItem) {
  const testid = element.getAttribute(testAttributes.find((each) => element.hasAttribute(each)) ?? '')
  const isNamed = role && name && !containers.has(role)
  if (isAuthored(testid) && !(inItem && isNamed)) yield { testid }
  if (isNamed) yield { role, name }
  if (isAuthored(testid)) yield isNamed ? { testid, role, name } : { testid }

  const tag = CSS.escape(element.localName)
  /** @type {Durable} */
  const known = isNamed ? { role, name } : {}
  if (!role || role === 'paragraph' || (role === 'listitem' && !inItem)) {
    const [label] = labelsOf(element)
    if (label && element.hasAttribute('aria-label')) yield { label }
    const text = ownText(element, maxText + 1)
    const isWorded = text && text.length <= maxText && !element.querySelector('div,p,li,tr,input,button,a')
    if (isWorded) yield { text }
    if (isWorded) known.text = text
  }
  for (const selector of meanings(element)) yield { ...known, selector: tag + selector }
  if (role && !isNamed && !vague.has(role) && (inItem || !controlRoles.has(role))) yield { role }
  if (!name && element.childElementCount <= 2 && !element.textContent?.trim()) {
    for (const selector of icons(element)) yield { selector: `${tag}:has(${selector})` }
  }
  if (isAuthored(element.id)) yield { ...known, selector: `#${CSS.escape(element.id)}` }
  if (role && !isNamed && !vague.has(role)) yield { role }
  const header = role && !isNamed && element.querySelector('thead th,tr:first-child th,[role=columnheader]')
  if (header && ownText(header)) yield { role, has: { role: 'columnheader', name: ownText(header) } }
  if (classesOf(element)) {
    const title = !role && !known.text && linesOf(element, 1).find((line) => line.kind === 'name')?.text
    if (title && title.length <= maxText) yield { selector: tag + classesOf(element), has: { text: title } }
    yield { ...known, selector: tag + classesOf(element) }
  }
  if (isNamed && element.parentElement?.role === role) yield { ...known, selector: tag }
  if (!role && element.matches('canvas,video,audio,svg,pre,body,html')) yield { selector: tag }
}
