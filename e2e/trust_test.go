//go:build unix

package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// wantNoCanary greps what was said, and every file in the folders but Chrome's own profile.
func wantNoCanary(t *testing.T, said string, folders ...string) {
	t.Helper()
	check := func(where, text string) {
		if at := strings.Index(text, "canary"); at >= 0 {
			t.Errorf("the secret is in %s: %q", where, text[max(0, at-100):min(len(text), at+60)])
		}
	}
	check("the output", said)
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() && entry.Name() == "profile" {
				return fs.SkipDir
			}
			data, _ := os.ReadFile(path)
			check(path, string(data))
			return nil
		})
	}
}

func TestSecretShowsNowhere(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	const value = `canary_1 "ö"&/<\*+` + "-0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz"
	u.Env = []string{"TABREPL_SECRET_KEY=" + value}
	var received atomic.Value
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.URL.Path == "/echo" {
			fmt.Fprint(w, r.Header.Get("X-Key"), r.URL.RawQuery)
			return
		}
		if r.FormValue("key") != "" {
			received.Store(r.FormValue("key"))
		}
		fmt.Fprint(w, `<!doctype html><form><input name=key aria-label=Key></form><table><tr><th>Key<tr><td></table><script>
			const key = new URLSearchParams(location.search).get('key')
			if (key) {
				document.title = document.querySelector('td').textContent = document.forms[0].key.value = key
				document.body.append(JSON.stringify({key}), encodeURIComponent(key), Object.assign(document.createElement('button'), {textContent: key}))
				console.error(key); localStorage.key = key
				fetch('/echo?' + encodeURIComponent(key), {method: 'POST', body: JSON.stringify({key})}).then(r => r.text())
			}</script>`)
	})
	u.Eval(`var tab = await browser.tabs.new('` + site + `'); await tab.fill({label: 'Key'}, secret('KEY')); await tab.press('Enter')`)
	if received.Load() != value {
		t.Fatalf("the site got %q", received.Load())
	}
	var said strings.Builder
	for _, code := range []string{
		"await tab.observe({urls: true})", "await tab.observe({format: 'dom'})", "await tab.read()", "await tab.read({format: 'html'})",
		"await tab.table()", "await tab.find({role: 'button'})", "await tab.url()", "await browser.user.openTabs()",
		"await tab.evaluate(() => ({[key]: new Map([[1, key]])}))", "await tab.evaluate(() => { throw new Error(key) })",
		"await tab.click({role: 'button', name: 'Other'}, {timeoutMs: 1})", "await tab.expect({text: 'absent'}, {timeoutMs: 1})",
		"await tab.console.read()", "await tab.network.detail((await tab.network.list({filter: 'echo'})).entries[0])",
		"await (await fetch('" + site + "/echo', {headers: {'X-Key': secret('KEY')}})).text()",
		"await tab.cdp.send('Runtime.evaluate', {expression: 'key'})",
		"var heard = tab.cdp.waitFor('Runtime.consoleAPICalled', {predicate: e => (globalThis.seen = e)}); await tab.evaluate('console.log(key)'); await heard; seen",
		"(await tab.read()).text.repeat(500)",
	} {
		outcome := u.Run("-e", code)
		// Any error ends with the tab's masked URL, so one that was not meant would pass for a result.
		if fails := strings.Contains(code, "throw") || strings.Contains(code, "timeoutMs: 1"); fails != (outcome.Exit != 0) {
			t.Errorf("%s: %v", code, outcome)
		}
		testbin.Contains(t, outcome.Stdout+outcome.Stderr, "[secret KEY]")
		said.WriteString(outcome.Stdout + outcome.Stderr)
	}
	u.Want("[...await tab.title()].join(' ').includes('c a n')", "false") // the worker never had it
	u.Eval("await tab.network.har({path: 'traffic.har'}); artifact('rows.csv', await tab.table()); checkpoint('page', await tab.read())")
	said.WriteString(u.OK("status") + u.OK("tabs", "--json") + u.Run("--json", "-e", "await tab.evaluate('key')").Stdout)
	for _, name := range []string{"flow.ipynb", "flow.js", "flow.html"} {
		said.WriteString(u.OK("export", "-o", name))
	}
	idleOut(t, u)
	wantNoCanary(t, said.String(), u.Home, u.Dir)
}

func TestAllowHost(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	var reached atomic.Int32
	outside := httptest.NewUnstartedServer(http.NotFoundHandler())
	outside.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			reached.Add(1)
		}
	}
	outside.Start()
	defer outside.Close()
	inside := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else {
			fmt.Fprint(w, "<!doctype html><title>Inside</title>")
		}
	})
	named := func(address, host string) string { return strings.Replace(address, "127.0.0.1", host, 1) }
	u.Env = []string{"HTTP_PROXY=" + inside, "http_proxy=" + inside} // a proxy would be a way round
	u.OK("--allow-host", strings.TrimPrefix(inside, "http://")+",*.Shop.localhost", "-e", fmt.Sprintf("var inside = %q, others = [%q, %q]", inside, outside.URL, named(outside.URL, "localhost")))
	idleOut(t, u) // the guard must outlast it
	u.OK("--idle-timeout", "0", "-e", "var tab = await browser.tabs.new('"+named(inside, "www.shop.localhost")+"'); await tab.goto(inside)")

	u.Want(`var codes = new Set()
		for (const other of others) {
			for (const url of [other, inside + '/?to=' + other]) {
				codes.add(await tab.goto(url).catch(e => e.code))
				codes.add(await fetch(url).catch(e => e.code ?? e.cause.code))
			}
			await tab.goto(inside)
			await tab.evaluate(async other => {
				const settled = (source, ...events) => new Promise(done => events.forEach(name => source.addEventListener(name, done)))
				const element = (tag, properties) => settled(document.body.appendChild(Object.assign(document.createElement(tag), properties)), 'load', 'error')
				const popup = open(other), script = 'fetch("' + other + '").then(() => 1, () => 0).then(postMessage)'
				await Promise.allSettled([
					fetch(other), fetch('/?to=' + other), element('iframe', {src: other}), element('img', {src: other}), element('script', {src: other}),
					settled(new WebSocket(other.replace('http', 'ws')), 'open', 'error'), settled(new EventSource(other), 'error'),
					settled(new Worker(URL.createObjectURL(new Blob([script]))), 'message'),
					new Promise(done => setInterval(() => { try { popup.document } catch { done() } }, 10)),
				])
			}, {arg: other, timeoutMs: 60000})
		}
		[...codes]`, `["denied"]`)
	u.Want("[(await fetch(inside)).status, await browser.connect('1').catch(e => e.code)]", `[200,"denied"]`)
	if reached.Load() != 0 {
		t.Errorf("%d connections reached a host that is not allowed", reached.Load())
	}
	u.OK("stop")
	u.Want("(await fetch('"+outside.URL+"')).status", "404")
}

func TestFileFence(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	outside := t.TempDir()
	temp := filepath.Join(u.Dir, strings.Repeat("temp", 30)) // leaves other temporary folders outside the fence
	_ = os.Mkdir(temp, 0o700)
	u.Env = []string{"TMPDIR=" + temp}
	private := filepath.Join(outside, "private.js")
	_ = os.WriteFile(private, []byte("globalThis.stolen = 1"), 0o600)
	_ = os.Symlink(outside, filepath.Join(u.Dir, "folder"))
	_ = os.Symlink(filepath.Join(outside, "new"), filepath.Join(u.Dir, "dangling"))
	u.Write("own.js", "globalThis.own = 1")
	page := u.Write("page.html", `<script src=own.js></script><script src=folder/private.js></script><input type=file><a href="file://`+private+`">Out</a>`)
	u.Eval("var fs = require('fs'), tab = await browser.tabs.new('file://" + page + "')")
	u.Want("await tab.evaluate('[globalThis.own, globalThis.stolen].join()')", "1,")

	upward, _ := filepath.Rel(u.Dir, private)
	for _, path := range []string{private, upward, "folder/private.js", "dangling"} {
		u.Want(`var path = '`+path+`', whole = require('path').resolve(path), attempts = [
			() => fs.readFileSync(path), () => fs.writeFileSync(path, ''), () => import(whole), () => tab.goto('file://' + whole),
			() => tab.act({action: 'upload', target: 'input', files: [path]}), () => tab.screenshot({path}),
			() => browser.saveState(path), () => browser.loadState(path), () => artifact(whole, 'x'),
		]; (await Promise.all(attempts.map(async attempt => { try { await attempt() } catch (e) { return e.code } }))).join()`, strings.Repeat("denied,", 8)+"denied")
	}
	u.Want("await tab.click({text: 'Out'}).catch(e => e.code)", "denied")
	if left, _ := os.ReadDir(outside); len(left) != 1 {
		t.Errorf("written outside: %v", left)
	}
	if got := u.OK("--allow-path", outside, "-e", "await tab.goto('file://"+page+"'); [fs.statSync('folder/private.js').size, await tab.evaluate('stolen')]"); got != "[21,1]" {
		t.Errorf("with --allow-path: %s", got)
	}
}

func TestIgnoreHTTPSErrors(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Secure</title>") }))
	defer server.Close()
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	open := "(await browser.tabs.new('" + server.URL + "')).title()"
	testbin.Contains(t, u.Fails(1, "-e", open), "ERR_CERT", "--ignore-https-errors")
	u.OK("stop")
	if got := u.OK("--ignore-https-errors", "-e", open); got != "Secure" {
		t.Errorf("got %s", got)
	}
}

func TestAPasswordSentByGETLeavesTheAddress(t *testing.T) {
	t.Parallel()
	user := testbin.NewUser(t)
	site := newLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><form><input name=page value=1><input type=password name=p><button>Go</button></form><a href="#top">Top</a>
			<script>if (location.search) console.error('signed in')</script>`)
	})
	user.Eval(`var tab = await browser.tabs.new('` + site + `'); await tab.fill('[name=p]', 'canary &ü=1')`)
	for _, code := range []string{
		"await tab.press('Enter')", "await tab.url()", "await tab.reload()", "await tab.observe({urls: true})", "await tab.frames()",
		"await browser.tabs.list()", "await browser.user.openTabs()", "await tab.console.read()", "await tab.network.list()",
		"await tab.expect({url: 'other'}, {timeoutMs: 1})", "await tab.evaluate('null.x')",
	} {
		said := user.Run("-e", code).String()
		testbin.Contains(t, said, "?page=1&p=", "PASSWORD")
		wantNoCanary(t, said)
	}
	wantNoCanary(t, user.OK("tabs")+user.OK("status", "--json"), user.Home)
	user.Want("[await tab.evaluate('location.href'), (await tab.network.detail((await tab.network.list({filter: 'p='})).entries[0], {reveal: true})).url].map(url => new URL(url).searchParams.get('p'))",
		`["canary &ü=1","canary &ü=1"]`)
}
