/**
 * Runs in the page's own world. It asks the page for its developer tools, and lists them or runs one.
 * @param {{group: string, name: string, args: object} | undefined} call
 */
export async function discover(call) {
  /** @type {unknown[]} */
  const answers = []
  dispatchEvent(
    Object.assign(new CustomEvent('devtoolstooldiscovery'), {
      respondWith: (/** @type {unknown} */ group) => void answers.push(group),
    }),
  )
  await new Promise((resolve) => setTimeout(resolve)) // a listener may answer after an await
  const tools = /** @type {any[]} */ (await Promise.all(answers))
    .filter((group) => typeof group?.name === 'string' && Array.isArray(group.tools))
    .flatMap((group) => group.tools.map((/** @type {any} */ tool) => ({ group: group.name, tool })))
    .filter(({ tool }) => typeof tool?.name === 'string' && typeof tool.execute === 'function')
  if (!call) {
    return JSON.stringify(
      tools.map(({ group, tool }) => ({
        group,
        name: tool.name,
        description: String(tool.description ?? ''),
        inputSchema: tool.inputSchema,
      })),
    )
  }
  const found = tools.find(({ group, tool }) => group === call.group && tool.name === call.name)
  if (!found) throw new Error(`the page no longer offers ${call.name}`)
  return found.tool.execute(call.args)
}
