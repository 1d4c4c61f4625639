package tabs

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// showBody replaces what the tab shows, at less cost than a navigation, and waits for the frames in it.
func showBody(t testing.TB, tab *Tab, html string) {
	t.Helper()
	evalJSON(t, tab, `clearTimeout(window.late); window.hits = []; document.body.setHTMLUnsafe(`+protocol.Quote(html)+`);
		Promise.all([...document.querySelectorAll('iframe')].map(frame => new Promise(loaded => frame.onload = loaded))).then(() => 0)`)
}

// markedRef gives the ref of the one element that has the attribute data-it.
func markedRef(t testing.TB, tab *Tab) string {
	t.Helper()
	found, err := tab.Find(t.Context(), ParseTarget("[data-it]"))
	if err != nil || len(found) != 1 {
		t.Fatalf("found %v, %v", found, err)
	}
	return found[0].Ref
}

// asTarget reads a durable target as a cell's argument would be read.
func asTarget(t testing.TB, durable *protocol.Durable) (target Target) {
	t.Helper()
	raw, _ := json.Marshal(durable)
	raw = []byte(strings.ReplaceAll(string(raw), `"top":true`, `"frame":false`))
	if err := schema.NewValue("target", raw, nil).Into(&target); err != nil {
		t.Fatalf("%s: %v", raw, err)
	}
	return target
}

func TestDurableTargets(t *testing.T) {
	rows := func(cells ...string) string {
		return "<table><tr><td>" + strings.ReplaceAll(strings.Join(cells, "<tr><td>"), "|", "<td>") + "</table>"
	}
	const week = "<tr><td>3<td data-it>4<td>5<td>6<td>7<td>8<td>9</table>"
	const it, other = "<button data-it>Delete</button>", "<button>Delete</button>"
	tab, framed := openHTML(t, ""), site.Other(site.Page("<button data-it>Pay</button>"))
	for _, c := range []struct{ name, html, want string }{
		{"one of several choices", `<div><label><input type=radio>Free</label><label><input type=radio data-it>Pro</label></div>`, `{role: 'radio', name: 'Pro'}`},
		{"test id", `<button data-it data-testid="save-draft">Save</button>`, `{testid: 'save-draft'}`},
		{"generated test id", `<button data-it data-testid="b-8f3a" id=":r1:">Save</button>`, `{role: 'button', name: 'Save'}`},
		{"field", `<h1>Sign in</h1><form><label>Email <input data-it></label><button>Go</button></form>`, `{role: 'textbox', name: 'Email'}`},
		{"unnamed field", `<input name=first><input data-it name=last>`, `{selector: 'input[name="last"]'}`},
		{"menu", `<nav><ul><li><a href=#a>Home</a><li><a data-it href=#b>Orders</a></ul></nav>`, `{role: 'link', name: 'Orders'}`},
		{"landmark", `<nav><a data-it href=/p>Prices</a></nav><footer><a href=/p>Prices</a></footer>`, `{role: 'link', name: 'Prices', within: {role: 'navigation'}}`},
		{"listener", `<div onclick="" data-it>Show all</div>`, `{text: 'Show all'}`},
		{"a block in a palette", `<div class=node data-it><div>inject</div></div><div class=node><div>debug</div></div>`, `{selector: 'div.node', has: {text: 'inject'}}`},
		{"a column's menu", `<table><tr><th>Name<button class=menu data-it></button><th>Qty<button class=menu></button></table>`, `{selector: 'button.menu', within: {role: 'columnheader', name: 'Name'}, item: ['Name', 'Qty']}`},
		{"a row that is edited in place", rows("<div contenteditable>Ann</div>|"+other, "<div contenteditable>Bob</div>|"+it), `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"a button in its like", `<div role=button><a role=button data-it>Clear</a></div>`, `{role: 'button', name: 'Clear', selector: 'a'}`},
		{"a class for scripts", `<input class=js-from><input class='js-until gjs-field' data-it>`, `{selector: 'input.js-until.gjs-field'}`},
		{"a day", `<table><thead><tr><th colspan=7>Jan 2016</thead>` + week, `{role: 'cell', name: '4', item: ['3', '4', '5', '6', '7'], section: 'Jan 2016'}`},
		{"a day under a caption", `<table><caption>Jan 2016</caption>` + week, `{role: 'cell', name: '4', item: ['3', '4', '5', '6', '7'], section: 'Jan 2016'}`},
		{"row", rows("Ann|"+other, "Bob|"+it), `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"only row", rows("Bob|" + it), `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"row itself", `<table><tr><td>Ann<td>$1<tr data-it><td>Bob<td>$2</table>`, `{role: 'row', item: 'Bob'}`},
		{"what changes is left out", rows("1|Ann|Active|$3.50|1 min ago|"+other, "2|Bob|Away|$12.00|2 hours ago|"+it), `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"two names", rows("Ann|Lee|Paris|"+other, "Bob|Smith|Rome|"+it), `{role: 'button', name: 'Delete', item: ['Bob', 'Smith']}`},
		{"leading number", rows("1041|Ann|"+other, "1042|Bob|"+it), `{role: 'button', name: 'Delete', item: ['1042', 'Bob']}`},
		{"named like a status", `<ul><li>Draft ` + it + `</ul>`, `{role: 'button', name: 'Delete', item: 'Draft'}`},
		{"named like an action", `<ul><li><a href=#>Archive</a> ` + it + `</ul>`, `{role: 'button', name: 'Delete', item: 'Archive'}`},
		{"a post is no name", rows("Ann|Editor|"+other, "admin|Owner|"+it), `{role: 'button', name: 'Delete', item: 'admin'}`},
		{"only invoice", rows("Invoice|1042|$1,250.00|" + it), `{role: 'button', name: 'Delete', item: ['Invoice', '1042']}`},
		{"hash and last seen", rows("Ann|9c01b7e|Last seen 09:15|"+other, "Bob|a8f3c2d|Last seen 12:01|"+it), `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"told apart by a date", rows("Rent|2024-01-01|"+other, "Rent|2024-02-01|"+it), `{role: 'button', name: 'Delete', item: ['Rent', '2024-02-01']}`},
		{"far apart", rows(append(append([]string{"Row 1|Paid|" + it}, slices.Repeat([]string{"Row 12|Paid|" + other}, 80)...), "Row 1|Open|"+other)...), `{role: 'button', name: 'Delete', item: ['Row 1', 'Paid']}`},
		{"same link among many", `<h2>News</h2><a data-it href=/a>Read on</a>` + strings.Repeat("<a href=/b>Other</a> ", 300) + `<h2>Sport</h2><a href=/c aria-label="read on">→</a>`, `{role: 'link', name: 'Read on', section: 'News'}`},
		{"highlighted", `<ul><li><mark>Bob</mark> ` + other + `<li><mark>Bob</mark>by ` + it + `</ul>`, `{role: 'button', name: 'Delete', item: 'Bobby'}`},
		{"menu in a row", rows("Ann|<ul><li><a href=#>Rename</a></ul>", "Bob|<ul><li><a data-it href=#>Rename</a></ul>"), `{role: 'link', name: 'Rename', item: 'Bob'}`},
		{"checkbox", rows("<input type=checkbox>|Ann", "<input data-it type=checkbox>|Bob"), `{role: 'checkbox', item: 'Bob'}`},
		{"icon", rows(`Bob|<button><i class="fa-pen"></i></button><button data-it><i class="fa-trash"></i></button>`), `{selector: 'button:has(.fa-trash)', item: 'Bob'}`},
		{"nested", `<ul><li>Red team<ul><li>Bob ` + it + `</ul><li>Blue team<ul><li>Ann ` + other + `</ul></ul>`, `{role: 'button', name: 'Delete', item: 'Bob', section: 'Red team'}`},
		{"two lists", `<h2>Admins (1)</h2>` + rows("Ann|"+other) + `<h2>Members (1)</h2>` + rows("Bob|"+it), `{role: 'button', name: 'Delete', item: 'Bob', section: 'Members'}`},
		{"a group of rows", `<table><tr><th>Item<th><tr><th colspan=2>Ann (1)<tr><td>Jam<td>` + other + `<tr><th colspan=2>Bob (1)<tr><td>Tea<td>` + it + `</table>`, `{role: 'button', name: 'Delete', item: 'Tea', section: 'Bob'}`},
		{"details are no group", `<table><tr><td>Ann<td>` + other + `<tr><td colspan=2>Lives in Rome<tr><td>Bob<td>` + it + `</table>`, `{role: 'button', name: 'Delete', item: 'Bob'}`},
		{"a name that spans rows", `<table><tr><td rowspan=2>Bob<td>Jam<td>` + other + `<tr><td>Tea<td>` + it + `</table>`, `{role: 'button', name: 'Delete', item: 'Tea', section: 'Bob'}`},
		{"timetable", `<table><tr><th><th>Mon<th>Tue<tr><th>Hall<td><td><button data-it>Book</button></table>`, `{role: 'button', name: 'Book', item: 'Hall', section: 'Tue'}`},
		{"permissions", `<table><tr><th>Who<th>Read<th>Write<tr><td>Bob<td><input type=checkbox><td><input type=checkbox data-it></table>`, `{role: 'checkbox', item: 'Bob', section: 'Write'}`},
		{"only card", `<h1>People</h1><div><div><div>Bob</div><div>` + it + `</div></div></div>`, `{role: 'button', name: 'Delete', item: 'Bob', section: 'People'}`},
		{"only card, in German", `<div><p><b>Jürgen</b> <button data-it>Löschen</button> <i>vor kurzem</i></p></div>`, `{role: 'button', name: 'Löschen', item: 'Jürgen'}`},
		{"after a sentence", `<div><p>Your order 8f3a was placed.</p><button data-it>Continue</button><p role=status>Saving</p></div>`, `{role: 'button', name: 'Continue'}`},
		{"prose", `<p>` + strings.Repeat("Words and more words. ", 9) + `<a data-it href=/a>Terms</a></p><p>Also <a href=/b>this</a>.</p>`, `{role: 'link', name: 'Terms'}`},
		{"card itself", `<div><div><h3>Ann</h3><p>Paris</p></div><div data-it><h3>Bob</h3><p>Rome</p></div></div>`, `{item: ['Bob', 'Rome']}`},
		{"page about one", `<h1>Bob</h1>` + it, `{role: 'button', name: 'Delete', section: 'Bob'}`},
		{"forms under headings", `<h2>Billing</h2><form><label>Street <input></label></form><h2>Shipping</h2><form><label>Street <input data-it></label></form>`, `{role: 'textbox', name: 'Street', section: 'Shipping'}`},
		{"hidden twin", `<div hidden><h2>Step one</h2><button>Next</button></div><div><h2>Step two</h2><button data-it>Next</button></div>`, `{role: 'button', name: 'Next', item: 'Step two'}`},
		{"table", `<table><tr><th>Name<th>Age</table><table data-it><tr><th>City<th>Size</table>`, `{role: 'table', has: {role: 'columnheader', name: 'City'}}`},
		{"frame", `<iframe title=Ann srcdoc="<button>Pay</button>"></iframe><iframe title=Bob srcdoc="<button data-it>Pay</button>"></iframe>`, `{role: 'button', name: 'Pay', frame: {role: 'iframe', name: 'Bob'}}`},
		{"frame of another site", `<iframe src="` + framed + `"></iframe>`, `{role: 'button', name: 'Pay', frame: {selector: 'iframe[src$="/` + path.Base(framed) + `"]'}}`},
		{"beside a frame", `<button data-it>Go</button><iframe srcdoc="<button>Go</button>"></iframe>`, `{role: 'button', name: 'Go', frame: false}`},
		{"frames alike", `<iframe srcdoc="<button>Go</button>"></iframe><iframe srcdoc="<button data-it>Go</button>"></iframe>`, `only its position tells its frame from another that holds the same`},
		{"rows alike", rows("1|Bob|"+other, "2|Bob|"+it), `only its position tells this button "Delete" from 1 more`},
		{"nothing to go by", `<button></button><button data-it></button>`, `this button has no name, text or attribute to know it by`},
		{"page text stays text", rows("O'Neil\\ \u202e</script>|" + it), `{role: 'button', name: 'Delete', item: 'O\'Neil\\ \u202e'}`},
		// Last, as a document that has had a shadow root is always searched whole.
		{"shadow", `<p>Ann ` + other + `</p><div><template shadowrootmode=open><ul><li>Bob ` + it + `</ul></template></div>`, `{role: 'button', name: 'Delete', item: 'Bob'}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			showBody(t, tab, c.html)
			ref := markedRef(t, tab)
			ctx, log := WithRefLog(t.Context(), []string{ref})
			if _, err := tab.Find(ctx, ParseTarget(ref)); err != nil {
				t.Fatal(err)
			}
			use := log.Uses()[0]
			if use.Target == nil {
				if use.Problem != c.want {
					t.Fatalf("got %s, want %s", use.Problem, c.want)
				}
				return
			}
			if got := use.Target.String(); got != c.want {
				t.Errorf(" got %s\nwant %s", got, c.want)
			}
			if found, err := tab.Find(t.Context(), asTarget(t, use.Target)); err != nil || len(found) != 1 || found[0].Ref != ref {
				t.Errorf("%v finds %v, %v; want %s", use.Target, found, err, ref)
			}
		})
	}
}
