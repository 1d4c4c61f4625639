package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestAHelperServesLaterSessions(t *testing.T) {
	u := testbin.NewUser(t)
	u.Env = []string{"TABREPL_SECRET_KEY=opensesame"}
	file := filepath.Join(u.Home, "sites", "example.com", "greet.js")
	testbin.Contains(t, u.Eval(`
		const mark = {end: '!'}, unused = new Map(), times = 'hidden by the parameter'
		function shout(text) { return text.toUpperCase() + mark.end }
		await tools.define({
			site: 'https://WWW.Example.com/x', name: 'greet', description: 'Says "hi" */\n', notes: 'Be polite.',
			params: {name: 'string', times: {type: 'integer', default: 1, minimum: 1}, tags: 'string[]?', tone: {enum: ['low', 'high'], optional: true}},
			async run({name, times}) { return shout(name).repeat(times) },
		})`), file)
	u.OK("stop")

	later := func(code string) []string { return []string{"-s", "later", "-e", code} }
	if got := u.OK(later(`[await sites['example.com'].greet({name: 'a'}), await sites.example.com.greet({name: 'b', times: 2}), await sites.example_com.greet({name: 'c', times: null})].join()`)...); got != "A!,B!B!,C!" {
		t.Errorf("the helper gave %s", got)
	}
	testbin.Contains(t, u.OK(later(`sites.list()`)...), `[{"site":"example.com","helpers":["greet"],"notes":true}]`)
	testbin.Contains(t, u.OK(later(`tools.list()`)...), `"name":"greet","description":"Says \"hi\" */\n","params":{"name":"string"`)
	testbin.Contains(t, u.OK("help", "shop.example.com"), "Be polite.", `sites['example.com'].greet({name: string, times: integer = 1, tags?: string[], tone?: "low" | "high"})`)
	for code, want := range map[string]string{
		`sites.example.com.greet()`:                          "args.name is missing",
		`sites.example.com.greet('Ada')`:                     "must be an object",
		`sites.example.com.greet({name: 1})`:                 "args.name must be of the type string, not 1",
		`sites.example.com.greet({name: '', times: 1.5})`:    "integer",
		`sites.example.com.greet({name: '', times: 0})`:      "at least 1",
		`sites.example.com.greet({name: '', tags: ['', 2]})`: "args.tags[1]",
		`sites.example.com.greet({name: '', tone: 'loud'})`:  `"low" | "high"`,
		`sites.example.com.greet({nick: ''})`:                `no property "nick"`,
		`sites.example.com.gret({})`:                         `did you mean "greet"?`,
		`sites.exampel.com.greet({})`:                        `did you mean "example.com"?`,

		`tools.define({site: '../up', name: 'a', run() {}})`:                            "cannot name a site",
		`tools.define({site: 'a', name: '../up', run() {}})`:                            "cannot name a helper",
		`tools.define({site: 'a', name: 'a', params: {n: 'float'}, run() {}})`:          `params.n has the type "float"`,
		`tools.define({site: 'a', name: 'a', run: Math.max})`:                           "no source",
		`let cache = new Map(); tools.define({site: 'a', name: 'a', run: () => cache})`: "the variable cache (Map)",
		`(local => tools.define({site: 'a', name: 'a', run: () => local}))(1)`:          "uses local",
		`tools.define({site: 'a', name: 'a', run: () => 'opensesame'})`:                 "secret('NAME')",
	} {
		testbin.Contains(t, u.Fails(1, later(code)...), want)
	}

	// A person's edit takes effect at once, and is not lost when the helper is defined again.
	edited := "export default {description: 'Edited', run: () => 'edited'}\n"
	_ = os.WriteFile(file, []byte(edited), 0o600)
	testbin.Contains(t, u.OK(later(`sites.example.com.greet()`)...), "edited")
	copied, _ := os.ReadFile(u.OK(later(`(await tools.define({site: 'example.com', name: 'greet', notes: 'Be polite.',
		params: {type: 'object', properties: {n: {type: 'number'}}, required: ['n']}, run: ({n}) => n + 1})).previous`)...))
	if got := u.OK(later(`sites.example.com.greet({n: 1})`)...); got != "2" || string(copied) != edited {
		t.Errorf("the new helper gives %s, and the copy holds %q", got, copied)
	}
	notes, _ := os.ReadFile(u.OK(later(`sites.note('example.com', 'The key is opensesame')`)...))
	if string(notes) != "Be polite.\n\nThe key is [secret KEY]\n" {
		t.Errorf("the notes are %q", notes)
	}
}

func TestABrokenHelperFailsAlone(t *testing.T) {
	u := testbin.NewUser(t)
	write := func(name, source string) string { return u.Write(".tabrepl/sites/shop/"+name, source) }
	write("_shared.js", "export const answer = 42")
	write("good.js", "\uFEFFimport {answer} from './_shared.js'\r\n\r\nexport default {\r\n  description: `Fine`,\r\n  run: () => answer,\r\n}\r\n")
	write("spins.js", "for (;;) {}\nexport default {run() {}}")
	broken := map[string]string{
		"syntax":  write("syntax.js", "export default {\n run( {"),
		"norun":   write("norun.js", "export const x = 1"),
		"future":  write("future.js", "export default {version: 2, run() {}}"),
		"loading": write("loading.js", "throw 'no'\nexport default {run() {}}"),
		"imports": write("imports.js", "import './gone.js'\nexport default {run() {}}"),
		"throws":  write("throws.ts", "export default {run(): void { (null as any).x }}"),
	}
	u.Want(`tools.list().map(helper => helper.name + (helper.error ? '!' : '')).join(' ')`, "future! good imports loading norun! spins syntax! throws")
	for name, file := range broken {
		testbin.Contains(t, u.Eval(`sites.shop.`+name+`().catch(error => error.message)`), file)
	}
	u.Want(`sites.shop.good()`, "42")
	testbin.Contains(t, u.OK("help", "shop"), "sites.shop.good()\n  Fine", "syntax.js is broken: line 2", "version 2")
}

func TestTheShopsSavedSite(t *testing.T) {
	u := testbin.NewUser(t)
	u.Dir, _ = filepath.Abs("../examples/shop")
	const notice = "127.0.0.1 has saved notes and helpers (findProducts, placeOrder): see help('127.0.0.1')"
	if opened := u.Run("-e", `let tab = await browser.tabs.new('`+shopURL(t)+`'); await tab.goto('/orders.html')`); strings.Count(opened.Stderr, notice) != 1 {
		t.Errorf("opening the site gave %v", opened)
	}
	again := u.Run("-e", `await tab.goto('/'); sites['127.0.0.1'].findProducts({tab, query: 'tray'})`)
	if again.Stderr != "" || again.Stdout != `[{"id":2,"name":"Oak tray","price":"$18.50","stock":12}]`+"\n" {
		t.Errorf("the helper gave %v", again)
	}
	u.Want(`sites['127.0.0.1'].placeOrder({tab, products: ['Oak tray', 'Blue kettle'], name: 'Ada', country: 'Peru'})`, "104")
	u.Eval(`await tab.expect({text: 'In your cart: Oak tray, Blue kettle.'})`)
}
