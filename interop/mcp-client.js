// Drives tabrepl mcp with an official TypeScript client: node mcp-client.js sdk|client BINARY SHOP_URL
import assert from 'node:assert/strict'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'

const [generation, command, shop] = process.argv.slice(2)
const first = generation === 'sdk'
const { Client } = await import(first ? '@modelcontextprotocol/sdk/client/index.js' : '@modelcontextprotocol/client')
const { StdioClientTransport } = await import(
  first ? '@modelcontextprotocol/sdk/client/stdio.js' : '@modelcontextprotocol/client/stdio'
)
const { ElicitRequestSchema } = await import('@modelcontextprotocol/sdk/types.js')

async function connect(...flags) {
  const client = new Client(
    { name: 'interop', version: '1' },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } },
  )
  client.setRequestHandler(first ? ElicitRequestSchema : 'elicitation/create', ({ params }) => ({
    action: 'accept',
    content: { answer: `re: ${params.message}` },
  }))
  await client.connect(new StdioClientTransport({ command, args: ['--headless', 'mcp', ...flags], env: process.env }))
  return client
}

function call(client, name, args, options) {
  const params = { name, arguments: args }
  return first ? client.callTool(params, undefined, options) : client.callTool(params, options)
}

const textOf = (result) => result.content.map((part) => part.text ?? '').join('')

const client = await connect()
const js = (code, options) => call(client, 'js', { code }, options)

const { tools } = await client.listTools()
const tokens = countTokens(JSON.stringify(tools)) + countTokens(client.getInstructions())
console.log(
  `tools and instructions: ${tokens} tokens; protocol ${client.getNegotiatedProtocolVersion?.() ?? 'with a handshake'}`,
)
assert.ok(tokens <= 2000)
assert.equal(tools.find((tool) => tool.name === 'docs_get').annotations.readOnlyHint, true)

const page = textOf(await js(`let tab = await browser.tabs.new('${shop}', {ready: {text: 'Oak tray'}}); tab.observe()`))
const [, ref] = page.match(/"Add to cart" (e\d+)/)
assert.match(textOf(await js(`await tab.click('${ref}'); tab.observe({diff: true})`)), /In your cart: Blue kettle/)

const image = (await js('tab.screenshot()')).content.find((part) => part.type === 'image')
assert.match(image.mimeType, /^image\//)
assert.ok(Buffer.from(image.data, 'base64').length > 1000)

const failure = await js(`await tab.click('#none', {timeoutMs: 50})`)
assert.equal(failure.isError, true)
assert.match(textOf(failure), /\[not_found\].*hint: .*127\.0\.0\.1.*Corner Shop/s)

assert.equal(textOf(await js(`await ask('Who?')`)), 're: Who?')

const cancel = new AbortController()
await assert.rejects(js('var kept = 7; for (;;) {}', { signal: cancel.signal, onprogress: () => cancel.abort() }))
assert.equal(textOf(await js('kept')), '7')
await client.close()

// Each schema must compile, and accept what the tool does.
const typed = await connect('--tools', 'all')
const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv')
const validators = {}
for (const tool of (await typed.listTools()).tools) {
  validators[tool.name] = new AjvJsonSchemaValidator().getValidator(tool.inputSchema)
}
const within = { role: 'listitem', hasText: 'Oak tray' }
for (const [name, args] of [
  ['tab_open', { url: shop, name: 'shop' }],
  [
    'tab_act',
    { tab: 'shop', action: 'click', target: { role: 'button', within }, until: { target: '#cart', text: 'Oak' } },
  ],
  ['tab_act', { tab: 'shop', action: 'select', target: { label: 'Country' }, value: 'Peru' }],
]) {
  assert.equal(validators[name](args).errorMessage, undefined)
  const result = await call(typed, name, args)
  assert.ok(!result.isError, textOf(result))
}
assert.equal(validators.tab_act({ tab: 'shop', action: 'poke' }).valid, false)
console.log(`with --tools all: ${countTokens(JSON.stringify((await typed.listTools()).tools))} tokens`)
await typed.close()
