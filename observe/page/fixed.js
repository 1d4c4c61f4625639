// A fixed element can be on screen while its ancestors are not, so a walk may not skip those.

import { styleOf } from './style.js'
import { parentOf, shadowOf } from './tree.js'

/** One pass searches no more elements than this. */
const maxElements = 200_000

/** It caches, so use one only within one synchronous pass. */
export class FixedPaths {
  /** The fixed elements found so far, and their ancestors. @type {Set<Element>} */
  #paths = new Set()
  #left = maxElements

  /**
   * @param {Element} element
   * @returns {boolean} whether a fixed element is rendered inside it
   */
  leadsToOne(element) {
    if (!element.firstElementChild && !shadowOf(element) && element.localName !== 'slot') return false
    if (!this.#paths.has(element)) this.#search(element)
    return this.#paths.has(element)
  }

  /** @param {Element} top */
  #search(top) {
    /** @type {(Element | ShadowRoot)[]} */
    const roots = [top]
    for (const root of roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT)
      let node = root instanceof Element ? root : walker.firstChild()
      while (node && this.#left-- > 0) {
        node = this.#visit(/** @type {Element} */ (node), roots) ? walker.firstChild() : walker.nextSibling()
        while (!node && walker.parentNode()) node = walker.nextSibling()
      }
    }
  }

  /**
   * @param {Element} element
   * @param {(Element | ShadowRoot)[]} roots takes what is rendered in place of its children
   * @returns {boolean} whether it has children of its own that are rendered
   */
  #visit(element, roots) {
    const style = styleOf(element)
    if (style.position === 'fixed' && style.display !== 'none') this.#add(element)
    const shadow = shadowOf(element)
    const assigned = element.localName === 'slot' && element instanceof HTMLSlotElement && element.assignedElements()
    const elsewhere = shadow ? [shadow] : assigned && assigned.length > 0 && assigned
    // A style under what is not displayed would have to be worked out first.
    if (!(elsewhere || element.firstElementChild) || style.display === 'none') return false
    if (!elsewhere) return true
    for (const root of elsewhere) roots.push(root)
    return false
  }

  /** @param {Element} fixed */
  #add(fixed) {
    for (let above = parentOf(fixed); above && !this.#paths.has(above); above = parentOf(above)) this.#paths.add(above)
  }
}
