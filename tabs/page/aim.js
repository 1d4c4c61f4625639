// Chooses where to point so that an element, and no other control, gets the input.

import { affordanceOf } from '../../observe/page/listeners.js'
import { reportedName } from '../../observe/page/names.js'
import { controlRoles, roleOf, words } from '../../observe/page/roles.js'
import { isSpeck, standIn } from '../../observe/page/standins.js'
import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { imageOf, isVisible } from '../../observe/page/visible.js'
import { elementAt, isInert, outOfFrame, pointsOn, topModal, visualOrigin } from './geometry.js'
import { fold } from './match.js'
import { paneAround } from './scroll.js'
import { describe } from './search.js'
import { isStill } from './still.js'
import { afterFrames, nextFrame } from './timing.js'

/** @typedef {import('./geometry.js').Point} Point */
/** @typedef {{points: Point[], cover?: Element, scrolled?: boolean}} Aim no points and no cover: it is out of view */

/** A sticky header or footer hides one or two of these, but not all. */
const alignments = /** @type {const} */ (['center', 'end', 'start'])
/** Between a header and a footer, or two frozen columns, the gap may be at any of these fractions of the pane. */
const between = [0.75, 0.25, 0.625, 0.375, 0.875, 0.125]
/** A switch is at most this wide. */
const maxFace = 80
const wholeControls = words('button link menuitem menuitemcheckbox menuitemradio option tab checkbox radio switch')

/** @param {Element} element */
function isControl(element) {
  if (controlRoles.has(roleOf(element)) || element.matches('iframe,[onclick]')) return true
  if (element instanceof HTMLLabelElement) return element.control !== null
  const parent = parentOf(element)
  const cursor = getComputedStyle(element).cursor
  return affordanceOf(element, parent && getComputedStyle(parent).cursor === cursor ? '' : cursor) === 'clickable'
}

/**
 * @param {Element} element
 * @returns {Element} the button or link that it is only a part of, or else itself
 */
export function wholeOf(element) {
  const control = closest(element, (above) => controlRoles.has(roleOf(above)))
  if (control === element) return element
  if (control && wholeControls.has(roleOf(control)) && !isControl(element)) return control
  // The text of a clickable card often leaves the pointer to the card.
  const taker = closest(element, (above) => getComputedStyle(above).pointerEvents !== 'none')
  return taker && taker !== element && !control && isControl(taker) && !isControl(element) ? taker : element
}

/**
 * @param {Element} input a checkbox or a radio button that takes no clicks itself
 * @returns {Element | undefined} the small box beside it that the page draws in its place
 */
export function faceOf(input) {
  if (!(input instanceof HTMLInputElement) || input.parentElement?.querySelectorAll('input').length !== 1) return
  const isFace = (/** @type {Element | null} */ other) =>
    !!other &&
    !controlRoles.has(roleOf(other)) &&
    isVisible(other) &&
    other.getBoundingClientRect().width <= maxFace &&
    !other.textContent?.match(/[\p{L}\p{N}]/u)
  return [input.nextElementSibling, input.previousElementSibling].find(isFace) ?? undefined
}

/**
 * @param {Element} element
 * @returns {Element[]} the element, the box that stands in for it, then its labels: a click on those is passed on to it
 */
function surfacesOf(element) {
  const { labels } = /** @type {HTMLInputElement} */ (element)
  const face = standIn(element)
  const others = element.matches('input,select,textarea') ? [...(labels ?? [])] : []
  const own = !face ? [element] : isSpeck(element) && !(face instanceof HTMLLabelElement) ? [face] : [element, face]
  return [...new Set([...own, ...others])]
}

/**
 * @param {Element} element
 * @param {Element | null} hit
 * @returns {boolean} whether input that lands on hit reaches the element
 */
export function reaches(element, hit) {
  return [wholeOf(element), ...surfacesOf(element)].some((surface) => contains(surface, hit))
}

/**
 * @param {Element} element
 * @param {Element} hit one that reaches it
 * @returns {Element | null} another control inside the element, which would take the click for itself
 */
export function rivalAt(element, hit) {
  const surfaces = [wholeOf(element), ...surfacesOf(element)]
  const labelled = element instanceof HTMLLabelElement ? element.control : null
  const nearest = closest(hit, (above) => surfaces.includes(above) || above === labelled || isControl(above))
  if (!nearest || surfaces.includes(nearest) || nearest === labelled) return null
  if (element.ariaExpanded === 'false' && roleOf(nearest) === 'option') return null // the choice that it shows
  // A menu item and the link that fills it are one control.
  return fold(reportedName(nearest)) === fold(reportedName(element)) ? null : nearest
}

/**
 * @param {Element} element
 * @param {number} wanted how many points to find
 * @param {boolean} clicks whether controls inside the element must be avoided
 * @returns {Aim}
 */
function aimInView(element, wanted, clicks) {
  /** @type {Aim} */
  const aim = { points: [] }
  /** @type {Map<Element, Point>} */
  const rivals = new Map()
  for (const surface of surfacesOf(element)) {
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point)
      if (!hit) continue
      if (!reaches(element, hit)) {
        // An ancestor shows through where the element is clipped, or takes no pointer events.
        if (!aim.cover || contains(aim.cover, element)) aim.cover = hit
        continue
      }
      const rival = clicks && rivalAt(element, hit)
      if (rival) rivals.set(rival, rivals.get(rival) ?? point)
      else if (aim.points.push(point) >= wanted) return aim
    }
    if (aim.points.length) return aim
  }
  // A plain wrapper, such as a web component's host, stands for the one control that fills it.
  if (rivals.size === 1 && !aim.cover && !controlRoles.has(roleOf(element))) return { points: [...rivals.values()] }
  return { points: [], cover: aim.cover ?? [...rivals.keys()][0] }
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition | number} place
 * @returns {boolean} whether it has moved
 */
function scrollTo(element, place) {
  const position = () => {
    const [box, origin] = [element.getBoundingClientRect(), visualOrigin()]
    return [box.x - origin.x, box.y - origin.y].join()
  }
  const before = position()
  const block = typeof place === 'number' ? 'center' : place
  element.scrollIntoView({ block, inline: place === 'center' ? 'nearest' : block, behavior: 'instant' })
  if (typeof place === 'number') {
    const [down, across] = [paneAround(element, 'y'), paneAround(element, 'x')]
    down?.scrollBy({ top: (0.5 - place) * down.clientHeight, behavior: 'instant' })
    across?.scrollBy({ left: (0.5 - place) * across.clientWidth, behavior: 'instant' })
  }
  return position() !== before
}

/**
 * A virtual list is like that for as long as it is being scrolled, so trying other places would keep it so.
 * @param {Element} element
 */
function takesNoPointer(element) {
  return [wholeOf(element), ...surfacesOf(element)].every(
    (surface) => getComputedStyle(surface).pointerEvents === 'none',
  )
}

/**
 * No scrolling gets out from under such a veil.
 * @param {Element} cover
 */
function fillsViewport(cover) {
  const { width, height } = cover.getBoundingClientRect()
  const { clientWidth, clientHeight } = document.documentElement
  return (
    getComputedStyle(cover).position === 'fixed' &&
    width >= clientWidth &&
    height >= Math.min(clientHeight, innerHeight)
  )
}

/**
 * @param {Element} element
 * @param {{align?: number, framed?: boolean}} request align, from 1, forces a scroll that an outer frame needs
 * @param {boolean} clicks
 * @returns {Promise<Aim>}
 */
export async function aimAt(element, { align, framed }, clicks) {
  // An outer frame may cover some of the points.
  const wanted = framed ? 25 : 1
  const shown =
    (element instanceof HTMLAreaElement && imageOf(element)) || surfacesOf(element).findLast(isVisible) || element
  if (align) {
    scrollTo(shown, alignments[(align - 1) % alignments.length])
    await nextFrame()
  }
  let aim = aimInView(element, wanted, clicks)
  let scrolled = !!align
  for (const place of [...alignments, ...between]) {
    if (aim.points.length || (aim.cover && fillsViewport(aim.cover))) break
    if (place !== alignments[0] && takesNoPointer(element)) break
    if (!scrollTo(shown, place)) continue
    scrolled = true
    await nextFrame() // scroll listeners run in it, and may move things
    aim = aimInView(element, wanted, clicks)
  }
  return { ...aim, scrolled }
}

/**
 * @param {Element} hit
 * @param {Element} element
 * @returns {Element} what a person would call the cover: the dialog or banner, not a paragraph in it
 */
export function coverOf(hit, element) {
  const modal = topModal()
  if (modal && !contains(modal, element)) return modal
  const layer = closest(
    hit,
    (above) => contains(above, element) || /fixed|sticky|absolute/.test(getComputedStyle(above).position),
  )
  return layer && !contains(layer, element) ? layer : hit
}

/**
 * @param {Element} element
 * @param {Element} hit what is found at its points instead
 * @returns {import('./prepare.js').Problem} the true cause: not all that shows in its place lies over it
 */
export function obstacleAt(element, hit) {
  const cover = coverOf(hit, element)
  const isLayer = !contains(cover, element) && getComputedStyle(cover).position !== 'static'
  if (isInert(element)) {
    if (!isLayer) return { reason: 'inert' }
  } else if (getComputedStyle(element).pointerEvents === 'none') {
    if (!isLayer) return { reason: 'noPointer' }
  } else if (!surfacesOf(element).some(isUnderneath)) {
    return { reason: 'clipped' }
  }
  // An ancestor covers with a pseudo-element, and its text is not the cover's.
  return { reason: 'covered', other: { ...describe(cover), ...(contains(cover, element) && { name: '' }) } }
}

/**
 * @param {Element} surface
 * @returns {boolean} whether a click would reach it if nothing lay on top
 */
function isUnderneath(surface) {
  const root = /** @type {Document | ShadowRoot} */ (surface.getRootNode())
  return pointsOn(surface).some(({ x, y }) => root.elementsFromPoint(x, y).some((found) => contains(surface, found)))
}

/**
 * Carries points from a child frame's viewport into ours, with null for those at which the frame is not on top.
 * @param {Element} owner
 * @param {Point[]} points
 * @param {number} waited
 * @param {boolean} scrolled the frame has asked us to scroll, which takes a moment to arrive from another process
 */
export async function aimThrough(owner, points, waited, scrolled) {
  if (scrolled) await afterFrames()
  if (!isVisible(owner)) return { problem: { reason: 'hidden' } }
  if (!(await isStill(owner, waited))) return { problem: { reason: 'moving' } }
  const mapped = outOfFrame(owner, points)
  const hits = mapped.map((point) => elementAt(point))
  const open = mapped.map((point, i) => (hits[i] === owner ? point : null))
  if (open.some(Boolean)) return { points: open, origin: visualOrigin() }
  const hit = hits.find(Boolean)
  return { problem: hit ? obstacleAt(owner, hit) : { reason: 'offscreen' } }
}
