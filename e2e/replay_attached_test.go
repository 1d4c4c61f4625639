//go:build unix

package e2e

import (
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestExportNamesAClaimedTab(t *testing.T) {
	t.Parallel()
	u, site := newGuest(t), newStaffSite(t, "Ann", "Bob")
	own := startOwnChrome(t, u)
	own.open(site.url, "Staff")
	u.OK("--connect", own.Endpoint, "-e", `const tab = await browser.user.claimTab((await browser.user.openTabs({query: 'Staff'})).items[0])`)
	u.Eval(`await tab.click('` + u.Eval(`(await tab.find({role: 'button', name: 'Delete'})).at(-1).ref`) + `')`)
	u.OK("stop")
	testbin.Contains(t, u.Fails(0, "export", "-o", "flow.js"), "cell 1 claims your tab "+site.url, "browser.tabs.new('"+site.url, "--connect")

	site.reset()
	u.OK("replay", "flow.js", "--connect", own.Endpoint)
	if done := site.reset(); done != "Bob" {
		t.Errorf("the replay did %q", done)
	}
}
