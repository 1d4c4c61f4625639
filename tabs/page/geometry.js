// Points, and what lies at them. Coordinates are CSS pixels of this document's viewport.

import { childrenOf, closest, contains, focusedElement, parentOf, shadowOf } from '../../observe/page/tree.js'
import { imageOf, textBox } from '../../observe/page/visible.js'

/** @typedef {{x: number, y: number}} Point */

/** Where to try within a box, as fractions of its size: the middle first, the very edges last. */
const steps = [0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98]
const maxBoxes = 8

/**
 * @param {Point} point
 * @param {Element | null} [start] what is known to be there, outside any shadow root
 * @returns {Element | null} the innermost element that a click there would reach
 */
export function elementAt({ x, y }, start = document.elementFromPoint(x, y)) {
  let element = start
  for (let root = element && shadowOf(element); root; ) {
    const top = root.elementFromPoint(x, y)
    // Slotted text is reported as its host, though its events go to what holds the slot.
    const inner = top === root.host ? root.elementsFromPoint(x, y).find((e) => e.getRootNode() === root) : top
    if (!inner || inner === element || !contains(root.host, inner)) break
    element = inner
    root = shadowOf(inner)
  }
  return element
}

/** @returns {Element | null} the modal dialog that lies over any others, in a shadow root too */
export function topModal() {
  const modalAround = (/** @type {Element | null} */ element) =>
    closest(element, (above) => above.matches('dialog:modal'))
  const focused = modalAround(focusedElement())
  if (focused) return focused
  const any = document.querySelector('dialog:modal')
  return any && (modalAround(elementAt({ x: 0, y: 0 })) ?? any) // its backdrop is there
}

/**
 * @param {Element} element
 * @param {Element | null} [modal] the topModal, if it is known
 * @returns {boolean} whether it can take neither input nor focus
 */
export function isInert(element, modal = topModal()) {
  if (closest(element, (above) => above.hasAttribute('inert') || above.matches(':modal'))?.hasAttribute('inert'))
    return true
  return modal ? !contains(modal, element) : getComputedStyle(element).getPropertyValue('interactivity') === 'inert'
}

/**
 * @param {Element} element
 * @returns {DOMRect[]} one for each line of an inline element; those of its content if it has none
 */
function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element)
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0
  const own = [...element.getClientRects()].filter(hasArea)
  if (own.length) return own
  return childrenOf(element)
    .slice(0, maxBoxes)
    .flatMap((child) => (child instanceof Element ? boxesOf(child) : child instanceof Text ? textBox(child) : []))
    .filter(hasArea)
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect()
  if (!image) return []
  const numbers = area.coords.split(/[\s,]+/).map(Number)
  const [x, y, radius] = numbers
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers
  if (corners.length < 4) return [image]
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis))
  const [left, top] = [Math.min(...xs), Math.min(...ys)]
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)]
}

/** @returns {Point} the corner from which input is measured: a phone may show only part of the viewport */
export function visualOrigin() {
  return { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 }
}

/**
 * @param {Element} element
 * @returns {Generator<Point>} points on the part of it that is in view, best first
 */
export function* pointsOn(element) {
  const { x, y } = visualOrigin()
  const { width, height } = (window === top && visualViewport) || { width: innerWidth, height: innerHeight }
  const boxes = boxesOf(element)
    .map((box) => {
      const [left, upper] = [Math.max(box.left, x), Math.max(box.top, y)]
      return new DOMRect(left, upper, Math.min(box.right, x + width) - left, Math.min(box.bottom, y + height) - upper)
    })
    .filter((box) => box.width >= 1 && box.height >= 1)
    .slice(0, maxBoxes)
  for (let ring = 0; ring < steps.length; ring++) {
    for (const box of boxes) {
      for (let i = 0; i <= ring; i++) {
        yield { x: box.x + box.width * steps[ring], y: box.y + box.height * steps[i] }
        if (i < ring) yield { x: box.x + box.width * steps[i], y: box.y + box.height * steps[ring] }
      }
    }
  }
}

/** @param {Element} element */
function isTilted(element) {
  return !!closest(element, (above) => {
    const { transform, rotate, translate } = getComputedStyle(above)
    return transform.startsWith('matrix3d') || rotate.includes(' ') || translate.split(' ').length > 2
  })
}

/**
 * Only an event knows where a point falls on a box in perspective. No page listens for one of this type.
 * @param {Element} owner an iframe
 * @param {Point} point in our viewport
 * @returns {Point} in the frame's
 */
export function intoFrame(owner, point) {
  if (!isTilted(owner)) return frameMatrix(owner).inverse().transformPoint(point)
  const probe = new PointerEvent('tabreplprobe', { clientX: point.x, clientY: point.y, view: window })
  owner.dispatchEvent(probe)
  const { paddingLeft, paddingTop } = getComputedStyle(owner)
  const [x, y] = [probe.offsetX, probe.offsetY].map((offset) => offset / (owner.currentCSSZoom ?? 1))
  return { x: x - Number.parseFloat(paddingLeft), y: y - Number.parseFloat(paddingTop) }
}

/**
 * @param {Element} owner an iframe
 * @param {Point[]} points in its viewport
 * @returns {Point[]} in ours
 */
export function outOfFrame(owner, points) {
  if (isTilted(owner)) return points.map((point) => solveFor(owner, point))
  const matrix = frameMatrix(owner)
  return points.map((point) => matrix.transformPoint(point)).map(({ x, y }) => ({ x, y }))
}

/**
 * The inverse of intoFrame, by Newton's method.
 * @param {Element} owner
 * @param {Point} local
 */
function solveFor(owner, local) {
  const box = owner.getBoundingClientRect()
  let [x, y] = [box.x + box.width / 2, box.y + box.height / 2]
  for (let i = 0; i < 8; i++) {
    const at = intoFrame(owner, { x, y })
    if (Math.hypot(at.x - local.x, at.y - local.y) < 1) break
    const [right, below] = [intoFrame(owner, { x: x + 4, y }), intoFrame(owner, { x, y: y + 4 })]
    const slope = new DOMMatrix([right.x - at.x, right.y - at.y, below.x - at.x, below.y - at.y, at.x, at.y])
    const step = slope.inverse().transformPoint(local)
    if (Number.isNaN(step.x)) break
    x += 4 * step.x
    y += 4 * step.y
  }
  return { x, y }
}

/**
 * Transforms keep a box's centre at the centre of its bounding box, which fixes the translation. The rest is the
 * product of the transforms above it.
 * @param {Element} owner an iframe
 * @returns {DOMMatrix} from the frame's viewport to ours
 */
export function frameMatrix(owner) {
  let linear = new DOMMatrix().scale(owner.currentCSSZoom ?? 1)
  for (let above = /** @type {Element | null} */ (owner); above; above = parentOf(above)) {
    const { transform, rotate, scale } = getComputedStyle(above)
    const own = new DOMMatrix()
    if (/^\S+deg$/.test(rotate)) own.rotateSelf(Number.parseFloat(rotate))
    if (scale !== 'none') own.scaleSelf(...scale.split(' ').slice(0, 2).map(Number))
    const { a, b, c, d } = own.multiply(new DOMMatrix(transform))
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear)
    if (above.matches(':modal,:popover-open')) break // the top layer escapes the transforms around it
  }
  const box = owner.getBoundingClientRect()
  const { paddingLeft, paddingTop } = getComputedStyle(owner)
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (owner)
  // What no transform tells, such as the scale of an SVG around it, shows in the size of its box.
  const stretch = (/** @type {number} */ actual, /** @type {number} */ expected) =>
    Math.abs(actual - expected) > 2 && expected ? actual / expected : 1
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .scale(
      stretch(box.width, Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight),
      stretch(box.height, Math.abs(linear.b) * offsetWidth + Math.abs(linear.d) * offsetHeight),
    )
    .multiply(linear)
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    )
}
