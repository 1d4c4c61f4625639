/**
 * Says what a tab shows after a cell has failed. It runs as a cell, and one part's failure spares the others.
 * @param {any} browser
 * @param {string | null} id the tab that the cell touched last; without one, the newest
 * @returns {Promise<string>} JSON
 */
// biome-ignore lint/correctness/noUnusedVariables: evidence.go wraps the file in a call
async function gather(browser, id) {
  const key = id ?? (await browser.tabs.list()).at(-1)
  if (!key) return '{}'
  const tab = await browser.tabs.get(key)
  /** @type {string[]} */
  const missing = []
  /**
   * @param {string} part
   * @param {() => Promise<unknown>} take
   */
  const attempt = (part, take) =>
    take().catch((error) => {
      missing.push(`no ${part}: ${error.message}`)
    })
  return JSON.stringify({
    console: await attempt('console', async () => (await tab.console.read()).entries),
    observation: await attempt('observation', async () => (await tab.observe({ viewport: false, maxChars: 0 })).text),
    screenshot: await attempt('screenshot', () => tab.screenshot()),
    missing,
  })
}
