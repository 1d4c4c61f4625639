package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
)

func TestCellBindings(t *testing.T) {
	u := testbin.NewUser(t)
	u.Want(`const a = await Promise.resolve(20); let {b, c: [d]} = {b: 1, c: [2]}; class K { n = hoisted() }; function hoisted() { return a }`, "")
	u.Want(`[a, b, d, new K().n]`, "[20,1,2,20]")
	testbin.Contains(t, u.Fails(1, "-e", `a = 1`), "TypeError: Assignment to constant variable 'a'")
	u.Want(`let a = 30; new K().n`, "30")
	u.Fails(1, "-e", `let b = 5; let d = boom(); let never = 1`)
	u.Want(`[b, d, typeof never]`, `[5,2,"undefined"]`)
	u.Want(`if (a) return Promise.resolve('early'); 'late'`, "early")
	u.Want(`{a: 1}`, `{"a":1}`)
	u.Want(`_.a + 1`, "2")
	u.Want(`_ = 'mine'; 1`, "1")
	u.Want(`_`, "mine")
	u.Want(`const Map = 2, Promise = 3, JSON = 4, Object = 5; await sleep(0); ({Map})`, `{"Map":2}`)
	u.Want(`session.vars().filter(v => /^[ab]$/.test(v.name)).map(v => [v.name, v.kind, v.type, v.preview].join(' ')).sort()`,
		`["a let number 30","b let number 5"]`)
	testbin.Contains(t, u.Fails(1, "-e", "'Bearer ' + secret('TOKEN')"), "a secret cannot be made into text")
}

func TestCellSyntax(t *testing.T) {
	u := testbin.NewUser(t)
	u.Want(`interface P { x: number }; const p: P = {x: 1}; p.x satisfies number`, "1")
	u.Want(`async function* count(n) { for (let i = 0; i < n; i++) { await sleep(1); yield i } }; const counter = count(3); await counter.next()`,
		`{"value":0,"done":false}`)
	u.Want(`for await (const i of counter) console.log(i)`, "1\n2")
	u.Want(`await using r = {async [Symbol.asyncDispose]() { await sleep(1); console.log('closed') }}; 'value'`, "closed\nvalue")

	u.Write("scripts/lib.ts", "export const twice = (n: number) => n * 2")
	u.Write("scripts/data.json", `{"n": 4}`)
	u.Write("scripts/main.ts", "\uFEFF#!/usr/bin/env tabrepl\r\nimport {twice} from './lib.ts'\r\nimport data from './data.json' with {type: 'json'}\r\n"+
		"const same = <T>(x: T) => x\r\nconsole.log(same<number>(twice(data.n)), import.meta.dirname.endsWith('scripts'))\r\nnull!.x\r\n")
	outcome := u.Run("run", "scripts/main.ts")
	if outcome.Stdout != "8 true\n" || !strings.Contains(outcome.Stderr, "main.ts:6:") {
		t.Error(outcome)
	}

	testbin.Contains(t, u.Fails(1, "-e", "let kept = 1\nlet x = )"), "SyntaxError: Unexpected token )", ":2:9\nlet x = )\n        ^")
	u.Want(`typeof kept`, "undefined")
}

func TestCellErrors(t *testing.T) {
	u := testbin.NewUser(t)
	u.Eval("// first\nasync function old() {\n  await sleep(1)\n  throw new RangeError('far', {cause: new Error('why')})\n}")
	for range 10 {
		u.Eval("0")
	}
	testbin.Contains(t, u.Fails(1, "-e", "1\nawait old()"), "RangeError: far\n    at old (cell1:4:9)\n    at cell12:2:", "caused by Error: why")
	testbin.Contains(t, u.Fails(1, "-e", "1\nthrow {status: 5}"), "Uncaught: { status: 5 }", "cell13:2:1")
	testbin.Contains(t, u.Fails(1, "-e", "class PayError extends Error {}; throw new PayError('no')"), "PayError: no")
	testbin.Contains(t, u.Fails(1, "-e", "Promise.any([Promise.reject(new Error('first'))])"), "AggregateError", "caused by Error: first")
	testbin.Contains(t, u.Fails(1, "-e", "document.title"), "tab.evaluate")
	testbin.Contains(t, u.Fails(1, "-e", "await browser.tabs.nwe()"), "did you mean browser.tabs.new?")
	testbin.Contains(t, u.Fails(1, "-e", "const loop = {}; loop.name = loop; await browser.tabs.new('', loop)"), "contains itself")
	u.Want(`browser.tabs.new(5).catch(e => [e instanceof Error, e.code, e.dispatched, typeof e.hint])`, `[true,"invalid_argument",false,"string"]`)
	u.Want(`try { (function f() { [1].map(f) })() } catch (e) { e instanceof RangeError }`, "true")
}

func TestRejectionsAndTimers(t *testing.T) {
	u := testbin.NewUser(t)
	testbin.Contains(t, u.Fails(1, "-e", `Promise.reject(new Error('ignored')); 1`), "ignored", "nothing handled")
	testbin.Contains(t, u.Fails(1, "-e", `await new Promise(resolve => (async () => boom())().then(resolve))`), "boom is not defined")
	testbin.Contains(t, u.Fails(1, "-e", `await new Promise(() => setTimeout(() => boom()))`), "boom is not defined")
	u.Want(`const late = Promise.reject(1); await sleep(5); await late.catch(() => 'handled')`, "handled")

	u.Want(`let open = false, finished = false
		const poll = setInterval(() => {
			if (!open) return
			clearInterval(poll); console.log('from the timer'); Promise.reject(new Error('rejected later'))
			setTimeout(() => { finished = true; throw new Error('thrown later') })
		}, 1)`, "")
	outcome := u.Run("-e", `open = true; while (!finished) await sleep(1); 'unharmed'`)
	if outcome.Exit != 0 || outcome.Stdout != "unharmed\n" {
		t.Error(outcome)
	}
	testbin.Contains(t, outcome.Stderr, "from cell 5: from the timer", "rejected later", "thrown later")

	// A cell that is stopped takes its own timers with it, and leaves those of others.
	u.Eval(`let theirs = 0, mine = 0; setInterval(() => theirs++, 1); (async () => { for (;;) { await sleep(1); theirs++ } })(); 0`)
	interruptOnceReady(t, u, `setInterval(() => mine++, 1); console.log('ready'); await sleep(1e6)`)
	u.Want(`const [t0, m0] = [theirs, mine]; while (theirs < t0 + 10) await sleep(1); mine - m0`, "0")
	u.OK("interrupt")
	u.Want(`const t1 = theirs; await sleep(20); theirs - t1`, "0")
}

func TestCellsAndThePage(t *testing.T) {
	u := testbin.NewUser(t)
	u.Eval(`const url = '` + shopURL(t) + `', tab = await browser.tabs.new(url)`)

	// Calls that nobody awaited are drained, and one that fails then fails the cell.
	u.Want(`let drained = false; tab.evaluate('new Promise(r => setTimeout(r, 30))').then(() => tab.title()).then(() => drained = true); 0`, "0")
	u.Want(`drained`, "true")
	testbin.Contains(t, u.Fails(1, "-e", "tab.evaluate('boom()'); 0"), "boom is not defined")
	u.Want(`const loaded = tab.cdp.waitFor('Page.domContentEventFired'); 'not drained'`, "not drained")
	u.Want(`await tab.reload(); typeof (await loaded).timestamp`, "number")

	const inPage = `async  () => { /* mine */ async function* g() { using r = null; yield 2 }; for await (const n of g()) return n }`
	u.Want(`import 'node:path'; const f = `+inPage+`; console.log(f.toString()); await tab.evaluate(f)`, inPage+"\n2")
	u.Want(`await tab.evaluate((n: number): number => { enum E { A = 3 }; return n + E.A }, {arg: 1})`, "4")

	u.Want(`(await browser.tabs.get(tab.id)) === tab`, "true")
	u.Want(`const seen = new Set()
		const results = await browser.map([1, 2, 3, 4, 5], async (t, n) => {
			seen.add(t)
			return t.evaluate(n => n === 2 ? boom() : n * 10, {arg: n})
		}, {concurrency: 2});
		[results.map(r => r instanceof Error ? 'failed' : r), seen.size <= 3, (await browser.tabs.list()).length]`, `[[10,"failed",30,40,50],true,1]`)
	testbin.Contains(t, u.Fails(1, "-e", `browser.map([], () => {}, {concurency: 2})`), `no property "concurency"`)
}

func TestConsoleMatchesNode(t *testing.T) {
	script, err := filepath.Abs("testdata/printing/console.js")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/printing/console.txt")
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(testbin.NewUser(t).OK("run", script)+"\n", "\n")
	for i, line := range strings.Split(string(want), "\n") {
		if i >= len(got) || got[i] != line {
			t.Fatalf("line %d: want %s\ngot %q", i+1, line, got[min(i, len(got)):min(i+1, len(got))])
		}
	}
}

func TestValuesPrint(t *testing.T) {
	u := testbin.NewUser(t)
	for code, want := range map[string]string{
		`undefined`:                       "",
		`null`:                            "null",
		`'two\n"lines"'`:                  "two\n\"lines\"",
		`[1, 'a', {b: null}]`:             `[1,"a",{"b":null}]`,
		`({a: undefined, n: NaN, z: -0})`: "{ a: undefined, n: NaN, z: -0 }",
		`[new Date(0), 1n, , 2]`:          "[ 1970-01-01T00:00:00.000Z, 1n, <1 empty item>, 2 ]",
		`const o = {}; o.o = o`:           "<ref *1> { o: [Circular *1] }",
		`new Array(2 ** 32 - 1)`:          "[ <4294967295 empty items> ]",
		`'a\ud800b'`:                      "a\uFFFDb",
		`['a\ud800b']`:                    `["a\ud800b"]`,
		`'\x1b[2J\x1b]0;title\x07\x9b'`:   "␛]0;title␇\uFFFD",
		`['\x1b\x9b']`:                    `["\u001b\u009b"]`,
		`'a\rb\r\nc'`:                     "a␍b\r\nc",
		`console.log('\x1b[31mred')`:      "red",

		`({get trap() { for (;;); }})`:                                                              "{ trap: [Getter] }",
		`new Proxy({a: 1}, new Proxy({}, {get: () => () => { for (;;); }}))`:                        "{ a: 1 }",
		`const {proxy, revoke} = Proxy.revocable({}, {}); revoke(); [proxy]`:                        "[ <Revoked Proxy> ]",
		`({toJSON() { for (;;); }, toString() { for (;;); }})`:                                      "{ toJSON: [Function: toJSON], toString: [Function: toString] }",
		`class C { static get name() { for (;;); } get [Symbol.toStringTag]() { throw 1 } }; new C`: "{}",
	} {
		u.Want(code, want)
	}
	testbin.Contains(t, u.Eval(`new Uint8Array(1e8)`), "... 99999900 more items")
	testbin.Contains(t, u.Eval(`let deep = []; for (let i = 0; i < 1e5; i++) deep = [deep]; deep`), "[Array]")
	testbin.Contains(t, u.OK("--json", "-e", `({a: [1]})`), `"value":{"a":[1]}`)
	if got := u.OK("--toon", "-e", `[{id: 1, name: 'Ada'}, {id: 2, name: 'Bob'}]`); got != "[2]{id,name}:\n  1,Ada\n  2,Bob" {
		t.Errorf("--toon gave %s", got)
	}
	if got := u.OK("--max-output", "0", "-e", `for (let i = 0; i < 2e4; i++) (i % 5000 ? console.log : console.error)(i)`); strings.Count(got, "\n")+1 != 19996 {
		t.Errorf("%d lines came", strings.Count(got, "\n")+1)
	}
}

func TestCompletion(t *testing.T) {
	u := testbin.NewUser(t)
	u.Eval(`let effects = 0; const data = {list: [{inner: 1}], 'a-b': {quoted: 1}, get lazy() { effects++; return {deep: 1} }}, text = 'x'
		const proxy = new Proxy({target: 1}, new Proxy({}, {get() { effects++ }})); function make() { effects++ }`)
	client, err := protocol.Dial(protocol.Session{Home: u.Home, Name: "default"})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for line, want := range map[string]string{
		"1 + effe":                  "effects",
		"awa":                       "await",
		"data.":                     "lazy list",
		"f(...data.list[0]?.i":      "inner isPrototypeOf",
		"data['a-b'].q":             "quoted",
		"text.toUp":                 "toUpperCase",
		"Math.fl":                   "floor",
		"Buffer.conc":               "concat",
		"await browser.tabs.ne":     "new",
		"browser.tabs.new('a', {na": "name",
		"help('browser.tabs.ne":     "browser.tabs.new",
		"proxy.":                    "target",
		"data.lazy.":                "",
		"make().":                   "",
		"make().data.":              "",
		"'effe":                     "",
	} {
		result, err := client.Do(t.Context(), protocol.Request{Op: protocol.OpComplete, Text: line}, func(protocol.Event) {})
		if err != nil {
			t.Fatal(err)
		}
		if completion := result.Completion; strings.Join(completion.Words, " ") != want || want != "" && !strings.HasPrefix(want, line[completion.From:]) {
			t.Errorf("%s: got %+v, want %s", line, completion, want)
		}
	}
	u.Want(`effects`, "0")
}
