// Waiting inside the page, and waking Go when the page changes.

import { rootsIn } from '../../observe/page/tree.js'

/** Frames may never come in a hidden document, or in an iframe that is out of view. */
const frameLimit = () => (window === top && !document.hidden ? 500 : 100)
const watchLimit = 1000
/** A page may never run out of tasks. */
const busyLimit = 50
const quietChanges = ['input', 'change', 'transitionend', 'animationend', 'toggle']

/** @returns {boolean} whether this is a sandbox without scripts, where no timer of ours runs either */
export function isScriptless() {
  return matchMedia('(scripting: none)').matches
}

/**
 * Resolves after the timers that the page has set with no delay.
 * @returns {Promise<unknown> | undefined}
 */
export function nextTask() {
  return isScriptless() ? undefined : new Promise((resolve) => setTimeout(resolve))
}

/** Resolves after the messages and tasks that the page has posted, and those that they post: no number tells of these. */
export function afterPostedTasks() {
  return new Promise((resolve) => {
    scheduler.postTask(() => resolve(undefined), { priority: 'background' })
    scheduler.postTask(() => resolve(undefined), { priority: 'user-blocking', delay: busyLimit })
  })
}

/** @returns {Promise<unknown> | undefined} */
export function nextFrame() {
  if (isScriptless()) return
  return new Promise((resolve) => {
    requestAnimationFrame(resolve)
    setTimeout(resolve, frameLimit())
  })
}

/** Resolves once a whole frame has been rendered. */
export async function afterFrames() {
  await nextFrame()
  await nextFrame()
}

/** Resolves once nothing has scrolled for a whole frame. */
export async function afterScrolling() {
  let moving = true
  const note = () => {
    moving = true
  }
  addEventListener('scroll', note, true)
  for (const end = performance.now() + watchLimit; moving && performance.now() < end; await afterFrames())
    moving = false
  removeEventListener('scroll', note, true)
}

/**
 * Timers and animation frames are numbered in order across worlds, so a gap in the numbers shows that the page has
 * put off part of its answer to an event.
 * @returns {() => {timers: boolean, frames: boolean}} what the page has scheduled since this call
 */
export function watchScheduling() {
  const numbers = () => {
    const [timer, frame] = [setTimeout(() => {}, watchLimit), requestAnimationFrame(() => {})]
    clearTimeout(timer)
    cancelAnimationFrame(frame)
    return { timer, frame }
  }
  const before = numbers()
  return () => {
    const now = numbers()
    return { timers: now.timer > before.timer + 1, frames: now.frame > before.frame + 1 }
  }
}

/**
 * Tells Go something at once. Unlike a reply, it gets through when the page then opens a dialog or navigates.
 * @param {object} message
 */
export function signal(message) {
  const { tabreplSignal } = /** @type {{tabreplSignal?: (payload: string) => void}} */ (globalThis)
  tabreplSignal?.(JSON.stringify(message))
}

/** @type {(() => void) | undefined} */
let stopWatching

/** Signals the next change of the page, once. */
export function watchForChange() {
  if (stopWatching || isScriptless()) return
  const changed = () => {
    stopWatching?.()
    signal({})
  }
  const observer = new MutationObserver(changed)
  for (const root of rootsIn())
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true })
  for (const type of quietChanges) addEventListener(type, changed, true)
  const timer = setTimeout(changed, watchLimit)
  stopWatching = () => {
    stopWatching = undefined
    observer.disconnect()
    clearTimeout(timer)
    for (const type of quietChanges) removeEventListener(type, changed, true)
  }
}
