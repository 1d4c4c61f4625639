//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestReloadRevivesADiscardedTab(t *testing.T) {
	t.Parallel()
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>%s</title><button onclick="this.append('!')">Pay</button><p style=height:2000px></p><input>`, r.URL.Path[1:])
	})
	const revive = `const [idle] = (await browser.user.openTabs({query: '/Idle'})).items, tab = await browser.user.claimTab(idle)
		await tab.reload(); await tab.click('button'); await tab.fill('input', 'x'); (await tab.find('button'))[0].name`

	t.Run("in the user's browser", func(t *testing.T) {
		u := newGuest(t)
		own := startOwnChrome(t, u)
		own.open(site+"/Idle", "Idle")
		own.open(site+"/Front", "Front")
		u.Write("worker.js", "chrome.tabs.query({title: 'Idle'}).then(([tab]) => chrome.tabs.discard(tab.id))")
		manifest := u.Write("manifest.json", `{"manifest_version": 3, "name": "Memory saver", "version": "1", "permissions": ["tabs"], "background": {"service_worker": "worker.js"}}`)
		own.call("Extensions.loadUnpacked", map[string]any{"path": filepath.Dir(manifest)}, nil)
		u.OK("--connect", own.Endpoint, "-e", "0")
		testbin.Eventually(t, "the tab is discarded", func() bool {
			return u.Eval("(await browser.chrome.call('tabs.query', {discarded: true})).length") == "1"
		})
		u.Want(revive, "Pay!")
		if front := own.front(); front != "Front" {
			t.Errorf("%q has come to the front", front)
		}
	})

	t.Run("in ours", func(t *testing.T) {
		u := testbin.NewUser(t)
		u.Eval("const old = await browser.tabs.new('" + site + "/Idle'); await browser.tabs.new(); await browser.chrome.call('tabs.discard', [old])")
		u.Want(revive, "Pay!")
	})
}
