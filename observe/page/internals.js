// Roles and states that a custom element declares through ElementInternals. No script but its own can read those, so Go
// asks Chrome's accessibility tree and hands them over. That is costly, so one element of each tag is asked first.

import { isHuge } from './census.js'
import { styleOf } from './style.js'
import { closest, rootsIn } from './tree.js'

/** @type {WeakMap<Element, Record<string, string>>} as the attributes that would say the same */
const declared = new WeakMap()
/** @type {Set<string>} */
const declaringTags = new Set()
/** @type {Set<string>} */
const plainTags = new Set()

/**
 * @param {Element} element
 * @param {string} name 'role', or an aria- attribute
 * @returns {string | null} the attribute, or else what the element declares in its place
 */
export function ariaOf(element, name) {
  return element.getAttribute(name) ?? (declaringTags.size ? (declared.get(element)?.[name] ?? null) : null)
}

/**
 * @param {string} selector one that goes by ARIA attributes
 * @returns {string} one that also matches the elements that may declare them
 */
export function orDeclaring(selector) {
  return declaringTags.size ? [selector, ...[...declaringTags].map(CSS.escape)].join() : selector
}

/**
 * Whether it may declare a role, and no element of its tag has been asked. Until a page has shown that it uses
 * ElementInternals, only what takes the focus or is part of a form is suspected.
 * @param {Element} element
 */
export function isUnasked(element) {
  const tag = element.localName
  if (!tag.includes('-') || plainTags.has(tag) || declaringTags.has(tag)) return false
  const suspect = declaringTags.size ? ':defined' : ':defined:is([tabindex],:enabled,:disabled):not([role])'
  return element.matches(suspect) && isInTree(element) && !isShutOut(element)
}

/**
 * Asking about such an element would tell nothing, at every look.
 * @param {Element} element
 */
function isShutOut(element) {
  if (closest(element, (above) => above.matches('[aria-hidden=true],[inert]'))) return true
  return !!document.querySelector('dialog:modal') && !closest(element, (above) => above.matches(':modal'))
}

/** @param {Element} element */
function isInTree(element) {
  return element.checkVisibility({ visibilityProperty: true }) || styleOf(element).display === 'contents'
}

/**
 * @param {(element: Element) => boolean} isNeeded
 * @returns {Element[]} those whose roles and states Go should find out
 */
export function undisclosed(isNeeded) {
  const asked = []
  const sampled = new Set()
  for (const root of isHuge() ? [] : rootsIn()) {
    for (const element of root.querySelectorAll('*')) {
      const tag = element.localName
      if (declaringTags.has(tag) ? isNeeded(element) && isInTree(element) : !sampled.has(tag) && isUnasked(element)) {
        sampled.add(tag)
        asked.push(element)
      }
    }
  }
  return asked
}

/**
 * @param {Element[]} asked
 * @param {(Record<string, string> | null)[]} answers null for one that is out of the tree for now, as behind a modal
 * @returns {{inUse: boolean, more: boolean}} whether any tag declares something, and whether one more does than before
 */
export function noteInternals(asked, answers) {
  const before = declaringTags.size
  for (const [i, answer] of answers.entries()) {
    if (!answer) continue
    const tag = asked[i].localName
    declared.set(asked[i], answer)
    if (answer.role) declaringTags.add(tag)
    else if (!declaringTags.has(tag)) plainTags.add(tag)
  }
  return { inUse: declaringTags.size > 0, more: declaringTags.size > before }
}
