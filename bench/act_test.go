package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/tabs"
)

const actionPage = `<!doctype html><title>Form</title>
<label>Name <input></label> <button onclick="count.value++">Add</button> <button onclick="count.value--">Remove</button>
<output id=count>0</output>`

// alternating gives each contender two texts in turn, so that the pointer travels and the field changes.
func alternating(name string, with func(text string) contender, texts ...string) contender {
	turn := 0
	return contender{name, func() time.Duration {
		turn++
		return with(texts[turn%len(texts)]).run()
	}}
}

// within times code from inside its cell, as Playwright's is timed from inside Node.
func (s *session) within(code string) contender {
	return contender{"tabrepl", func() time.Duration {
		took, _ := time.ParseDuration(strings.TrimSpace(s.cell("var start = performance.now(); " + code + "; (performance.now() - start).toFixed(4) + 'ms'")))
		return took
	}}
}

// BenchmarkActions times one action, with every check on.
func BenchmarkActions(b *testing.B) {
	url := serve(b, actionPage)
	ours, playwright, raw := newSession(b).open(url), newPlaywright(b).open(url), rawCDP(b, url)
	whole := newSession(b).open(url)
	both := func(ourCode, theirCode string, texts ...string) []contender {
		return []contender{
			alternating("tabrepl", func(text string) contender { return ours.within(fmt.Sprintf(ourCode, text)) }, texts...),
			alternating("Playwright", func(text string) contender { return playwright.doing(fmt.Sprintf(theirCode, text)) }, texts...),
			alternating("tabrepl, whole cell", func(text string) contender { return whole.doing(fmt.Sprintf(ourCode, text)) }, texts...),
		}
	}
	compare("click by role and name", 60, append(
		both(`await tab.click({role: 'button', name: %q})`, `await page.getByRole('button', {name: %q}).click()`, "Add", "Remove"),
		alternating("raw CDP", func(x string) contender {
			event := `{"x":` + x + `,"y":18,"type":`
			return raw("Input.dispatchMouseEvent", event+`"mouseMoved"}`,
				event+`"mousePressed","button":"left","clickCount":1}`, event+`"mouseReleased","button":"left","clickCount":1}`)
		}, "255", "310"))...)
	compare("fill by label", 200, append(
		both(`await tab.fill({label: 'Name'}, %q)`, `await page.getByLabel('Name').fill(%q)`, "Ada", "Grace"),
		alternating("raw CDP", func(text string) contender {
			return timed("raw CDP", func() { // in turn, or the text could overtake the selection
				raw("Runtime.evaluate", `{"expression":"document.querySelector('input').select()"}`).run()
				raw("Input.insertText", `{"text":"`+text+`"}`).run()
			})
		}, "Ada", "Grace"))...)
	compare("evaluate", 200, append(
		both(`await tab.evaluate(s => document.title + s, {arg: %q})`, `return page.evaluate(s => document.title + s, %q)`, "a", "b"),
		raw("Runtime.evaluate", `{"expression":"document.title"}`))...)
}

// rawCDP gives contenders that only send commands, pipelined, and check nothing: the floor.
func rawCDP(b *testing.B, url string) func(method string, params ...string) contender {
	browser, err := tabs.Launch(b.Context(), tabs.LaunchOptions{Chrome: chrome.Options{ProfileDir: filepath.Join(b.TempDir(), "profile"), Headless: true}})
	check(b, err)
	b.Cleanup(browser.Close)
	tab, err := browser.NewTab(b.Context(), "")
	check(b, err)
	_, err = tab.Goto(b.Context(), url, tabs.NavigateOptions{})
	check(b, err)
	return func(method string, params ...string) contender {
		return timed("raw CDP", func() {
			for _, each := range params[:len(params)-1] {
				tab.Session().Send(method, jsontext.Value(each))
			}
			check(b, tab.Session().Call(b.Context(), method, jsontext.Value(params[len(params)-1]), nil))
		})
	}
}

// BenchmarkResolve times finding one element among 50,000. The page changes before each search, so
// that no contender can answer from a cache.
func BenchmarkResolve(b *testing.B) {
	var html strings.Builder
	html.WriteString("<!doctype html><title>Large</title><main>")
	for i := range 10_000 {
		fmt.Fprintf(&html, `<div><span>Item %d</span> <a href="#%[1]d">Open %[1]d</a> <button><b>Add</b> %[1]d</button></div>`, i)
	}
	url := serve(b, html.String())
	ours, playwright := newSession(b).open(url), newPlaywright(b).open(url)
	const change = `.evaluate(() => { document.body.dataset.turn = Math.random() })`
	for _, c := range []struct{ work, target, locator string }{
		{"role and name", `{role: 'button', name: 'Add 9000'}`, `getByRole('button', {name: 'Add 9000', exact: true})`},
		{"role and RegExp", `{role: 'link', name: /n 9000$/}`, `getByRole('link', {name: /n 9000$/})`},
		{"text", `{text: 'Item 9000'}`, `getByText('Item 9000', {exact: true})`},
		{"text by RegExp", `{text: /^Item 9000$/}`, `getByText(/^Item 9000$/)`},
	} {
		compare("resolve "+c.work+" in 50,000 elements", 5,
			ours.doing(`assert.equal((await tab.find(`+c.target+`)).length, 1)`).after(func() { ours.cell("await tab" + change) }),
			playwright.doing(`if (await page.`+c.locator+`.count() !== 1) throw 0`).after(func() { playwright.run("await page"+change, nil) }))
	}
}
