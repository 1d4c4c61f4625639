package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/internal/testsite"
)

// developer is a user with a site of their own, whose subtests share one browser.
type developer struct {
	*testbin.User
	site *testsite.Site
}

func newDeveloper(t *testing.T) developer {
	d := developer{testbin.NewUser(t), testsite.New(t.TempDir())}
	t.Cleanup(d.site.Close)
	return d
}

// on runs a subtest with `tab` bound to a new tab that has loaded html.
func (d developer) on(t *testing.T, name, html string, test func(*testing.T, *testbin.User)) {
	t.Run(name, func(t *testing.T) {
		u := d.With(t)
		u.Eval(fmt.Sprintf(`await globalThis.tab?.close(); var tab = await browser.tabs.new(%q, {waitUntil: 'load'})
			var until = async f => { for (;;) { const v = await f(); if (v) return v; await sleep(10) } }
			var failure = p => p.then(() => 'no error', e => e.code + ': ' + e.message)`,
			d.site.Page(`<link rel=icon href="data:,">`+html)))
		test(t, u)
	})
}

// serve gives the address of a fixed response. Headers are pairs of a name and a value.
func (d developer) serve(body string, headers ...string) string {
	return d.site.Handle(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], headers[i+1])
		}
		fmt.Fprint(w, body)
	})
}

func (d developer) script(source string) string {
	return d.serve(source, "Content-Type", "text/javascript")
}
