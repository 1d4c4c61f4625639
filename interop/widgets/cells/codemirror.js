const editor = await ref('textbox', 'Code')
const program = 'function f(a) {\n  return [a, "b"]\n}'
await tab.fill(editor, program)
await state(program)
await tab.type(editor, '\nf(1)')
await state(`${program}\nf(1)`)
const long = Array.from({ length: 500 }, (_, i) => `line ${i}`).join('\n')
await tab.fill(editor, long)
await state(long)
