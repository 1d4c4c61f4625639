package bench

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabrepl/tabrepl/internal/testsite"
)

// mutate changes the page, so that nobody can answer from a cache.
const mutate = `() => { (globalThis.mark ??= document.body.insertBefore(document.createElement('p'), document.body.firstChild)).textContent = 'Visit ' + Math.random().toString(36).slice(2, 8) }`

// appPages are our own app-like, Chinese and Arabic pages.
func appPages(b *testing.B) (pages []page) {
	site := serveWith(b, http.FileServer(http.Dir(filepath.Join(testsite.Dir(), "observe"))))
	for _, name := range []string{"dashboard.html", "form.html", "grid.html", "chinese.html", "arabic.html"} {
		pages = append(pages, page{name, site + "/" + name})
	}
	return pages
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

const observeWhole = `await tab.observe({viewport: false, maxChars: 0})`

// BenchmarkObserve times looks straight after a change. Its floors are bare commands: one only has
// the page laid out, and one also reads each element's style and box.
func BenchmarkObserve(b *testing.B) {
	ours, client, playwright, raw := newSession(b), newSession(b), newPlaywright(b), rawCDP(b, "about:blank")
	evaluate := func(source string) contender {
		return raw("Runtime.evaluate", fmt.Sprintf(`{"expression":%q,"awaitPromise":true}`, source))
	}
	changeRaw := func() { evaluate(`(` + mutate + `)()`).run() }
	contenders := []contender{
		afterChange("Playwright", "page", `await page.ariaSnapshot({mode: 'ai'})`, func(code string) string {
			took, _ := playwright.run(code, nil)
			return took
		}),
		afterChange("whole", "tab", observeWhole, ours.cell),
		afterChange("viewport", "tab", `await tab.observe({maxChars: 0})`, ours.cell),
		{"whole, from a client", client.doing(observeWhole).after(func() { client.cell(`await tab.evaluate(` + mutate + `)`) }).run},
		{"floor of a walk", evaluate(`for (const e of document.querySelectorAll('*')) getComputedStyle(e).display, e.getBoundingClientRect()
			document.body.innerText`).after(changeRaw).run},
		{"floor of any look", evaluate(`document.body.offsetHeight`).after(changeRaw).run},
	}
	leadOnPages(b, "observe", 11, contenders, func(url string) {
		ours.open(url)
		client.open(url)
		playwright.open(url)
		raw("Page.navigate", fmt.Sprintf(`{"url":%q}`, url)).run()
		evaluate(`document.readyState === 'complete' || new Promise(done => onload = done)`).run()
	})
}

// afterChange times a look from inside the script that has just changed the page.
func afterChange(name, page, look string, run func(code string) string) contender {
	code := fmt.Sprintf(`await %s.evaluate(%s); const start = performance.now(); %s
		return (performance.now() - start).toFixed(4) + 'ms'`, page, mutate, look)
	return contender{name, func() time.Duration {
		took, _ := time.ParseDuration(strings.TrimSpace(run(code)))
		return took
	}}
}

// BenchmarkFirstLook times the first look at a page that has just loaded, when no script is warm.
func BenchmarkFirstLook(b *testing.B) {
	ours, playwright := newSession(b).open("about:blank"), newPlaywright(b)
	var url string
	leadOnPages(b, "first look at", 3, []contender{
		playwright.doing(`return page.ariaSnapshot({mode: 'ai'})`).after(func() { playwright.open(url) }),
		ours.within(observeWhole).after(func() { ours.cell(`await tab.goto('` + url + `', {waitUntil: 'load'})`) }),
	}, func(next string) { url = next })
}

// leadOnPages compares the contenders on each page, and reports by how much each leads the first.
func leadOnPages(b *testing.B, work string, rounds int, contenders []contender, open func(url string)) {
	for _, pages := range [][]page{savedPages(b), appPages(b)} {
		leads := make([][]float64, len(contenders))
		for _, p := range pages {
			open(p.url)
			took := compare(work+" "+p.name, rounds, contenders...)
			for i := range took {
				leads[i] = append(leads[i], float64(took[0])/float64(took[i]))
			}
		}
		for i := 1; i < len(leads) && len(pages) > 0; i++ {
			report(fmt.Sprintf("  geometric mean of these %d pages", len(pages)), "%s: %.1fx as fast as %s",
				contenders[i].name, geometricMean(leads[i]), contenders[0].name)
		}
	}
}

// keptWords is a cell that gives the percentage of the page's innerText words that the observation
// has. The options of a closed select, which innerText lists, are not visible and do not count.
const keptWords = `const split = text => text.toLowerCase().match(/\p{sc=Han}|[\p{L}\p{N}]+/gu) ?? []
	const {text} = await tab.observe({viewport: false, maxChars: 0}), counts = new Map()
	const prose = text.replace(/\\([[\]])/g, ' ').replace(/\[((?:[^[\]]|\[[^[\]]*\])*)\]\(e\d+[^)]*\)/g, '$1').replaceAll('\\n', ' ').replaceAll('\\', '')
	for (const word of split(prose)) counts.set(word, (counts.get(word) ?? 0) + 1)
	const words = split(await tab.evaluate(() => {
		for (const option of document.querySelectorAll('select:not([size], [multiple]) option:not(:checked)')) option.remove()
		return document.body.innerText
	}));
	(100 * words.filter(word => counts.set(word, (counts.get(word) ?? 0) - 1).get(word) >= 0).length / words.length).toFixed(1)`

func BenchmarkTokens(b *testing.B) {
	ours, counter, agentBrowser := newSession(b), newNode(b), newAgentBrowser(b)
	var ratios []float64
	for _, p := range append(savedPages(b), appPages(b)...) {
		ours.open(p.url)
		agentBrowser("open", p.url)
		whole, peer := counter.tokens(ours.cell(observeWhole)), counter.tokens(agentBrowser("snapshot"))
		bare := counter.tokens(ours.cell(`await tab.evaluate('document.body.innerText')`))
		viewport := counter.tokens(ours.cell(`await tab.observe()`))
		diff := counter.tokens(ours.cell(`await tab.evaluate(` + mutate + `); await tab.observe({diff: true})`))
		ratios = append(ratios, float64(whole)/float64(peer))
		report("tokens "+p.name, "tabrepl %d | agent-browser %d (%.2f of it) | bare text %d | words kept %s%% | viewport %d | diff %d",
			whole, peer, ratios[len(ratios)-1], bare, strings.TrimSpace(ours.cell(keptWords)), viewport, diff)
	}
	report("tokens, geometric mean", "%.2f of agent-browser's", geometricMean(ratios))
}

func BenchmarkObserveGrowth(b *testing.B) {
	var contenders []contender
	var sessions []*session
	for _, sections := range []int{200, 2000} {
		var html strings.Builder
		for i := range sections {
			fmt.Fprintf(&html, `<section><h2>Part %d</h2><p>Some <b>prose</b> with <a href="#%[1]d">a link</a> in it.<ul><li>Item %[1]d <button>Edit</button><li>Other <input aria-label="Note"></ul>
				<table><tr><th>Name<th>Total<tr><td>Row %[1]d<td>12</table></section>`, i)
		}
		s := newSession(b).open(serve(b, html.String()))
		c := s.doing(`(await tab.observe({viewport: false, maxChars: 0})).text.length`).after(func() { s.cell(`await tab.evaluate(` + mutate + `)`) })
		c.name = strconv.Itoa(sections) + " sections"
		contenders, sessions = append(contenders, c), append(sessions, s)
	}
	resident := func(i int) float64 { return residentMiB(b, sessions[i].Status().SupervisorPid) }
	compare("observe a page ten times the size", 5, contenders...)
	report("  the supervisor afterwards", "%.0f MiB | %.0f MiB resident", resident(0), resident(1))
}
