package e2e

import (
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// Each hint must be code that does what the habit meant.
func TestHabitsGetASpellingThatRuns(t *testing.T) {
	u := testbin.NewUser(t)
	respell := func(code string) string {
		t.Helper()
		failure := u.Fails(1, "-e", code)
		_, hint, found := strings.Cut(failure, "rite: ")
		if hint, _, _ = strings.Cut(hint, "\n"); !found {
			t.Fatalf("%s\nhas no spelling: %s", code, failure)
		}
		return hint
	}
	u.Eval(respell(`await page.goto('` + shopURL(t) + `')`))
	for _, c := range []struct{ code, want string }{
		{`await tab.waitForSelector('#products li', {timeout: 60000})`, ""},
		{`await tab.getByRole('listitem').filter({hasText: 'Oak'}).getByRole('button', {name: 'Add to cart'}).click()`, `"action":"click"`},
		{`await expect(page.locator('#cart')).toContainText('Oak tray')`, ""},
		{`await page.getByLabel('Name').fill('Ada')`, `"value":"Ada"`},
		{`await tab.locator('[name=name]').inputValue()`, "Ada"},
		{`await tab.selectOption('select', 'Peru')`, "Peru"},
		{`await tab.locator('li b').allTextContents()`, `["Blue kettle","Oak tray","Linen apron"]`},
		{`await tab.locator('li').count()`, "3"},
		{`await tab.$eval('h1', h => h.textContent)`, "Corner Shop"},
		{`await tab.$$eval('nav a', links => links.length)`, "2"},
		{`await tab.textContent('h2')`, "Checkout"},
		{`await tab.getAttribute('#search', 'type')`, "search"},
		{`await tab.locator('nav a').last().isVisible()`, "true"},
		{`await tab.snapshot()`, "Place order"},
		{`await tab.waitForFunction(() => document.title)`, ""},
		{`[...document.querySelectorAll('nav a')].map(a => a.textContent)`, `["Shop","Orders"]`},
		{`await tab.evaluate(word => word + '!', 'hi')`, "hi!"},
		{`await tab.evaluate((a, b) => a + b, 20, 22)`, "42"},
		{`await tab.evaluate(({a}) => a, {a: 'one'})`, "one"},
		{`await tab.click("li:has-text('Oak')")`, `{"selector":"li","hasText":"Oak"}`},
		{`await tab.click('[ref=e3]', {timeoutMs: 1})`, "e3"},
		{`nodeRepl.write('out')`, "out"},
		{`tab.title().toLowerCase()`, "corner shop"},
		{`tab.read({target: 'h2'}).text`, "Checkout"},
		{"`${tab.title()}`", "Corner Shop"},
		{`const {url} = tab.reload()`, "127.0.0.1"},
		{`const [link] = await tab.find({role: 'link', name: 'Orders'}); await link.click()`, `"navigated":true`},
		{`await tab.waitForURL('**/orders.html')`, ""},
		{`await tab.goBack()`, "Corner Shop"},
		{`await browser.getPage('main')`, ""},
	} {
		testbin.Contains(t, u.Eval(respell(c.code)), c.want)
	}
	u.Want(`try { await tab.waitForSelector('a') } catch (e) { console.log(e.name, e.code, e.dispatched, e.message) }`,
		"TypeError invalid_argument false Tab.waitForSelector does not exist in tabrepl; use tab.expect")
	testbin.Contains(t, u.Fails(1, "-e", `const opening = browser.tabs.new(); opening.goto('/')`), "an await is missing", "await browser.tabs.new()")
	u.Want(`[typeof page, tab.url() instanceof Promise, (await Promise.all([tab.url().then(url => url)])).length]`, `["undefined",true,1]`)
}
