package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/kernel/api"
)

// enlarge adds 5,000 rows, 30,000 elements, below the shop.
const enlarge = `() => {
	document.body.insertAdjacentHTML('beforeend', '<table><tr><th>Lot<th>Maker<th>Note<th>' +
		Array.from({length: 5000}, (_, i) => '<tr><td>' + i + '<td><a href="#m' + i + '">Maker ' + i + '</a><td>Batch of ' + i * 7 + '<td><button>Hold</button>').join(''))
	return new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))
}`

// BenchmarkEveryMethod runs each method's example once through each interface on the demo shop, and
// a tab's methods once more on a large page. It is a survey for outliers, not a source of ratios.
func BenchmarkEveryMethod(b *testing.B) {
	ours, shop := newSession(b), serveShop(b)
	ours.Env = []string{"TABREPL_SECRET_PASSWORD=correct horse"}
	fresh := func() {
		ours.cell(`await session.finish(); var tab = await browser.tabs.new(); await tab.goto('` + shop + `', {ready: {text: 'Oak tray'}})`)
	}
	for _, method := range api.Table() {
		code := method.Example
		if method.Hidden || method.Name == "ask" { // which waits for a person
			continue
		}
		server := startMCP(b, ours.Command("mcp", "-s", "default"))
		cell := timed("cell", func() { ours.cell(code) })
		ways := []contender{
			cell,
			timed("CLI", func() { ours.Eval(code) }),
			timed("MCP", func() { server.call("js", map[string]any{"code": code}) }),
		}
		if strings.Contains(code, "secret(") {
			ways = ways[1:] // only those clients have the variable
		} else if method.Class() == "Tab" {
			ways = append(ways, contender{"large page", cell.run}.after(func() { ours.cell(`await tab.evaluate(` + enlarge + `)`) }))
		}
		var figures []string
		for _, way := range ways {
			figures = append(figures, fmt.Sprintf("%s %.1f ms", way.name, millis(way.after(fresh).run())))
		}
		report(method.Name, "%s", strings.Join(figures, " | "))
		_ = server.Close()
	}
}

// BenchmarkLargeValues passes values of 2 and 20 MB each way through evaluate.
func BenchmarkLargeValues(b *testing.B) {
	url := serve(b, `<title>Blank</title>`)
	ours, playwright, raw := newSession(b).open(url), newPlaywright(b).open(url), rawCDP(b, url)
	evaluate := func(expression string) contender {
		return raw("Runtime.evaluate", fmt.Sprintf(`{"expression":%q,"returnByValue":true}`, expression))
	}
	for _, megabytes := range []int{2, 20} {
		for _, shape := range [][2]string{
			{"text", fmt.Sprintf(`'0123456789'.repeat(%d00000)`, megabytes)},
			{"rows", fmt.Sprintf(`Array.from({length: %d * 5000}, (_, id) => ({id, tags: ['a', 'b'], note: 'n'.repeat(160)}))`, megabytes)},
		} {
			build := `globalThis.value = ` + shape[1] + `; void 0`
			ours.cell(build + `; await tab.evaluate(() => { ` + build + ` })`)
			playwright.run(build+`; await page.evaluate(() => { `+build+` })`, nil)
			evaluate(build).run()
			text, _ := playwright.run(`return JSON.stringify(value)`, nil)
			work := fmt.Sprintf("evaluate, %d MB of %s ", megabytes, shape[0])
			compare(work+"in", 5, ours.doing(`await tab.evaluate(v => v.length, {arg: value})`),
				playwright.doing(`return page.evaluate(v => v.length, value)`), evaluate(text+".length"))
			compare(work+"out", 5, ours.doing(`(await tab.evaluate(() => value)).length`),
				playwright.doing(`return (await page.evaluate(() => value)).length`), evaluate("value"))
		}
	}
}

// BenchmarkEverydayCalls times the other calls that Playwright has too, on the demo shop.
func BenchmarkEverydayCalls(b *testing.B) {
	url := serveShop(b)
	ours, playwright := newSession(b).open(url), newPlaywright(b).open(url)
	for _, work := range [][3]string{
		{"goto, with the title", `await tab.goto('` + url + `')`, `await page.goto('` + url + `', {waitUntil: 'domcontentloaded'}); await page.title()`},
		{"wait for text that is there", `await tab.expect({text: 'Oak tray'})`, `await page.getByText('Oak tray').waitFor()`},
		{"select", `await tab.select({label: 'Country'}, 'Peru')`, `await page.getByLabel('Country').selectOption('Peru')`},
		{"check and uncheck", `await tab.check('[name=gift]'); await tab.uncheck('[name=gift]')`, `await page.check('[name=gift]'); await page.uncheck('[name=gift]')`},
		{"type 10 keys", `await tab.type('[name=email]', 'abcdefghij')`, `await page.locator('[name=email]').pressSequentially('abcdefghij')`},
		{"screenshot", `await tab.screenshot({format: 'png'})`, `await page.screenshot()`},
	} {
		compare(work[0], 15, ours.doing(work[1]), playwright.doing(work[2]))
	}
}
