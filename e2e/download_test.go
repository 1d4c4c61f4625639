package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

const savedAs = `var savedAs = d => require('path').basename(d.path) + '=' + require('fs').readFileSync(d.path, 'utf8');`

func (d developer) downloadLinks() string {
	file := d.serve("report", "Content-Disposition", `attachment; filename="../a.txt"`, "Content-Type", "text/plain")
	return `<a href="` + file + `">plain</a> <a href="` + file + `" target=_blank>popup</a> <a id=blob download=a.txt>blob</a>
		<script>blob.href = URL.createObjectURL(new Blob(['made']))</script>`
}

const takeDownloads = savedAs + `const names = []
	for (const text of ['plain', 'popup', 'blob', 'blob']) names.push(savedAs(await tab.download((await tab.click({text})).download)))
	names.join()`

func TestDownloads(t *testing.T) {
	d := newDeveloper(t)
	d.on(t, "get safe, unique names", d.downloadLinks(), func(_ *testing.T, u *testbin.User) {
		u.Want(takeDownloads, "_a.txt=report,_a-2.txt=report,a.txt=made,a-2.txt=made")
		u.Want(`const next = tab.download(null, {path: 'out/b.txt'}); await tab.click({text: 'blob'}); savedAs(await next) + (await tab.downloads()).length`, "b.txt=made5")
		u.Want(`failure(tab.download(null, {timeoutMs: 10}))`, "timeout: no download began within 10ms")
	})

	release := make(chan struct{})
	rest := d.site.Handle(func(http.ResponseWriter, *http.Request) { close(release) })
	halves := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Length", "20000")
		fmt.Fprintf(w, "%10000s", "")
		_ = http.NewResponseController(w).Flush()
		if !r.URL.Query().Has("broken") {
			<-release
			fmt.Fprintf(w, "%10000s", "")
		}
	})
	d.on(t, "report progress and failure", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`const {download} = await tab.goto('`+halves+`'), seen = []
			const early = await failure(tab.download(download, {timeoutMs: 20}))
			const done = await tab.download(download, {onProgress: async p => { seen.push(p.bytes + '/' + p.totalBytes); if (p.bytes == 10000) await fetch('`+rest+`') }});
			[early.split(':')[0], seen.includes('10000/20000'), done.bytes, require('fs').statSync(done.path).size].join()`, "timeout,true,20000,20000")
		testbin.Contains(t, u.Eval(`failure(tab.download((await tab.goto('`+halves+`?broken')).download))`), "failed: the download of")
	})

	d.on(t, "a final slash makes a folder", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`const {download: file} = await tab.goto('`+d.serve("x", "Content-Disposition", "attachment; filename=r.txt")+`')
			await tab.download(file, {path: 'new/'}); await tab.download(file, {path: 'new/'}); require('fs').readdirSync('new').sort().join()`, "r-2.txt,r.txt")
	})

	d.on(t, "a popup is a tab", `<a target=_blank href="`+d.site.Page(`<title>Popup</title>`)+`">open</a>`, func(_ *testing.T, u *testbin.User) {
		u.Want(`(await browser.tabs.get((await tab.click({text: 'open'})).openedTabs[0])).title()`, "Popup")
	})
}
