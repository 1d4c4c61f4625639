// The clipboard events are the one interface that all editors which draw their own text have to the whole document, and a
// paste is spared the indenting and bracket closing that typed text gets. The events carry their own data, so the user's
// clipboard is not touched.

/**
 * @param {Element} element
 * @param {'copy' | 'paste'} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} whether the page dealt with it
 */
function offer(element, type, clipboardData) {
  return !element.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  )
}

/**
 * @param {Element} element
 * @param {string} text
 * @returns {boolean} whether the editor took it
 */
export function pasteInto(element, text) {
  const data = new DataTransfer()
  data.setData('text/plain', text)
  return offer(element, 'paste', data)
}

/**
 * @param {Element} element
 * @returns {string | undefined} what is selected in the editor, unless it leaves copying to the browser
 */
export function copyFrom(element) {
  const data = new DataTransfer()
  return offer(element, 'copy', data) ? data.getData('text/plain') : undefined
}
