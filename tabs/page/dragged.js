// Whether a drag did anything. No event says so: a page may accept every drop, and scripts follow the pointer unseen.
// So the page is compared with how it was, and if it is the same, it matters who listens at either end.

import { allRoots } from '../../observe/page/census.js'
import { elementOf } from '../../observe/page/identity.js'
import { contains, parentOf } from '../../observe/page/tree.js'
import { runningAnimations } from './animations.js'
import { elementAt } from './geometry.js'
import { askAbout, listensFor, pathOf } from './listening.js'
import { isScriptless, nextFrame } from './timing.js'

/** A page may take this long to show what it made of a drop, or to slide the source back. */
const answerLimit = 1000
const restTime = 50
const opaque = 'canvas,video,iframe,embed,object'

const hearsPress = listensFor(/^(pointer|mouse)down$/)
const hearsRelease = listensFor(/^(pointer|mouse)up$/)
const hearsDrop = listensFor(/^drop$/)
const hearsDragOver = listensFor(/^dragover$/)

/** @typedef {{item: Element, parent: Element | null, before: Element | null, after: Element | null}} Placing */

/**
 * @typedef {object} Drag what this document has of it
 * @property {Element} [source] the part that was pressed
 * @property {Element | null} [goal]
 * @property {Placing[]} home of the source and its ancestors, at the press
 * @property {Placing} [strayed] where the source's item stands before the release, if a list on the way has taken it
 * @property {string[]} looks of the page before the press, and after it: merely selecting the source is no effect
 * @property {string} scrolls
 * @property {boolean} [shown] the page drew the drag
 * @property {boolean} [isOpaque] one end is on something that cannot be compared
 * @property {Ending} [ending]
 */

/**
 * @typedef {object} Ending
 * @property {number} goalId 0 if it is in another document
 * @property {import('./geometry.js').Point} point
 * @property {boolean} native
 * @property {boolean} accepted something below the body accepts the native drag
 * @property {boolean} toPoint the drag is to a point, and may rightly scroll a pane or leave a slider as it is
 * @property {boolean} fromPoint it is from one too, and may be meant to select text, or for the page as a whole
 */

/** @type {Drag} */
let drag = { home: [], looks: [], scrolls: '' }

export const draggedElement = () => drag.source ?? null

/**
 * Notes how the page looks.
 * @param {Element} [source] as it is pressed; none in a document that has only the far end
 * @param {import('./geometry.js').Point} [point]
 */
export function beginDrag(source, point) {
  drag = {
    source,
    home: pathOf(source).map(placingOf),
    looks: [],
    scrolls: scrollsOf(source),
    isOpaque: !!point && isOpaqueAt(point),
  }
  drag.looks.push(look())
}

/** Notes how the page looks once it has answered the press. */
export async function notePressed() {
  await nextFrame()
  drag.looks.push(look())
}

/** @param {Ending} ending just before the release */
export function noteEnding(ending) {
  drag.ending = ending
  drag.goal = elementOf(ending.goalId)
  drag.strayed = drag.goal && !ending.toPoint ? strayedFrom(drag.goal) : undefined
  drag.shown = !drag.looks.includes(look())
  drag.isOpaque ||= !!drag.goal && isOpaqueAt(ending.point)
  // A large element may be named for the part of it that listens.
  const under = drag.goal && elementAt(ending.point)
  if (under && drag.goal && contains(drag.goal, under)) drag.goal = under
  askAbout([...pathOf(drag.source), ...pathOf(drag.goal)])
}

/** @param {Element} item */
const placingOf = (item) => ({
  item,
  parent: parentOf(item),
  before: item.previousElementSibling,
  after: item.nextElementSibling,
})

/** @param {Placing} placing a placeholder or a ghost that has come beside the item does not count */
function stillHolds({ item, parent, before, after }) {
  const precedes = (/** @type {Element | null} */ a, /** @type {Element | null} */ b) =>
    !a?.isConnected || !b?.isConnected || !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING)
  return item.isConnected && parentOf(item) === parent && precedes(before, item) && precedes(item, after)
}

/**
 * A sortable list moves the item as the drag passes, and keeps it if the destination will not have it.
 * @param {Element} goal
 * @returns {Placing | undefined} the item, if it has been moved, but no nearer to the destination
 */
function strayedFrom(goal) {
  const was = drag.home.find((placing) => !stillHolds(placing))
  if (!was?.item.isConnected || contains(goal, was.item)) return
  const now = placingOf(was.item)
  const shared = (/** @type {Element | null} */ list) => pathOf(list).filter((above) => contains(above, goal)).length
  return now.parent && !contains(now.parent, goal) && shared(now.parent) <= shared(was.parent) ? now : undefined
}

/** @returns {Promise<'done' | 'ignored' | 'strayed'>} */
export async function dragOutcome() {
  await nextFrame()
  if (!drag.strayed && isTakenUnseen()) return 'done'
  if (!(await comesToRestChanged())) return isTakenUnseen() ? 'done' : 'ignored'
  return drag.strayed && stillHolds(drag.strayed) ? 'strayed' : 'done'
}

async function comesToRestChanged() {
  let now = look()
  for (const deadline = performance.now() + answerLimit; !isScriptless() && performance.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, restTime))
    await nextFrame() // the page hears only then that an animation has ended
    const last = now
    now = look()
    if (now === last && !drag.looks.includes(now) && !isSliding()) return true
  }
  return !drag.looks.includes(now) || isSlidOnly()
}

function isSliding() {
  return runningAnimations().some((animation) => Number(animation.effect?.getComputedTiming().endTime) <= answerLimit)
}

/** A press on a slider's track sets it, and the rest of the drag may add nothing. */
function isSlidOnly() {
  return !!drag.ending?.toPoint && look() !== drag.looks[0] && pathOf(drag.source).some(isSlider)
}

/** @param {Element} element */
const isSlider = (element) => element.matches('input[type=range],[role=slider],:has(> [role=slider])')

/**
 * @param {Element} element
 * @returns {boolean} whether it is the page, or a layer that covers most of it
 */
export function isPageWide(element) {
  const { width, height } = element.getBoundingClientRect()
  return element.matches('html,body') || (width > innerWidth * 0.9 && height > innerHeight * 0.9)
}

/** What holds both ends listens on behalf of all that is in it, and says nothing of these two. */
function isTakenUnseen() {
  const { source, goal, ending, shown } = drag
  if (!ending) return false
  const atGoal = pathOf(goal).filter((part) => (source ? !contains(part, source) : part === goal || !isPageWide(part)))
  if (ending.native) return atGoal.some(hearsDrop) && (ending.accepted || !atGoal.some(hearsDragOver))
  if (atGoal.some(hearsRelease)) return true
  if (ending.toPoint && (scrollsOf(source) !== drag.scrolls || (!!source && source === goal && isSlider(source))))
    return true
  if (ending.fromPoint && ending.toPoint && getSelection()?.type === 'Range') return true
  const around = pathOf(source)
  if (drag.isOpaque || (ending.fromPoint && !shown)) return [...around, document, window].some(hearsPress)
  const holdsGoal = (/** @type {Element} */ part) => (goal ? contains(part, goal) : part.querySelector('iframe'))
  const atSource = around.filter((part) => part === source || !holdsGoal(part))
  return !shown && atSource.some((part) => hearsPress(part) && !part.matches('html,body'))
}

/** @param {import('./geometry.js').Point} point */
function isOpaqueAt(point) {
  const top = elementAt(point)
  // A drawing often has a layer over it that takes the input.
  return !!top && (top.matches(opaque) || document.elementsFromPoint(point.x, point.y).some((e) => e.matches(opaque)))
}

/** @param {Element} [element] */
function scrollsOf(element) {
  return pathOf(element)
    .map((part) => [part.scrollLeft, part.scrollTop])
    .join()
}

/**
 * @param {Element} element
 * @returns {number[]} its box within its parent, which no scrolling changes
 */
function placeOf(element) {
  const parent = parentOf(element) ?? element
  const [box, outer] = [element.getBoundingClientRect(), parent.getBoundingClientRect()]
  const { scrollLeft, scrollTop } = parent === document.scrollingElement ? { scrollLeft: 0, scrollTop: 0 } : parent
  return [box.x - outer.x + scrollLeft, box.y - outer.y + scrollTop, box.width, box.height].map(Math.round)
}

function look() {
  const { source } = drag
  // A source that has snapped back often keeps a style that moves it by nothing, so its box stands for its style.
  const own = source?.outerHTML ?? ''
  const unstyled = own.replace(/^(<[^>]*?) style="[^"]*"/, '$1')
  const markup = allRoots().map((root) => {
    let html = (root instanceof Document ? (root.body ?? root.documentElement) : root).innerHTML.replace(
      own,
      () => unstyled,
    )
    // Libraries tell screen readers of a drop, even of one that they undo.
    for (const region of root.querySelectorAll('[aria-live]'))
      if (region.getBoundingClientRect().width <= 1) html = html.replace(region.outerHTML, '')
    return [
      html.replace(leftovers, '').replace(clocks, ''),
      [...root.querySelectorAll('input')].map((input) => [input.value, input.checked]),
      [...root.querySelectorAll('textarea')].map((area) => area.value),
    ]
  })
  return JSON.stringify([markup, source && placeOf(source)])
}

/** Attributes that a drag, or the pointer and focus that come with it, leave behind. */
const leftovers =
  / (?:(?:style|class)=""|(?:draggable|aria-pressed|aria-grabbed)="false"|data-(?:hover|focus)[\w-]*="[^"]*")/g

/** Text that changes by itself. */
const clocks = /\d+:\d\d:\d\d|\d+ ?(?:s|secs?|seconds?) ago/g
