package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestHeap(t *testing.T) {
	d := newDeveloper(t)
	const page = `<script>
		class Leak { payload = new Array(1000).fill(0.5) }
		class Logged {}
		const registry = window.registry = {items: []}
		function work() {
			for (let i = 0; i < 100; i++) registry.items.push(new Leak())
			registry.row = document.createElement('tr')
			console.log(new Logged())
		}</script>`
	d.on(t, "finds a leak and what holds it", page, func(t *testing.T, u *testbin.User) {
		u.Want(`await tab.evaluate('work()'); const a = await tab.heap.snapshot({path: 'a.heapsnapshot'})
			await tab.evaluate('work(); work(); registry.items.shift(), 0'); const b = await tab.heap.snapshot({path: 'b.heapsnapshot'})
			const {constructors} = await tab.heap.compare(a, b, {filter: /^(Leak|Logged)$/}), [leak] = constructors, node = await tab.heap.inspect(b, leak.ids[0]);
			[constructors.length, leak.count, leak.countDelta, leak.added, leak.removed, node.name, node.retainedBytes > 8000, node.retainers[0].name,
				node.path.slice(-3, -1).map(link => link.edge).join(''), node.references.some(link => link.edge == '.payload')].join()`,
			"1,299,199,200,1,Leak,true,Array,.registry.items,true")
		u.Want(`(await tab.heap.inspect(b, 'Detached <tr>')).path.at(-1).edge`, ".row")

		u.OK("stop")
		if got := u.OK("heap", "compare", "a.heapsnapshot", "b.heapsnapshot"); !regexp.MustCompile(`\+199 +299  Leak @\d+`).MatchString(got) {
			t.Error(got)
		}
		testbin.Contains(t, u.OK("heap", "inspect", "b.heapsnapshot", "Leak"), "retaining", ".items")
		testbin.Contains(t, u.OK("heap", "inspect", "b.heapsnapshot", "--filter", "Leak", "--json"), `"name":"Leak","count":299`)
		if u.Status().Running {
			t.Error("reading files started a session")
		}
		whole, _ := os.ReadFile(filepath.Join(u.Dir, "a.heapsnapshot"))
		testbin.Contains(t, u.Fails(1, "heap", "inspect", u.Write("cut.heapsnapshot", string(whole[:len(whole)/2]))), "is truncated", "edges")
	})
	d.on(t, "refuses another run", page, func(t *testing.T, u *testbin.User) {
		testbin.Contains(t, u.Eval(`failure(tab.heap.compare('a.heapsnapshot', await tab.heap.snapshot()))`), "different browser runs")
	})
}

func TestPerformance(t *testing.T) {
	d := newDeveloper(t)
	d.Env = []string{"TABREPL_SECRET_KEY=canary-4711"}
	d.on(t, "vitals", `<div id=gap></div><h1 id=top>A large heading</h1><button onclick="for (const end = Date.now() + 120; Date.now() < end;);">slow</button>`,
		func(_ *testing.T, u *testbin.User) {
			u.Want(`const calm = await until(async () => { const v = await tab.vitals(); return v.lcp && v })
			await tab.evaluate(() => { gap.style.height = '300px' }); await until(async () => (await tab.vitals()).cls > 0)
			await tab.click({text: 'slow'}); const v = await until(async () => { const v = await tab.vitals(); return v.inp >= 112 && v });
			[calm.lcpElement, calm.cls, calm.inp === null, v.inpTarget.endsWith('button'), v.longTasks[0].duration >= 115, v.ttfb < v.lcp].join()`, "h1#top,0,true,true,true,true")
		})
	d.on(t, "trace", `<input onchange="performance.mark(value)">`, func(t *testing.T, u *testbin.User) {
		u.Want(`failure(tab.trace(() => { throw new Error('oops') })).then(text => text.includes('oops'))`, "true")
		u.Fails(124, "-t", "1", "-e", `tab.trace(() => sleep(1e6))`)
		u.Want(`const {path, complete} = await tab.trace(async () => { await tab.fill('input', secret('KEY')); await tab.press('Tab') })
			const {traceEvents} = JSON.parse(require('fs').readFileSync(path, 'utf8'));
			[complete, ...['TracingStartedInBrowser', 'EventDispatch', 'Profile', '[secret KEY]'].map(name => traceEvents.some(e => e.name == name))].join()`, "true,true,true,true,true")
	})
}
