// Numbers and notes that a page shows by other means than plain text.

/** Numbers the items of ordered lists. It caches, so use one only within one synchronous pass. */
export class Ordinals {
  /** @type {Map<Element, number>} */
  #known = new Map()

  /**
   * @param {Element} item
   * @returns {number | undefined} its number, in an ordered list
   */
  of(item) {
    const list = item.parentElement
    if (!(list instanceof HTMLOListElement) || item.localName !== 'li') return undefined
    if (!this.#known.has(item)) this.#number(list)
    return this.#known.get(item)
  }

  /**
   * @param {Element} item
   * @param {CSSStyleDeclaration} style
   * @returns {{ordinal: number, type?: string} | null} its number, and how that is written unless in digits
   */
  markerOf(item, style) {
    const ordinal = this.of(item)
    if (ordinal === undefined) return null
    return /-(alpha|latin|roman)$/.test(style.listStyleType) ? { ordinal, type: style.listStyleType } : { ordinal }
  }

  /** @param {HTMLOListElement} list */
  #number(list) {
    const items = [...list.children].filter((child) => child.localName === 'li')
    const counted = new Set(items.filter((item) => item.checkVisibility()))
    const step = list.reversed ? -1 : 1
    let next = list.reversed && !list.hasAttribute('start') ? counted.size : list.start
    for (const item of items) {
      const stated = Number.parseInt(item.getAttribute('value') ?? '', 10)
      const ordinal = Number.isNaN(stated) ? next : stated
      this.#known.set(item, ordinal)
      if (counted.has(item)) next = ordinal + step
    }
  }
}

/**
 * @param {Element} element an inline one
 * @param {CSSStyleDeclaration} style
 * @returns {'^' | '_' | undefined} the mark for a number that is raised or lowered
 */
export function shiftMark(element, style) {
  let first = element.firstChild
  while (first?.firstChild) first = first.firstChild
  if (!(first instanceof Text && /^[\d−-]/.test(first.substringData(0, 1)))) return undefined
  if (element.localName === 'sup' || style.verticalAlign === 'super') return '^'
  return element.localName === 'sub' || style.verticalAlign === 'sub' ? '_' : undefined
}

/**
 * The reading above a character must not run into the text: 漢(kan)字(ji).
 * @param {import('./place.js').Place} place
 * @returns {[string, string] | null}
 */
export function annotationMarks({ display, visible, faded, inView }) {
  return display === 'ruby-text' && visible && !faded && inView ? ['(', ')'] : null
}
