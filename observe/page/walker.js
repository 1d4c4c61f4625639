// The one pass over the rendered page that both kinds of capture share. It decides what can be seen, and keeps the
// work within bounds; a subclass decides what to say of each element.

import { isHuge } from './census.js'
import { FixedPaths } from './fixed.js'
import { isLegible, isTuckedAway } from './hidden.js'
import { formulaOf } from './math.js'
import { words } from './roles.js'
import { styleOf } from './style.js'
import { childrenOf, isClobbered, nextOf, shadowOf } from './tree.js'
import { areApart, isInline, opaqueTags, shownChildren, textBox, textOf } from './visible.js'

const maxElements = 300_000
const maxCharacters = 4_000_000
const maxTextNode = 1_000_000
const maxDepth = 800
const maxMilliseconds = 5000

/** A block that leaves the view by less than this is taken whole. */
const overhang = 60

const { ELEMENT_NODE: elementNode, TEXT_NODE: textNode } = Node
const space = 32
const unrendered = words('script style noscript template head title desc metadata defs symbol datalist')

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/** @type {Rect} */
const everywhere = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }
/** @type {Rect} */
const nowhere = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }

/**
 * @typedef {object} Place how an element is shown, most of it inherited
 * @property {number} depth
 * @property {string} display
 * @property {boolean} inline
 * @property {DOMRect | null} box of the nearest box that is not inline
 * @property {Rect} clip where its content can be seen
 * @property {Rect} absoluteClip the same for absolutely positioned descendants, which escape static ancestors
 * @property {boolean} inView its own box touches the clip of its parent
 * @property {boolean} straddles its content may lie partly outside the clip, so each piece has to be measured
 * @property {boolean} visible by the visibility property
 * @property {boolean} faded by an opacity of 0
 * @property {boolean} scrolls a person can scroll it
 * @property {boolean} inScroller it, or an ancestor, can be scrolled
 * @property {boolean | undefined} legible its own text is drawn as text; looked up when first needed
 * @property {boolean | undefined} preserves its own white space; looked up when first needed
 * @property {boolean} absolute it is out of the flow, as the content of a pane that a script scrolls is
 * @property {boolean} pinned it is fixed or sticky
 */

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
  #deadline = performance.now() + maxMilliseconds
  #fixed = new FixedPaths()
  /** @type {Text | null} the latest text, unless it ends in white space */
  #unspaced = null
  #scroll = { x: scrollX, y: scrollY }

  /** @param {Rect | null} view the part of the viewport to keep to, or null for the whole document */
  constructor(view) {
    this.screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight }
    this.view = view && intersection(view, this.screen)
  }

  /** @param {Element} root */
  run(root) {
    const clip = this.view ?? everywhere
    const page = { depth: 0, box: null, clip, absoluteClip: clip, inView: true, straddles: !!this.view }
    this.visit(root, placeIn({ ...page, faded: false, inScroller: false }, 'block', false))
  }

  /**
   * @param {object} facts more fields of observe.Capture
   */
  encode(facts) {
    const { events, omitted } = this
    return { url: location.href, title: document.title, huge: isHuge(), ...facts, omitted: [...omitted], events }
  }

  /**
   * Describes an element that is rendered, and calls children to go on into it.
   * @param {Element} _element
   * @param {CSSStyleDeclaration} _style
   * @param {Place} _place
   */
  element(_element, _style, _place) {}

  /**
   * Takes an input that cannot be seen itself, as its label may stand in for it.
   * @param {HTMLInputElement} _input
   * @param {Place} _outer
   */
  unseenInput(_input, _outer) {}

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
    const place = this.#placeOf(element, style, outer)
    if (tag === 'input' && !(place && isReachable(place, style))) {
      this.unseenInput(/** @type {HTMLInputElement} */ (element), outer)
    } else if (place && place.depth > maxDepth) {
      this.omitted.add(`elements nested over ${maxDepth} deep are shown as bare text, without their controls`)
      if (place.inView) this.text(` ${textOf(element, 2000)} `, false, place)
    } else if (place) {
      if (++this.#elements > maxElements) this.#stop(`${maxElements} elements`)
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
    if (tag === 'math') {
      if (place.visible && !place.faded && place.inView && place.clip !== nowhere)
        this.text(formulaOf(element), false, place)
      return
    }
    const listed =
      tag === 'slot' || tag === 'details'
        ? shownChildren(element, style)
        : (place.display === 'flex' && stackedUpwards(element, style)) ||
          ((place.inScroller || place.absolute) && pooledRows(element, place))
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
      if (place.straddles && !touches(textBox(node), place.clip)) return
      if (place.straddles && length > 1000) text = partInView(node, place.clip)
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

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} outer
   * @returns {Place | null} null if nothing in it can be seen
   */
  #placeOf(element, style, outer) {
    const display = style.display
    if (display === 'none') return null
    const inline = isInline(display)
    const place = placeIn(outer, display, inline)
    if (!inline) {
      if (!this.#placeBox(element, style, place)) return null
    } else if (outer.straddles && display !== 'contents') {
      const box = element.getBoundingClientRect()
      place.inView = touches(box, outer.clip)
      if (!place.inView && box.height > 0 && box.width > 0 && !this.#fixed.leadsToOne(element)) return null
    }
    place.visible = style.visibility === 'visible'
    place.faded ||= style.opacity === '0' && !this.#isAboutToAppear(element, style)
    return place
  }

  /**
   * Works out the clipping of an element that has a box of its own.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} place changed in place
   * @returns {boolean} whether anything in it may be seen
   */
  #placeBox(element, style, place) {
    const box = element.getBoundingClientRect()
    const position = style.position
    place.box = box
    place.absolute = position === 'absolute'
    if (place.absolute) place.clip = place.absoluteClip
    if (position === 'fixed')
      place.clip = this.view ?? (touches(box, this.screen) ? everywhere : this.#clipOff(element))
    place.pinned = position === 'fixed' || position === 'sticky'
    if (isTuckedAway(element, box, style, position, this.#scroll)) place.clip = nowhere
    place.inView = touches(box, place.clip)
    if (!place.inView && !spillsInto(element, box, place.clip) && !this.#fixed.leadsToOne(element)) return false

    place.straddles = !place.inView || !isWithin(box, place.clip)
    const overflow = style.overflow
    if (overflow !== 'visible' && !scrollsViewport(element)) this.#clipContent(element, overflow, place)
    else if (place.clip !== everywhere && box.height <= 1) place.straddles = true
    // A row is read whole, or its cells would slide under the wrong headers.
    if (place.display === 'table-row' && place.inView && place.clip !== everywhere)
      place.clip = { ...place.clip, left: -Infinity, right: Infinity }
    if (position !== 'static') place.absoluteClip = place.clip
    return true
  }

  /**
   * A fixed element that is off screen is a closed drawer, unless a transformed ancestor makes it scroll with the page.
   * @param {Element} element
   */
  #clipOff(element) {
    return /** @type {HTMLElement} */ (element).offsetParent ? everywhere : nowhere
  }

  /**
   * @param {Element} element
   * @param {string} overflow
   * @param {Place} place
   */
  #clipContent(element, overflow, place) {
    const box = /** @type {DOMRect} */ (place.box)
    const [x, y = x] = overflow.split(' ')
    if ((box.width <= 1 && x !== 'visible') || (box.height <= 1 && y !== 'visible')) {
      place.clip = nowhere
      place.straddles = true
      place.inView &&= box.width > 1 || element.matches('input,select,textarea,[role=textbox]')
      return
    }
    if (!this.view && !/auto|scroll/.test(overflow)) return
    const overflowsX = x !== 'visible' && element.scrollWidth > element.clientWidth + 4
    const overflowsY = y !== 'visible' && element.scrollHeight > element.clientHeight + 4
    place.scrolls = (overflowsX && /auto|scroll/.test(x)) || (overflowsY && /auto|scroll/.test(y))
    place.inScroller ||= place.scrolls
    if (!this.view || !(overflowsX || overflowsY)) return
    place.clip = intersection(place.clip, box)
    place.straddles = true
  }

  /**
   * Pages fade content in as it is added or scrolled to. It is part of the page all the same.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  #isAboutToAppear(element, style) {
    const endsOpaque = (/** @type {Animation} */ { playState, effect }) =>
      playState === 'running' && effect instanceof KeyframeEffect && Number(effect.getKeyframes().at(-1)?.opacity) > 0
    if (element.getAnimations().some(endsOpaque)) return true
    const fades = /opacity|all/.test(style.transitionProperty) && Number.parseFloat(style.transitionDuration) > 0
    return fades && /static|relative/.test(style.position) && element.getBoundingClientRect().top > innerHeight
  }
}

/**
 * @param {Place} place of an input
 * @param {CSSStyleDeclaration} style
 */
function isReachable({ inView, visible, faded, box }, style) {
  return inView && visible && !!box?.width && !!box.height && !(faded && style.pointerEvents === 'none')
}

/**
 * Spelt out, because the engine builds this faster than a spread, and there is one for each element.
 * @param {Pick<Place, 'depth' | 'box' | 'clip' | 'absoluteClip' | 'inView' | 'straddles' | 'faded' | 'inScroller'>} outer
 * @param {string} display
 * @param {boolean} inline
 * @returns {Place}
 */
function placeIn({ depth, box, clip, absoluteClip, inView, straddles, faded, inScroller }, display, inline) {
  // biome-ignore format: one field a line would say no more
  return {
    depth: depth + 1, display, inline, box, clip, absoluteClip, inView, straddles, faded, inScroller,
    visible: true, scrolls: false, pinned: false, absolute: false, legible: undefined, preserves: undefined,
  };
}

/**
 * A chat that keeps to its end lists its newest message first.
 * @param {Element} list
 * @param {CSSStyleDeclaration} style
 * @returns {Node[] | null} its children from top to bottom, if it is laid out from the bottom
 */
function stackedUpwards(list, style) {
  return style.flexDirection === 'column-reverse' ? childrenOf(list).reverse() : null
}

/**
 * A virtualised list moves a pool of rows about, so their order in the document is not the order on the screen.
 * @param {Element} list
 * @param {Place} place
 * @returns {Element[] | null} its rows from top to bottom, if it is such a list
 */
function pooledRows(list, { inScroller, box }) {
  const [first, last] = [list.firstElementChild, list.lastElementChild]
  if (!first || !last || first.nextElementSibling === last || first === last || first.localName !== last.localName)
    return null
  if (styleOf(first).position !== 'absolute' || styleOf(last).position !== 'absolute') return null
  if (!inScroller && [first, last].some((row) => row.getBoundingClientRect().width !== box?.width)) return null
  if (shadowOf(list) || [...list.childNodes].some((child) => child instanceof Text && child.data.trim())) return null
  const rows = [...list.querySelectorAll(':scope > *')].map((row) => ({
    row,
    top: Math.round(row.getBoundingClientRect().top),
  }))
  return rows.sort((a, b) => a.top - b.top).map(({ row }) => row)
}

/**
 * The root's overflow applies to the viewport, and so does the body's when the root has none.
 * @param {Element} element
 */
function scrollsViewport(element) {
  const root = document.documentElement
  return element === root || (element === document.body && styleOf(root).overflow === 'visible')
}

/**
 * Whether content may reach the clip from a box that does not.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {Rect} clip
 */
function spillsInto(element, box, clip) {
  if (box.width <= 1 || box.height <= 1) return true
  if (clip === nowhere || box.top >= clip.bottom) return false
  const { left, top } = box
  return touches({ left, top, right: left + element.scrollWidth, bottom: top + element.scrollHeight }, clip)
}

/**
 * @param {Rect} box
 * @param {Rect} clip
 */
export function touches(box, clip) {
  if (clip === everywhere) return true
  return box.bottom > clip.top && box.top < clip.bottom && box.right > clip.left && box.left < clip.right
}

/**
 * @param {Rect} box
 * @param {Rect} clip
 */
function isWithin(box, clip) {
  if (clip === everywhere) return true
  const fitsAcross = box.left > clip.left - overhang && box.right < clip.right + overhang
  return fitsAcross && box.top > clip.top - overhang && box.bottom < clip.bottom + overhang
}

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)]
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)]
  return left < right && top < bottom ? { left, top, right, bottom } : nowhere
}

/**
 * The lines of a long text node that lie in the clip, found by bisection.
 * @param {Text} node
 * @param {Rect} clip
 */
function partInView(node, clip) {
  const range = new Range()
  const firstOffset = (/** @type {(box: DOMRect) => boolean} */ isPast) => {
    let [low, high] = [0, node.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      // Several characters, as collapsed white space has no box.
      range.setStart(node, middle)
      range.setEnd(node, Math.min(middle + 40, node.length))
      if (isPast(range.getClientRects()[0] ?? range.getBoundingClientRect())) high = middle
      else low = middle + 1
    }
    return low
  }
  const start = firstOffset((box) => box.bottom > clip.top)
  const end = firstOffset((box) => box.top >= clip.bottom)
  return node.substringData(start, Math.min(Math.max(end - start, 0), maxTextNode))
}
