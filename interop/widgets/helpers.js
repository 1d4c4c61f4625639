// Globals for the files in cells/.

/** Observes the page once it has settled, and gives the ref of the first such control. */
globalThis.ref = async (role, name) => {
  await tab.settle()
  const { nodes } = await tab.observe({ viewport: false, format: 'nodes' })
  const named = (node) => (typeof name === 'string' ? node.name === name : name.test(node.name))
  const found = nodes.find((node) => node.ref && (!role || node.role === role) && named(node))
  assert(found, `no ${role} ${name} in:\n${(await tab.observe({ viewport: false })).text}`)
  return found.ref
}

/** Checks the component's own state, which may be updated a little after its view. */
globalThis.state = async (wanted) => {
  const fn = (json) => JSON.stringify(window.state()) === json
  await tab.expect({ fn, arg: JSON.stringify(wanted) }).catch(() => {})
  assert.deepStrictEqual(await tab.evaluate('state()'), wanted)
}

globalThis.refused = (action, code) => assert.rejects(action, { code })
