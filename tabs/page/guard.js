// Checks real input as it arrives. The page can change between our hit test and the event, so the first trusted event
// is tested again, and on a miss it and the rest are swallowed before any listener of the page's sees them.

import { changeOf, idOf, itemTextOf, keepId } from '../../observe/page/identity.js'
import { isDeclaredItem } from '../../observe/page/items.js'
import { reportedName } from '../../observe/page/names.js'
import { isDisabled } from '../../observe/page/states.js'
import { closest, contains, focusedElement } from '../../observe/page/tree.js'
import { reaches, rivalAt } from './aim.js'
import { beginDrag } from './dragged.js'
import { elementAt } from './geometry.js'
import { Press } from './press.js'
import { rememberRow } from './rows.js'
import { signal, watchScheduling } from './timing.js'

/**
 * @typedef {object} Guard
 * @property {number} token names the action in signals
 * @property {'press' | 'hover' | 'keys' | 'drop'} kind
 * @property {Element} element
 * @property {number} id
 * @property {boolean} [strict] a control inside the element counts as a miss
 * @property {number} [clicks] how many the press is to make: none, if it begins a drag
 * @property {Press} [press] the latest
 * @property {(later: Element) => boolean} [isSameRow] as the element was in at the first press of two
 * @property {'hit' | 'miss'} [verdict]
 * @property {Element | null} [other] what got the input instead
 * @property {string} [name] the element's, at the first press
 * @property {boolean} [strayed] the second press of a double click came down on something else
 * @property {boolean} [typing] the keys are text, which must all go to the element
 * @property {Event[]} events those that reached the page
 * @property {(event: Event, guard: Guard) => void} [onKey] judges key and input events after the first
 * @property {ReturnType<typeof watchScheduling>} [scheduled] since the first event
 * @property {{type: string, run: () => void}} [last] the last event of the input, and what to do after it
 * @property {number} expires
 */

const pressEvents = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']
const keyEvents = ['keydown', 'keypress', 'beforeinput', 'input', 'keyup']
const dropEvents = ['dragover', 'drop']

/** A guard that Go never ends, because its process died, must not swallow a person's input for ever. */
const idleLimit = 60_000

/** @type {Guard | undefined} */
let guard
/** @type {Event | undefined} */
let downloadRequest
/** @type {Event | undefined} */
let dragStart

/** Listens ahead of the page, as this runs before its scripts. It is repeated because document.open() drops listeners. */
function listen() {
  for (const type of [...pressEvents, ...keyEvents, ...dropEvents, 'dragstart', 'pointerover', 'pointermove'])
    addEventListener(type, onEvent, true)
  addEventListener('blur', onFrameBlur)
  globalThis.navigation?.addEventListener('navigate', onNavigate)
}
listen()

/** Keys that go to another frame raise no event here, so Go is told to send no more. */
function onFrameBlur() {
  if (guard?.typing && guard.verdict === 'hit') signal({ token: guard.token, verdict: 'hit', left: true })
}

/** @param {NavigateEvent} event */
function onNavigate(event) {
  if (event.downloadRequest !== null) downloadRequest = event
  // Chrome asks before it opens another program, and drops all input until a person answers.
  const isForProgram = !/^(https?|file|about|blob|data|javascript|chrome[\w-]*):/.test(event.destination.url)
  if (isForProgram && navigator.userAgent.includes('Headless')) event.preventDefault()
}

/**
 * @param {Pick<Guard, 'token' | 'kind' | 'element' | 'id' | 'strict' | 'clicks' | 'typing' | 'onKey'>} options
 * @returns {Guard}
 */
export function arm(options) {
  listen()
  disarm()
  downloadRequest = dragStart = undefined
  guard = { ...options, events: [], expires: performance.now() + idleLimit }
  return guard
}

/** @returns {Guard | undefined} the guard that was up */
export function disarm() {
  const last = guard
  guard = undefined
  last?.press?.stop()
  return last
}

export const currentGuard = () => guard

/** @returns {boolean} whether the page has asked for a download since the last call */
export function takeDownloadRequest() {
  const asked = !!downloadRequest && !downloadRequest.defaultPrevented
  downloadRequest = undefined
  return asked
}

/** @returns {boolean} whether a native drag has begun since the last call */
export function takeDragStart() {
  const began = !!dragStart && !dragStart.defaultPrevented
  dragStart = undefined
  return began
}

/**
 * @param {Guard} on
 * @param {boolean} hit
 * @param {Element | null} receiver
 */
export function judge(on, hit, receiver) {
  on.verdict = hit ? 'hit' : 'miss'
  if (hit) on.scheduled = watchScheduling()
  else on.other = receiver
  // A fill signals its hit together with its value, as each signal is a message of its own.
  if (!hit || on.last?.type !== 'input') signal({ token: on.token, verdict: on.verdict })
}

/** @param {Event} event */
function onEvent(event) {
  if (!event.isTrusted) return
  if (event.type === 'dragstart') dragStart = event
  if (!guard || performance.now() > guard.expires) return
  guard.expires = performance.now() + idleLimit
  if (guard.kind === 'press' && pressEvents.includes(event.type)) onPress(/** @type {MouseEvent} */ (event), guard)
  else if (guard.kind === 'hover' && event.type.startsWith('pointer'))
    return onHover(/** @type {MouseEvent} */ (event), guard)
  else if (guard.kind === 'keys' && keyEvents.includes(event.type)) onKey(event, guard)
  else if (guard.kind !== 'drop' || !dropEvents.includes(event.type)) return
  if (guard.verdict === 'miss' || guard.strayed || guard.press?.withheld) return swallow(event)
  if (guard.events.push(event) > 20) guard.events.shift()
  if (event.type === guard.last?.type) {
    // This runs when the event's listeners have, and ahead of the rendering that they cause.
    scheduler.postTask(guard.last.run, { priority: 'user-blocking' })
    guard.last = undefined
  }
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}

/**
 * @param {MouseEvent} event
 * @returns {Element | null} its target, inside closed shadow roots too
 */
function receiverOf(event) {
  const [target] = event.composedPath()
  return target instanceof Element ? elementAt({ x: event.clientX, y: event.clientY }, target) : null
}

/**
 * @param {MouseEvent} event
 * @param {Guard} on
 */
function onPress(event, on) {
  const { element } = on
  const receiver = receiverOf(event)
  if (!on.verdict) {
    keepId(on.id) // hovering may have changed its name, but it must still be in the same row
    const hit = receiver && reaches(element, receiver) && !(on.strict && rivalAt(element, receiver))
    on.name = reportedName(element)
    // The frame that holds the element gets no event when the input goes where it should.
    judge(on, !!hit && !element.matches('iframe') && !isDisabled(element) && !changeOf(on.id), receiver)
    if (on.clicks === 2) on.isSameRow = rememberRow(element)
  } else if (on.verdict === 'hit' && event.type === 'pointerdown' && receiver) {
    const again = targetAgain(on, receiver)
    if (again) on.element = again
    else [on.strayed, on.other] = [true, receiver]
  } else if (on.verdict === 'hit' && event.type === 'pointerup' && !reaches(element, receiver)) {
    on.other ??= receiver
  }
  if (on.verdict !== 'hit' || on.strayed) return
  if (event.type === 'pointerdown' && receiver) {
    on.press?.stop()
    if (on.clicks) on.press = new Press(on.element, receiver)
    else beginDrag(receiver, event)
  }
  on.press?.onEvent(event, receiver)
}

/**
 * The first click may rename the element, mark its row or render it afresh, but must not bring another row's under the
 * pointer.
 * @param {Guard} on
 * @param {Element} receiver
 * @returns {Element | null} the target of the second press, if the receiver is part of it
 */
function targetAgain({ element, id, name, isSameRow }, receiver) {
  if (element.isConnected) {
    keepId(id)
    return reaches(element, receiver) && (!changeOf(id) || isSameRow?.(element)) ? element : null
  }
  // A row is named by its text.
  const isTwin = (/** @type {Element} */ above) =>
    above.localName === element.localName && (reportedName(above) === name || isDeclaredItem(above))
  const twin = closest(receiver, isTwin)
  return twin && (itemTextOf(idOf(twin)) === itemTextOf(id) || isSameRow?.(twin)) ? twin : null
}

/**
 * @param {MouseEvent} event
 * @param {Guard} on
 */
function onHover(event, on) {
  if (reaches(on.element, receiverOf(event))) on.verdict = 'hit'
}

/**
 * @param {Event} event
 * @param {Guard} on
 */
function onKey(event, on) {
  if (!on.verdict) {
    const receiver = focusedElement()
    judge(
      on,
      contains(on.element, receiver) || (!!receiver?.matches(':read-write') && contains(receiver, on.element)),
      receiver,
    )
  }
  if (on.verdict === 'hit') on.onKey?.(event, on)
}
