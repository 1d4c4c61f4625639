package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestEmulation(t *testing.T) {
	d := newDeveloper(t)
	headers := d.site.Handle(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%.5s %s", r.Header.Get("Accept-Language"), r.UserAgent())
	})
	probe := `<script>
		window.facts = (async () => [
			await (await fetch(new URL('` + headers + `').pathname)).text(), navigator.userAgent, navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(),
			matchMedia('(prefers-color-scheme: dark)').matches, navigator.maxTouchPoints > 0,
			await new Promise(done => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude), e => done(e.message))),
		].join())()</script>`
	framed := d.site.Page(probe + `<iframe allow=geolocation src="` + d.site.Other(d.site.Page(probe)) + `"></iframe>`)

	d.on(t, "lasts across sites and reaches frames", ``, func(_ *testing.T, u *testbin.User) {
		const facts = "de-DE Tester,Tester,de-DE,1.234,5,9,true,true,0"
		u.Want(`await tab.emulate({device: 'iphone-15', userAgent: 'Tester', locale: 'de-DE', colorScheme: 'dark'})
			await tab.emulate({timezone: 'Asia/Tokyo', geolocation: {latitude: 0, longitude: 10}})
			await tab.goto('`+d.site.Other(d.site.Page(probe))+`'); const away = await tab.evaluate('facts')
			await tab.goto('`+framed+`', {waitUntil: 'load'});
			[away, await tab.evaluate('facts'), await tab.evaluate('facts', {frame: 'iframe'})].join('\n')`, facts+"\n"+facts+"\n"+facts)
		u.Want(`await tab.emulate({timezone: 'America/Lima', colorScheme: null})
			tab.evaluate(() => [new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches, navigator.language].join(), {frame: 'iframe'})`, "19,false,de-DE")
		u.Want(`JSON.stringify(await tab.emulate(null)) + await tab.evaluate(async () =>
			[navigator.userAgent.includes('Chrome'), devicePixelRatio, (await navigator.permissions.query({name: 'geolocation'})).state].join())`, "{}true,1,prompt")
	})

	links := fmt.Sprintf(`<a target=_blank href="%s">away</a> <button onclick="window.open('%s')">here</button>`, d.site.Other(d.site.Page(probe)), d.site.Page(probe))
	d.on(t, "reaches popups", links, func(_ *testing.T, u *testbin.User) {
		u.Eval(`await tab.emulate({device: 'iphone-15', userAgent: 'Tester', locale: 'de-DE', colorScheme: 'dark', timezone: 'Asia/Tokyo', geolocation: {latitude: 0, longitude: 10}})`)
		for _, link := range []string{"away", "here"} {
			u.Want(`var popup = await browser.tabs.get((await tab.click({text: '`+link+`'})).openedTabs[0]); await popup.expect({fn: () => 'facts' in window})
				var seen = await popup.evaluate('facts'); await popup.close(); seen`, "de-DE Tester,Tester,de-DE,1.234,5,9,true,true,0")
		}
	})

	d.on(t, "a device can be worked and pictured", `<meta name=viewport content="width=device-width"><p style="height: 2000px"></p>
		<button onclick="this.textContent = 'done'">go</button>`, func(_ *testing.T, u *testbin.User) {
		u.Want(`await tab.emulate({device: 'Pixel 7 landscape'}); await tab.click({text: 'go'}); await tab.expect({text: 'done'}); const shot = await tab.screenshot();
			[shot.width, await tab.evaluate(() => [innerWidth, innerHeight, screen.orientation.type, navigator.userAgent.includes('Pixel 7'), navigator.userAgentData.mobile])].join()`,
			"915,915,412,landscape-primary,true,true")
		u.Want(`await tab.emulate({device: null, viewport: {width: 500, height: 300}}); tab.evaluate(() => [innerWidth, innerHeight, navigator.maxTouchPoints].join())`, "500,300,0")
	})

	d.on(t, "slows and cuts the connection", ``, func(_ *testing.T, u *testbin.User) {
		worker := d.script(`fetch('` + headers + `').then(() => 'online', () => 'offline').then(postMessage)`)
		u.Want(`const time = () => tab.evaluate(async () => { const start = performance.now(); await fetch('`+headers+`'); return performance.now() - start })
			await tab.evaluate(async () => { window.source = await (await fetch('`+worker+`')).blob() })
			await tab.emulate({network: {latencyMs: 200}, cpu: 2}); const slow = await time() >= 190
			await tab.emulate({offline: true, cpu: 1})
			const cut = [await tab.evaluate('navigator.onLine'), await time().catch(e => e.name), await tab.evaluate(() => new Promise(done => new Worker(URL.createObjectURL(source)).onmessage = e => done(e.data)))]
			await tab.emulate({offline: false, network: null}); [slow, cut, await time() > 0].join()`, "true,false,TypeError,offline,true")
	})

	d.on(t, "a refused setting changes nothing", ``, func(t *testing.T, u *testbin.User) {
		u.Want(`await failure(tab.emulate({colorScheme: 'dark', timezone: 'Mars/Olympus'})) + JSON.stringify(await tab.emulate()) + await tab.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")`,
			`invalid_argument: "Mars/Olympus" is not a timezone{}false`)
		u.Want(`await tab.emulate({timezone: 'Asia/Tokyo'}); await failure(tab.emulate({timezone: 'Mars/Olympus'})) + await tab.evaluate('new Date(0).getHours()')`,
			`invalid_argument: "Mars/Olympus" is not a timezone9`)
		testbin.Contains(t, u.Fails(1, "-e", `tab.emulate({device: 'Nokia'})`), "Pixel 8")
	})

	d.on(t, "prints", `<style>body {margin: 0}</style><div style="height: 10in; background: linear-gradient(red, blue)">tall</div>`, func(t *testing.T, u *testbin.User) {
		u.Want(`const print = async o => require('fs').readFileSync((await tab.pdf(o)).path, 'latin1')
			const pages = pdf => pdf.match(/MediaBox \[0 0 \d+/g).map(box => box.slice(14)).join('+');
			[pages(await print({paper: 'A4', path: 'a.pdf'})), pages(await print({margins: '1in'})), pages(await print({paper: {width: '100mm', height: 2000}, landscape: true, pages: '1'})),
				(await print({background: true})).includes('/Shading'), (await print()).includes('/Shading')].join()`, "595,612+612,1500,true,false")
		testbin.Contains(t, u.Eval(`await failure(tab.pdf({path: 'a.pdf', pages: '9'})) + require('fs').readdirSync('.') + require('fs').readFileSync('a.pdf', 'latin1').slice(0, 4)`),
			"invalid_argument", "a.pdf%PDF")
	})
}
