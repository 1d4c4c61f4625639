package e2e

import (
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// TestActionForms covers what lies between a cell and package tabs, whose own tests cover the page.
func TestActionForms(t *testing.T) {
	t.Parallel()
	user := testbin.NewUser(t)
	user.Write("note.txt", "hello")
	user.Eval(`let tab = await browser.tabs.new('` + shopURL(t) + `', {ready: {text: 'Checkout'}})
		const failure = call => call.then(() => 'no error', e => e.code + ' ' + e.dispatched)`)
	for _, c := range [][2]string{
		{`(await tab.fill({label: 'Name'}, 'Ada')).value`, "Ada"},
		{`await tab.type({label: 'Name'}, ' L'); (await tab.type('.', {delayMs: 1})).value`, "Ada L."},
		{`await tab.press({label: 'Name'}, 'Control+a'); await tab.press('Backspace'); await tab.expect({target: {label: 'Name'}, value: ''})`, ""},
		{`let [country] = await tab.find({role: 'combobox'}); (await tab.select(country, /per/i)).value`, "Peru"},
		{`let {nodes} = await tab.observe({format: 'nodes', viewport: false}); (await tab.check(nodes.find(n => n.role === 'checkbox'))).checked`, "true"},
		{`(await tab.upload({label: 'Gift note'}, 'note.txt')).value[0]`, "note.txt"},
		{`await tab.evaluate('document.body.style.height = "9000px"'); await tab.scroll({to: 0}); (await tab.scroll({by: 100})).scroll.y`, "100"},
		{`typeof (await tab.cdp.node(country)).backendNodeId`, "number"},
		{`let clicked = tab.evaluate(() => new Promise(done => { onclick = e => done(e.x) })); await tab.mouse.click(3, 3); await clicked`, "3"},
		{`await failure(tab.upload({label: 'Gift note'}, '/etc/passwd'))`, "denied false"},
		{`await failure(tab.goto('file:///etc/passwd'))`, "denied false"},
		{`await failure(tab.evaluate(x => x, {arg: {at: new Date()}}))`, "invalid_argument false"},
		{`await failure(tab.evaluate(x => x, 1))`, "invalid_argument false"},
		{`await failure(tab.press({label: 'Name'}))`, "invalid_argument false"},
		{`await tab.click({role: 'textbox'}).catch(e => e.candidates.map(c => c.name).join())`, "Name,Email"},
	} {
		user.Want(c[0], c[1])
	}

	user.Eval(`await tab.evaluate(() => { onkeyup = e => { window.released = e.key } })`)
	user.Fails(124, "-t", "3", "-e", `await tab.keyboard.down('Shift'); await sleep(1e6)`)
	user.Eval(`await tab.expect({fn: () => window.released === 'Shift'}, {timeoutMs: 20000})`)

	user.Want(`await tab.close(); await tab.close(); await failure(tab.title())`, "tab_closed false")
}
