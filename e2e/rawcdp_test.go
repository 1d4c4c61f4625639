package e2e

import (
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestRawCDP(t *testing.T) {
	d := newDeveloper(t)
	d.on(t, "sends any command and hears any event", ``, func(t *testing.T, u *testbin.User) {
		// cdproto has no Network.setUserAgentOverride or Console domain.
		u.Want(`await tab.cdp.send('Network.setUserAgentOverride', {userAgent: 'raw'}); await tab.cdp.send('Console.enable')
			const heard = tab.cdp.waitFor('Console.messageAdded', {predicate: e => e.message.text != 'first'})
			await tab.evaluate(() => { console.log('first'); console.log(navigator.userAgent) }); (await heard).message.text`, "raw")
		u.Want(`const attached = browser.cdp.waitFor('Target.attachedToTarget'), other = await browser.tabs.new(), never = failure(other.cdp.waitFor('Page.loadEventFired'))
			await other.close(); [(await attached).targetInfo.targetId == other.id, (await never).split(':')[0]].join()`, "true,tab_closed")
		testbin.Contains(t, u.Eval(`failure(tab.cdp.send('No.such'))`), "invalid_argument", "wasn't found")
		testbin.Contains(t, u.Eval(`failure(tab.cdp.waitFor('No.such', {timeoutMs: 1}))`), "timeout")
	})

	d.on(t, "has Fetch to itself", ``, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.cdp.on('Fetch.requestPaused', ({requestId}) => tab.cdp.send('Fetch.fulfillRequest', {requestId, responseCode: 200, body: btoa('<title>raw</title>'), responseHeaders: [{name: 'content-type', value: 'text/html'}]}))
			await tab.cdp.send('Fetch.enable'); (await tab.goto('/x')).title`, "raw")
	})

	d.on(t, "a listener that falls behind is told", ``, func(t *testing.T, u *testbin.User) {
		outcome := u.Run("-e", `let go, count = 0; const gate = new Promise(open => go = open)
			await tab.cdp.send('Runtime.addBinding', {name: 'say'}); await tab.cdp.on('Runtime.bindingCalled', async () => { await gate; count++ })
			await tab.evaluate(() => { for (let i = 0; i < 20; i++) say('x'.repeat(4 << 20)) }, {timeoutMs: 6e4}); go(); await until(() => count >= 16)`)
		testbin.Eventually(t, "the notice has come", func() bool {
			outcome.Stderr += u.Run("-e", "0").Stderr
			return outcome.Stderr != ""
		})
		testbin.Contains(t, outcome.Stderr, "Runtime.bindingCalled events were dropped")
	})
}
