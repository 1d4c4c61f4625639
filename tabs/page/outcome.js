// The second half of an action: what became of its input.

import { isChosen } from '../../observe/page/hints.js'
import { itemTextOf, keepId } from '../../observe/page/identity.js'
import { itemOf } from '../../observe/page/items.js'
import { reportedName } from '../../observe/page/names.js'
import { controlRoles, roleOf } from '../../observe/page/roles.js'
import { isPassword } from '../../observe/page/states.js'
import { closest, contains, focusedElement } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { coverOf, reaches, rivalAt, wholeOf } from './aim.js'
import { labelOf } from './choices.js'
import { copyFrom, pasteInto } from './clipboard.js'
import { checkStateOf, isOff } from './controls.js'
import {
  announceChange,
  announceKeyUp,
  caretToEnd,
  fieldKind,
  hasFocus,
  isTextControl,
  onFillEvent,
  valueIn,
} from './fields.js'
import { elementAt } from './geometry.js'
import { arm, currentGuard, disarm, takeDownloadRequest } from './guard.js'
import { pathOf } from './listening.js'
import { scrollElement } from './scroll.js'
import { describe } from './search.js'
import { afterFrames, afterPostedTasks, isScriptless, nextFrame, nextTask, signal, watchScheduling } from './timing.js'
import { spreadFrom } from './typing.js'

/**
 * @typedef {object} Acting the action in progress
 * @property {Element} element
 * @property {number} id
 * @property {string} name
 * @property {Element[]} path it and its ancestors
 * @property {string} states its ARIA states before the input
 * @property {DOMRect} [box] where it was pressed
 * @property {import('./typing.js').Typing} [typing]
 * @property {HTMLOptionElement[]} [options]
 * @property {import('./press.js').Press} [press] one that made no click
 * @property {boolean} [setsState] it is to leave a value or a state, which the page may yet undo
 * @property {ReturnType<typeof watchScheduling>} [scheduled] since we set a value directly
 * @property {() => boolean | 'mixed' | undefined} [stateElsewhere] of a box, once its row shows another item
 * @property {string} [copied] all the text of an editor that draws its own
 * @property {Promise<object>} [outcome]
 */

/** A page may take this long to rename a control in answer to our input: Play to Pause, after a request. */
const renamingLimit = 2000

/** A page that sets a timer as it takes a value is given this long to undo it. */
const secondThoughts = 120

const maxAlike = 500

/** @type {Acting} */
let acting
/** @type {MutationObserver | undefined} */
let renaming

/** @param {Element} element */
function ariaStates(element) {
  const whole = wholeOf(element)
  const { ariaExpanded, ariaSelected, ariaChecked, ariaPressed } = whole
  // A day of a calendar has only a class to say so. On a button, that class is the look of being held down.
  const isMarked = !controlRoles.has(roleOf(whole)) && isChosen(whole)
  return [ariaExpanded, ariaSelected, ariaChecked, ariaPressed, isMarked].join()
}

/**
 * @param {Element} element
 * @param {number} id
 */
export function begin(element, id) {
  acting = { element, id, path: pathOf(element), name: reportedName(element), states: ariaStates(element) }
  return acting
}

/** From now on, a change of the element's name is not our doing. */
export function endRenaming() {
  renaming?.disconnect()
  renaming = undefined
}

function followRenaming() {
  const { element, id } = acting
  endRenaming()
  keepId(id)
  const observer = new MutationObserver(() => keepId(id))
  observer.observe(element, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['aria-label', 'title', 'value', 'alt', 'class', 'hidden'],
  })
  setTimeout(() => observer.disconnect(), renamingLimit)
  renaming = observer
}

/** @returns {Promise<boolean>} for input with no element: whether the page asked for a download */
export async function afterInput() {
  await nextTask()
  return takeDownloadRequest()
}

/**
 * Has the outcome sent as soon as the input's last event is over, which spares Go a round trip.
 * @param {string} type
 */
export function finishAfter(type) {
  const [guard, mine] = [currentGuard(), acting]
  if (!guard || isScriptless()) return
  const run = async () => acting === mine && signal({ token: guard.token, outcome: await finish() })
  guard.last = { type, run }
}

/** Ends the guard, lets the page react, and says where the input went and what the element now holds. */
export function finish() {
  acting.outcome ??= conclude()
  return acting.outcome
}

/**
 * Waits for what the page put off when it got the input, if anything.
 * @param {ReturnType<typeof watchScheduling> | undefined} scheduled
 */
async function letPageReact(scheduled) {
  const { timers, frames } = scheduled?.() ?? { timers: true, frames: false }
  const setsState = scheduled && acting.setsState && !isScriptless()
  if (setsState && timers) await new Promise((resolve) => setTimeout(resolve, secondThoughts))
  else if (setsState && frames) await afterFrames()
  else if (setsState) await afterPostedTasks()
  else if (timers) await nextTask()
}

async function conclude() {
  const guard = disarm()
  const isFilled = guard?.onKey === onFillEvent && guard.verdict === 'hit' && guard.events.at(-1)?.type === 'input'
  if (isFilled && isTextControl(guard.element)) announceKeyUp(guard.element)
  await letPageReact(acting.scheduled ?? guard?.scheduled)
  if (guard?.verdict !== 'miss') followRenaming()
  const [first] = guard?.events ?? []
  if (first instanceof MouseEvent) acting.box = new DOMRect(first.clientX, first.clientY)
  const unclicked = guard?.press && !guard.press.clicked && !showsPress(guard.element)
  if (unclicked) acting.press = guard.press
  acting.press?.inquire()
  const verdict = guard?.strayed ? 'strayed' : unclicked ? 'unclicked' : guard?.verdict
  const other = verdict !== 'hit' && guard?.other
  return {
    verdict,
    other: other ? describe(guard?.kind === 'press' ? coverOf(other, acting.element) : other) : undefined,
    delivered: !!guard?.events.some((event) => event.type === 'input'),
    downloading: takeDownloadRequest(),
    ...read(),
  }
}

/**
 * @param {Element} element
 * @returns {boolean} whether it has opened, been chosen or taken the caret
 */
function showsPress(element) {
  const current = element.isConnected ? element : twinOf(element)
  if (!current || isOff(current)) return false
  const isField = !!fieldKind(current) || current instanceof HTMLSelectElement
  return ariaStates(current) !== acting.states || (isField && contains(current, focusedElement()))
}

/**
 * @returns {Promise<'' | 'disabled' | 'replaced' | 'removed' | 'thwarted' | 'missed'>} why a press that made no click
 * did nothing, if so; thwarted is by something that will not happen again
 */
export async function whyUnclicked() {
  const { element, press } = acting
  const replaced = !element.isConnected && !!twinOf(element)
  if (press?.sufficed(replaced)) return ''
  if (replaced) return 'replaced'
  if (!isVisible(element)) return 'removed'
  if (isOff(element)) return 'disabled'
  return press?.wasPushedAside() || (await press?.wasCrossed()) ? 'thwarted' : 'missed'
}

/**
 * @param {Element} gone
 * @returns {Element | null} what the page rendered in its place
 */
function twinOf(gone) {
  const there = acting.box ? elementAt(acting.box) : focusedElement()
  const label = closest(there, (above) => above instanceof HTMLLabelElement)
  const isTwin = (/** @type {Element} */ other) =>
    other.localName === gone.localName && reportedName(other) === acting.name
  return closest(there, isTwin) ?? closest(/** @type {HTMLLabelElement | null} */ (label)?.control ?? null, isTwin)
}

/**
 * @param {Element} gone
 * @returns {Element | undefined} the only one like it where it was, in a row with the same text
 */
function successorOf(gone) {
  const holder = acting.path.find((above) => above.isConnected)
  const alike = [...(holder?.querySelectorAll(CSS.escape(gone.localName)) ?? [])]
    .filter((other) => ['type', 'name', 'role'].every((name) => other.getAttribute(name) === gone.getAttribute(name)))
    .slice(0, maxAlike)
    .filter(
      (other) =>
        reportedName(other) === acting.name && (itemOf(other)?.texts.join(' ') ?? '') === itemTextOf(acting.id),
    )
  return alike.length === 1 ? alike[0] : alike.find((other) => other.id && other.id === gone.id)
}

/** What the element holds now, or the one that the page has rendered in its place. */
function read() {
  const { element, typing, options } = acting
  const successor = element.isConnected ? element : successorOf(element)
  const current = successor ?? twinOf(element) ?? element
  const fields =
    typing && typing.fields.length > 1 ? typing.fields : [typing?.fields[0].isConnected ? typing.fields[0] : current]
  const elsewhere = acting.stateElsewhere?.()
  const chosen = current instanceof HTMLSelectElement ? [...current.selectedOptions] : []
  return {
    value: acting.copied ?? fields.filter(fieldKind).map(valueIn).join(''),
    sent: typing?.sent,
    password: fields.some(isPassword),
    checked: (elsewhere === undefined ? [successor ?? element, current].map(checkStateOf) : [elsewhere]).map(String),
    labels: chosen.map(labelOf),
    holds:
      chosen.length === new Set(options).size &&
      options?.every((wanted) => chosen.some((o) => o === wanted || (!wanted.isConnected && o.value === wanted.value))),
  }
}

/** Reads again, and more widely, what did not hold at first. */
export function readOutcome() {
  return { ...read(), spread: spreadFrom(acting.element) }
}

/**
 * Tests a point again, once the pointer is on it.
 * @param {import('./geometry.js').Point} point
 * @returns {Promise<object | undefined>} the problem, if there is one now
 */
export async function confirmPoint(point) {
  const { element } = acting
  const hit = elementAt(point)
  if (!element.isConnected) return { reason: 'replaced' }
  if (!hit) return { reason: 'offscreen' }
  if (reaches(element, hit) && !(currentGuard()?.strict && rivalAt(element, hit))) return
  return { reason: 'covered', other: describe(coverOf(hit, element)) }
}

/**
 * Guards a document that holds the target's frame: a press here has missed.
 * @param {Element} owner
 * @param {number} token
 */
export function guardOwner(owner, token) {
  arm({ token, kind: 'press', element: owner, id: describe(owner).id })
}

/**
 * Sets what has no keyboard entry: the options that prepare chose, or else a picker's value.
 * @param {string} value
 */
export function setDirectly(value) {
  const { element, options } = acting
  if (element instanceof HTMLSelectElement) {
    element.selectedIndex = -1
    for (const option of options ?? []) option.selected = true
  } else if (element instanceof HTMLInputElement) {
    element.value = value
  }
  acting.scheduled = watchScheduling()
  announceChange(element)
  return finish()
}

/** @param {import('./scroll.js').Scroll} scroll */
export async function scrollNow(scroll) {
  return { scroll: await scrollElement(acting.element, scroll) }
}

/** @returns {Promise<boolean>} whether an editor has kept a selection, or has no text to select */
export async function keepsSelection() {
  await afterFrames()
  return getSelection()?.type === 'Range' || !valueIn(acting.element).trim()
}

/** After text with line breaks, an editor that reads its DOM back may leave the caret short of the end. */
export async function finishInEditor() {
  const { element } = acting
  if (/** @type {HTMLElement} */ (element).isContentEditable && hasFocus(element)) caretToEnd(element)
  await nextFrame()
}

/** @param {string} text */
export function pasteInEditor(text) {
  return pasteInto(acting.element, text)
}

export function copyFromEditor() {
  const { element } = acting
  acting.copied = copyFrom(element) ?? (isTextControl(element) ? element.value : undefined)
}

/** @returns {boolean} whether the pointer has been on the element since the hover was prepared */
export function wasEntered() {
  return currentGuard()?.verdict === 'hit'
}

/** Ends the guard of an action that goes no further. */
export function standDown() {
  disarm()
}
