// The far end of a drag: where the element to drop on has gone meanwhile, and what it makes of a native drag.

import { elementOf } from '../../observe/page/identity.js'
import { roleOf } from '../../observe/page/roles.js'
import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { coverOf } from './aim.js'
import { draggedElement, isPageWide } from './dragged.js'
import { elementAt } from './geometry.js'
import { arm, currentGuard } from './guard.js'
import { pathOf } from './listening.js'
import { describe } from './search.js'
import { afterFrames, nextFrame } from './timing.js'

/** @typedef {import('./geometry.js').Point} Point */

/** A list's item is at most this far above the part of it that was named. */
const itemDepth = 4
const followLimit = 60_000

/**
 * @typedef {object} Goal
 * @property {Element} element
 * @property {Point} point where on it to drop
 * @property {Point} place where on its box that is, as fractions
 * @property {string} transforms its own, and those of the item around it
 * @property {Set<Node>} added what the page has put in since
 * @property {MutationObserver} observer
 * @property {boolean} [madeWay]
 */

/** @type {Goal | undefined} */
let goal
/** @type {boolean | undefined} whether the last dragover was accepted below the body */
let accepted

/** @param {Element} element */
const itemPathOf = (element) => pathOf(element).slice(0, itemDepth)

/** @param {Element} element */
const transformsOf = (element) =>
  itemPathOf(element)
    .map((part) => /** @type {HTMLElement} */ (part).style)
    .map((style) => `${style?.transform} ${style?.translate}`.replace(/translate(3d)?\((0(px)?[, ]*)+\).*/, ' '))
    .join()

/**
 * Notes where the element is, before the drag moves it.
 * @param {number} id
 * @param {Point} point
 */
export function markGoal(id, point) {
  goal?.observer.disconnect()
  const element = elementOf(id) ?? document.documentElement
  const { x, y, width, height } = element.getBoundingClientRect()
  const added = new Set()
  const observer = new MutationObserver((records) => {
    for (const { addedNodes } of records) for (const node of addedNodes) added.add(node)
  })
  observer.observe(element.getRootNode(), { subtree: true, childList: true })
  setTimeout(() => observer.disconnect(), followLimit)
  const place = { x: (point.x - x) / (width || 1), y: (point.y - y) / (height || 1) }
  goal = { element, point, place, transforms: transformsOf(element), added, observer }
}

/**
 * An item of a sortable list steps aside, and its old place is then the one to drop at.
 * @param {Goal} goal
 * @param {boolean} starting until the drag is under way, what appears is not a placeholder
 */
function hasMadeWay({ element, transforms, added }, starting) {
  const isPlaceholder = (/** @type {Element | null} */ other) =>
    !!other &&
    added.has(other) &&
    (contains(other, draggedElement()) || !starting) &&
    !/absolute|fixed/.test(getComputedStyle(other).position)
  return (
    transformsOf(element) !== transforms ||
    itemPathOf(element).some((part) => [part.previousElementSibling, part.nextElementSibling].some(isPlaceholder))
  )
}

/**
 * @param {boolean} starting the pointer has only just left the source
 * @returns {Promise<Point | undefined>} where to drop instead, if the page has moved the element from under the point
 */
export async function followGoal(starting) {
  await afterFrames()
  if (!goal?.element.isConnected || !isVisible(goal.element)) return
  goal.madeWay ||= hasMadeWay(goal, starting)
  const { element, point, place, madeWay } = goal
  if (starting) goal.added.clear()
  const box = element.getBoundingClientRect()
  const moved = { x: box.x + place.x * box.width, y: box.y + place.y * box.height }
  const isOn = point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom
  if (madeWay || (isOn && !starting) || Math.hypot(moved.x - point.x, moved.y - point.y) < 1) return
  goal.point = moved
  return moved
}

/**
 * @returns {object | undefined} a layer over the whole page, which would take a native drop that is meant for the element
 */
export function veilOverGoal() {
  const hit = goal && elementAt(goal.point)
  if (!goal || !hit || contains(hit, goal.element) || contains(goal.element, hit)) return
  const cover = coverOf(hit, goal.element)
  return isPageWide(cover) && !isPageWide(goal.element) ? describe(cover) : undefined
}

/**
 * Starts to note the events of a native drag.
 * @param {number} id of the element to drop on
 */
export function watchDrop(id) {
  const element = elementOf(id) ?? document.documentElement
  arm({ token: 0, kind: 'drop', element, id })
  // Many pages cancel every dragover at the top, only so that a dropped file does not replace them.
  const top = closest(element, (above) => parentOf(above) === document.body)
  const note = (/** @type {Event} */ event) => {
    accepted = event.defaultPrevented
  }
  accepted = undefined
  top?.addEventListener('dragover', note, { signal: AbortSignal.timeout(followLimit) })
}

/** @returns {Promise<{accepts: boolean, dropped: boolean}>} whether the element would take the drag, and whether a drop came */
export async function readDrop() {
  await nextFrame()
  const { events = [], element } = currentGuard() ?? {}
  const over = events.findLast((event) => event.type === 'dragover')
  const editable = !!element && roleOf(element) === 'textbox'
  return {
    accepts: editable || (accepted ?? over?.defaultPrevented ?? false),
    dropped: events.some((event) => event.type === 'drop'),
  }
}
