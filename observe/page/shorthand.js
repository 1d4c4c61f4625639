// Short forms of the commonest nodes, which halve what a capture sends. observe/events.go reads them.

/** @type {Map<unknown, number>} by role */
const bare = new Map([
  ['listitem', 1],
  ['row', 2],
  ['cell', 3],
])

/**
 * @param {import('./describe.js').Described} node
 * @returns {object | number} a number for a piece of structure that has only its role, [id, name] for a link that has
 *   only those, or else the node
 */
export function shorthandFor(node) {
  let fields = 0
  for (const field in node) if (node[field] !== undefined) fields++
  if (fields === 4 && node.role === 'link') return [node.id, node.name]
  return (fields === 2 && bare.get(node.role)) || node
}
