// What a dialog is about. While it stays open its text may change, as a wizard's does, and the topic is the same. Once it
// has been closed, other text means that the page is using it for something else.

import { isShown } from './items.js'
import { isAsEdited, markOf, marksHold } from './marks.js'
import { parentOf } from './tree.js'

/**
 * @typedef {object} Topic
 * @property {string} first its text when we first saw it
 * @property {string} last and when we last did
 * @property {string[]} marks the first, which tells one "Edit user" from another
 * @property {boolean} closed since then
 * @property {WeakRef<object>} [pass] in which we last did
 */

const countdowns = /\d+ ?(?:s|secs?|seconds?)\b|\b\d+:\d\d\b/g

/** @type {WeakMap<Element, Topic>} */
const topics = new WeakMap()

/**
 * @param {Element} dialog
 * @param {import('./items.js').Items} items
 * @returns {Topic | undefined} the same object for as long as the topic is the same; none if it has yet to show
 */
export function topicOf(dialog, items) {
  let topic = topics.get(dialog)
  if (topic?.pass?.deref() === items || !isOpen(dialog)) return topic
  const text = items
    .piecesOf(dialog)
    .filter(isShown)
    .map((piece) => piece.text)
    .join(' ')
  const marked = items.markedIn(dialog).slice(0, 1)
  const isSame = (/** @type {string} */ old) => old.replace(countdowns, '') === text.replace(countdowns, '')
  if (topic?.closed && !([topic.first, topic.last].some(isSame) && marksHold(topic.marks, marked))) topic = undefined
  topic ??= { first: text, last: text, marks: [], closed: true }
  topic.last = text
  topic.pass = new WeakRef(items)
  const [unedited = ''] = topic.marks
  topic.marks = marked.map((element) => (isAsEdited(element) ? unedited : markOf(element)))
  topics.set(dialog, topic)
  if (topic.closed) watchForClose(dialog, topic)
  return topic
}

/** @param {Element} dialog */
function isOpen(dialog) {
  // One that is fading in is transparent too, but takes the pointer.
  const opacityProperty = getComputedStyle(dialog).pointerEvents === 'none'
  return dialog.checkVisibility({ visibilityProperty: true, opacityProperty })
}

/**
 * @param {Element} dialog
 * @param {Topic} topic
 */
function watchForClose(dialog, topic) {
  topic.closed = false
  const closeIf = (/** @type {boolean} */ closed) => {
    if (!closed) return
    topic.closed = true
    observer.disconnect()
    removeEventListener('transitionend', onFaded, true)
  }
  const onFaded = () => closeIf(!isOpen(dialog))
  // The page may close and open it in one step.
  const wasShut = (/** @type {MutationRecord} */ { attributeName, oldValue }) =>
    attributeName === 'open' ? oldValue === null : attributeName === 'hidden' && oldValue !== null
  const observer = new MutationObserver((records) => closeIf(records.some(wasShut) || !isOpen(dialog)))
  for (let above = /** @type {Element | null} */ (dialog); above; above = parentOf(above))
    observer.observe(above, { attributeOldValue: true, childList: true })
  addEventListener('transitionend', onFaded, true)
}
