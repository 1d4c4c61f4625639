package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestRulesReachPopups(t *testing.T) {
	d := newDeveloper(t)
	echo := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<title>got %s %s</title>", r.Header.Get("X-Debug"), r.Header.Get("Authorization"))
	})
	links := fmt.Sprintf(`<a target=_blank href="%[1]s">link</a> <button onclick="window.open('%[1]s')">script</button> <a target=_blank href="%[2]s">away</a>`, echo, d.site.Other(echo))
	d.Eval(`var popup, pop = async text => {
		await popup?.close(); popup = await browser.tabs.get((await tab.click({text})).openedTabs[0])
		await popup.expect({title: 'got'}); return popup.title()
	}`)
	d.on(t, "routes", links, func(_ *testing.T, u *testbin.User) {
		u.Want(`const mock = await tab.network.route('`+echo+`', {body: '<title>got mock</title>', contentType: 'text/html'}); [await pop('link'), await pop('script')].join()`, "got mock,got mock")
		u.Want(`[await popup.network.unroute(), (await popup.reload()).title, await pop('link')].join()`, "1,got,got mock")
		u.Want(`await mock.off(); (await popup.reload()).title`, "got")
	})
	d.on(t, "headers, and credentials only for their origin", links, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.network.setHeaders({'X-Debug': 'on', Authorization: 'mine'}); [await pop('link'), await pop('script'), await pop('away')].join()`, "got on mine,got on mine,got on")
	})
}
