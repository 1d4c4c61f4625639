// Writes Node's answers into the tables beside this file: LC_ALL=en_US.UTF-8 node record.mjs
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { answer } from './answer.mjs'

process.env.TZ = 'America/New_York'
const scratch = mkdtempSync(join(tmpdir(), 'answers-'))
process.chdir(scratch)
for (const name of readdirSync(import.meta.dirname).filter((one) => one.endsWith('.txt'))) {
  const table = join(import.meta.dirname, name)
  writeFileSync(table, await answer(readFileSync(table, 'utf8'), createRequire(import.meta.url)))
}
rmSync(scratch, { recursive: true })
