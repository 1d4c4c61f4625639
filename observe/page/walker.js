// The one pass over the rendered page that both kinds of capture share. It visits what can be seen, and keeps the
// work within bounds; a subclass decides what to say of each element.

import { isHuge } from './census.js'
import { isLegible } from './hidden.js'
import { isUnasked } from './internals.js'
import { formulaOf, mathDrawnBy } from './math.js'
import { reordered } from './order.js'
import { Places } from './place.js'
import { linesIn, nowhere, touches } from './rects.js'
import { words } from './roles.js'
import { standIn } from './standins.js'
import { styleOf } from './style.js'
import { childrenOf, contains, isClobbered, nextOf, shadowOf } from './tree.js'
import { areApart, opaqueTags, shownChildren, textBox, textOf } from './visible.js'

/** @typedef {import('./place.js').Place} Place */

const maxElements = 300_000
const maxCharacters = 4_000_000
const maxTextNode = 1_000_000
const maxDepth = 800
const maxMilliseconds = 5000

const { ELEMENT_NODE: elementNode, TEXT_NODE: textNode } = Node
const space = 32
const unrendered = words('script style noscript template head title desc metadata defs symbol datalist')

export class Walker {
  /** Strings are text, an object opens a node, and 0 closes it. Flat, so that no decoder minds the nesting.
   * @type {(string | object | number)[]} */
  events = []
  /** What was left out, for the reader. @type {Set<string>} */
  omitted = new Set()
  /** Whether a link is set off from the text around it in any case. */
  marksLinks = false
  #elements = 0
  #characters = 0
  #stopped = false
  #unasked = false
  #hasMath = document.getElementsByTagName('math').length > 0
  #deadline = performance.now() + maxMilliseconds
  #places
  /** @type {Text | null} the latest text, unless it ends in white space */
  #unspaced = null

  /** @param {import('./rects.js').Rect | null} view the part of the viewport to keep to, or null for the whole document */
  constructor(view) {
    this.#places = new Places(view)
  }

  /** @param {Element} root */
  run(root) {
    this.visit(root, this.#places.page())
  }

  /**
   * @param {object} facts more fields of observe.Capture
   */
  encode(facts) {
    const { events, omitted } = this
    const page = { url: location.href, title: document.title, huge: isHuge(), unasked: this.#unasked }
    return { ...page, ...facts, omitted: [...omitted], events }
  }

  /**
   * Describes an element that is rendered, and calls children to go on into it.
   * @param {Element} _element
   * @param {CSSStyleDeclaration} _style
   * @param {Place} _place
   */
  element(_element, _style, _place) {}

  /**
   * Takes a control that cannot be seen itself, as its label or its editor may stand in for it.
   * @param {Element} _control
   * @param {Place} _outer
   */
  unseenControl(_control, _outer) {}

  /**
   * @param {string} _text
   * @param {boolean} _preserved its white space is shown as it is
   * @param {Place} _place
   */
  text(_text, _preserved, _place) {}

  /**
   * @param {Element} element
   * @param {Place} outer
   */
  visit(element, outer) {
    const tag = element.localName
    if (unrendered.has(tag)) return
    const style = styleOf(element)
    const place = this.#places.of(element, style, outer)
    const unseen = unseenControlAt(element, tag, style, place)
    if (unseen) {
      this.unseenControl(unseen, outer)
    } else if (place && place.depth > maxDepth) {
      this.omitted.add(`elements nested over ${maxDepth} deep are shown as bare text, without their controls`)
      if (place.inView) this.text(` ${textOf(element, 2000)} `, false, place)
    } else if (place) {
      if (++this.#elements > maxElements) this.#stop(`${maxElements} elements`)
      this.#unasked ||= isUnasked(element)
      const parts = !place.inline || (tag === 'a' && this.marksLinks)
      if (parts) this.#unspaced = null
      this.element(element, style, place)
      if (parts) this.#unspaced = null
    }
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   */
  children(element, style, place) {
    const tag = element.localName
    if (opaqueTags.has(tag) || (!place.inline && style.contentVisibility === 'hidden')) return
    const math = tag === 'math' ? element : this.#hasMath && mathDrawnBy(element)
    if (math) {
      if (place.visible && !place.faded && place.inView && place.clip !== nowhere)
        this.text(formulaOf(math), false, place)
      return
    }
    const listed =
      tag === 'slot' || tag === 'details' ? shownChildren(element, style) : reordered(element, style, place)
    if (listed) {
      for (const child of listed) if (!this.#stopped) this.#child(child, element, style, place)
      return
    }
    let seen = 0
    /** @type {Node | null} */
    let child = (shadowOf(element) ?? element).firstChild
    for (; child && !this.#stopped; child = nextOf(child)) {
      this.#child(child, element, style, place)
      if (++seen % 64 === 0 && performance.now() > this.#deadline) this.#stop(`${maxMilliseconds / 1000} seconds`)
    }
  }

  /**
   * @param {Node} child
   * @param {Element} parent
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   */
  #child(child, parent, style, place) {
    const type = child.nodeType
    if (type === textNode) {
      if (place.visible && !place.faded) this.#textNode(/** @type {Text} */ (child), parent, style, place)
    } else if (isClobbered(child)) {
      for (const inner of childrenOf(child)) this.#child(inner, parent, style, place)
    } else if (type === elementNode) {
      this.visit(/** @type {Element} */ (child), place)
    }
  }

  /**
   * @param {Text} node
   * @param {Element} parent
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   */
  #textNode(node, parent, style, place) {
    if (place.clip === nowhere) return
    let text = node.data
    const length = text.length
    if (length > maxTextNode) text = text.slice(0, maxTextNode)
    if (/\S/.test(text)) {
      place.legible ??= isLegible(parent, style)
      if (!place.legible) return
      const box = place.straddles && textBox(node)
      if (box && !touches(box, place.clip)) return
      if (box && length > 1000) text = node.data.slice(...linesIn(node, box, place.clip)).slice(0, maxTextNode)
      if (text.length >= maxTextNode) this.omitted.add(`a text of ${length} characters is cut after ${maxTextNode}`)
    }
    if (/\n|\t| {2}/.test(text)) place.preserves ??= style.whiteSpaceCollapse !== 'collapse'
    const isIndent = text.startsWith('\u00a0\u00a0') && style.fontFamily.includes('monospace')
    if (isIndent) text = text.replaceAll('\u00a0', ' ')
    const preserved = place.preserves === true || isIndent
    if (preserved && place.straddles && !text.trim() && !touches(textBox(node), place.clip)) return
    if (this.#unspaced && text.charCodeAt(0) > space && areApart(this.#unspaced, node, text))
      this.text(' ', false, place)
    this.#unspaced = text.charCodeAt(text.length - 1) > space ? node : null
    this.text(text, preserved, place)
    this.#characters += text.length
    if (this.#characters > maxCharacters) this.#stop(`${maxCharacters} characters`)
  }

  /** @param {string} limit */
  #stop(limit) {
    this.#stopped = true
    this.omitted.add(`the rest of the page is left out after ${limit}; pass a target to see another part`)
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {Place | null} place
 * @returns {Element | null} the element, or the one that it only serves to hide, if that is a control out of sight
 */
function unseenControlAt(element, tag, style, place) {
  if (tag === 'input') return place && isReachable(place, style) ? null : element
  if (tag === 'textarea') return place?.inView ? null : element
  if (tag === 'button') return !place?.inView && standIn(element) ? element : null
  if (place && place.clip !== nowhere) return null
  const only = element.firstElementChild
  const face = only?.localName === 'input' && !only.nextElementSibling && standIn(only)
  return face && !contains(element, face) ? only : null
}

/**
 * @param {Place} place of an input
 * @param {CSSStyleDeclaration} style
 */
function isReachable({ inView, visible, faded, box }, style) {
  return inView && visible && !!box?.width && !!box.height && !(faded && style.pointerEvents === 'none')
}
