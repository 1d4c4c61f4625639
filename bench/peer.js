// Runs Playwright and the tokenizer for the benchmarks: a line of JSON in, a line of JSON out.
import { createInterface } from 'node:readline'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { chromium } from 'playwright-core'

const [executablePath, ...args] = process.argv.slice(2)
const browser = executablePath ? await chromium.launch({ executablePath, args }) : undefined
const page = await browser?.newPage({ viewport: { width: 1280, height: 720 } })
const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor)

for await (const line of createInterface({ input: process.stdin })) {
  const { code, arg } = JSON.parse(line)
  try {
    const work = AsyncFunction('browser', 'page', 'countTokens', 'arg', code)
    const start = performance.now()
    const value = await work(browser, page, countTokens, arg)
    console.log(JSON.stringify({ ms: performance.now() - start, value: String(value).toWellFormed() }))
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }))
  }
}
await browser?.close()
