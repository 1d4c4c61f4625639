// The functions that Go calls.

export { capture } from './capture.js'
export { countNodes, isHuge, markFrame, ownDocument } from './census.js'
export { noteInternals } from './internals.js'
export { bringIntoView, frameOrigin, measureWindow, renderAll, reveal } from './layout.js'
export { markListeners } from './listeners.js'
export { captureMarkup } from './markup.js'
export { adoptRoots } from './tree.js'
