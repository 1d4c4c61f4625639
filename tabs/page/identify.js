// Chooses the words that say which row, card or section an element is in. context.js says what they then match.

import { isDeclaredItem } from '../../observe/page/items.js'
import { roleOf } from '../../observe/page/roles.js'
import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { around, besides, isCalledCard, isHeading } from './context.js'
import { isDay, tellingHeaders } from './headers.js'
import { maxLines, verbs } from './lines.js'

/** @typedef {import('./context.js').Context} Context */
/** @typedef {import('./lines.js').Line} Line */

// One name is too few: Bob Smith is not Bob Jones. With no other item to compare, any name may be the same in all.
const namesWanted = 2
const namesWantedAlone = 3
const maxKey = 5
export const longText = 60
/** The most lines that something may have, and pass for a card by its size alone. */
const smallCard = 8
/** How far above an item its list may be. */
const listDepth = 4
const serial = /^(?!.*[\p{Sc}%]).*\d{3}(?![.,]\d)/u
const pressed = 'button,a,span,div,[role=button],[type=button],[type=submit],[type=checkbox]'

/**
 * @typedef {object} Place
 * @property {Element} [scope] the item
 * @property {Line[]} key the lines that identify it
 * @property {string[]} sections those that must always be named
 * @property {boolean} isGuess nothing shows that the element is one of many, but it may be the last of them
 */

/**
 * @param {Context} context
 * @param {Element} element
 * @param {string} name
 * @returns {Place}
 */
export function placeOf(context, element, name) {
  const [firstWord, ...more] = name.toLowerCase().split(' ')
  const needsObject = element.matches(pressed) && (!name || (verbs.has(firstWord) && more.length < 3))
  const { scope, owed, isSure, isTitled } = itemAround(context, element, needsObject)
  // A link in running text is about what it says. The paragraph is named only if that is not enough.
  const isProse =
    scope?.localName === 'p' &&
    element.localName === 'a' &&
    !needsObject &&
    (scope.textContent ?? '').length > 2 * longText
  if (isProse) return { scope, key: [], sections: [], isGuess: false }
  let key = scope ? keyOf(context, scope, owed) : []
  if (!isSure && !needsObject) {
    const end = key.findIndex(
      (line, i) => i > 0 && !owed.some((each) => each.node === line.node) && !isCaptionOf(line, element),
    )
    if (end > 0) key = key.slice(0, end)
  }
  if (
    key.length === 1 &&
    key[0].text === name &&
    roleOf(element) &&
    !element.matches('tr,li:not([role]),[role=row],[role=listitem]')
  )
    key = []
  const wantsTitle =
    isDay(element) || (!isSure && (isTitled || needsObject || window !== window.top || isUnderOwnHeading(element)))
  const sections = new Set([
    ...sectionsOf(context, element, scope, key, wantsTitle),
    ...tellingHeaders(context, element),
  ])
  return { scope, key, sections: [...sections], isGuess: !isSure }
}

/**
 * @param {Line} line
 * @param {Element} element
 * @returns {boolean} whether it is a few words before the element, and so may name what the element is for
 */
function isCaptionOf({ text, node }, element) {
  const isSentence = text.length > longText || /\s\S+\s.*[^A-Z]\p{Ll}{2}[.!?…]$/u.test(text)
  return (
    !isSentence &&
    !(node.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING || contains(element, node))
  )
}

/** @param {Element} element in a form that has a heading just before it, as each of many would */
function isUnderOwnHeading(element) {
  return !!element.closest('form')?.previousElementSibling?.matches('h2,h3,h4,h5,h6')
}

/**
 * @param {Context} context
 * @param {Element} scope
 * @param {Element} element
 * @returns {boolean} whether it is a row, a list item, or a card with another beside it
 */
function isRepeated(context, scope, element) {
  if (isDeclaredItem(scope)) return true
  const lines = context.lines(scope)
  if (lines.length >= maxLines) return false
  // Forms that have only their labels, the same in each, are told apart by something outside them.
  const saysWhich = (/** @type {Element} */ twin) =>
    lines.some((line, i) => line.kind === 'name' || line.text !== context.lines(twin)[i]?.text)
  return (
    isCalledCard(scope) ||
    context.twins(scope).some((twin) => (scope === element || holds(twin, element.localName)) && saysWhich(twin))
  )
}

/**
 * @param {Line} line
 * @param {Element} element
 * @param {Element} scope
 * @returns {boolean} whether the line is only another entry of the element's menu, or another of its choices
 */
function isMenuEntry(line, element, scope) {
  const role = roleOf(element)
  const isPeer = (/** @type {Element} */ above) =>
    roleOf((above instanceof HTMLLabelElement && above.control) || above) === role
  if ((role === 'radio' || role === 'tab') && closest(line.node, isPeer)) return true
  const entry = parentOf(line.node)?.closest('a,[role]')
  return (
    entry?.localName === element.localName &&
    !!entry.role === !!element.role &&
    scope.matches('ul,ol,nav,nav *,[role=menu],[role=menubar],[role=tablist]')
  )
}

/**
 * @param {Element} scope
 * @param {string} tag
 */
function holds(scope, tag) {
  return scope.getElementsByTagName(tag)[0] !== undefined || scope.localName.includes('-')
}

/**
 * @param {Context} context
 * @param {Element} element
 * @param {boolean} needsObject the element is a Delete button or the like, so whatever is around it says what it deletes
 * @returns {{scope?: Element, owed: Line[], isSure?: boolean, isTitled?: boolean}} owed is what the key must include
 */
function itemAround(context, element, needsObject) {
  /** @type {Line[]} */
  const owed = []
  /** @type {{scope: Element, lead: Line} | undefined} */
  let likely
  let isTitled = false
  let isClosed = false
  for (const scope of around(element)) {
    if (scope.matches('body,main,[role=main]')) break
    const isBlock =
      scope === element && (isDeclaredItem(scope) || (scope.matches('div,section') && context.lines(scope).length > 1))
    const lead = scope !== element || isBlock ? context.lead(scope, element) : undefined
    if (!lead) continue
    const isMenu = !isDeclaredItem(scope) && scope !== element && isMenuEntry(lead, element, scope)
    isClosed ||= isMenu && !needsObject
    if (!isMenu && isRepeated(context, scope, element)) return { scope, owed, isSure: true }
    if (scope === element) continue
    const isSmall = context.lines(scope).length <= smallCard
    const leadsOn = likely?.lead.node !== lead.node
    if (lead.kind === 'name' && leadsOn && !isClosed) {
      const titles = isHeading(lead, scope)
      isTitled = titles && !parentOf(lead.node)?.closest('h1')
      // A heading over what we have found is more likely the list's than the item's.
      const isCardTitle = !titles || (isTitled && !likely)
      const mayBeFor = (element.matches(pressed) || !titles) && !lead.node.parentElement?.closest('form label')
      if (isSmall && isCardTitle && (needsObject || (mayBeFor && isCaptionOf(lead, element)))) likely = { scope, lead }
      isClosed = titles || !isSmall
    }
    isClosed ||= scope === likely?.scope && parentOf(scope)?.childElementCount === 1
    if (context.standsAlone(scope, lead) && !owed.some((line) => line.node === lead.node)) owed.push(lead)
  }
  const scope = likely?.scope
  return { scope, owed: owed.filter((line) => scope && contains(scope, line.node)), isTitled }
}

/**
 * @param {Line} line
 * @param {Element} scope
 * @returns {boolean} whether it only counts the item's place in its list
 */
function isOrdinal(line, scope) {
  const number = Number(line.text.match(/^#?(\d{1,5})[.)]?$/)?.[1] ?? Number.NaN)
  if (Number.isNaN(number)) return false
  let place = scope instanceof HTMLTableRowElement ? scope.sectionRowIndex : 0
  if (!place) for (let before = scope.previousElementSibling; before; before = before.previousElementSibling) place++
  return number === place || number === place + 1
}

/**
 * @param {Context} context
 * @param {Element} scope
 * @returns {Line[]} those that may be part of a key
 */
export function usableLines(context, scope) {
  return context
    .lines(scope)
    .filter(
      (line, i) =>
        line.kind !== 'age' && line.kind !== 'news' && (i > 1 || line.kind === 'name' || !isOrdinal(line, scope)),
    )
}

/**
 * The key is the item's first names, and the numbers and dates before them. What follows (a price, a status, a time)
 * may change while the item stays the same.
 * @param {Context} context
 * @param {Element} scope
 * @param {Line[]} owed
 */
function keyOf(context, scope, owed) {
  const lines = usableLines(context, scope)
  const others = besides(scope)
    .slice(0, 2)
    .map((other) => context.lines(other))
  const lastOwed = lines.findLastIndex((line) => owed.some((each) => each.node === line.node))
  const key = []
  let names = 0
  let telling = 0
  for (const [i, line] of lines.entries()) {
    const isEnough = telling >= (others.length ? namesWanted : namesWantedAlone) || key.length >= maxKey
    const isOfPart = closest(line.node, (above) => above === scope || isDeclaredItem(above)) !== scope
    if (i > lastOwed && (isEnough || (telling && line.kind === 'name' && (isOfPart || line.text.length > longText))))
      break
    if (line.kind === 'name') {
      names++
      if (!others.length || !others.every((other) => other.some(({ text }) => text === line.text))) telling++
    } else if (!owed.some((each) => each.node === line.node)) {
      // With no other item to show that "Invoice" or "Backup" is not enough, a number or a date after it counts.
      const counts = !names || (names === 1 && !others.length && serial.test(line.text))
      if (line.kind === 'state' || !counts) continue
    }
    key.push(line)
  }
  // Words that every item has, such as the text of its links, add nothing at the end.
  const isCommon = (/** @type {Line} */ line) =>
    others.length > 1 && others.every((other) => other.some(({ text }) => text === line.text))
  while (
    telling &&
    key.length > 1 &&
    lastOwed < 0 &&
    isCommon(key[key.length - 1]) &&
    parentOf(key[key.length - 1].node)?.closest('a,label')
  )
    key.pop()
  return key
}

/**
 * An item is also known by the items that it is in, and by the title of its list if the page has other such lists.
 * @param {Context} context
 * @param {Element} element
 * @param {Element | undefined} item
 * @param {Line[]} key
 * @param {boolean} wantsTitle
 */
function sectionsOf(context, element, item, key, wantsTitle) {
  const outer = item ? [...around(item)].slice(1).filter((scope) => !scope.matches('body')) : []
  const lists = outer
    .slice(0, listDepth)
    .filter((scope) => !isDeclaredItem(scope) && item && hasLikeBeside(scope, item, element))
  const named = outer.filter(
    (scope) => isDeclaredItem(scope) || isCalledCard(scope) || (lists.includes(scope) && context.twins(scope).length),
  )
  let needsTitle = wantsTitle || lists.length > 0 || named.some((scope) => !isDeclaredItem(scope))
  /** @type {Set<string>} */
  const texts = new Set()
  for (const { text, scope, isTitle } of needsTitle || named.length ? context.sections(element) : []) {
    if (!needsTitle && !named.some((each) => contains(each, scope))) break
    if (key.some((line) => line.text === text) || (item && contains(item, scope))) continue
    if (isTitle ? needsTitle : named.includes(scope) && text.length <= longText) texts.add(text)
    needsTitle &&= !isTitle
    if (!needsTitle && !named.length) break
  }
  return [...texts].reverse()
}

/**
 * @param {Element} scope
 * @param {Element} item
 * @param {Element} element
 */
function hasLikeBeside(scope, item, element) {
  return besides(scope).some((other) =>
    other.querySelector(
      item === element ? CSS.escape(item.localName) : `${CSS.escape(item.localName)} ${CSS.escape(element.localName)}`,
    ),
  )
}
