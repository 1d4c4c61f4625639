// Accessible names (https://www.w3.org/TR/accname-1.2/), following Chrome where it departs from the standard.

import { ariaOf } from './internals.js'
import { controlRoles, roleOf, words } from './roles.js'
import { hasAria, isPassword, shownValue } from './states.js'
import { isMasked, styleOf } from './style.js'
import { childrenOf, nativeLabels, referencedBy } from './tree.js'
import { isInline, opaqueTags, shownChildren, textOf, tidy } from './visible.js'

const maxName = 1000
const maxDepth = 100

/** Roles that take their name from what they hold. */
const namedByContent = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`)

const embeddedFields = words('textbox searchbox combobox listbox slider spinbutton progressbar meter')

/** Containers whose content is left out of an ancestor's name. */
const keptOutOfNames = words(`alert alertdialog application article banner complementary contentinfo dialog document
  feed figure form grid group log main marquee menu menubar navigation radiogroup search status tablist tabpanel timer
  toolbar tree treegrid`)

const captionTags = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['svg', 'title'],
])

/** Icon fonts draw with private-use characters, or with ligatures of words. */
export const iconCharacters = /\p{Co}/gu
const ligatureFont = /material (icons|symbols)/i

/**
 * @typedef {object} Naming the state of one computation
 * @property {Element} subject the element being named
 * @property {boolean} referenced inside an aria-labelledby, which is not followed twice
 * @property {boolean} hidden the referenced element is hidden, so hidden content counts
 * @property {boolean} generated whether ::before and ::after count
 */

/**
 * @param {Element} element
 * @param {string} [role]
 * @returns {string} its accessible name, without icon-font characters
 */
export function nameOf(element, role = roleOf(element)) {
  const only = role === 'link' && element.localName === 'a' && element.firstChild
  const plain = only instanceof Text && !only.nextSibling && !hasAria(element) && clean(only.data)
  if (plain && !isMasked(styleOf(element))) return plain
  // Generated content is costly to ask for, and on a link that has text it is decoration.
  const generated = role !== 'link' || !element.textContent?.trim()
  const naming = { subject: element, referenced: false, hidden: false, generated }
  const name =
    clean(authoredName(element, naming, 0)) ||
    (namedByContent.has(role) && clean(contentName(element, styleOf(element), naming, 0))) ||
    clean(element.getAttribute('title') ?? '')
  return name || clean(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '')
}

/**
 * The name that we report and remember: the accessible one, or else the text of an element that is a control only by
 * its listener or cursor.
 * @param {Element} element
 * @param {string} [role]
 */
export function reportedName(element, role = roleOf(element)) {
  if (controlRoles.has(role) || namedByContent.has(role)) return nameOf(element, role)
  const plain = role === '' || role === 'listitem' || role === 'paragraph'
  if (!plain) return nameOf(element, role)
  // The buttons of a card come and go with the pointer, and it is the same card.
  const isLeftOut = (/** @type {Element} */ inner) =>
    (inner !== element && roleOf(inner) === 'button') || isMasked(styleOf(inner))
  return (
    clean(element.getAttribute('aria-label') ?? '') || clean(textOf(element, 200, isLeftOut)) || nameOf(element, role)
  )
}

/**
 * @param {Element} element
 * @returns {string[]} the texts that label it: aria-labelledby, aria-label and each <label>
 */
export function labelsOf(element) {
  const naming = { subject: element, referenced: false, hidden: false, generated: true }
  const labels = nativeLabels(element).map((label) => referencedName(label, naming, 0))
  return [labelledByName(element, naming, 0), ariaOf(element, 'aria-label') ?? '', ...labels].map(clean).filter(Boolean)
}

/** @param {string} name */
function clean(name) {
  return (
    name &&
    tidy(name.slice(0, maxName * 8).replace(iconCharacters, ''))
      .slice(0, maxName)
      .toWellFormed()
  )
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @param {number} depth
 */
function labelledByName(element, naming, depth) {
  if (naming.referenced || !element.hasAttribute('aria-labelledby')) return ''
  return referencedBy(element, 'aria-labelledby')
    .map((label) => referencedName(label, { ...naming, referenced: true }, depth))
    .join(' ')
}

/**
 * @param {Element} label
 * @param {Naming} naming
 * @param {number} depth
 */
function referencedName(label, naming, depth) {
  const style = styleOf(label)
  const rendered = style.display === 'contents' || label.checkVisibility({ visibilityProperty: true })
  return partName(label, style, { ...naming, hidden: !rendered || label.ariaHidden === 'true' }, depth + 1)
}

/**
 * The name that attributes, labels or a caption give.
 * @param {Element} element
 * @param {Naming} naming
 * @param {number} depth
 * @returns {string}
 */
function authoredName(element, naming, depth) {
  const labelled = labelledByName(element, naming, depth)
  if (labelled.trim()) return labelled
  const label = ariaOf(element, 'aria-label')
  if (label?.trim()) return label
  if (depth === 0) {
    let text = ''
    for (const native of nativeLabels(element)) text += ` ${referencedName(native, naming, depth)}`
    if (text.trim()) return text
  }
  const tag = element.localName
  if (depth && element.matches('input[type=file]')) return ''
  if (tag === 'input') return inputName(/** @type {HTMLInputElement} */ (element))
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? ''
  if (tag === 'option' || tag === 'optgroup') return /** @type {HTMLOptionElement} */ (element).label
  const captionTag = captionTags.get(tag)
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`)
  if (!caption) return ''
  return tag === 'svg' ? (caption.textContent ?? '') : referencedName(caption, naming, depth)
}

/** @param {HTMLInputElement} input */
function inputName(input) {
  const value = input.getAttribute('value')
  switch (input.type) {
    case 'button':
      return value ?? ''
    case 'submit':
      return value ?? 'Submit'
    case 'reset':
      return value ?? 'Reset'
    case 'image':
      return input.alt || value || input.title || 'Submit'
    case 'file':
      return input.title || (input.multiple ? 'Choose Files' : 'Choose File')
  }
  return ''
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Naming} naming
 * @param {number} depth
 * @returns {string}
 */
function partName(element, style, naming, depth) {
  if (depth > maxDepth) return ''
  const role = roleOf(element)
  if (embeddedFields.has(role) && element !== naming.subject) {
    const value = isPassword(element) ? '' : shownValue(element, role)
    if (value) return ` ${value} `
  }
  const authored = authoredName(element, naming, depth)
  if (authored.trim()) return ` ${authored} `
  const content = contentName(element, style, naming, depth)
  const title = content.trim() || !(role || naming.referenced) ? null : element.getAttribute('title')
  return title ? ` ${title} ` : content
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Naming} naming
 * @param {number} depth
 */
function contentName(element, style, naming, depth) {
  if (opaqueTags.has(element.localName)) return ''
  const showsText =
    (naming.hidden || style.visibility === 'visible') && !drawsLigatures(element, style) && !isMasked(style)
  let name = ''
  for (const child of naming.hidden ? childrenOf(element) : shownChildren(element, style)) {
    if (name.length > maxName * 8) break
    if (child instanceof Text) name += showsText ? child.data : ''
    else if (child instanceof Element) name += childName(child, naming, depth)
  }
  if (!naming.generated || !showsText) return name
  return generatedText(element, '::before') + name + generatedText(element, '::after')
}

/**
 * @param {Element} child
 * @param {Naming} naming
 * @param {number} depth
 */
function childName(child, naming, depth) {
  if (child === naming.subject || child.localName === 'br') return ' '
  const style = styleOf(child)
  const display = style.display
  if (!naming.hidden && (display === 'none' || child.getAttribute('aria-hidden') === 'true')) return ''
  const showsItself = naming.hidden || style.visibility === 'visible'
  if (!naming.referenced && keptOutOfNames.has(roleOf(child))) return ` ${authoredName(child, naming, depth + 1)} `
  const name = (showsItself ? partName : contentName)(child, style, naming, depth + 1)
  return isInline(display) ? name : ` ${name} `
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} whether its text is the name of an icon, which the font draws instead
 */
export function drawsLigatures(element, style) {
  return /icon|symbol/.test(element.getAttribute('class') ?? '') && ligatureFont.test(style.fontFamily)
}

/**
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function generatedText(element, pseudo) {
  const style = styleOf(element, pseudo)
  const content = style.content
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return ''
  let text = ''
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"((?:\\.|[^"\\])*)"|\//g)) {
    // What follows a slash is the alternative text, and replaces the rest.
    if (token === '/') text = ''
    else if (quoted) text += quoted.replace(/\\(?:[0-9a-f]{1,6} ?|(.))/g, (_, escaped) => escaped ?? ' ')
  }
  return isInline(style.display) ? text : ` ${text} `
}
