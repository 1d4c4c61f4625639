package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestCookiesAndSavedState(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	var pages atomic.Int32
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			pages.Add(1)
		}
		fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.Header.Get("Cookie"))
	})
	start := fmt.Sprintf("var site = %q, other = %q, {cookies} = browser, names = async filter => (await cookies.get(filter)).map(c => c.name).join();",
		site, strings.Replace(site, "127.0.0.1", "localhost", 1))
	u.Eval(start + `await cookies.set([
		{name: 'sid', value: 1, url: site, httpOnly: true}, {name: 'deep', value: 'x', domain: '127.0.0.1', path: '/admin'},
		{name: 'wide', value: 'x', domain: '.shop.localhost', expires: Date.now() / 1000 + 3600},
		{name: 'part', value: 'x', domain: 'b.localhost', secure: true, sameSite: 'None', partitionKey: 'https://c.localhost'},
	])`)
	u.Want("await Promise.all([site, site + '/admin/x', site + '/adminx', 'http://www.shop.localhost', {domain: 'localhost'}, {name: 'no'}].map(names))",
		`["sid","deep,sid","sid","wide","wide,part",""]`)
	u.Want("(await cookies.get(site))[0]", `{"name":"sid","value":"1","domain":"127.0.0.1","path":"/","expires":-1,"httpOnly":true,"secure":false,"sameSite":"Lax"}`)
	for _, cookie := range []string{"value: 'a'", "value: 'a;b', url: site", "value: 'a', url: site, sameSite: 'None'", "value: 'a', url: site, expires: Date.now()"} {
		u.Want("await cookies.set({name: 'bad', "+cookie+"}).catch(e => e.code)", "invalid_argument")
	}
	u.Want("[await cookies.clear({name: ''}), await cookies.clear({domain: ''})]", "[0,0]")
	u.Want("await cookies.set(await cookies.get()); [await cookies.clear({name: 'deep'}), await names()]", `[1,"wide,sid,part"]`)

	u.Eval(`var tab = await browser.tabs.new(other); await tab.evaluate(() => { localStorage.left = 'behind' })
		await tab.goto(site); await tab.evaluate(() => { localStorage.token = 'ö"\n' })`)
	before := pages.Load()
	u.Want("var saved = await browser.saveState('state.json'); [saved.cookies, saved.origins.length, (await browser.tabs.list()).length]", "[3,2,1]")
	u.Want("[await cookies.clear(), await names()]", `[3,""]`)
	path := filepath.Join(u.Dir, "state.json")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the state has mode %v", info.Mode())
	}
	saved, _ := os.ReadFile(path)
	u.Write("state.json", "\uFEFF"+strings.ReplaceAll(string(saved), "\n", "\r\n"))

	u.OK("stop")
	u.Env = []string{"TABREPL_SESSION=second"}
	u.Want(start+"await browser.loadState('state.json'); names()", "wide,sid,part")
	if pages.Load() != before {
		t.Error("the site got a request")
	}
	u.Want(`var tab = await browser.tabs.new(site);
		[await tab.title(), await tab.evaluate('localStorage.token'), await tab.goto(other) && await tab.evaluate('localStorage.left')]`, `["sid=1","ö\"\n","behind"]`)
	framed := newLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<script>localStorage.framed = 1</script>")
	})
	u.Want(`await tab.goto(site); await tab.evaluate(src => new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), {src, onload}))).then(() => {}), {arg: '`+framed+`'});
		(await browser.saveState('framed.json')).origins.includes('`+framed+`')`, "true")
	for _, text := range []string{"", "[]", "{}", `{"cookies": [`, `{"origins": [{"origin": "file:///"}]}`} {
		u.Write("bad.json", text)
		testbin.Contains(t, u.Fails(1, "-e", "await browser.loadState('bad.json')"), "bad.json is not a storage-state file")
	}
}
