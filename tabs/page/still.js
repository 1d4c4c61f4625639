// Whether an element has stopped moving. Watching it costs two frames, so that is done only when there is a sign.

import { closest, contains, parentOf } from '../../observe/page/tree.js'
import { animates, isRunning, runningAnimations, shortAnimation, timeLeft } from './animations.js'
import { afterFrames } from './timing.js'

const moves = /^(transform|translate|scale|rotate|offset[A-Z]\w*|clipPath)$/
const laysOut =
  /^(top|left|right|bottom|inset|margin|padding|grid|flex|gap|fontSize|(min|max)?(width|height|inlineSize|blockSize))/i

/**
 * Scripts animate by writing inline styles.
 * @param {Element} element
 */
function isPlacedByScript(element) {
  return /transform|translate|(^|[\s;-])(top|left|right|bottom)\s*:/.test(element.getAttribute('style') ?? '')
}

/**
 * @param {Element} element
 * @param {number} waited how long the action has waited so far; 0 on its first try
 * @returns {Promise<boolean>}
 */
export async function isStill(element, waited) {
  const running = new Set(runningAnimations([document]))
  for (let above = /** @type {Element | null} */ (element); above; above = parentOf(above)) {
    if (above.getRootNode() !== document) for (const a of above.getAnimations().filter(isRunning)) running.add(a)
  }
  const carrying = [...running].filter((animation) => {
    const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect)
    return (
      target &&
      !pseudoElement &&
      contains(target, element) &&
      (animates(animation, moves) || animates(animation, laysOut))
    )
  })
  if (carrying.some((animation) => timeLeft(animation) <= shortAnimation)) return false
  // One that never ends is given as long as a short one.
  if (waited > shortAnimation && carrying.length && !carrying.some((a) => Number.isFinite(timeLeft(a)))) return true

  const suspect =
    waited > 0 ||
    carrying.length > 0 ||
    closest(element, isPlacedByScript) ||
    [...running].some((animation) => animates(animation, laysOut))
  if (!suspect) return true
  const before = element.getBoundingClientRect()
  await afterFrames()
  const after = element.getBoundingClientRect()
  // By the centre, so that a button that pulses in place is still.
  const drift = Math.hypot(
    before.left + before.right - after.left - after.right,
    before.top + before.bottom - after.top - after.bottom,
  )
  return drift < 0.1 && !carrying.some((animation) => animation.pending)
}
