// Waiting for the page to change, and for it to stop changing.

import { allRoots } from '../../observe/page/census.js'
import { animates, runningAnimations } from './animations.js'
import { isScriptless } from './timing.js'

/** An element that changes this often without growing is a clock or a spinner, and nobody waits for it. */
const restlessAfter = 4
/** It is one no longer once it has been still for this long. */
const restMilliseconds = 1500
/** The first four are a keyframe's own fields. */
const moreThanPaint = /^(?!(offset|computedOffset|easing|composite)$|.*(color|shadow|fill|stroke|outline))/i

/** @type {WeakMap<Node, {ticks: number, longest: number, at: number}>} */
const activity = new WeakMap()

/**
 * @param {MutationRecord[]} records
 * @returns {{news: boolean, ticked: boolean}} whether they hold a real change, and one by a clock or spinner
 */
function judge(records) {
  const targets = new Set(records.map(({ target }) => (target instanceof Text && target.parentNode) || target))
  const now = performance.now()
  const verdict = { news: false, ticked: false }
  for (const target of targets) {
    // Only something small can be a clock, and a text that keeps growing is an answer being streamed.
    const reshaped = records.length > 500 || records.some((r) => r.target === target && r.type !== 'attributes')
    const length = reshaped ? (target.textContent?.length ?? 0) : 0
    const past = activity.get(target)
    const state = past && now - past.at < restMilliseconds ? past : { ticks: 0, longest: length, at: now }
    const grew = length > state.longest || length > 200
    activity.set(target, { ticks: state.ticks + (grew ? 0 : 1), longest: Math.max(length, state.longest), at: now })
    if (grew || state.ticks < restlessAfter) verdict.news = true
    else verdict.ticked = true
  }
  return verdict
}

/**
 * @param {MutationCallback} notice
 * @param {Node[]} [roots]
 * @returns {MutationObserver} watching the document and its shadow roots
 */
export function watch(notice, roots = allRoots()) {
  const observer = new MutationObserver(notice)
  for (const root of roots) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true })
  }
  return observer
}

/**
 * @param {number} still how many milliseconds must pass without a change
 * @param {number} limit
 * @returns {Promise<{settled: boolean, ticking: boolean}>}
 */
export async function quiet(still, limit) {
  if (isScriptless()) return { settled: true, ticking: false }
  return new Promise((resolve) => {
    const end = performance.now() + limit
    let lastNews = performance.now()
    let ticking = false
    const roots = allRoots()
    const observer = watch((records) => {
      const { news, ticked } = judge(records)
      if (news) lastNews = performance.now()
      ticking ||= ticked
    }, roots)
    const check = () => {
      const now = performance.now()
      const owed = Math.max(lastNews + still - now, transitionLeft(runningAnimations(roots)))
      if (owed > 0 && now < end) return void setTimeout(check, Math.min(owed, end - now))
      observer.disconnect()
      resolve({ settled: owed <= 0, ticking })
    }
    setTimeout(check, Math.min(still, limit))
  })
}

/**
 * @param {Animation[]} running
 * @returns {number} the milliseconds until the short, one-off ones have ended: a panel sliding in, say
 */
function transitionLeft(running) {
  let left = 0
  for (const animation of running) {
    const effect = animation.effect
    if (!(effect instanceof KeyframeEffect) || !effect.target) continue
    if ((activity.get(effect.target)?.ticks ?? 0) >= restlessAfter) continue
    if (effect.pseudoElement || !animates(animation, moreThanPaint)) continue // a ripple, or a focus ring
    const end = Number(effect.getComputedTiming().endTime)
    if (end <= 700) left = Math.max(left, end - Number(animation.currentTime))
  }
  return left
}

/**
 * @param {number} limit in milliseconds
 * @returns {Promise<boolean>} as soon as something other than a clock or spinner changes; false at the limit
 */
export async function stirred(limit) {
  if (isScriptless()) return false
  return new Promise((resolve) => {
    const finish = (/** @type {boolean} */ changed) => {
      observer.disconnect()
      clearTimeout(timer)
      resolve(changed)
    }
    const observer = watch((records) => judge(records).news && finish(true))
    const timer = setTimeout(finish, limit, false)
  })
}
