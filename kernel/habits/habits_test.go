package habits

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMembersAreRespelled(t *testing.T) {
	for _, c := range []struct{ holder, name, source, want string }{
		{"Tab", "waitForSelector", `await page.waitForSelector(css, {timeout: 2 * 1000})`, `await page.expect({target: css, visible: true}, {timeoutMs: 2 * 1000})`},
		{"Tab", "waitForSelector", `await t.waitForSelector('.spin', {state: 'hidden'})`, `await t.expect({target: '.spin', visible: false})`},
		{"Tab", "getByRole", "await tab\n  .getByRole('button', { name: /a\\),b/i, exact: true })\n  .click()", `await tab.click({role: 'button', name: /a\),b/i})`},
		{"Tab", "getByRole", `tab.getByRole('row').filter({hasText: 'Bob'}).getByText("Edit").first().click()`, `await tab.click({text: "Edit", within: {role: 'row', hasText: 'Bob'}, nth: 0})`},
		{"Tab", "locator", `x = await tabs.a.locator('text=Hi @ #1').fill('#t')`, `await tabs.a.fill({text: 'Hi @ #1'}, '#t')`},
		{"Tab", "locator", `tab.locator('li').last().hover()`, `await tab.hover((await tab.find({selector: 'li'})).at(-1))`},
		{"Tab", "frameLocator", `tab.frameLocator('#pay').getByLabel('Card').fill(n)`, `await tab.fill({label: 'Card', frame: '#pay'}, n)`},
		{"Tab", "$eval", `await tab.$eval('h1', (e, n) => e.textContent.slice(0, n), 3)`, `await tab.evaluate((e, n) => e.textContent.slice(0, n), {target: 'h1', arg: 3})`},
		{"Tab", "waitForURL", `await tab.waitForURL('**/done')`, `await tab.expect({url: '/done'})`},
		{"Tab", "snapshot", `await tab.snapshot()`, `await tab.observe()`},
		{"Tab", "selectOption", `an earlier cell's function`, `await tab.select('#a', 'b')`},
		{"browser", "getPage", `const page = await browser.getPage("main")`, `let tab = await browser.tabs.named("main")`},
	} {
		if got := Member(c.holder, c.name, Site{c.source, 1}, []string{`'#a'`, `'b'`}); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.source, got, c.want)
		}
	}
}

func TestGlobalsAreRespelled(t *testing.T) {
	for _, c := range []struct{ name, tab, source, want string }{
		{"page", "", `await page.goto("https://a.example")`, `let tab = await browser.tabs.new("https://a.example")`},
		{"page", "shop", `await page.goto(url)`, `await shop.goto(url)`},
		{"page", "tab", `await page.click('text=Pay')`, `await tab.click({text: 'Pay'})`},
		{"page", "tab", `await page.evaluate(n => n, 1)`, `await tab.evaluate(n => n, {arg: 1})`},
		{"document", "tab", `const n = [...document.links].map(a => a.href);`, `await tab.evaluate(() => [...document.links].map(a => a.href))`},
		{"document", "tab", `console.log(document.title)`, `await tab.evaluate(() => document.title)`},
		{"expect", "tab", `await expect(tab.getByTestId('n')).toHaveText('3')`, `await tab.expect({target: {testid: 'n'}, text: '3'})`},
		{"nodeRepl", "", `nodeRepl.write(await tab.title())`, `console.log(await tab.title())`},
	} {
		if got := Global(c.name, Site{c.source, 1}, c.tab); !strings.HasSuffix(got, "rite: "+c.want) {
			t.Errorf("%s\n got: %s\nwant: %s", c.source, got, c.want)
		}
	}
	if got := Global("pgae", Site{"pgae.x", 1}, "tab"); got != "" {
		t.Errorf("a misspelling got %q", got)
	}
}

// The source is whatever the user sent, and a hint must never cost them their worker.
func TestAnySourceGetsASpelling(t *testing.T) {
	piece := rapid.SampledFrom(strings.Fields("tab page . ?. locator getByRole filter last expect document ( ) { } [ ' \" ` / \\ , has: é"))
	rapid.Check(t, func(t *rapid.T) {
		site := Site{strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "source"), ""), rapid.IntRange(0, 2).Draw(t, "line")}
		for _, got := range []string{
			Member("Tab", "locator", site, nil), Global("page", site, ""), Global("expect", site, "tab"),
			Global("document", site, "tab"), Awaited("Tab.locator", "last", site),
		} {
			if got == "" {
				t.Fatal("there is no spelling")
			}
		}
	})
}
