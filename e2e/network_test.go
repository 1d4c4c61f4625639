package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// echo answers with the request's method, body and telling headers, to any origin.
func (d developer) echo() string {
	return d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		fmt.Fprintf(w, "%s|%s|%s|%d", r.Method, body, r.Header.Get("X-Tag"), len(r.Header.Get("Authorization")))
	})
}

const networkHelpers = `var get = (url, init = {}) => tab.evaluate(({url, init}) => fetch(url, init).then(r => r.text(), () => 'failed'), {arg: {url, init}})
	var last = async (filter, o) => tab.network.detail((await tab.network.list({filter})).entries.at(-1), o);`

func TestNetworkLog(t *testing.T) {
	d := newDeveloper(t)
	d.Eval(networkHelpers)
	echo := d.echo()

	frame := d.site.Other(d.site.Page(`<script>fetch('` + d.site.Other(echo) + `?frame')</script>`))
	worker := d.script(`fetch('` + echo + `?worker')`)
	d.on(t, "lists frames and workers", `<iframe src="`+frame+`"></iframe><script>new Worker('`+worker+`')</script>`, func(_ *testing.T, u *testbin.User) {
		u.Want(`await until(async () => (await tab.network.list({type: 'fetch', status: 200})).entries.length == 2)
			const details = await Promise.all((await tab.network.list({filter: /^HTTP/i})).entries.map(e => tab.network.detail(e)))
			details.map(e => e.type + ' ' + e.body.slice(0, 5)).sort().join()`, "document <!doc,document <!doc,fetch GET||,fetch GET||,script fetch")
		u.Want(`const {cursor} = await tab.network.list(); await get('/nothing'); await get('`+echo+`')
			const page = await tab.network.list({cursor, limit: 1});
			[page.hasMore, page.entries[0].status, (await tab.network.list({cursor: page.cursor})).entries.map(e => e.status), (await tab.network.list({failed: true})).entries.length].join()`,
			"true,404,200,1")
	})

	moved := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "sid=hush1; HttpOnly")
		w.Header().Add("Set-Cookie", "b=hush2")
		http.Redirect(w, r, echo+"?to=a%20b", http.StatusTemporaryRedirect)
	})
	d.on(t, "details a redirect, with credentials masked", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`await get('`+moved+`', {method: 'POST', body: 'é=1', headers: {Authorization: 'Bearer hush3'}})
			const end = await last('?to='), start = await tab.network.detail(end.redirects[0]);
			[start.status, start.redirectedTo == end.id, start.responseHeaders['set-cookie'], end.requestHeaders.cookie, end.requestHeaders.authorization,
				end.requestBody, end.body, end.timing.send + end.timing.wait + end.timing.receive > 0, (await last('?to=', {reveal: true})).requestHeaders.cookie].join('\n')`,
			"307\ntrue\nsid=[masked]; HttpOnly\nb=[masked]\nsid=[masked]; b=[masked]\nBearer [masked]\né=1\nPOST|é=1||12\ntrue\nsid=hush1; b=hush2")
		u.Want(`const {log} = JSON.parse(require('fs').readFileSync((await tab.network.har({path: 'out/a.har', type: 'fetch'})).path, 'utf8')), [a, b] = log.entries;
			[log.version, a.response.redirectURL == b.request.url, a.response.cookies[0].httpOnly, b.request.cookies.length, b.request.queryString[0].value, b.request.postData.text, b.response.content.text].join()`,
			"1.2,true,true,2,a b,é=1,POST|é=1||12")
		if text, err := os.ReadFile(u.Dir + "/out/a.har"); err != nil || strings.Contains(string(text), "hush") {
			t.Errorf("the HAR file (%v): %s", err, text)
		}
	})

	binary, huge := d.serve("\xff\x00\x01", "Content-Type", "application/octet-stream"), d.serve(strings.Repeat("x", 33<<20), "Content-Type", "text/plain")
	latin := d.serve("caf\xe9", "Content-Type", "text/plain; charset=iso-8859-1")
	closed := d.site.Other(d.serve("private"))
	d.on(t, "gives bodies, or says why not", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`await get('`+binary+`'); var e = await last(''); e.encoding + ' ' + e.body`, "base64 /wAB")
		u.Want(`await tab.evaluate(() => fetch('`+latin+`').then(r => r.blob())); (await last('')).body`, "café")
		u.Want(`await get('`+echo+`', {method: 'POST', body: 'x'.repeat(100000)}); (await last('')).requestBody.length`, "100000")
		testbin.Contains(t, u.Eval(`await tab.evaluate(() => fetch('`+huge+`').then(r => r.blob())); (await last('')).bodyMissing`), "evicted")
		u.Want(`await get('`+closed+`'); (await last('')).failure`, "net::ERR_FAILED (CORS: MissingAllowOriginHeader)")
		u.Want(`await get('`+echo+`?before'); await tab.goto('`+closed+`'); (await last('?before')).body`, "GET|||0")
		u.Want(`failure(tab.network.detail(999))`, "not_found: this tab has made no request 999")
	})

	socket := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_, _, _ = conn.Read(r.Context())
			_ = conn.Write(r.Context(), websocket.MessageBinary, []byte{1, 2, 3})
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	stream := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: tick\r\ndata: a\r\ndata: b\r\n\r\n: comment\ndata: unfinished")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	d.on(t, "keeps the messages of streams", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.evaluate(async () => {
				const socket = new WebSocket('`+socket+`?socket')
				socket.onopen = () => socket.send('hi')
				await new Promise(done => socket.onclose = done)
				await new Promise(done => new EventSource('`+stream+`?source').addEventListener('tick', done))
				await (window.reader = (await fetch('`+stream+`?fetch')).body.getReader()).read()
			})
			const all = await Promise.all(['?socket', '?source', '?fetch'].map(f => last(f)))
			JSON.stringify(all.map(e => [e.status, ...e.messages.map(m => (m.event ?? m.direction) + ' ' + m.data)]))`,
			`[[101,"sent hi","received AQID"],[200,"tick a\nb"],[200,"tick a\nb"]]`)
		u.Want(`await tab.reload(); (await tab.network.list()).entries.filter(e => e.pending && e.type != 'document').length`, "0")
	})
}

func TestNetworkRoutes(t *testing.T) {
	d := newDeveloper(t)
	d.Env = []string{"TABREPL_SECRET_KEY=canary-4711"}
	d.Eval(networkHelpers)
	echo := d.echo()
	other := d.site.Other(echo)

	d.on(t, "fulfils, changes and aborts", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`const mock = await tab.network.route('**/api/*', {status: 201, body: {a: 1}})
			const got = [await get('/api/x?q=1'), await get('`+d.site.OtherURL+`/api/x', {method: 'PUT', headers: {'X-Tag': 't'}})], e = await last('/api/x?q')
			await mock.off(); [...got, e.status, e.from, e.mimeType, await get('/api/x')].join()`, `{"a":1},{"a":1},201,route,application/json,404 page not found`)
		u.Want(`await tab.network.route(/page-\d+\?/, r => r.url.endsWith('pass') ? undefined : r.url.endsWith('abort') ? {abort: 'timedout'} :
				{request: {method: 'put', body: r.body + '!', headers: {...r.headers, 'X-Tag': 'new'}}});
			[await get('`+echo+`?pass'), await get('`+echo+`?abort'), (await last('?abort')).failure, await get('`+echo+`?', {method: 'POST', body: 'b', headers: {Authorization: 'abc'}})].join()`,
			"GET|||0,failed,net::ERR_TIMED_OUT,PUT|b!|new|3")
		u.Want(`await tab.network.unroute(); const once = await tab.network.route('/once', async () => { await once.off(); await sleep(50); return {body: 'once'} }); get('/once')`, "once")
		u.Want(`await tab.network.route('/page', async () => { await tab.network.unroute(); return {body: '<title>routed</title>'} }); (await tab.goto('/page')).title`, "routed")
		u.Want(`await tab.network.route('/old', {status: 302, headers: {location: '/new'}}); await tab.network.route('/new', {request: {url: new URL('`+echo+`').pathname}}); get('/old')`, "GET|||0")
		testbin.Contains(t, u.Eval(`failure(tab.network.route('*', {request: {url: 'file:///a'}}))`), "invalid_argument")
		testbin.Contains(t, u.Eval(`failure(tab.network.route('*', {status: 200, abort: true}))`), "invalid_argument", "only one of")
	})

	cached := d.serve(`window.ran = 'real'`, "Content-Type", "text/javascript", "Cache-Control", "max-age=600")
	d.on(t, "reaches cached files, frames and workers", `<script src="`+cached+`"></script>`, func(_ *testing.T, u *testbin.User) {
		frame := d.site.Other(d.site.Page(`<script>fetch('/mocked').then(r => r.text()).then(t => top.postMessage(t, '*'))</script>`))
		worker := d.script(`fetch('/mocked').then(r => r.text()).then(postMessage)`)
		u.Want(`await tab.network.route('`+cached+`', {body: 'window.ran = "mock"'}); await tab.network.route('/mocked', {body: 'mock'}); await tab.goto(await tab.url())
			await tab.evaluate(async () => [ran,
				await new Promise(done => { onmessage = e => done(e.data); document.body.innerHTML = '<iframe src="`+frame+`"></iframe>' }),
				await new Promise(done => new Worker('`+worker+`').onmessage = e => done(e.data))].join())`, "mock,mock,mock")
	})

	d.on(t, "a handler that fails leaves nothing hanging", ``, func(t *testing.T, u *testbin.User) {
		outcome := u.Run("-e", `await tab.network.route('/throws', () => { throw new Error('oops') }); get('/throws')`)
		testbin.Contains(t, outcome.Stdout+outcome.Stderr, "failed\n", "oops", "aborted")
		for _, handler := range []string{`{ for (;;); }`, `sleep(1e6)`, `new Promise(() => {})`} {
			u.Eval(`await tab.network.route('/stuck', () => { globalThis.entered = true; return (() => ` + handler + `)() }); entered = false`)
			u.Fails(124, "-t", "1", "-e", `await tab.evaluate(() => { window.outcome = fetch('/stuck').then(() => 'answered', () => 'failed') }); await sleep(1e6)`)
			u.OK("interrupt")
			if got := u.OK("-t", "20", "-e", `entered + ' ' + await tab.evaluate('outcome')`); got != "true failed" {
				t.Errorf("%s: %s", handler, got)
			}
		}
	})

	d.on(t, "a block outlasts the worker, and ends at reset", ``, func(t *testing.T, u *testbin.User) {
		name := u.Eval(`await tab.network.block(['*.{png,gif}', 'tracker']); await tab.cdp.on('Page.loadEventFired', () => console.log('heard')); tab.name`)
		probe := networkHelpers + `var tab = await browser.tabs.get('` + name + `'); [await get('/a.gif?1'), await get('` + echo + `?tracker=1'), await get('` + echo + `')].join().replace('\n', '')`
		u.Want(probe, "failed,failed,GET|||0")
		testbin.Kill(t, u.Status().WorkerPid)
		u.Want(probe, "failed,failed,GET|||0")
		u.OK("reset")
		u.Want(probe, "404 page not found,GET|||0,GET|||0")
		if outcome := u.Run("-e", `await tab.reload({waitUntil: 'load'})`); strings.Contains(outcome.String(), "heard") {
			t.Error(outcome)
		}
	})

	d.on(t, "credentials go to one origin", ``, func(_ *testing.T, u *testbin.User) {
		away := d.site.Handle(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) })
		u.Want(`await tab.network.setHeaders({'X-Tag': 'all', Authorization: secret('KEY')}); [await get('`+echo+`'), await get('`+other+`'), await get('`+away+`')].join()`,
			"GET||all|11,GET||all|0,GET||all|0")
		u.Want(`await tab.network.setHeaders({'X-Tag': secret('KEY')}, {origin: '`+d.site.OtherURL+`'}); [await get('`+echo+`'), await get('`+other+`')].join()`,
			"GET|||0,GET||[secret KEY]|0")
		u.Want(`require('fs').readFileSync((await tab.network.har({reveal: true})).path, 'utf8').includes('canary')`, "false")
		u.Want(`await tab.network.setHeaders({}); get('`+other+`')`, "GET|||0")
	})

	locked := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); name != "ada" || password != "canary-4711" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "who?", http.StatusUnauthorized)
		}
	})
	d.on(t, "authenticates", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.close(); tab = await browser.tabs.new(); await tab.network.authenticate({username: 'ada', password: 'wrong'}); (await tab.goto('`+locked+`')).status`, "401")
		u.Want(`await tab.network.authenticate({username: 'ada', password: secret('KEY')});
			[(await tab.goto('`+locked+`')).status, (await get('`+locked+`'), await last('`+locked+`', {reveal: true})).requestHeaders.authorization, (await tab.goto('`+d.site.Other(locked)+`')).status].join()`,
			"200,Basic [masked],401")
	})
}

func TestSentPasswordsAreMasked(t *testing.T) {
	d := newDeveloper(t)
	d.Eval(networkHelpers)
	sink := d.site.Handle(func(http.ResponseWriter, *http.Request) {})
	d.on(t, "in details and HAR files", `<input type=password>`, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.fill('input', 'hush & 1')
			const shown = []
			for (const body of ['u=ada&p=hush+%26+1', 'user%5Bpassword%5D=hush2&u=ada', '{"newPassword": "hush\\"3", "u": "ada"}']) {
				await get('`+sink+`', {method: 'POST', body})
				shown.push((await last('`+sink+`')).requestBody)
			}
			shown.join(' ')`, `u=ada&p=[secret PASSWORD] user%5Bpassword%5D=[masked]&u=ada {"newPassword": "[masked]", "u": "ada"}`)
		u.Want(`await get('`+sink+`', {method: 'POST', headers: {'X-CSRF-Token': 'hush4'},
				body: JSON.stringify({passcode: 4711, client_secret: 'hush5', variables: JSON.stringify({password: 'a"\\hush6', u: 'ada'})})});
			(await last('`+sink+`')).requestBody`, `{"passcode":"[masked]","client_secret":"[masked]","variables":"{\"password\":\"[masked]\",\"u\":\"ada\"}"}`)
		u.Want(`await tab.evaluate(() => history.replaceState(null, '', '?p=hush+%26+1')); await get('`+sink+`?access_token=hush7&u=ada', {method: 'POST', body: 'pwd=hush8'});
			[(await tab.network.list({filter: 'u=ada'})).entries[0].url, (await last('u=ada')).requestHeaders.referer].map(url => url.split('?')[1]).join()`,
			"access_token=[masked]&u=ada,p=[secret PASSWORD]")
		u.Want(`require('fs').readFileSync((await tab.network.har()).path, 'utf8').includes('hush')`, "false")
		u.Want(`(await last('`+sink+`', {reveal: true})).requestBody.includes('hush')`, "true")
		u.Eval(`await tab.network.authenticate({username: 'ada', password: 'lovelace'})`)
		u.Run("export", "-o", "flow.js")
		if script, err := os.ReadFile(filepath.Join(u.Dir, "flow.js")); err != nil || !strings.Contains(string(script), "password: secret(") {
			t.Errorf("%v, or the export keeps the password:\n%s", err, script)
		}
	})
}

func TestRouteWithNoResponseReachesTheServer(t *testing.T) {
	d := newDeveloper(t)
	d.Eval(networkHelpers)
	address := d.serve("real")
	d.on(t, "delayed or not aborted", ``, func(_ *testing.T, u *testbin.User) {
		for reply, want := range map[string]string{`{delayMs: 5}`: "real", `() => ({abort: false})`: "real", `{delayMs: 5, body: 'mock'}`: "mock"} {
			u.Want(`await tab.network.route('`+address+`', `+reply+`); get('`+address+`')`, want)
		}
	})
}
