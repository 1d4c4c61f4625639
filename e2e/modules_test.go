package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func userWithFiles(t *testing.T, files map[string]string) *testbin.User {
	u := testbin.NewUser(t)
	for name, content := range files {
		u.Write(name, content)
	}
	return u
}

func TestModulesOfEveryKind(t *testing.T) {
	t.Parallel()
	u := userWithFiles(t, map[string]string{
		"esm.js":        "export let count = 0\nexport function bump() { count++ }\nexport default 'esm'",
		"common.js":     "exports.twice = n => n * 2; exports.here = [require('path').basename(__filename), this === exports]",
		"single.cjs":    "#!/usr/bin/env node\nmodule.exports = () => require('./lib/near').name",
		"lib/near.js":   "exports.name = 'near'; exports.later = () => import('../esm.js')",
		"lib/index.js":  "export * from './typed.js'; export {twice} from '../common.js'; export * as path from 'node:path'",
		"lib/typed.ts":  "export interface P {n: number}\nexport enum E {A = 3}\nexport const half = (p: P): number => p.n / 2",
		"plain.ts":      "const n: number = 4; module.exports = {n}",
		"data.json":     "\ufeff{\r\n\"a\": [1]\r\n}\r\n",
		"windows.mjs":   "\ufeffexport const text = `a\r\nb`\r\n",
		"waits.mjs":     "import data from './data.json' with {type: 'json'}\nawait sleep(1)\nexport const got = data.a, url = import.meta.url",
		"patterns.mjs":  "export const {a: [first], ...rest} = {a: [1], b: 2}, [{deep = 3}] = [{}]",
		"generates.mjs": "export async function* pages() { yield 1; yield 2 }",
		"ping.mjs":      "import {pong} from './pong.mjs'; export function ping(n) { return n ? pong(n - 1) : 'ping' }",
		"pong.mjs":      "import {ping} from './ping.mjs'; export function pong(n) { return n ? ping(n - 1) : 'pong' }",
		"egg.js":        "exports.early = 1; exports.seen = require('./hen').seen",
		"hen.js":        "exports.seen = Object.keys(require('./egg'))",
		"order.mjs":     "import './first.mjs'; import './second.cjs'; export default order",
		"first.mjs":     "globalThis.order = ['esm']",
		"second.cjs":    "order.push('cjs')",
		"bridge.mjs":    "import {createRequire} from 'node:module'; export default createRequire(import.meta.url)('./data.json')",

		"node_modules/dual/package.json": `{"name": "dual", "imports": {"#own": "./own.js"}, "exports": {
			".": {"types": "./x.d.ts", "import": "./i.mjs", "require": "./r.cjs"}, "./parts/*": "./src/*.js", "./parts/secret": null}}`,
		"node_modules/dual/i.mjs":           "export {default} from '#own'",
		"node_modules/dual/own.js":          "module.exports = 'imported'",
		"node_modules/dual/r.cjs":           "module.exports = require('@s/old') + require('dual/parts/a')",
		"node_modules/dual/src/a.js":        "module.exports = 'a'",
		"node_modules/dual/src/secret.js":   "",
		"node_modules/@s/old/package.json":  `{"main": "./dist"}`,
		"node_modules/@s/old/dist/index.js": "module.exports = 'old '",
	})
	for _, c := range [][2]string{
		{`import name, * as esm from './esm.js'; esm.bump(); [name, esm.count, require('./esm').count]`, `["esm",1,1]`},
		{`import common, {twice} from './common.js'; [twice(2), common.here, common === require('./common')]`, `[4,["common.js",true],true]`},
		{`[require('./single.cjs')(), (await require('./lib/near.js').later()).default]`, `["near","esm"]`},
		{`import * as lib from './lib'; [lib.half({n: lib.E.A}), lib.twice(1), lib.path.sep, require('./plain.ts').n]`, `[1.5,2,"/",4]`},
		{`[require('./data.json'), (await import('./data.json')).default.a, (await import('./windows.mjs')).text]`, `[{"a":[1]},[1],"a\nb"]`},
		{`let [one, two] = await Promise.all([import('./waits.mjs'), import('./waits.mjs')]); [one.got, one === two, /^file:.*waits.mjs$/.test(one.url)]`, `[[1],true,true]`},
		{`import {first, rest, deep} from './patterns.mjs'; [first, rest, deep]`, `[1,{"b":2},3]`},
		{`await Array.fromAsync((await import('./generates.mjs')).pages(), async n => n * 2)`, `[2,4]`},
		{`[(await import('./ping.mjs')).ping(3), require('./egg').seen, (await import('./order.mjs')).default]`, `["pong",["early"],["esm","cjs"]]`},
		{`(await import('./bridge.mjs')).default`, `{"a":[1]}`},
		{`[(await import('dual')).default, require('dual'), await import('dual/parts/secret').catch(e => e.code)]`, `["imported","old a","ERR_PACKAGE_PATH_NOT_EXPORTED"]`},
		{`import fs, {readFileSync} from 'node:fs'; import {readFile} from 'fs/promises'; [fs.readFileSync === readFileSync, await readFile('first.mjs', 'utf8')]`, `[true,"globalThis.order = ['esm']"]`},
	} {
		u.Want(c[0], c[1])
	}
}

func TestImportingAfterAnEditGivesTheNewCode(t *testing.T) {
	t.Parallel()
	u := userWithFiles(t, map[string]string{
		"top.mjs":    "import './steady.mjs'; export {value} from './middle.cjs'",
		"middle.cjs": "exports.value = require('./leaf.json')",
		"steady.mjs": "globalThis.runs = (globalThis.runs ?? 0) + 1",
		"leaf.json":  "1",
	})
	const code = `import {value} from './top.mjs'; [value, require('./middle.cjs').value, runs]`
	u.Want(code, "[1,1,1]")
	u.Want(`require('fs').writeFileSync('leaf.json', '2'); (await import('./top.mjs')).value`, "2")
	u.Write("leaf.json", "{")
	testbin.Contains(t, u.Fails(1, "-e", code), "SyntaxError", "leaf.json")
	u.Write("leaf.json", "3")
	u.Want(code, "[3,3,1]")
}

func TestAModuleThatFailedOrWasStoppedRunsAgain(t *testing.T) {
	t.Parallel()
	u := userWithFiles(t, map[string]string{
		"throws.mjs": "if (!ready) throw new RangeError('not yet')\nexport default 1",
		"above.mjs":  "export {default} from './throws.mjs'",
		"spins.mjs":  "while (!ready);\nexport default 2",
		"spins.cjs":  "while (!ready);\nmodule.exports = 3",
		"hangs.mjs":  "if (!ready) await new Promise(() => setInterval(() => {}, 1000))\nexport default 4",
	})
	u.Eval("let ready = false")
	for range 2 {
		testbin.Contains(t, u.Fails(1, "-e", "import './above.mjs'"), "RangeError: not yet", "throws.mjs:1")
	}
	for _, name := range []string{"spins.mjs", "spins.cjs", "hangs.mjs"} {
		u.Fails(124, "-t", "200ms", "-e", fmt.Sprintf("await import('./%s')", name))
	}
	u.Want(`ready = true; Promise.all(['above.mjs', 'spins.mjs', 'spins.cjs', 'hangs.mjs'].map(async name => (await import('./' + name)).default))`, "[1,2,3,4]")
}

func TestModuleFunctionsKeepTheirSourceAndPlace(t *testing.T) {
	t.Parallel()
	const source = "async  ( a ) => {/* kept */ for await (const b of a) return b?.c }"
	u := userWithFiles(t, map[string]string{
		"a.mjs": "export const f = " + source + "\n\nexport function boom() { throw new Error('x') }",
		"b.cjs": "exports.f = " + source + "\n\nexports.boom = () => { throw new Error('x') }",
		"c.ts":  "type T = {\n}\nexport function boom(t: T) { throw new Error('x') }\nexport const title = (end: string): string => document.title + end",
	})
	u.Want(`String(require('./a.mjs').f)`, source)
	u.Want(`String(require('./b.cjs').f)`, source)
	for _, name := range []string{"a.mjs", "b.cjs", "c.ts"} {
		testbin.Contains(t, u.Fails(1, "-e", fmt.Sprintf("(await import('./%s')).boom()", name)), name+":3:")
	}
	u.Want(`import {title} from './c.ts'; (await browser.tabs.new('data:text/html,<title>Hi</title>')).evaluate(title, {arg: '!'})`, "Hi!")
}

func TestModuleErrorsNameTheCause(t *testing.T) {
	t.Parallel()
	u := userWithFiles(t, map[string]string{
		"broken.mjs": "export const a = 1\nconst = 2", "wants.mjs": "import {nope} from './has.cjs'", "has.cjs": "exports.a = 1",
		"needs.js": "require('stream')", "notes.txt": "", "waits.mjs": "await sleep(1); export {}", "typo.mjs": "import {nope} from 'node:path'",
	})
	for code, parts := range map[string][]string{
		`import 'node:child_process'`:          {"node:child_process", "your shell"},
		`require('https')`:                     {"https", "fetch"},
		`require('./needs')`:                   {"stream", "needs.js"},
		`import 'node:sqlite'`:                 {"node:sqlite", "timers/promises"},
		`import 'left-pad'`:                    {"left-pad", "npm install left-pad"},
		`import './absent.js'`:                 {"./absent.js", u.Dir},
		`import './broken.mjs'`:                {"SyntaxError", "broken.mjs:2"},
		`import './wants.mjs'`:                 {"has.cjs", "nope"},
		`import './typo.mjs'`:                  {"typo.mjs", "nope"},
		`import {nope} from './has.cjs'`:       {"has.cjs", "nope"},
		`import './notes.txt'`:                 {"notes.txt", "node:fs"},
		`require('./waits.mjs')`:               {"waits.mjs", "import"},
		`require('fs').createWriteStream('a')`: {"fs.createWriteStream", "appendFile"},
	} {
		testbin.Contains(t, u.Fails(1, "-e", code), parts...)
	}
}

func TestFilesAndModulesStayInsideTheFence(t *testing.T) {
	t.Parallel()
	u, outside := testbin.NewUser(t), testbin.NewUser(t)
	u.Env = []string{"TMPDIR=" + t.TempDir()}
	kept := outside.Write("kept.json", "1")
	if err := os.Symlink(outside.Dir, filepath.Join(u.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	u.Eval(fmt.Sprintf(`let fs = require('fs'), kept = %q; fs.writeFileSync('mine', '')`, kept))
	for _, code := range []string{
		`require(kept)`, `await import('./link/kept.json')`, `fs.readFileSync('link/kept.json')`, `fs.existsSync(kept)`,
		`await fs.promises.writeFile(kept, '')`, `fs.rmSync('link/kept.json')`, `fs.renameSync('mine', kept)`, `fs.copyFileSync(kept, 'copy')`,
		`fs.readdirSync('link')`, `fs.mkdirSync('link/a/b', {recursive: true})`, `fs.lstatSync('..')`, `artifact('link/new.txt', '')`,
	} {
		testbin.Contains(t, u.Fails(1, "-e", code), "denied", "--allow-path")
	}
	u.Want(`fs.rmSync('link', {recursive: true}); fs.readdirSync('.')`, `["mine"]`)
	if got := u.OK("--allow-path", outside.Dir, "-e", `[require(kept), fs.readdirSync(require('path').dirname(kept))]`); got != `[1,["kept.json"]]` {
		t.Error("with --allow-path:", got)
	}
}
