// The entry of the script that runs in each document's isolated world. Go calls these exports.

export { elementOf } from '../../observe/page/identity.js'
export * from '../../observe/page/index.js'
export { aimThrough } from './aim.js'
export { findOption, readChoice } from './choices.js'
export { internalsToAsk } from './controls.js'
export { beginDrag, dragOutcome, noteEnding, notePressed } from './dragged.js'
export { followGoal, markGoal, readDrop, veilOverGoal, watchDrop } from './drop.js'
export { durableOf, hasMatch, isPasswordField } from './durable.js'
export { inspect } from './expect.js'
export { nextScroller, nextSideways, restoreScrollers, scrollOnward, startScrolling } from './gather.js'
export { takeDragStart } from './guard.js'
export { highlightAt } from './highlight.js'
export { askedNode, noteListeners } from './listening.js'
export {
  afterInput,
  confirmPoint,
  copyFromEditor,
  endRenaming,
  finish,
  finishInEditor,
  guardOwner,
  keepsSelection,
  pasteInEditor,
  readOutcome,
  scrollNow,
  setDirectly,
  standDown,
  wasEntered,
  whyUnclicked,
} from './outcome.js'
export { frameProblem, prepare } from './prepare.js'
export { describeMatches, describeOwners, nearMisses, ownerMatrix, search } from './search.js'
export { quiet, stirred } from './settle.js'
export { afterFrames, afterScrolling, watchForChange } from './timing.js'
export { vitals } from './vitals.js'

/** @returns {string} */
export const title = () => document.title
