const first = await ref('checkbox', /toggle row selection/i)
await tab.scroll(await ref('grid', /.*/), { by: 20_000 })
await assert.rejects(tab.check(first), (error) => /stale_ref|ref_changed/.test(error.code))
const row = { role: 'row', has: { text: 'Person 503' } }
await tab.check({ role: 'checkbox', within: row })
await tab.dblclick({ text: 'City 503' })
await tab.fill(await ref('textbox', /.*/), 'Lima')
await tab.press('Enter')
await state([{ name: 'Person 503', city: 'Lima' }])
