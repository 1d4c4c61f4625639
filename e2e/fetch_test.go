package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// A fetchSite counts the requests that reach it, and those that their client gave up.
type fetchSite struct {
	*httptest.Server
	requests, abandoned atomic.Int32
}

func newFetchSite(t *testing.T, start func(http.Handler) *httptest.Server) *fetchSite {
	site := &fetchSite{}
	site.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.requests.Add(1)
		switch r.URL.Path {
		case "/redirect":
			status, _ := strconv.Atoi(r.URL.Query().Get("status"))
			w.Header().Set("Location", r.URL.Query().Get("to"))
			w.WriteHeader(status)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/hang":
			<-r.Context().Done()
			site.abandoned.Add(1)
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
			w.WriteHeader(http.StatusTeapot)
			zipped := gzip.NewWriter(w)
			_, _ = zipped.Write([]byte{0, 255})
			zipped.Close()
		case "/huge":
			w.Header().Set("Content-Length", "500000000")
		case "/cut":
			w.Header().Set("Content-Length", "10")
			fmt.Fprint(w, "abc")
		default:
			body, _ := io.ReadAll(r.Body)
			key := r.Header.Get("X-Key")
			_ = json.MarshalWrite(w, []any{r.Method, r.RequestURI, r.Header.Get("Content-Type"), string(body), key, len(key), r.Header.Get("Authorization")})
		}
	}))
	t.Cleanup(site.Close)
	return site
}

func TestFetch(t *testing.T) {
	t.Parallel()
	site, other := newFetchSite(t, httptest.NewServer), newFetchSite(t, httptest.NewServer)
	u := testbin.NewUser(t)
	u.Env = []string{"TABREPL_SECRET_KEY=hunter22"}
	u.Eval(fmt.Sprintf(`let site = %q, other = %q, echo = async (path, options) => (await fetch(site + path, options)).json()
		let via = (status, to) => '/redirect?' + new URLSearchParams({status, to})
		let keyed = {headers: {'X-Key': secret('KEY'), Authorization: 'mine'}}`, site.URL, other.URL))
	for _, c := range [][2]string{
		{`echo('/a b|c?q=é#f')`, `["GET","/a%20b|c?q=%C3%A9","","","",0,""]`},
		{`echo('/', {method: 'put', body: new URLSearchParams({a: 'é'})})`, `["PUT","/","application/x-www-form-urlencoded;charset=UTF-8","a=%C3%A9","",0,""]`},
		{`echo('/', keyed)`, `["GET","/","","","[secret KEY]",8,"mine"]`},
		{`echo(via(302, '/b'), keyed)`, `["GET","/b","","","[secret KEY]",8,"mine"]`},
		{`echo(via(302, other), keyed)`, `["GET","/","","","",0,""]`},
		{`echo(via(302, '/b'), {method: 'POST', body: 'x'})`, `["GET","/b","","","",0,""]`},
		{`echo(via(307, '/b'), {method: 'POST', body: 'x'})`, `["POST","/b","text/plain;charset=UTF-8","x","",0,""]`},
		{`let r = await fetch(site + via(301, 'gzip')); [r.status, r.statusText, r.ok, r.redirected, r.url === site + '/gzip', r.headers.getSetCookie()]`, `[418,"I'm a teapot",false,true,true,["a=1","b=2"]]`},
		{`[...await r.bytes()]`, `[0,255]`},
		{`r = await fetch(site + via(302, '/b'), {redirect: 'manual'}); [r.status, r.headers.get('location'), await r.text()]`, `[302,"/b",""]`},
		{`r = await fetch(site + '/huge', {method: 'HEAD'}); [r.headers.get('content-length'), r.body]`, `["500000000",null]`},
	} {
		u.Want(c[0], c[1])
	}
	other.Close()
	for code, cause := range map[string]string{
		`echo('/loop')`: "redirects", `echo(via(302, '/'), {redirect: 'error'})`: "redirect", `echo('/huge')`: "100 MiB", `echo('/cut')`: "unexpected EOF",
		`fetch(other)`: "ECONNREFUSED", `fetch('file:///a')`: "node:fs", `echo('/', {headers: {a: secret('UNSET')}})`: "TABREPL_SECRET_UNSET",
	} {
		testbin.Contains(t, u.Fails(1, "-e", code), "TypeError", "fetch failed", cause)
	}
}

func TestFetchEndsWithItsSignalOrItsCell(t *testing.T) {
	t.Parallel()
	site, u := newFetchSite(t, httptest.NewServer), testbin.NewUser(t)
	hang := fmt.Sprintf("fetch('%s/hang', options)", site.URL)
	u.Eval("let control = new AbortController(), options = {signal: control.signal}")
	arrived := func(n int32) { testbin.Eventually(t, "the request", func() bool { return site.requests.Load() == n }) }

	wait := u.Start(u.Command("-e", "let pending = "+hang+`.catch(e => e.name)
		while (!require('fs').existsSync('go')) await sleep(5)
		control.abort(); options = {}; pending`))
	arrived(1)
	u.Write("go", "")
	testbin.Contains(t, wait().Stdout, "AbortError")

	wait = u.Start(u.Command("-e", hang))
	arrived(2)
	u.OK("interrupt")
	wait()
	testbin.Eventually(t, "both requests to be given up", func() bool { return site.abandoned.Load() == 2 })
}

func TestFetchKeepsToAllowedHosts(t *testing.T) {
	t.Parallel()
	site, other := newFetchSite(t, httptest.NewServer), newFetchSite(t, httptest.NewServer)
	u := testbin.NewUser(t)
	u.OK("--allow-host", site.Listener.Addr().String(), "-e", fmt.Sprintf("await fetch(%q)", site.URL))
	for _, address := range []string{other.URL, site.URL + "/redirect?status=302&to=" + other.URL} {
		u.Want(fmt.Sprintf("fetch(%q).catch(e => e.code)", address), "denied")
	}
	if other.requests.Load() != 0 {
		t.Error("a request reached the other host")
	}
}

func TestFetchChecksCertificates(t *testing.T) {
	t.Parallel()
	code := fmt.Sprintf("(await fetch(%q)).status", newFetchSite(t, httptest.NewTLSServer).URL)
	u := testbin.NewUser(t)
	testbin.Contains(t, u.Fails(1, "-e", code), "certificate", "--ignore-https-errors")
	if got := u.OK("--ignore-https-errors", "-e", code); got != "200" {
		t.Error("with the flag:", got)
	}
}
