package bench

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testsite"
)

// mutate changes the page, so that nobody can answer from a cache.
const mutate = `() => { (globalThis.mark ??= document.body.insertBefore(document.createElement('p'), document.body.firstChild)).textContent = 'Visit ' + Math.random().toString(36).slice(2, 8) }`

// lookPages are the saved pages, and our own app-like, Chinese and Arabic ones.
func lookPages(b *testing.B) []page {
	pages := savedPages(b)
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

func BenchmarkObserve(b *testing.B) {
	ours, playwright := newSession(b), newPlaywright(b)
	var whole, viewport []float64
	for _, p := range lookPages(b) {
		ours.open(p.url)
		playwright.open(p.url)
		change := func() { ours.cell(`await tab.evaluate(` + mutate + `)`) }
		inViewport := ours.doing(`await tab.observe({maxChars: 0})`).after(change)
		inViewport.name = "viewport"
		took := compare("observe "+p.name, 7,
			ours.doing(`await tab.observe({viewport: false, maxChars: 0})`).after(change),
			playwright.doing(`return page.ariaSnapshot({mode: 'ai'})`).after(func() { playwright.run(`await page.evaluate(`+mutate+`)`, nil) }),
			inViewport)
		whole, viewport = append(whole, float64(took[1])/float64(took[0])), append(viewport, float64(took[1])/float64(took[2]))
	}
	report("observe, geometric mean against Playwright", "whole page %.1fx, viewport %.1fx", geometricMean(whole), geometricMean(viewport))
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
	for _, p := range lookPages(b) {
		ours.open(p.url)
		agentBrowser("open", p.url)
		whole, peer := counter.tokens(ours.cell(`await tab.observe({viewport: false, maxChars: 0})`)), counter.tokens(agentBrowser("snapshot"))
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
