// Rectangles, and the part of a text that lies in one.

/** A block that leaves the view by less than this is taken whole. */
const overhang = 60
/** In square pixels, for a small font. */
const characterArea = 100

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/** @type {Rect} */
export const everywhere = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }
/** @type {Rect} */
export const nowhere = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }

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
export function isWithin(box, clip) {
  if (clip === everywhere) return true
  const fitsAcross = box.left > clip.left - overhang && box.right < clip.right + overhang
  return fitsAcross && box.top > clip.top - overhang && box.bottom < clip.bottom + overhang
}

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)]
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)]
  return left < right && top < bottom ? { left, top, right, bottom } : nowhere
}

/**
 * The lines of a long text node that lie in the clip.
 * @param {Text} node
 * @param {DOMRect} box the node's
 * @param {Rect} clip
 * @returns {[number, number]} their start and end
 */
export function linesIn(node, box, clip) {
  // Chrome stops wrapping a huge paragraph, and leaves most of it on a last line that is very slow to measure.
  const perPixel = Math.min(node.length / box.height, (clip.right - clip.left) / characterArea)
  const near = (/** @type {number} */ y) => Math.round((y - box.top) * perPixel)
  return [
    box.top >= clip.top ? 0 : firstOffset(node, near(clip.top), (line) => line.bottom > clip.top),
    box.bottom <= clip.bottom ? node.length : firstOffset(node, near(clip.bottom), (line) => line.top >= clip.bottom),
  ]
}

/**
 * Searches outwards from a guess, and then by halves. Each probe takes time in proportion to the whole node, so the
 * answer for a huge one is only close.
 * @param {Text} node
 * @param {number} guess
 * @param {(line: DOMRect) => boolean} isPast
 */
function firstOffset(node, guess, isPast) {
  const range = new Range()
  const closeEnough = Math.floor(node.length / 200_000)
  let [low, high, step] = [0, node.length, 256]
  for (let at = guess; high - low > closeEnough; step *= 4) {
    if (at < low || at >= high) at = (low + high) >>> 1
    // Several characters, as collapsed white space has no box.
    range.setStart(node, at)
    range.setEnd(node, Math.min(at + 40, node.length))
    const past = isPast(range.getClientRects()[0] ?? range.getBoundingClientRect())
    if (past) high = at
    else low = at + 1
    at += past ? -step : step
  }
  return low
}
