// The page's animations, and how long they have left.

import { allRoots } from '../../observe/page/census.js'
import { parentOf } from '../../observe/page/tree.js'
import { afterFrames } from './timing.js'

/** An animation that ends within this time is waited for. */
export const shortAnimation = 1000

/**
 * @param {Animation} animation
 * @param {RegExp} properties
 */
export function animates(animation, properties) {
  const keyframes = /** @type {KeyframeEffect} */ (animation.effect).getKeyframes()
  return keyframes.some((keyframe) => Object.keys(keyframe).some((name) => properties.test(name)))
}

/** @param {Animation} animation */
export function isRunning(animation) {
  return animation.playState === 'running' && animation.timeline instanceof DocumentTimeline
}

/** @param {Animation} animation */
export function timeLeft(animation) {
  const end = Number(animation.effect?.getComputedTiming().endTime)
  const now = Number(animation.currentTime)
  return animation.playbackRate < 0 ? now : end - now
}

/**
 * A document lists only the animations outside its shadow roots.
 * @param {ReturnType<typeof allRoots>} [roots]
 */
export function runningAnimations(roots = allRoots()) {
  return roots.flatMap((root) => root.getAnimations()).filter(isRunning)
}

/**
 * Resolves once the short animations of an element and its ancestors have ended, and the page has heard so.
 * @param {Element | null} element
 */
export async function afterAnimationsOf(element) {
  const left = [0]
  for (let above = element; above; above = parentOf(above))
    left.push(...above.getAnimations().filter(isRunning).map(timeLeft))
  const wait = Math.max(...left.filter((time) => time <= shortAnimation))
  if (wait) await new Promise((resolve) => setTimeout(resolve, wait))
  await afterFrames()
}
