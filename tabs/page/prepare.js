// The first half of an action: find its element, check that it can take the action, and guard the input to come.

import { editorAround } from '../../observe/page/editors.js'
import { changeOf, elementOf } from '../../observe/page/identity.js'
import { roleOf } from '../../observe/page/roles.js'
import { isDisabled, isPassword } from '../../observe/page/states.js'
import { contains, focusedElement } from '../../observe/page/tree.js'
import { isVisible } from '../../observe/page/visible.js'
import { aimAt, faceOf, obstacleAt, rivalAt, wholeOf } from './aim.js'
import { isChooser, listed, matchOptions } from './choices.js'
import { checkStateOf, isOff } from './controls.js'
import { durableOf } from './durable.js'
import {
  controlFor,
  fieldKind,
  hasFocus,
  onFillEvent,
  pickerValue,
  selectContent,
  takeFocus,
  valueIn,
} from './fields.js'
import { elementAt, isInert, topModal, visualOrigin } from './geometry.js'
import { arm, disarm } from './guard.js'
import { highlight } from './highlight.js'
import { begin, endRenaming, finishAfter } from './outcome.js'
import { Query } from './query.js'
import { followItem } from './rows.js'
import { isFrame, isPinnedAway, scrollerFor } from './scroll.js'
import { blindSpots, describe, ranking } from './search.js'
import { isStill } from './still.js'
import { Typing } from './typing.js'

/**
 * @typedef {object} Request
 * @property {import('./query.js').Spec} spec
 * @property {keyof typeof steps} step
 * @property {number} token
 * @property {number} waited milliseconds since the first try
 * @property {boolean} [checkIdentity] spec is a ref, which must still mean what we reported
 * @property {import('./geometry.js').Point} [point] the exact place to point at
 * @property {number} [align]
 * @property {boolean} [durable] spec is a ref, whose durable target is wanted
 * @property {boolean} [framed]
 * @property {boolean} [highlight]
 * @property {number} [clicks] none for the press that begins a drag
 * @property {string} [lastEvent] with which the input will end, if that is known
 * @property {boolean} [checked] the state that check or uncheck wants
 * @property {string} [value] for a picker
 * @property {import('./choices.js').Choice[]} [choices]
 * @property {import('./scroll.js').Scroll} [scroll]
 */

/** @typedef {{reason: string, other?: object, detail?: string, labels?: string[]}} Problem */
/** @typedef {{problem?: Problem, kind?: string} & Record<string, unknown>} Prepared */
/** @typedef {(element: Element, request: Request, acting: import('./outcome.js').Acting) => Prepared | Promise<Prepared>} Step */

const isFileInput = (/** @type {Element} */ element) => element instanceof HTMLInputElement && element.type === 'file'
const canFocus = (/** @type {Element} */ element) =>
  fieldKind(element) || /** @type {HTMLElement} */ (element).tabIndex >= 0 || element.hasAttribute('tabindex')

/** The control that each step needs, when the target is only its label or wrapper. */
/** @type {Record<string, (element: Element) => Element>} */
const controls = {
  fill: (element) => controlFor(element, fieldKind),
  type: (element) => controlFor(element, fieldKind),
  focus: (element) => controlFor(wholeOf(element), canFocus),
  check: (element) => controlFor(wholeOf(element), (inner) => checkStateOf(inner) !== undefined),
  select: (element) => controlFor(wholeOf(element), isChooser),
  upload: (element) => controlFor(element, isFileInput, true),
}

/**
 * @param {Request} request
 * @returns {Promise<Prepared>}
 */
export async function prepare(request) {
  disarm()
  endRenaming()
  const { spec, step } = request
  const found = spec.id === undefined ? onlyMatch(spec) : elementOf(spec.id)
  if (!found) return { problem: { reason: spec.id === undefined ? 'unresolved' : 'stale' } }
  const change = spec.id !== undefined && request.checkIdentity && changeOf(spec.id)
  if (change) return { problem: { reason: 'changed' }, change }

  const element = controls[step]?.(found) ?? found
  const subject = subjectOf(element, found, request)
  const acting = begin(element, subject.id)
  acting.setsState = /fill|type|check|select/.test(step)
  const prepared = await steps[step](element, request, acting)
  // Scrolling to an element of a virtual list may be what recycles it.
  const recycled = prepared.points ? changeOf(subject.id) : null
  if (recycled || !element.isConnected) {
    disarm()
    return {
      subject,
      change: recycled,
      problem: { reason: recycled && request.checkIdentity ? 'changed' : 'replaced' },
    }
  }
  if (request.lastEvent && prepared.kind !== 'editor') finishAfter(request.lastEvent)
  if (request.highlight && !prepared.problem) highlight(element)
  return { ...prepared, subject, origin: visualOrigin() }
}

/**
 * What Go is told of an action's element, as it is before the action. Whatever else must be known of the target at
 * the moment that it resolves belongs here, where it costs no round trip.
 * @param {Element} element the control that gets the input
 * @param {Element} named the element that the target names: the same, or its label or wrapper
 * @param {Request} request
 */
function subjectOf(element, named, { durable, step }) {
  const isPointedAt = step === 'click' || step === 'hover'
  return {
    ...describe(element),
    password: isPassword(element),
    durable: durable ? durableOf(named, isPointedAt) : null,
  }
}

/**
 * The common case of one plain match. Go's full search decides any other.
 * @param {import('./query.js').Spec} spec
 */
function onlyMatch(spec) {
  if (spec.root) return document.documentElement
  if (spec.focused) return focusedElement() ?? document.documentElement
  const [query, rankOf] = [new Query(), ranking()]
  try {
    const usable = query.narrowed(spec).filter((element) => rankOf(element) === 2)
    return usable.length === 1 && !Object.values(blindSpots(query)).includes(true) ? usable[0] : null
  } catch {
    return null
  }
}

/**
 * @param {string} reason
 * @param {Omit<Problem, 'reason'>} [more]
 * @returns {Prepared}
 */
const problem = (reason, more) => ({ problem: { reason, ...more } })

/**
 * @param {Element} element
 * @param {Request} request
 * @param {boolean} clicks
 * @returns {Promise<Prepared>}
 */
async function point(element, request, clicks) {
  if (request.point) return { points: [request.point] }
  if (!isVisible(element)) return problem('hidden')
  if (!(await isStill(element, request.waited))) return problem('moving')
  const { points, cover, scrolled } = await aimAt(element, request, clicks)
  if (points.length) return { points, scrolled }
  return cover ? { problem: obstacleAt(element, cover) } : problem('offscreen')
}

/** @type {Step} */
async function press(element, request, { id }) {
  if (element instanceof HTMLOptionElement && !element.getClientRects().length && isVisible(element))
    return problem('option')
  if (isOff(element)) return problem(isVisible(element) ? 'disabled' : 'hidden')
  const prepared = await point(element, request, true)
  const [first] = /** @type {import('./geometry.js').Point[]} */ (prepared.points ?? [])
  if (!first) return prepared
  // A click on a frame as a whole goes to its document, where no guard of this one can see it.
  if (element.matches('iframe,embed,object')) return { ...prepared, kind: 'frame' }
  // Chrome's own media controls keep their events to themselves.
  if (element.matches('video[controls],audio[controls]')) prepared.kind = 'frame'
  // A press on selected text would drag that text, and not the element.
  if (!request.clicks && !request.point && !fieldKind(element)) getSelection()?.removeAllRanges()
  const strict = !rivalAt(element, elementAt(first) ?? element)
  arm({ token: request.token, kind: 'press', element, id, strict, clicks: request.clicks })
  return prepared
}

/** @param {Element} element an inert one */
function inertProblem(element) {
  const modal = topModal()
  return modal && !contains(modal, element) ? problem('covered', { other: describe(modal) }) : problem('inert')
}

/**
 * @param {Element} owner an iframe, whose document does not know that it is hidden or behind a modal
 * @returns {Problem | undefined} why nothing in it can take keys
 */
export function frameProblem(owner) {
  if (!owner.checkVisibility({ visibilityProperty: true })) return { reason: 'hidden' }
  return isInert(owner) ? inertProblem(owner).problem : undefined
}

/**
 * Keys need the focus, not a point: an editor's input element often has no size.
 * @param {Element} element
 * @returns {Promise<Prepared | undefined>} the problem, if there is one
 */
async function focusProblem(element) {
  if (!isVisible(element) && !element.checkVisibility({ visibilityProperty: true })) return problem('hidden')
  if (isDisabled(element)) return problem('disabled')
  if (isInert(element)) return inertProblem(element)
  const took = await takeFocus(element)
  if (hasFocus(element)) return
  const thief = focusedElement()
  return took && thief ? problem('focusTaken', { other: describe(thief) }) : problem('unfocusable')
}

/**
 * @param {Element} element
 * @returns {Promise<Prepared | undefined>}
 */
async function editProblem(element) {
  if (!fieldKind(element)) {
    // An editor that is switched off may be switched on.
    if (/^(textbox|searchbox)$/.test(roleOf(element)) || element.hasAttribute('contenteditable'))
      return problem('readonly')
    return problem('notEditable')
  }
  // After the focus, as some fields are read-only until they have it, to keep autofill away.
  const trouble = await focusProblem(element)
  const readonly = /** @type {HTMLInputElement} */ (element).readOnly || element.ariaReadOnly === 'true'
  return trouble ?? (readonly ? problem('readonly') : undefined)
}

/** @satisfies {Record<string, Step>} */
const steps = {
  click: press,

  hover(element, request, { id }) {
    arm({ token: request.token, kind: 'hover', element, id })
    return point(element, request, false)
  },

  async check(element, request, acting) {
    const state = checkStateOf(element)
    if (state === undefined) return problem('notCheckable')
    if (state === request.checked) return { kind: 'done' }
    if (!request.checked && /radio$/.test(roleOf(element))) return problem('radio')
    acting.stateElsewhere = followItem(element, !!request.checked)
    let prepared = await press(element, request, acting)
    const face = /covered|clipped|hidden|offscreen|noPointer/.test(prepared.problem?.reason ?? '') && faceOf(element)
    const byFace = face && (await press(face, request, acting))
    if (byFace && !byFace.problem) prepared = byFace
    return { ...prepared, value: String(state) }
  },

  async focus(element, request, { id }) {
    const trouble = request.spec.focused ? undefined : await focusProblem(element)
    if (!trouble) arm({ token: request.token, kind: 'keys', element, id })
    return trouble ?? {}
  },

  async fill(element, request, { id }) {
    const trouble = await editProblem(element)
    if (trouble) return trouble
    const [kind, value] = [fieldKind(element), valueIn(element)]
    if (element instanceof HTMLInputElement && kind === 'picker') {
      return { kind: element.type, value: pickerValue(element, request.value ?? '') }
    }
    if (editorAround(element)) {
      arm({ token: request.token, kind: 'keys', element, id })
      return { kind: 'editor', keysOnly: true }
    }
    const selected = selectContent(element)
    arm({ token: request.token, kind: 'keys', element, id, onKey: onFillEvent })
    return { kind, value, selected }
  },

  async type(element, request, acting) {
    const trouble = await editProblem(element)
    if (trouble) return trouble
    const isPicker = element instanceof HTMLInputElement && fieldKind(element) === 'picker'
    // Keys would make another date of one that is written as the input's own value.
    if (isPicker && request.value && pickerValue(element, request.value)) return { kind: element.type }
    const typing = new Typing(element)
    acting.typing = typing
    arm({
      token: request.token,
      kind: 'keys',
      element,
      id: acting.id,
      typing: true,
      onKey: (event, guard) => typing.onEvent(event, guard),
    })
    const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (element)
    const selected = selectionStart !== selectionEnd || !!getSelection()?.toString()
    if (editorAround(element)) return { kind: 'editor', keysOnly: true, value: valueIn(element) }
    return { kind: isPicker ? 'segments' : fieldKind(element), value: valueIn(element), selected }
  },

  async select(element, request, acting) {
    if (element instanceof HTMLInputElement && element.list) return { kind: 'datalist' }
    if (!(element instanceof HTMLSelectElement)) return isChooser(element) ? { kind: 'aria' } : problem('notChooser')
    const choices = request.choices ?? []
    if (choices.length !== 1 && !element.multiple) return problem('single')
    const options = []
    for (const [i, choice] of choices.entries()) {
      const found = matchOptions([...element.options], choice)
      const usable = found.filter(
        (option) => !option.matches(':disabled') && getComputedStyle(option).display !== 'none',
      )
      const detail = String(i)
      if (!found.length) return problem('noOption', { detail, labels: listed([...element.options]) })
      if (!usable.length) return problem(isDisabled(element) ? 'disabled' : 'optionDisabled', { detail })
      if (new Set(usable.map((option) => option.value)).size > 1)
        return problem('optionAmbiguous', { detail, labels: listed(usable) })
      options.push(usable[0])
    }
    acting.options = options
    const trouble = await focusProblem(element)
    // A select that a widget stands in for passes the focus on to that, and needs none.
    const isSettable = !trouble || trouble.problem?.reason === 'focusTaken'
    return isSettable ? { kind: 'select', multiple: element.multiple } : trouble
  },

  upload(element) {
    if (isOff(element)) return problem('disabled')
    if (!(element instanceof HTMLInputElement) || !isFileInput(element)) {
      const whole = wholeOf(element)
      // The click that looks for a chooser must not send the form.
      const { type, form } = /** @type {HTMLButtonElement} */ (whole)
      const fileInputs = type === 'submit' && form ? [...form.querySelectorAll('input[type=file]')] : []
      if (whole.matches('input[type=submit]') || fileInputs.some((input) => isVisible(input))) return problem('submits')
      return { kind: whole.matches('button,a,input') ? 'button' : 'zone' }
    }
    return isInert(element) && isVisible(element) ? problem('inert') : { kind: 'input' }
  },

  scroll(element, { scroll = {} }) {
    if (!isVisible(element) && element !== document.documentElement) return problem('hidden')
    if (!scroll.by && !scroll.to) return isPinnedAway(element) ? problem('offscreen') : { kind: 'pane' }
    const pane = scrollerFor(element, scroll)
    if (pane && isFrame(pane)) return { kind: 'frame', frame: describe(pane).id }
    return { kind: scroll.by && !pane ? 'wheel' : 'pane' }
  },
}
