// What `item` and `section` mean in a target. Both go by the page's structure and words alone, never by a class, an id
// or a position, and both must give the same answer however many other rows there are.

import { isDeclaredItem } from '../../observe/page/items.js'
import { nameOf } from '../../observe/page/names.js'
import { contains, hasMetShadow, isSameKind, parentOf } from '../../observe/page/tree.js'
import { linesOf } from './lines.js'

/** @typedef {import('./lines.js').Line} Line */
/** @typedef {{heading: Element, before: Element}} Heading before is the heading, or its wrapper */

const headings = 'h1,h2,h3,h4,h5,h6,[role=heading]'
const cells = 'td,th,[role=cell],[role=gridcell],[role=rowheader]'
const titled = 'form,fieldset,table,section,nav,aside,dialog,ul,ol,details,[role]'
const twinReach = 3
/** How many of its first names may stand for a row or a card. */
const titleNames = 2

/** One synchronous look at the page. */
export class Context {
  /** @type {Map<Element, Line[]>} */
  #lines = new Map()
  /** @type {Map<Element, Line[]>} */
  #names = new Map()
  /** @type {Map<string, Map<Element, Heading | null>>} */
  #headings = new Map()
  /** @type {Map<Element, string>} all that #headingIn asks of an element */
  #builds = new Map()

  /** @param {Element} scope */
  lines(scope) {
    let lines = this.#lines.get(scope)
    if (!lines) {
      lines = linesOf(scope)
      this.#lines.set(scope, lines)
    }
    return lines
  }

  /**
   * @param {Element} scope
   * @param {Element} [element]
   * @returns {Line | undefined} the first thing that scope says, other than through the element or its label
   */
  lead(scope, element) {
    const isOwn = (/** @type {Line} */ { node }) =>
      element &&
      element !== scope &&
      (contains(element, node) || node.parentElement?.closest('label')?.control === element)
    const lines = this.lines(scope).filter((line) => !isOwn(line))
    return lines.find((line) => line.kind === 'name') ?? lines.find((line) => line.kind === 'detail')
  }

  /**
   * @param {Element} scope
   * @returns {Element[]} the elements beside it that are built like it, down to their first words
   */
  twins(scope) {
    const lead = !scope.matches(cells) && this.lead(scope)
    if (!lead) return []
    const path = pathTo(lead.node, scope)
    return besides(scope).filter((other) => {
      if (
        other.classList[0] !== scope.classList[0] &&
        other.lastElementChild?.localName !== scope.lastElementChild?.localName
      )
        return false
      return this.lines(other).some((line, i) => i < 4 && pathTo(line.node, other) === path)
    })
  }

  /**
   * @param {Element} scope
   * @param {Line} lead
   * @returns {boolean} whether the scope may be one thing of many, so that what is said outside it may be of another
   */
  standsAlone(scope, lead) {
    return isHeading(lead, scope) || this.twins(scope).length > 0
  }

  /**
   * @param {string[]} texts
   * @returns {(element: Element) => boolean} a cheap first test for isInItem, for a search among thousands of rows
   */
  mayBeInItem(texts) {
    const holds = mayHold(texts)
    /** @type {Map<Element, boolean>} */
    const known = new Map()
    return (element) => {
      for (const scope of around(element)) {
        if (!known.has(scope)) known.set(scope, holds(scope) && !!startWith(this.lines(scope), texts))
        if (known.get(scope)) return true
        if (
          scope.localName === 'tr' &&
          scope.childElementCount > 1 &&
          scope.textContent?.trim() !== element.textContent?.trim()
        )
          break
      }
      return false
    }
  }

  /**
   * The item is the nearest ancestor that starts with the texts. The search never leaves a row, and leaves what may be a
   * card only if the texts include that card's own first words: a list starts with the words of its first card, too.
   * @param {Element} element
   * @param {string[]} texts
   */
  isInItem(element, texts) {
    /** @type {Node[]} */
    const owed = []
    for (const scope of around(element)) {
      const matched = startWith(this.lines(scope), texts)
      if (matched && owed.every((node) => matched.some((line) => line.node === node))) return true
      const lead = scope === element && !isDeclaredItem(scope) ? undefined : this.lead(scope, element)
      if (!lead) continue
      if (isDeclaredItem(scope)) return false
      if (!this.standsAlone(scope, lead)) continue
      if (!texts.includes(lead.text)) return false
      owed.push(lead.node)
    }
    return false
  }

  /**
   * @param {Element[]} elements
   * @param {string[]} texts
   * @returns {Element[]} those that are the row, list item or card itself
   */
  itemsAmong(elements, texts) {
    const items = elements.filter(mayHold(texts)).filter((element) => {
      if (element.matches(cells) || !startWith(this.lines(element), texts)) return false
      return (
        isDeclaredItem(element) ||
        isCalledCard(element) ||
        (!!element.firstElementChild && this.twins(element).length > 0)
      )
    })
    const holders = new Set(items.flatMap((item) => [...around(item)].slice(1)))
    return items.filter((item) => !holders.has(item))
  }

  /**
   * The headings and captions that the element comes under, and the first words of the rows and cards around it.
   * @param {Element} element
   * @returns {Generator<{text: string, scope: Element, isTitle: boolean}>} nearest first
   */
  *sections(element) {
    let level = 7
    let inner = element
    for (let scope = parentOf(element); scope; inner = scope, scope = parentOf(scope)) {
      for (
        let found = this.#headingBefore(inner, inner, level);
        found;
        found = this.#headingBefore(found.before, inner, level)
      ) {
        const { heading } = found
        level = levelOf(heading)
        const title = this.lines(heading)[0]
        if (title) yield { text: withoutCount(title.text), scope, isTitle: true }
      }
      const name = scope.matches(titled) && !isDeclaredItem(scope) && !scope.matches(cells) && this.#titleOf(scope)
      if (name) yield { text: withoutCount(name), scope, isTitle: true }
      if (!scope.matches('html,body'))
        for (const line of this.#ownNames(scope, inner)) yield { text: line.text, scope, isTitle: false }
    }
  }

  /**
   * @param {Element} element
   * @param {string[]} texts
   */
  isInSections(element, texts) {
    const missing = new Set(texts)
    for (const { text } of this.sections(element)) if (missing.delete(text) && !missing.size) return true
    return !missing.size
  }

  /** @param {Element} scope */
  #titleOf(scope) {
    const summary = scope.localName === 'details' && scope.querySelector(':scope > summary')
    return summary ? this.lines(summary)[0]?.text : nameOf(scope, 'group')
  }

  /**
   * Answers are kept, or each of many cards would look back over all the others.
   * @param {Element} start
   * @param {Element} inner start, or a sibling after it
   * @param {number} level
   * @returns {Heading | null} the nearest heading before start that outranks the level
   */
  #headingBefore(start, inner, level) {
    if (level === 1 || inner.matches('tr,li,td,th')) return null
    if (!this.#builds.has(inner)) {
      this.#builds.set(
        inner,
        `${inner.localName} ${inner.querySelector(headings)?.localName} ${inner.checkVisibility()}`,
      )
    }
    const question = `${level} ${this.#builds.get(inner)}`
    const answers = this.#headings.get(question) ?? new Map()
    this.#headings.set(question, answers)
    /** @type {Heading | null | undefined} */
    let found = answers.get(start)
    for (
      let before = start.previousElementSibling;
      before && found === undefined;
      before = before.previousElementSibling
    ) {
      const heading = this.#headingIn(before, inner)
      found = heading && levelOf(heading) < level ? { heading, before } : answers.get(before)
    }
    answers.set(start, found ?? null)
    return found ?? null
  }

  /**
   * @param {Element} before
   * @param {Element} inner
   * @returns {Element | null} before, if it is a heading, or the heading that it is only the header for
   */
  #headingIn(before, inner) {
    if (before.matches(headings)) return before.checkVisibility() || !inner.checkVisibility() ? before : null
    const heading = before.childElementCount <= 3 && !isDeclaredItem(before) && before.querySelector(headings)
    if (!heading || (before.localName === inner.localName && inner.querySelector(heading.localName))) return null
    const names = this.lines(before).filter((line) => line.kind === 'name')
    return before.localName === 'header' || names.every((line) => contains(heading, line.node)) ? heading : null
  }

  /** @param {Element} scope which may be most of the page, so that no more of it is read than these */
  #firstNames(scope) {
    let names = this.#names.get(scope)
    if (!names) {
      const lines = this.#lines.get(scope) ?? linesOf(scope, titleNames)
      names = lines.filter((line) => line.kind === 'name').slice(0, titleNames)
      this.#names.set(scope, names)
    }
    return names
  }

  /**
   * @param {Element} scope
   * @param {Element} inner its child on the way to the element
   * @returns {Line[]} the first names in scope, as long as they are its own, and not those of an item in it
   */
  #ownNames(scope, inner) {
    const own = []
    for (const line of this.#firstNames(scope)) {
      const chain = []
      for (let above = parentOf(line.node); above && above !== scope; above = parentOf(above)) chain.push(above)
      const branch = chain.at(-1)
      if (branch === inner || chain.some(isDeclaredItem) || (isHeading(line, scope) && !isDeclaredItem(scope))) break
      if (isSameKind(inner, branch) && !branch.matches(cells) && this.twins(branch).length) break
      own.push(line)
    }
    return own
  }
}

/**
 * @param {Element} element
 * @returns {Generator<Element>} the element and its ancestors, short of the page as a whole
 */
export function* around(element) {
  for (
    let scope = /** @type {Element | null} */ (element);
    scope && scope.localName !== 'html';
    scope = parentOf(scope)
  )
    yield scope
}

/**
 * @param {Element} element
 * @returns {Element[]} the nearest siblings with its tag
 */
export function besides(element) {
  const found = []
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    let other = element[side]
    for (let steps = 0; other && steps < twinReach; steps++, other = other[side]) {
      if (other.localName === element.localName) found.push(other)
    }
  }
  return found
}

/** @param {Element} element */
export function isCalledCard(element) {
  return [...element.classList].some((name) => /(^|[-_])(card|tile)$|^(item|entry|product)$/i.test(name))
}

/**
 * @param {Line} line
 * @param {Element} scope
 */
export function isHeading(line, scope) {
  for (let above = parentOf(line.node); above && above !== scope; above = parentOf(above)) {
    if (above.matches(`${headings},legend`)) return true
  }
  return false
}

/**
 * @param {Line[]} lines
 * @param {string[]} texts
 * @returns {Line[] | null} the lines that are these texts, whole and in order, if no other name comes before or between
 */
function startWith(lines, texts) {
  const matched = []
  for (const line of lines) {
    if (matched.length === texts.length) break
    if (line.text === texts[matched.length]) matched.push(line)
    else if (line.kind === 'name') return null
  }
  return matched.length === texts.length ? matched : null
}

/**
 * @param {string[]} texts
 * @returns {(scope: Element) => boolean} rules out, without asking for a style, a scope whose markup lacks one of their words
 */
function mayHold(texts) {
  const words = texts.join(' ').match(/[\p{L}\p{N}]+/gu) ?? []
  return (scope) => {
    if (hasMetShadow()) return true
    const text = (scope.textContent ?? '').replace(/[\u200b\u00ad\p{Co}]/gu, '')
    return words.every((word) => text.includes(word) || scope.querySelector(`[value*="${word}"],[alt*="${word}"]`))
  }
}

/**
 * @param {Node} node
 * @param {Element} scope
 */
function pathTo(node, scope) {
  let path = ''
  for (let above = parentOf(node); above && above !== scope; above = parentOf(above)) {
    if (above.localName !== 'mark') path += `${above.localName} `
  }
  return path
}

/** @param {Element} heading */
function levelOf(heading) {
  return Number(heading.getAttribute('aria-level') ?? heading.localName[1]) || 2
}

/**
 * "Members (12)" is the same section when a member joins.
 * @param {string} title
 */
function withoutCount(title) {
  return title.replace(/(?<=\S) ?\(\d+\)$/, '')
}
