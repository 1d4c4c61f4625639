// Where an element is shown, and how much of it: its box, its clipping, and what it inherits of its ancestors' hiding.

import { FixedPaths } from './fixed.js'
import { isTuckedAway } from './hidden.js'
import { everywhere, intersection, isWithin, nowhere, touches } from './rects.js'
import { styleOf } from './style.js'
import { displayOf, isInline } from './visible.js'

/** @typedef {import('./rects.js').Rect} Rect */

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

/** It caches, so use one only within one synchronous pass. */
export class Places {
  #fixed = new FixedPaths()
  #scroll = { x: scrollX, y: scrollY }
  #screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight }
  #view

  /** @param {Rect | null} view the part of the viewport to keep to, or null for the whole document */
  constructor(view) {
    this.#view = view && intersection(view, this.#screen)
  }

  /** @returns {Place} that of the page, around the root of a walk */
  page() {
    const clip = this.#view ?? everywhere
    const page = { depth: 0, box: null, clip, absoluteClip: clip, inView: true, straddles: !!this.#view }
    return placeIn({ ...page, faded: false, inScroller: false }, 'block', false)
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} outer
   * @returns {Place | null} null if nothing in it can be seen
   */
  of(element, style, outer) {
    const display = displayOf(element, style)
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
      place.clip = this.#view ?? (touches(box, this.#screen) ? everywhere : this.#clipOff(element))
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
    if (!this.#view && !/auto|scroll/.test(overflow)) return
    const overflowsX = x !== 'visible' && element.scrollWidth > element.clientWidth + 4
    const overflowsY = y !== 'visible' && element.scrollHeight > element.clientHeight + 4
    place.scrolls = (overflowsX && /auto|scroll/.test(x)) || (overflowsY && /auto|scroll/.test(y))
    place.inScroller ||= place.scrolls
    if (!this.#view || !(overflowsX || overflowsY)) return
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
