package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestPageTools(t *testing.T) {
	d := newDeveloper(t)
	inner := `<script>document.modelContext.registerTool({name: 'where', description: 'd', execute: () => location.hostname})</script>`
	page := `<form toolname=search tooldescription=Searches toolautosubmit action="` + d.site.Page(`found`) + `"><input name=q></form>
		<iframe src="` + d.site.Page(inner) + `"></iframe><iframe allow=tools src="` + d.site.Other(d.site.Page(inner)) + `"></iframe>
		<script>
		const inputSchema = {type: 'object', properties: {n: {type: 'number'}}, required: ['n']}
		const execute = async ({n}) => { if (n < 0) throw new RangeError('negative'); return {twice: 2 * n} }
		document.modelContext.registerTool({name: 'double', description: 'Doubles', inputSchema, execute, annotations: {readOnlyHint: true}})
		document.modelContext.registerTool({name: 'never', description: 'd', inputSchema: {$ref: '#'}, execute: () => new Promise(() => {})})
		addEventListener('devtoolstooldiscovery', e => e.respondWith({name: 'Store', description: 'd', tools: [{name: 'state', description: 'd', inputSchema, execute}, {name: 'broken'}]}))
		</script>`
	d.on(t, "lists and calls both kinds", page, func(t *testing.T, u *testbin.User) {
		u.Want(`const list = await tab.tools.list(); list.map(t => [t.name, t.source, t.group, t.readOnly, t.frame && 'framed'].filter(Boolean).join(' ')).sort().join()`,
			"double webmcp true,never webmcp,search webmcp,state devtools Store,where webmcp framed,where webmcp framed")
		for _, name := range []string{"double", "state"} {
			u.Want(`(await tab.tools.call('`+name+`', {n: 4})).twice`, "8")
			testbin.Contains(t, u.Eval(`failure(tab.tools.call('`+name+`', {n: '4'}))`), "invalid_argument", "number")
			testbin.Contains(t, u.Eval(`failure(tab.tools.call('`+name+`', {n: -1}))`), "failed", "negative")
		}
		u.Want(`failure(tab.tools.call('where'))`, `ambiguous: the page offers 2 tools named "where"`)
		u.Want(`tab.tools.call(list.find(t => t.frame?.includes('localhost')))`, "localhost")
		u.Fails(124, "-t", "0.3", "-e", `tab.tools.call('never')`)
		u.Want(`await tab.tools.call('search', {q: 'tray'}); await tab.expect({url: '?q=tray'}); (await tab.tools.list()).length`, "0")
		u.Want(`await tab.back({waitUntil: 'load'}); (await tab.tools.call('double', {n: 1})).twice`, "2")
	})
}

func TestExtensions(t *testing.T) {
	d := newDeveloper(t)
	d.on(t, "loads one and reads its worker", ``, func(t *testing.T, u *testbin.User) {
		u.Write("ext/manifest.json", `{"manifest_version": 3, "name": "Marker", "version": "1.2", "background": {"service_worker": "worker.js"},
			"content_scripts": [{"matches": ["<all_urls>"], "js": ["content.js"]}]}`)
		u.Write("ext/worker.js", `console.log('started', {n: 1}); chrome.runtime.onMessage.addListener((m, _, reply) => { console.warn(m); reply('marked') })`)
		u.Write("ext/content.js", `chrome.runtime.sendMessage('hello').then(title => document.title = title)`)
		u.Want(`const e = await browser.extensions.load('ext'), logs = async () => (await browser.extensions.logs(e)).entries.map(m => m.text)
			await tab.reload(); await tab.expect({title: 'marked'}); [e.name, e.version, await logs(), await logs()].join('|')`, "Marker|1.2|started {n: 1},hello|")
		u.Write("ext/worker.js", `console.log('edited')`)
		u.Want(`await browser.extensions.load('ext'); (await logs()).join()`, "edited")
		u.Write("ext/worker.js", `throw new Error('at start')`)
		u.Want(`await browser.extensions.load('ext'); (await logs())[0]`, "Uncaught Error: at start")
		u.Want(`await browser.extensions.unload('Marker'); (await browser.extensions.list()).length`, "0")
		u.Write("ext/manifest.json", `{"manifest_version": 3, "name": "No version"}`)
		testbin.Contains(t, u.Eval(`failure(browser.extensions.load('ext'))`), "refused the extension", "'version'")
	})

	d.on(t, "groups tabs", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`const groupId = await browser.chrome.call('tabs.group', {tabIds: [tab]}); await browser.chrome.call('tabGroups.update', [groupId, {title: 'Mine'}])
			const [found] = await browser.chrome.call('tabs.query', {groupId});
			[(await browser.tabs.get(found)).id == tab.id, (await browser.chrome.call('tabGroups.query'))[0].title, (await browser.chrome.describe('tabs.group')).signature,
				(await browser.chrome.describe()).methods.includes('windows.getAll')].join()`, "true,Mine,tabs.group(object options),true")
		for code, want := range map[string]string{
			`'tabs.query', {colour: 1}`: "invalid_argument", `'bookmarks.search'`: "not offered", `'tabs.get', 1`: "No tab with id",
			`'tabs.create', {url: 'file:///outside-the-fence'}`: "denied",
		} {
			testbin.Contains(t, u.Eval(`failure(browser.chrome.call(`+code+`))`), want)
		}
	})
}

func TestDevToolsAsAGuest(t *testing.T) {
	d := newDeveloper(t)
	own, folder := startOwnChrome(t, d.User), t.TempDir()
	own.call("Browser.setDownloadBehavior", map[string]any{"behavior": "allow", "downloadPath": folder}, nil)
	own.open(d.site.Page(`<title>Theirs</title>`), "Theirs")
	d.OK("--connect", own.Endpoint, "-e", "0")

	d.on(t, "downloads stay where the browser puts them", d.downloadLinks(), func(t *testing.T, u *testbin.User) {
		u.Want(takeDownloads, "_a.txt=report,_a-2.txt=report,a.txt=made,a-2.txt=made")
		own.call("Target.createTarget", map[string]any{"url": d.serve("theirs", "Content-Disposition", "attachment; filename=theirs.txt")}, nil)
		testbin.Eventually(t, "the user's download is in their folder", func() bool { _, err := os.Stat(filepath.Join(folder, "theirs.txt")); return err == nil })
		if _, err := os.Stat(filepath.Join(folder, "a.txt")); err != nil {
			t.Error(err)
		}
		u.Want(`(await tab.downloads()).length`, "4")
	})

	d.on(t, "browser.chrome changes only our tabs", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`const [theirs] = await browser.chrome.call('tabs.query', {title: 'Theirs'}), code = (...call) => browser.chrome.call(...call).then(() => 'ok', e => e.code);
			[await code('tabs.remove', theirs.id), await code('tabs.update', [tab, {active: true}]), await code('tabs.group', {tabIds: tab}),
				(await browser.cdp.send('Extensions.getExtensions')).extensions.filter(e => e.name == 'tabrepl').length].join()`, "denied,denied,ok,0")
		u.Want(`failure(browser.chrome.call('tabs.discard', [tab]))`, "denied: tabs.discard is not offered in a browser that we attached to, for any tab")
	})
}
