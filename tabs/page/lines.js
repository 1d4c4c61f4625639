// The lines of text that an element shows, and which of them say what thing it is about.

import { isDeclaredItem } from '../../observe/page/items.js'
import { isEditingHost, words } from '../../observe/page/roles.js'
import { isPassword } from '../../observe/page/states.js'
import { everyChild } from '../../observe/page/tree.js'
import { isInline, opaqueTags, tidy } from '../../observe/page/visible.js'

export const maxLines = 24
const maxVisits = 400
const maxTitle = 60
const rows = 'tr,li,[role=row]'
const news = 'output,[role=status],[role=alert],[role=timer]'

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {Node} node where it starts
 * @property {'name' | 'detail' | 'state' | 'age' | 'news'} kind A name tells things apart and stays. A detail (a number, a date,
 *   a button, a field's label) may do so. A state (Active, Delete), an age (2 min ago) or news is true of many things in turn.
 */

/** What a button does to the one thing that it stands beside. */
export const verbs =
  words(`delete remove edit rename archive restore cancel approve reject accept decline revoke ban block
  suspend deactivate disable enable refund pay buy add select choose view open details more invite follow unfollow
  unsubscribe download duplicate share leave join book reserve assign promote update × ✕ ✖ 🗑 🗑️`)

const states =
  words(`active inactive enabled disabled online offline away busy idle pending paid unpaid overdue open closed
  done completed failed passed running queued stopped draft published archived approved rejected cancelled canceled shipped
  delivered processing refunded invited suspended available unavailable new unread yes no on off ok`)

const posts = words('admin administrator owner manager editor author viewer member moderator user guest staff')

const months = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?'
const date = new RegExp(
  `\\b${months} \\d{1,4}\\b|\\b\\d{1,2}(st|nd|rd|th|\\.)? ${months}(,? \\d|$)|\\d{4}-\\d\\d-\\d\\d|\\b\\d{1,2}:\\d\\d\\b`,
  'i',
)
const dateWords = new RegExp(
  `${months}|(mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]m|utc|gmt|at|on|updated|created|modified|added|joined|last|seen|login|active|since|due`,
  'gi',
)
const age = /^(\D{0,16} )?((an?|\d+) ?\p{L}+\.? ago|just now|in \d+ \p{L}+)$|^(now|today|yesterday)\b.{0,12}$/iu
const hash = /^(?=.*\d)[\da-f-]{7,}$/
const amount = /^[-+]?\d[\d.,]*( ?[a-z]{1,12}| [A-Z]{2,3})$|^[A-Z]{3} \d[\d,]*\.\d\d$/

/**
 * @param {string} text
 * @returns {Line['kind']}
 */
function kindOf(text) {
  const lower = text.toLowerCase()
  if (states.has(lower) || verbs.has(lower) || /^[\p{P}|·•]+$/u.test(text)) return 'state'
  if (age.test(text)) return 'age'
  if (/^#\d+$/.test(text)) return 'name'
  if (!/\p{L}/u.test(text) || hash.test(text) || text.endsWith(':') || amount.test(text)) return 'detail'
  return date.test(text) && !/\p{L}{3}/u.test(text.replace(dateWords, '')) ? 'detail' : 'name'
}

/** @param {Element} element whose text is about a control, not about the thing that the control is for */
function isCaption(element) {
  if (element instanceof HTMLLabelElement) return !!element.control?.matches(':not([type=checkbox],[type=radio])')
  return element.localName === 'button' || element.getAttribute('role') === 'button'
}

/** @param {Element} element */
function textInAttribute(element) {
  if (element instanceof HTMLImageElement) return element.alt
  if (element.hasAttribute('contenteditable')) return editableTitle(element)
  const isRowField = element instanceof HTMLInputElement && element.closest(rows) && /^(text|email)$/.test(element.type)
  return isRowField && !isPassword(element) ? element.defaultValue : ''
}

/**
 * Where a row is edited in place, its first field says which row it is. The others hold what is being changed.
 * @param {Element} field
 */
function editableTitle(field) {
  const isFirst = field.closest(rows)?.querySelector('[contenteditable]:not([contenteditable=false])') === field
  const text = isFirst && isEditingHost(field) && !field.querySelector('p,div') ? tidy(field.textContent ?? '') : ''
  return text.length <= maxTitle ? text : ''
}

/**
 * Text runs on through inline markup, so that <mark>Bob</mark>by is one word. Links, buttons and blocks end a line.
 * @param {Element} root
 * @param {number} [names] how many names are enough; what follows them is then not to be relied on
 * @returns {Line[]} its first lines
 */
export function linesOf(root, names = maxLines) {
  /** @type {Line[]} */
  const lines = []
  let visits = 0
  let named = 0
  let text = ''
  /** @type {Node | null} */
  let start = null

  /** @param {boolean} isDetail */
  const end = (isDetail) => {
    const whole = start && tidy(text.replace(/\p{Co}/gu, ''))
    if (start && whole) {
      let kind = kindOf(whole)
      const isRole = posts.has(whole.toLowerCase()) && lines.some((line) => line.kind === 'name')
      if (start.parentElement?.closest(news) && !root.closest(news)) kind = 'news'
      else if (kind === 'name' && (isDetail || isRole)) kind = 'detail'
      else if (kind === 'state' && !isDetail && start.parentElement?.matches('h1,h2,h3,h4,h5,h6,legend')) kind = 'name'
      lines.push({ text: whole, node: start, kind })
      if (kind === 'name') named++
    }
    text = ''
    start = null
  }

  /**
   * @param {Element} element
   * @param {boolean} inCaption
   */
  const visit = (element, inCaption) => {
    const style = getComputedStyle(element)
    const { display } = style
    if (element !== root && display === 'none') return
    const caption = inCaption || isCaption(element)
    const attribute = textInAttribute(element)
    const breaks =
      caption !== inCaption || !!attribute || !isInline(display) || element.matches('a,br,time') || standsApart(element)
    if (breaks) end(inCaption)
    if (attribute) [text, start] = [attribute, element]
    if (!opaqueTags.has(element.localName) && !(/** @type {HTMLElement} */ (element).isContentEditable)) {
      everyChild(element, (child) => {
        if (named >= names || lines.length >= maxLines || ++visits > maxVisits) return false
        if (child instanceof Element) visit(child, caption)
        else if (child instanceof Text && (!/\S/.test(child.data) || style.visibility === 'visible')) {
          text += child.data
          if (/\S/.test(child.data)) start ??= child
        }
        return true
      })
    }
    // A line that the limit cut short could pass for another.
    if (visits > maxVisits) start = null
    if (breaks || element === root) end(caption || !!attribute)
  }

  visit(root, false)
  // With nothing else to be, a word such as Draft or Today is the name.
  if (!named) {
    const controls = isDeclaredItem(root) ? 'button,[role=button]' : 'a,button,[role=button]'
    const word = lines.find(
      ({ kind, node, text }) =>
        /^(state|age)$/.test(kind) && /\p{L}/u.test(text) && !node.parentElement?.closest(controls),
    )
    if (word) word.kind = 'name'
  }
  return lines
}

/**
 * A badge, a price or a time is a line of its own even where it is laid out in another's. A bare number is not: Room <b>12</b>.
 * @param {Element} element
 */
function standsApart(element) {
  if (element.firstElementChild || element.localName === 'mark') return false
  const text = tidy(element.textContent ?? '')
  return (
    age.test(text) ||
    /^\p{Sc} ?\d[\d.,]*$/u.test(text) ||
    (element.localName === 'span' && states.has(text.toLowerCase()) && /^\p{Lu}/u.test(text))
  )
}
