// Modals that do not declare themselves, known by what a hit test finds.

import { styleOf } from './style.js'
import { closest, contains } from './tree.js'
import { textOf } from './visible.js'

/** Where dialogs, drawers and sheets lie, as shares of the viewport. */
// biome-ignore format: they are pairs
const spots = [[0.5, 0.5], [0.5, 0.3], [0.5, 0.15], [0.97, 0.5], [0.03, 0.5], [0.5, 0.97]]

/** @returns {Element | null} what lies over a translucent veil, or a cover that hides the page, as a loading screen does */
export function undeclaredModal() {
  const corner = elementAt(0, 1)
  const fixed = closest(corner, isFixed)
  // A drawer or a sheet may lie over that corner.
  const veil = isVeil(corner) ? corner : fixed && elementAt(1, 0)
  if (isVeil(veil)) return dialogOver(veil)
  return fixed && isCover(fixed) ? fixed : null
}

/** @param {Element | null} veil */
function dialogOver(veil) {
  for (const [x, y] of spots) {
    const front = elementAt(x, y)
    if (front === veil) continue
    const dialog = closest(front, (element) => element.matches('dialog,[role$=dialog]')) ?? closest(front, isFixed)
    if (!dialog) return null // the page itself is in front
    // A tinted root of an app has nothing behind it.
    if (dialog === veil && !textOf(document.documentElement, 100, (element) => element === veil)) return null
    if (textOf(dialog, 100)) return dialog
  }
  return null
}

/**
 * The root of an app may be fixed and opaque too, but it has no text behind it.
 * @param {Element} element
 */
function isCover(element) {
  if (!fillsScreen(element) || !styleOf(element).backgroundColor.startsWith('rgb(')) return false
  const stacks = spots.map(([x, y]) => document.elementsFromPoint(...pointAt(x, y)))
  const isBehind = (/** @type {Element} */ other) => !contains(element, other) && !contains(other, element)
  return (
    stacks.every((stack) => contains(element, stack[0])) &&
    stacks.some((stack) => stack.some((other) => isBehind(other) && textOf(other, 100)))
  )
}

/** @param {Element | null} element */
function isVeil(element) {
  if (!element) return false
  const style = styleOf(element)
  const translucent = /, 0\.\d+\)$|\/ 0\.\d+\)$/.test(style.backgroundColor) || Number(style.opacity) < 1
  // A page may just have a tinted background.
  const isLaidOver = () => (style.position === 'absolute' || closest(element, isFixed)) && !(Number(style.zIndex) < 0)
  return translucent && !!isLaidOver() && fillsScreen(element)
}

/** @param {Element} element */
const isFixed = (element) => styleOf(element).position === 'fixed'

/** @param {Element} element */
function fillsScreen(element) {
  const box = element.getBoundingClientRect()
  return box.width >= innerWidth * 0.9 && box.height >= innerHeight * 0.9
}

/** Inside the scroll bars. @type {(x: number, y: number) => [number, number]} */
const pointAt = (x, y) => [2 + (document.documentElement.clientWidth - 4) * x, 2 + (innerHeight - 20) * y]

/** @type {(x: number, y: number) => Element | null} */
const elementAt = (x, y) => document.elementFromPoint(...pointAt(x, y))
