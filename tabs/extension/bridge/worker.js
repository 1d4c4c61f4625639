// The service worker through which Go calls Chrome's extension APIs.

/** @type {any} */
const api = /** @type {any} */ (globalThis).chrome

/** What a guest may do to a tab of its own, or to a group of them. None takes the focus or, as discard does, replaces the tab. */
const guestMethods = [
  'tabs.group',
  'tabs.ungroup',
  'tabs.move',
  'tabs.reload',
  'tabs.remove',
  'tabs.update',
  'tabs.setZoom',
  'tabGroups.update',
  'tabGroups.move',
]

/** @param {string} method */
const reads = (method) => /\.(query|get\w*)$/.test(method)

function methods() {
  return ['tabs', 'windows', 'tabGroups'].flatMap((space) =>
    Object.keys(api[space] ?? {})
      .filter((name) => typeof api[space][name] === 'function')
      .map((name) => `${space}.${name}`),
  )
}

/**
 * Chrome states a method's parameters when it refuses a call, which then does nothing.
 * @param {string} method
 */
function signature(method) {
  const [space, name] = method.split('.')
  try {
    api[space][name](...Array(9).fill(0))
  } catch (refusal) {
    const parameters = /\((.*)\):/.exec(String(refusal))?.[1] ?? ''
    return `${method}(${parameters.replace(/(, )?(optional )?function callback$/, '')})`
  }
}

/**
 * @param {string} method
 * @param {any[]} args
 * @param {Set<number | undefined>} ours
 */
async function guestMay(method, [first, second], ours) {
  if (reads(method)) return true
  if (second?.active || second?.highlighted || second?.selected) return false
  const ids = method.startsWith('tabGroups.')
    ? (await api.tabs.query({ groupId: first })).map((/** @type {any} */ tab) => tab.id)
    : [method === 'tabs.group' ? first?.tabIds : first].flat()
  return ids.every((/** @type {number} */ id) => typeof id === 'number' && ours.has(id))
}

/**
 * Calls a method. Our tab handles in its arguments become Chrome's numbers, and the tabs in its result gain a targetId.
 * @param {string} method
 * @param {unknown[]} given
 * @param {string[] | null} guestTabs the target ids of our tabs, in a browser that is not ours
 */
async function call(method, given, guestTabs) {
  if (guestTabs && !reads(method) && !guestMethods.includes(method)) return { denied: true, instead: guestMethods }
  /** @returns {Promise<{id: string, tabId?: number}[]>} */
  const pages = async () =>
    (await api.debugger.getTargets()).filter((/** @type {any} */ target) => target.type === 'page')
  const numbers = new Map((await pages()).map((page) => [page.id, page.tabId]))
  const args = JSON.parse(JSON.stringify(given), (key, value) =>
    key === 'id' ? value : (numbers.get(value?.id ?? value) ?? value),
  )
  if (guestTabs && !(await guestMay(method, args, new Set(guestTabs.map((id) => numbers.get(id))))))
    return { denied: true }
  const [space, name] = method.split('.')
  try {
    const value = await api[space][name](...args)
    const targets = new Map((await pages()).map((page) => [page.tabId, page.id]))
    return {
      json: JSON.stringify(value, (_, part) =>
        part?.windowId && 'pinned' in part ? { ...part, targetId: targets.get(part.id) } : part,
      ),
    }
  } catch (error) {
    return { error: /** @type {Error} */ (error).message, invalid: error instanceof TypeError }
  }
}

Object.assign(globalThis, { bridge: { methods, signature, call } })
