// Evaluates the expressions of a table. Both Node (record.mjs) and tabrepl (the test) run this.
const AsyncFunction = (async () => {}).constructor

function spell(_key, value) {
  if (value === undefined || typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) {
    return `<${value}>`
  }
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)]
  return ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set ? [...value] : value
}

/** Gives the table again, with an answer on an indented line under each expression. */
export async function answer(table, require) {
  const modules = ['assert', 'events', 'fs', 'os', 'path', 'url', 'util']
  const lines = []
  for (const line of table.split('\n').filter((one) => !one.startsWith('  '))) {
    lines.push(line)
    if (line === '' || line.startsWith('#')) continue
    try {
      const run = new AsyncFunction('require', ...modules, line.startsWith('{') ? line : `return ${line}`)
      lines.push(`  ${JSON.stringify(await run(require, ...modules.map((name) => require(name))), spell)}`)
    } catch (error) {
      lines.push(`  throws ${error.name}${error.code ? ` ${error.code}` : ''}`)
    }
  }
  return lines.join('\n').replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)
}
