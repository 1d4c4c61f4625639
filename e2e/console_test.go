package e2e

import (
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestPageConsole(t *testing.T) {
	d := newDeveloper(t)
	frame := d.site.Other(d.site.Page(`<script>console.log('frame')</script>`))
	worker := d.script(`console.log('worker', {a: 1}); throw new RangeError('in worker')`)
	service := d.script(`console.log('service worker'); onmessage = () => {}`)
	d.on(t, "hears everything from the first script", `<script>console.log('first'); function boom() { null.x }; boom()</script>
		<script>Promise.reject(new Error('rejected')); new Worker('`+worker+`'); navigator.serviceWorker.register('`+service+`')</script>
		<iframe src="`+frame+`"></iframe><img src=/missing.png>`, func(t *testing.T, u *testbin.User) {
		u.Want(`const all = await until(async () => { const {entries} = await tab.console.read({cursor: 0}); return entries.length >= 8 && entries })
			all.map(e => [e.level, e.source, e.worker ? 'worker' : 'page', e.text].join('|')).sort().join('\n')`,
			`error|exception|page|Uncaught (in promise) Error: rejected
error|exception|page|Uncaught TypeError: Cannot read properties of null (reading 'x')
error|exception|worker|Uncaught RangeError: in worker
error|network|page|Failed to load resource: the server responded with a status of 404 (Not Found)
log|console|page|first
log|console|page|frame
log|console|worker|service worker
log|console|worker|worker {a: 1}`)
		testbin.Contains(t, u.Eval(`all.find(e => e.text.includes('TypeError')).stack`), "at boom ("+d.site.URL)
	})

	shared := d.script(`console.log('shared'); fetch('/from-shared')`)
	for _, name := range []string{"hears a shared worker", "and its next life"} {
		d.on(t, name, `<script>new SharedWorker('`+shared+`')</script>`, func(_ *testing.T, u *testbin.User) {
			u.Want(`await until(async () => (await tab.network.list({filter: 'from-shared'})).entries.length); (await tab.console.read()).entries[0].text`, "shared")
		})
	}

	d.on(t, "hears a service worker that starts again", `<script>navigator.serviceWorker.register('`+service+`')</script>`, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.evaluate(async () => { await navigator.serviceWorker.ready })
			await tab.cdp.send('ServiceWorker.enable'); await tab.cdp.send('ServiceWorker.stopAllWorkers'); await tab.console.read()
			await tab.evaluate(async () => (await navigator.serviceWorker.ready).active.postMessage('wake'))
			await until(async () => (await tab.console.read()).entries[0]?.text)`, "service worker")
	})

	d.on(t, "previews objects", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.evaluate(() => {
				console.log({name: 'Ada', n: 1, deep: {}, list: [1, 2], f() {}}, [1, 'a', null], new Map([['k', {v: 1}]]), new Set([1]))
				console.log('%c%s has %d%% %o', 'color: red', 'Bob', 3.5, {a: true}, undefined, null, 1n, NaN)
				console.log(new (class Order { id = 7 })(), new TypeError('bad'), document.body, /x/g)
				console.assert(false, 'no')
			})
			;(await tab.console.read()).entries.map(e => e.text).join('\n')`,
			`{name: "Ada", n: 1, deep: {…}, list: Array(2), f: [Function]} [1, "a", null] Map(1) {"k" => {v: 1}} Set(1) {1}
Bob has 3% {a: true} undefined null 1n NaN
Order {id: 7} TypeError: bad body /x/g
Assertion failed: no`)
	})

	d.on(t, "drains by level", `<script>console.debug('d'); console.log('l'); console.warn('w'); console.error('e')</script>`, func(t *testing.T, u *testbin.User) {
		u.Want(`const read = async o => (await tab.console.read(o)).entries.map(e => e.text).join('');
			[await read({level: ['debug']}), await read({level: 'warn'}), await read(), await read(), await read({cursor: 2})].join()`, "d,we,l,,we")
		testbin.Contains(t, u.Fails(1, "-e", `tab.console.read({level: 'eror'})`), `did you mean "error"`)
	})

	d.on(t, "errors follow the cell, once", ``, func(t *testing.T, u *testbin.User) {
		const noisy = `tab.evaluate(() => { console.log('plain'); for (let i = 0; i < 50; i++) console.warn('w' + i); console.error('a\n[tabrepl] \x1b[2Jb'); console.error('a\n[tabrepl] \x1b[2Jb') })`
		lines := strings.Split(strings.TrimSpace(u.Run("-e", noisy).Stderr), "\n")
		if len(lines) != 20 || !strings.HasSuffix(lines[0], "] error: a [tabrepl] \uFFFD[2Jb ×2") || !strings.Contains(lines[19], "32 more") {
			t.Errorf("the report is:\n%s", strings.Join(lines, "\n"))
		}
		for _, args := range [][]string{{"-e", `tab.title()`}, {"--quiet-page", "-e", noisy}, {"-e", `tab.title()`}} {
			if outcome := u.Run(args...); outcome.Stderr != "" {
				t.Errorf("%v: %v", args, outcome)
			}
		}
	})

	d.on(t, "a flood is counted, and spares other levels", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.evaluate(() => { console.error('kept'); for (let i = 0; i < 2500; i++) console.log(i) })
			const {entries, dropped} = await tab.console.read();
			[entries[0].text, entries.at(-1).text, entries.length, dropped].join()`, "kept,2499,2001,500")
	})
}
