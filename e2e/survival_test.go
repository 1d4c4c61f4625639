package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

const counterPage = `data:text/html,<title>Counter</title><button onclick="window.clicks = -~window.clicks">Add</button>`

// survivor is a session with something of each kind to lose.
func survivor(t *testing.T) *testbin.User {
	u := testbin.NewUser(t)
	u.Eval(`const data = {when: new Date(5), seen: new Set([1])}, alias = data; data.self = data
		function total() { return data.seen.size + extra }
		let extra = 1
		class Box { #v; constructor(v) { this.#v = v } get v() { return this.#v } }
		const box = new Box(3), tab = await browser.tabs.new('` + counterPage + `'), [button] = await tab.find({role: 'button'})`)
	return u
}

func wantIntact(u *testbin.User) {
	u.Want(`await sleep(0); [+data.when, alias.self === data, await (async () => total())(), box.v, await tab.title(), (await tab.find(button.ref)).length]`,
		`[5,true,2,3,"Counter",1]`)
}

func waitForCheckpoint(t *testing.T, u *testbin.User) {
	testbin.Eventually(t, "the last cell is in the checkpoint", func() bool {
		status := u.Status()
		return status.CheckpointCell == status.Cells
	})
}

// startReady starts a cell, and returns once it has printed its first line.
func startReady(t *testing.T, u *testbin.User, code string) (command *exec.Cmd, wait func() (exit int, stderr string)) {
	t.Helper()
	command = u.Command("-t", "0", "-e", code)
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(stdout).ReadString('\n')
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", code, err, &stderr)
	}
	return command, func() (int, string) {
		_, _ = io.Copy(io.Discard, stdout)
		_ = command.Wait() // the exit code tells
		return command.ProcessState.ExitCode(), stderr.String()
	}
}

func interruptOnceReady(t *testing.T, u *testbin.User, code string) (stderr string) {
	t.Helper()
	_, wait := startReady(t, u, code)
	u.OK("interrupt")
	exit, stderr := wait()
	if exit != 130 {
		t.Errorf("%s: exit %d\n%s", code, exit, stderr)
	}
	return stderr
}

func TestBindingsAreKeptInPlace(t *testing.T) {
	u := survivor(t)
	u.Eval(`const next = (n => () => ++n)(0), ready = () => console.log('ready')`) // no checkpoint can hold next
	worker := u.Status().WorkerPid
	check := func(name string, hazard func(t *testing.T, u *testbin.User)) {
		t.Run(name, func(t *testing.T) {
			u := u.With(t)
			hazard(t, u)
			wantIntact(u)
			if u.Want(`next() > 0`, "true"); u.Status().WorkerPid != worker {
				t.Fatal("the worker was replaced")
			}
		})
	}
	for name, code := range map[string]string{
		"loop at the top level":      `ready(); for (;;) {}`,
		"loop in an async call":      `await (async () => { await (async () => { ready(); for (;;) {} })() })()`,
		"loop after an await":        `await (async () => { await tab.title(); ready(); for (;;) {} })()`,
		"loop in a generator":        `for (const x of (function* () { try { ready(); for (;;) {} } finally { for (;;) {} } })()) {}`,
		"loop in an async generator": `for await (const x of (async function* () { ready(); for (;;) yield 1 })()) {}`,
		"loop in a timer":            `await new Promise(() => setTimeout(() => { ready(); for (;;) {} }))`,
		"loop in a then handler":     `await Promise.resolve().then(async () => { ready(); for (;;) {} })`,
		"loop in a thenable":         `await {async then() { ready(); for (;;) {} }}`,
		"loop in a sort":             `[1, 2].sort(() => { ready(); for (;;) {} })`,
		"loop in a custom inspect":   `({[Symbol.for('nodejs.util.inspect.custom')]() { ready(); for (;;) {} }})`,
		"loop inside try":            `for (;;) try { ready(); for (;;) {} } catch { for (;;) {} } finally { for (;;) {} }`,
		"loop deep in the stack":     `await (async function f(n) { if (n) return f(n - 1); ready(); for (;;) {} })(4500)`,
		"recursion that retries":     `ready(); (function f() { try { [1].map(f) } catch { [1].map(f) } })()`,
		"endless promise chain":      `ready(); await (function again() { return Promise.resolve().then(again) })()`,
		"endless thenable chain":     `ready(); await {then(resolve) { resolve(this) }}`,
		"endless microtasks":         `ready(); (function again() { queueMicrotask(again) })()`,
		"endless awaits":             `ready(); for (;;) await 0`,
		"endless output":             `for (;;) console.log('x'.repeat(100))`,
		"promise never settles":      `ready(); await new Promise(() => {})`,
		"long sleep":                 `ready(); await sleep(1e9)`,
		"call never returns":         `ready(); await tab.evaluate('new Promise(() => {})')`,
		"regex backtracking":         `ready(); for (;;) try { /(a+)+$/.test('a'.repeat(60) + '!') } catch {}`,
		"regex in replace":           `ready(); ('é'.repeat(60) + '!').replace(/(é+)+$/gu, '')`,
		"exponential value":          `let dag = [1]; for (let i = 0; i < 60; i++) dag = [dag, dag]; ready(); await tab.evaluate('0', {arg: dag}).catch(() => sleep(1e9))`,
	} {
		check(name, func(t *testing.T, u *testbin.User) {
			testbin.Contains(t, interruptOnceReady(t, u, code), "interrupted", "    at ")
		})
	}
	for name, code := range map[string]string{
		"throw":                     `throw new Error('plain')`,
		"recursion":                 `(function f() { f() })()`,
		"recursion in a getter":     `({get x() { return this.x }}).x`,
		"recursion through await":   `await (async function f() { await f() })()`,
		"recursion through yield*":  `[...(function* f() { yield* f() })()]`,
		"recursion in a then":       `await Promise.resolve().then(async function f() { [1].map(() => { (function g() { g() })() }) })`,
		"deeply nested JSON":        `JSON.parse('['.repeat(1e7))`,
		"error with hostile fields": `throw Object.defineProperties(new Error, {name: {get() { for (;;); }}, message: {get() { for (;;); }}})`,
	} {
		check(name, func(_ *testing.T, u *testbin.User) { u.Fails(1, "-e", code) })
	}
	check("deadline", func(t *testing.T, u *testbin.User) {
		testbin.Contains(t, u.Fails(124, "-t", "50ms", "-e", "for (;;) {}"), "deadline")
	})
	check("the error names the line", func(t *testing.T, u *testbin.User) {
		stderr := interruptOnceReady(t, u, "const declared = 1\nfunction spin() { ready()\n  while (true) {}\n}\nspin()")
		testbin.Contains(t, stderr, "at spin (cell", ":3:", ":5:")
		u.Want(`declared`, "1")
	})
	check("hostile values", func(_ *testing.T, u *testbin.User) {
		u.Eval(`const hostile = [{get x() { for (;;); }}, new Proxy({}, new Proxy({}, {get() { for (;;); }}))]; console.log(hostile); hostile[1]`)
	})
	check("Ctrl-C", func(t *testing.T, u *testbin.User) {
		command, wait := startReady(t, u, `ready(); for (;;) {}`)
		if err := command.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if exit, stderr := wait(); exit != 130 {
			t.Errorf("exit %d\n%s", exit, stderr)
		}
	})
	check("client goes away", func(t *testing.T, u *testbin.User) {
		command, wait := startReady(t, u, `ready(); for (;;) {}`)
		if err := command.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		wait()
	})
	check("an earlier cell's timer spins", func(t *testing.T, u *testbin.User) {
		u.Eval(`let spins = false; setInterval(() => { if (spins) { require('fs').writeFileSync('spinning', ''); for (;;) {} } }, 1); 0`)
		u.Eval(`spins = true`)
		testbin.Eventually(t, "the timer spins", func() bool { _, err := os.Stat(u.Dir + "/spinning"); return err == nil })
		testbin.Contains(t, u.Fails(124, "-t", "50ms", "-e", "1"), "left running held the VM")
	})
}

func TestStoppedCellStopsActing(t *testing.T) {
	u := survivor(t)
	u.Eval(`let release, woke = false; const gate = new Promise(resolve => release = resolve), clicks = () => tab.evaluate('window.clicks')`)
	stderr := interruptOnceReady(t, u, `
		gate.then(() => { woke = true; return tab.click('button') })
		setInterval(() => tab.click('button').catch(() => {}), 20)
		for (;;) try { await tab.click('button'); console.log('clicked') } catch {} finally { tab.click('button').catch(() => {}) }`)
	testbin.Contains(t, stderr, "already done", "click")
	stderr = interruptOnceReady(t, u, `Promise.reject(new Error('overlooked'))
		try { const never = tab.evaluate('new Promise(() => {})'); console.log('ready'); await never } catch { woke = true } finally { woke = true }`)
	testbin.Contains(t, stderr, "in flight: Tab.evaluate", "overlooked")
	u.Want(`const before = await clicks(); release(); await sleep(150); [before > 0, await clicks() - before, woke]`, "[true,0,false]")
	wantIntact(u)
}

func TestBindingsAreRestored(t *testing.T) {
	u := survivor(t)
	u.Eval(`const fs = require('fs'), bytes = Buffer.from('hi'), link = new URL('http://a/b'), key = secret('K'), view = await tab.observe()
		class Loud { static first = tab.click('button') && 1 }`)
	for _, c := range []struct {
		name, reason string
		hazard       func(t *testing.T, u *testbin.User) (stderr string)
	}{
		{"process.exit", "exited with code 3", func(_ *testing.T, u *testbin.User) string { return u.Fails(1, "-e", `extra = 9; process.exit(3)`) }},
		{"kill -9 while idle", "from outside", func(t *testing.T, u *testbin.User) string {
			testbin.Kill(t, u.Status().WorkerPid)
			return u.Fails(0, "-e", "0")
		}},
		{"kill -9 in a cell", "from outside", func(t *testing.T, u *testbin.User) string {
			_, wait := startReady(t, u, `console.log('ready'); await sleep(1e9)`)
			testbin.Kill(t, u.Status().WorkerPid)
			_, stderr := wait()
			return stderr
		}},
		{"uninterruptible built-in", "did not answer", func(t *testing.T, u *testbin.User) string {
			return interruptOnceReady(t, u, `const endless = {length: 2 ** 53 - 1}; [].includes.call(endless, 1, {valueOf: console.log.bind(null, 'ready')})`)
		}},
		{"Go stack overflow", "stack overflow", func(_ *testing.T, u *testbin.User) string {
			return u.Fails(1, "-e", `const nested = []; nested.push(nested); nested.flat(Infinity)`)
		}},
		{"memory bomb", "memory limit", func(_ *testing.T, u *testbin.User) string {
			return u.Fails(1, "--max-memory", "200MiB", "-e", `const bomb = []; for (;;) bomb.push('x'.repeat(1e6))`)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := u.With(t)
			u.Eval(`const closure = (n => () => n)(1), mixed = {ok: 1, pending: new Promise(() => {})}`)
			waitForCheckpoint(t, u)
			testbin.Contains(t, c.hazard(t, u), c.reason, "restored as of cell", "total", "tab",
				"lost: closure (it is a function that closes over local variables)", "lost: mixed (it holds a Promise)")
			wantIntact(u)
			u.Want(`[typeof closure, typeof mixed, fs === require('fs'), bytes.toString(), link.pathname, key.name, Loud.first, await tab.evaluate('window.clicks')]`,
				`["undefined","undefined",true,"hi","/b","K",1,1]`)
			testbin.Contains(t, u.Fails(1, "-e", `closure()`), "it was lost when the worker was replaced")
			testbin.Contains(t, u.Eval(`view`), `button "Add"`)
		})
	}
}

func TestLargeBindingsAreRestored(t *testing.T) {
	u := testbin.NewUser(t)
	u.Eval(`let changed = 0; const rows = Array.from({length: 2e4}, (_, id) => ({id, text: 'é' + id})), text = 'x'.repeat(3e6); setTimeout(() => changed++, 20); 0`)
	u.Eval(`while (!changed) await sleep(1)`)
	waitForCheckpoint(t, u)
	testbin.Kill(t, u.Status().WorkerPid)
	u.Want(`[rows.length, rows[19999].text, text.length, changed]`, `[20000,"é19999",3000000,1]`)
}

func TestChangesToBuiltinsAreReportedLost(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Eval(`const kept = new RangeError('x'); void [URL, Buffer, Intl, process, require('fs'), [1].toSorted(), (1).toLocaleString()]
		Array.prototype.sum = () => 0; Math.tau = 6.28; console.log = () => {}; void (Date.now = () => 1)
		for (const name of 'assert crypto events os path timers url util perf_hooks'.split(' ')) require(name)
		void [await new Response('a').blob(), new (require('events'))().on('a', () => {}), new AbortController(), new FormData()]
		require('fs').readFileSync = () => ''; require('fs/promises').extra = 1; delete require('os').EOL
		process.env.MODE = 'test'; URL.prototype.toString = () => ''; Buffer.prototype.first = 1`)
	waitForCheckpoint(t, u)
	notice := u.Fails(1, "-e", "process.exit()") + u.Fails(1, "-e", "throw kept")
	testbin.Contains(t, notice, "lost: Array.prototype.sum (", "lost: Math.tau (", "lost: console.log (", "lost: Date.now (", "RangeError: x\n    at cell1:1:")
	testbin.Contains(t, notice, "lost: fs.readFileSync (", "lost: fs.promises.extra (", "lost: os.EOL (", "lost: process.env.MODE (",
		"lost: URL.prototype.toString (", "lost: Buffer.prototype.first (")
	if n := strings.Count(notice, "a change to a built-in"); n != 10 {
		t.Errorf("%d changes are reported, of 10:\n%s", n, notice)
	}
}
