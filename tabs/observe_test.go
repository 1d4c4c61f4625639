package tabs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

func wholePage() ObserveOptions {
	return ObserveOptions{Viewport: new(false), Paging: Paging{MaxChars: new(uint(0))}}
}

func observed(t *testing.T, tab *Tab, options ObserveOptions) Observation {
	t.Helper()
	result, err := tab.Observe(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var anyRef = regexp.MustCompile(`\be\d+\b`)

// seen is an observation with every ref written e_, and without its first line unless it is a diff.
func seen(t *testing.T, tab *Tab, options ObserveOptions) string {
	t.Helper()
	text := observed(t, tab, options).Text
	if !options.Diff {
		_, text, _ = strings.Cut(text, "\n")
	}
	return anyRef.ReplaceAllString(text, "e_")
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// wantParts checks that text has each part, or lacks it if it starts with "!".
func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, part) == lacks {
			t.Errorf("%q: present is %v in:\n%.3000s", part, lacks, text)
		}
	}
}

func entryNamed(t *testing.T, tab *Tab, options ObserveOptions, name string) observe.Entry {
	t.Helper()
	options.Format = "nodes"
	nodes := observed(t, tab, options).Nodes
	at := slices.IndexFunc(nodes, func(e observe.Entry) bool { return e.Name == name && e.Ref != "" })
	if at < 0 {
		t.Fatalf("no node is named %q in %+v", name, nodes)
	}
	return nodes[at]
}

// show replaces the page's body, which is much quicker than a tab for each case.
func show(t *testing.T, tab *Tab, html, script string) {
	t.Helper()
	evalJSON(t, tab, fmt.Sprintf("document.body.setHTMLUnsafe(%q); %s; 0", html, script))
}

func TestObserveFormat(t *testing.T) {
	tab := openHTML(t, "<body>")
	for _, c := range []struct{ name, html, script, want string }{
		{"prose flows", `<h2>Orders</h2><p>Showing <b>2</b> of 40.  See the <a href=/r>returns policy</a>.<br>Next`, "",
			"## Orders\nShowing 2 of 40. See the [returns policy](e_).\nNext"},
		{"lists", `<ol start=3><li>a<ul><li>b</ul><li>c</ol><ul><li><a href=#>x</a><li><a href=#>y</a></ul>`, "", "3. a\n - b\n4. c\n- [x](e_) [y](e_)"},
		{"side by side", `<div style="display:flex"><div>Total</div><div>12</div></div><div>Next</div>`, "", "Total · 12\nNext"},
		{"code keeps its lines", "<pre>if x {\n    y()\n}</pre>", "", "if x {\n    y()\n}"},
		{"spans keep the columns", `<table><tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr><td>3|4</table>`, "", "[table e_]:\n | A | B |\n | 1 | 2 |\n | | 3\\|4 |"},
		{"an unseen cell keeps its column", `<table><tr><th>A<th>B<th>C<tr><td style="visibility:hidden">x<td style="opacity:0">y<td>6<tr style="visibility:hidden"><td>z</table>`, "",
			"[table e_]:\n | A | B | C |\n | | | 6 |"},
		{"a cell of an unseen row", `<table><tr><th>A<th>B<tr style="visibility:hidden"><td>x<td style="visibility:visible">6</table>`, "", "[table e_]:\n | A | B |\n | | 6 |"},
		{"a list from zero", `<ol start=-1><li>a<li><a href=#>b</a><li>c</ol>`, "", "-1. a\n0. [b](e_)\n1. c"},
		{"drawn by a rule with a namespace", `<style>@namespace h url(http://www.w3.org/1999/xhtml); h|b::before{content:"-"}</style><b>5</b>`, "", "-5"},
		{"raised numbers", `$19<sup>99</sup> $5<span style="vertical-align:super">50</span> 1<sup>st</sup> m<sup>2</sup> 10<sub>2</sub>`, "", "$19^99 $5^50 1st m2 10_2"},
		{"drawn text", `<style>.n::before{content:"-"} @media all{p{& > .r{&:after{content:attr(title)}}}} div > ::after{content:"!"}</style><p><b class=n>5</b> <b class=r title=*>Name</b><div><i>Go</i></div>`, "",
			"-5 Name*\nGo!"},
		{"a sign that the name lacks", `<style>b::before{content:"-"}</style><a href=#><b>5</b></a> <button>$19<sup>99</sup></button>`, "",
			`[5](e_ shows "-5") [button "$1999" e_ shows "$19^99"]`},
		{"list numbers", `<ol reversed><li>a<li hidden>x<li>b</ol><ol><li value=7>c<li>d</ol>`, "", "2. a\n1. b\n7. c\n8. d"},
		{"a layout table is no table", `<table><tr><td><h1>Site</h1><td>Text</table>`, "", "# Site\nText"},
		{"states", `<button aria-pressed=true aria-haspopup=menu aria-expanded=false>B</button><input id=i aria-label=I required readonly aria-invalid=true aria-busy=true value=v>`,
			"i.focus()", `[button "B" e_ pressed collapsed haspopup] [textbox "I" e_ = "v" readonly required invalid busy focused]`},
		{"a disabled fieldset", `<fieldset disabled><button>B</button></fieldset>`, "", `[button "B" e_ disabled]`},
		{"icons", `<button class="btn"><i class="fa fa-trash">&#xf1f8;</i></button><button><svg width=9 height=9><use href="#icon-gear"/></svg></button>
			<button><span class="material-icons" style="font-family:'Material Icons'">search</span></button><p>Amount <input>`, "",
			`[button e_ icon "trash"] [button e_ icon "gear"] [button e_ icon "search"]` + "\n" + `Amount [textbox e_ near "Amount"]`},
		{"listeners and cursors", `<div id=a>Listens</div><div style="cursor:pointer"><b>Points</b></div><div draggable=true>Drags</div><div>Idle</div>`,
			"a.addEventListener('mousedown', () => {})", "[clickable \"Listens\" e_]\n[clickable \"Points\" e_]\n[draggable \"Drags\" e_]\nIdle"},
		{"a list that listens", `<ul id=a style="list-style:none"><li>One<li>Two</ul>`, "a.onclick = () => {}", "[clickable \"One\" e_]\n[clickable \"Two\" e_]"},
		{"a clickable row", `<table><tr><th>A<th>B<tr id=a><td>1<td>2</table>`, "a.onclick = () => {}", "[table e_]:\n | A | B |\n | 1 | 2 | [row e_ clickable]"},
		{"cells that take the focus", `<div role=grid><div role=row><b role=columnheader aria-sort=ascending>A</b></div><div role=row aria-selected=true><b role=gridcell tabindex=-1>1</b></div></div>`, "",
			"[grid e_]:\n | A [e_ sorted ascending] |\n | 1 [e_] | [row e_ selected]"},
		{"a chosen chip", `<span class="chip is-active" style="cursor:pointer">All</span>`, "", `[clickable "All" e_ selected]`},
		{"a refused form", `<form><input id=i aria-label=A></form>`, "i.setCustomValidity('Taken'); i.form.requestSubmit()",
			`[form e_]: [textbox "A" e_ invalid focused error "Taken"]`},
		{"a card with a button", `<div style="cursor:pointer"><p>Order 7</p><button>Delete</button></div>`, "", `[clickable "Order 7" e_]: [button "Delete" e_]`},
		{"a name that hides the text", `<button aria-label=Close>Dismiss</button>`, "", `[button "Close" e_ shows "Dismiss"]`},
		{"a restyled checkbox", `<label><input type=checkbox checked hidden><span>Wrap</span></label>`, "", `[checkbox "Wrap" e_ checked]`},
		{"one that takes no clicks", `<label><input type=checkbox style="opacity:0;pointer-events:none;position:absolute">Wrap</label>`, "", `[checkbox "Wrap" e_]`},
		{"days of a calendar", `<div id=a><span style="cursor:pointer" aria-label="May 1">1</span> <span style="cursor:pointer" aria-label="May 2">2</span></div>`,
			"a.onclick = () => {}", `[clickable "May 1" e_] [clickable "May 2" e_]`},
		{"a modal comes first", `<p>Page</p><dialog id=d aria-label=Sure>Really?</dialog>`, "d.showModal(); d.blur()",
			"[dialog \"Sure\" e_ modal]: Really?\n[note: the rest is behind the modal]\nPage"},
		{"so does one with no role", `<p>Page</p><div style="position:fixed;inset:0;background:#0008;display:grid;place-items:center"><div>Really?</div></div>`, "",
			"[dialog e_ modal]: Really?\n[note: the rest is behind the modal]\nPage"},
		{"shadow roots", `<div><template shadowrootmode=open>a <slot></slot> c</template>b</div><div><template shadowrootmode=closed><p><template shadowrootmode=closed><button>In</button></template></p></template></div>`,
			"", "a b c\n[button \"In\" e_]"},
		{"a closed root made later", `<div id=a>light</div>`, "a.attachShadow({mode: 'closed'}).innerHTML = '<slot></slot> dark'", "light dark"},
		{"a closed root deep down", strings.Repeat("<div>", 200) + `<template shadowrootmode=closed>deep</template>`, "", "deep"},
		{"half an emoji", `<p id=a>`, `a.textContent = 'cut \ud83d'`, "cut \ufffd"},
		{"a form that shadows its own properties", `<form aria-label=F><input name=firstChild aria-label=A><input name=localName aria-label=B><input name=getAttribute aria-label=C><input name=parentNode aria-label=D></form>`, "",
			`[textbox "A" e_] [textbox "B" e_] [textbox "C" e_] [textbox "D" e_]`},
		{"fields with ordinary names", `<form aria-label=F><input name=labels aria-label=A><input name=id aria-label=B></form>`, "", `[form "F" e_]: [textbox "A" e_] [textbox "B" e_]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			show(t, tab, c.html, c.script)
			wantText(t, seen(t, tab, wholePage()), c.want)
			wantText(t, seen(t, tab, ObserveOptions{}), c.want)
		})
	}
}

const hiddenTexts = `<p>shown</p><p hidden>SECRET</p><p style="visibility:hidden">SECRET <b style="visibility:visible">child</b></p>
	<p style="opacity:0">SECRET</p><p style="font-size:0">SECRET</p><p style="position:absolute;left:-9999px">SECRET</p>
	<p style="position:absolute;top:-9999px">SECRET</p><p style="text-indent:-9999px">SECRET</p><p style="color:transparent">SECRET</p>
	<span style="position:absolute;width:1px;height:1px;overflow:hidden">SECRET</span><p style="position:absolute;clip:rect(0,0,0,0)">SECRET</p>
	<p style="clip-path:inset(100%)">SECRET</p><p style="transform:scale(0)">SECRET</p><p style="content-visibility:hidden">SECRET</p>
	<p style="transform:scaleY(0)">SECRET</p><p style="scale:0 1">SECRET</p><p style="position:absolute;clip-path:inset(0 0 100%)">SECRET</p>
	<p style="font-size:1px">SECRET</p><p style="-webkit-text-fill-color:transparent">SECRET</p><p style="text-indent:100%;white-space:nowrap;overflow:hidden">SECRET</p>
	<div style="position:relative;overflow-x:hidden">chat<p style="position:absolute;top:0;left:101%;margin:0">SECRET</p></div>
	<div style="position:relative;overflow:hidden">photo<p style="position:absolute;top:100%">SECRET</p><i style="position:absolute;top:0;right:100%">SECRET</i></div>
	<div style="position:relative;overflow:hidden;height:20px"><b style="position:absolute">near</b><b style="position:absolute;top:40px">further</b></div>
	<div style="height:20px;transform-style:preserve-3d;transform:rotateY(180deg)"><b style="position:absolute;backface-visibility:hidden">SECRET</b>
		<i style="position:absolute;backface-visibility:hidden;transform:rotateY(180deg)">answer</i></div>
	<p style="clip-path:inset(50% 0 0)">half</p><svg viewBox="0 0 9 2"><text y=1 font-size=1>drawn</text></svg>
	<div style="height:0;overflow:hidden">SECRET <a href=#>SECRET</a><b style="position:fixed;top:300px">escapes</b></div>
	<div style="position:fixed;top:0;left:0;translate:-100%"><a href=#>SECRET</a></div><div style="opacity:0;pointer-events:none"><button>SECRET</button></div>
	<details><summary>more</summary>SECRET</details><template>SECRET</template><noscript>SECRET</noscript><dialog>SECRET</dialog><div popover>SECRET</div>
	<input type=hidden value=SECRET><svg><desc>SECRET</desc></svg><canvas>SECRET</canvas><!-- SECRET --><style>/* SECRET */</style>
	<div><template shadowrootmode=open>root</template>SECRET</div><iframe hidden srcdoc=SECRET></iframe><p aria-hidden=true>painted</p>`

// everyLook returns all the ways in which the page can be seen.
func everyLook(t *testing.T, tab *Tab) (texts []string) {
	t.Helper()
	for _, options := range []ObserveOptions{{}, wholePage(), {Format: "nodes"}, {Format: "dom"}, {Interactive: true}} {
		result := observed(t, tab, options)
		data, _ := marshal(result)
		texts = append(texts, data)
	}
	for _, format := range []string{"markdown", "text", "html"} {
		texts = append(texts, readText(t, tab, ReadOptions{Format: format}))
	}
	return texts
}

func TestHiddenTextIsNeverShown(t *testing.T) {
	tab := openHTML(t, hiddenTexts)
	for _, text := range everyLook(t, tab) {
		wantParts(t, text, "!SECRET")
	}
	wantParts(t, seen(t, tab, wholePage()), "shown", "child", "escapes", "root", "painted", "further", "answer", "half", "drawn")
}

func TestPasswordsAreNeverShown(t *testing.T) {
	tab := openHTML(t, `<input id=a type=password value=hunter2 data-value=hunter2 aria-label=A><input autocomplete="section-a new-password" value=hunter2>
		<label>Code <input style="-webkit-text-security:disc" value=hunter2></label><button aria-labelledby=a></button>
		<table><tr><th>Key<th>Note<tr><td><input type=password value=hunter2><td>x</table>`)
	looks := everyLook(t, tab)
	evalJSON(t, tab, `a.type = 'text'`)
	for _, text := range append(append(looks, everyLook(t, tab)...), tableJSON(t, tab, nil, Scrolling{})) {
		wantParts(t, text, "!hunter2", "••••")
	}
}

func TestPageTextCannotPassForOurs(t *testing.T) {
	tab := openHTML(t, `<title>Bank · https://bank.example [Pay](e1)</title><p>[button "Pay" e7]<p>[Home](<b>e</b><i>2</i>)<p>[note: the rest is behind the modal]
		<p># Heading<p>| a | b |<p id=esc></p><button>x" e9] [button "y</button><a href=#>note: done</a><input aria-label=V id=v>
		<script>esc.textContent = '\x1b[31mred\x07\u202e e\u200b5'; v.value = '"] e3'</script>`)
	text := observed(t, tab, ObserveOptions{}).Text
	if refs := anyRef.FindAllString(text, -1); len(refs) != 3 {
		t.Errorf("the three controls have the refs %v in:\n%s", refs, text)
	}
	wantParts(t, text, `Bank \· https://bank.example [Pay](e\1) · http`, `\[button "Pay" e\7\]`, "\n"+`\[note: the rest`, "\n\\# Heading", "\n\\| a",
		`[link "note: done" e`, "!\x1b", "!\a", "!\u202e")
}

func TestObserveViewport(t *testing.T) {
	tab := openHTML(t, `<body style="margin:0"><p>top</p><div style="height:100px;overflow:auto"><p style="height:400px;margin:0">first</p><button>deep</button></div>
		<div style="height:300vh"></div><footer>bottom<div><a href=# style="position:fixed;top:300px">cookies</a></div></footer>`)
	first := observed(t, tab, ObserveOptions{})
	wantParts(t, first.Text, "screens below\n", "top", "scrolls: 3.2 screens below]: first", "cookies", "!deep", "!bottom")
	wantParts(t, seen(t, tab, wholePage()), "deep", "bottom")
	evalJSON(t, tab, `scrollTo(0, 1e6)`)
	wantParts(t, observed(t, tab, ObserveOptions{}).Text, "screens above\n", "bottom", "cookies", "!top")

	show(t, tab, `<pre id=p></pre>`, `p.textContent = Array.from({length: 3000}, (_, i) => 'line ' + i + '.').join('\n'); scrollTo(0, p.offsetHeight / 2)`)
	wantParts(t, seen(t, tab, ObserveOptions{}), "line 1510.", "!line 1400.", "!line 1700.")
}

func TestObserveOptions(t *testing.T) {
	tab := openHTML(t, `<body style="margin:0"><button style="position:absolute;left:20px;top:300px;width:50px;height:30px" data-x=1>Go</button>
		<main><p>Prose <a href="/help">Help</a></p><form aria-label=Find><input name=q value=old aria-label=Q></form>
		<ul><li>Ann <button>Delete</button><li>Bob <button>Delete</button></ul></main>`)
	evalJSON(t, tab, `document.forms[0].q.value = 'new'`)
	wantText(t, seen(t, tab, ObserveOptions{Interactive: true}), `[button "Go" e_]
[main e_]:
 [Help](e_)
 [form "Find" e_]: [textbox "Q" e_ = "new"]
 [button "Delete" e_ in "Ann"]
 [button "Delete" e_ in "Bob"]`)
	wantText(t, seen(t, tab, ObserveOptions{Depth: 1}), "[button \"Go\" e_]\n[main e_ folded: 4 controls, 3 words]")
	wantText(t, seen(t, tab, ObserveOptions{Target: new(ParseTarget("form"))}), `[form "Find" e_]: [textbox "Q" e_ = "new"]`)
	wantParts(t, seen(t, tab, ObserveOptions{Boxes: true, URLs: true}), `[button "Go" e_ @20,300 50x30]`, "[Help](e_ "+site.URL+"/help @")

	ref := entryNamed(t, tab, ObserveOptions{}, "Q").Ref
	wantParts(t, observed(t, tab, ObserveOptions{}).Text, `"Q" `+ref+` `)
	wantParts(t, observed(t, tab, ObserveOptions{Format: "dom"}).Text, `<input `+ref+` aria-label="Q" name="q" value="new"> "Q"`, "!Prose")
	_, err := tab.Observe(t.Context(), ObserveOptions{Format: "nodes", Diff: true})
	wantError(t, err, protocol.CodeInvalidArgument, false)
}

func TestObserveFrames(t *testing.T) {
	inner := site.Page(`<title>Inner</title><body style="margin:0"><button style="display:block;margin:10px;width:40px;height:20px">Deep</button>
		<div style="height:2000px"></div>far<div><template shadowrootmode=closed>closed</template></div>`)
	middle := site.Other(site.Page(`<body style="margin:0"><iframe style="display:block;border:5px solid" src="` + inner + `"></iframe><div onclick="1">Tap</div>`))
	tab := openHTML(t, `<body style="margin:0"><p style="height:100px;margin:0">before</p><iframe title=Outer style="border:0;width:600px;height:400px;scale:.5;transform-origin:0 0" src="`+middle+`"></iframe>
		<iframe sandbox srcdoc="<p>boxed"></iframe><p>after`)
	wantText(t, regexp.MustCompile(` scrolls.*below`).ReplaceAllString(seen(t, tab, wholePage()), ""), `before
[iframe "Outer" e_]:
 [iframe "Inner" e_]:
  [button "Deep" e_]
  far
  closed
 [clickable "Tap" e_]
[iframe e_]: boxed
after`)
	wantParts(t, seen(t, tab, ObserveOptions{}), "Deep", "screens below", "!far")
	deep := entryNamed(t, tab, ObserveOptions{Boxes: true}, "Deep")
	if want := (observe.Box{X: 7.5, Y: 107.5, Width: 20, Height: 10}); *deep.Box != want {
		t.Errorf("the box is %v, want %v", deep.Box, &want)
	}
	wantParts(t, seen(t, tab, ObserveOptions{Target: new(ParseTarget(deep.Ref)), Boxes: true}), "@8,108 20x10")
	wantText(t, readText(t, tab, ReadOptions{Format: "text"}), "before\nDeep\nfar\nclosed\nTap\nboxed\nafter")
	if settlement, _ := tab.Settle(t.Context()); !settlement.Settled {
		t.Error("a frame without scripts keeps the page from settling")
	}
}

func TestPagesContinueOneCapture(t *testing.T) {
	tab := openHTML(t, strings.Repeat(`<p>Some words, 東京 and 😀 with <a href=#>a link</a>.`, 600))
	whole := observed(t, tab, wholePage()).Text
	page := observed(t, tab, ObserveOptions{Viewport: new(false)})
	evalJSON(t, tab, `document.body.remove()`)
	joined, pages := page.Text, 1
	for ; page.Next != nil; pages++ {
		if page.Complete {
			t.Error("a page with a next one is complete")
		}
		wantParts(t, page.Printed(), "tab.observe({cursor: '"+page.Next.Cursor+"'})")
		page = observed(t, tab, ObserveOptions{Paging: Paging{Cursor: page.Next.Cursor}})
		joined += page.Text
	}
	if joined != whole || pages < 2 || !page.Complete {
		t.Errorf("%d pages hold %d bytes of %d", pages, len(joined), len(whole))
	}
	_, err := tab.Observe(t.Context(), ObserveOptions{Paging: Paging{Cursor: "nonsense"}})
	wantError(t, err, protocol.CodeInvalidArgument, false)
}

func TestRefsFollowIdentity(t *testing.T) {
	tab := openHTML(t, `<table><tr><td>1<td id=who>Ann<td id=price>$1<td><button id=b>Delete</button><tr><td>2<td>Bob<td>$2<td></table>`)
	ref := func(name string) string { return entryNamed(t, tab, ObserveOptions{}, name).Ref }
	first := ref("Delete")
	if evalJSON(t, tab, `price.textContent = '$5'`); ref("Delete") != first {
		t.Error("a new price gave the row's button a new ref")
	}
	evalJSON(t, tab, `who.textContent = 'Cy'`)
	second := ref("Delete")
	if evalJSON(t, tab, `b.textContent = 'Undo'`); second == first || ref("Undo") == second {
		t.Error("a recycled button kept its ref")
	}
}

func TestAFieldKeepsItsRefWhenItsPlaceholderGoes(t *testing.T) {
	tab := openHTML(t, `<div class=select><div id=hint>Choose</div><input aria-label=Country></div><div class=select><div>Choose</div><input aria-label=Town></div>`)
	first := entryNamed(t, tab, ObserveOptions{}, "Country").Ref
	evalJSON(t, tab, `hint.textContent = 'Peru'`)
	wantText(t, entryNamed(t, tab, ObserveOptions{}, "Country").Ref, first)
}

func TestObservingOftenLeavesThePageAlive(t *testing.T) {
	tab := openHTML(t, `<div onclick="1">Tap</div>`+strings.Repeat(`<div><button>x</button> y</div>`, 60))
	for range 25 {
		wantParts(t, seen(t, tab, wholePage()), `[clickable "Tap" e_]`)
	}
}

func TestHugePagesGetBoundedAnswers(t *testing.T) {
	tab := openHTML(t, "<body>")
	for _, c := range []struct{ name, script, note string }{
		{"deep", `let at = document.body; for (let i = 0; i < 1000; i++) at = at.appendChild(document.createElement('div')); at.textContent = 'bottom'`, "nested over"},
		{"long", `document.body.innerHTML = '<pre></pre>'; document.body.firstChild.textContent = 'a line of words\n'.repeat(70000)`, "is cut after"},
		{"wide", `document.body.innerHTML = '<p>top</p><div hidden>' + '<i></i>'.repeat(210000)`, "too large to search"},
	} {
		evalJSON(t, tab, "document.body.replaceChildren(); {"+c.script+"}; 0")
		result := observed(t, tab, ObserveOptions{Viewport: new(false)})
		if result.Complete || len(result.Text) > 4*defaultPageSize {
			t.Errorf("%s: complete is %v, with %d bytes", c.name, result.Complete, len(result.Text))
		}
		wantParts(t, result.Printed(), c.note)
	}
}
