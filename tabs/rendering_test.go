package tabs

import (
	"strings"
	"testing"
)

// What a page says by its looks alone must not need a screenshot.
func TestObserveTellsWhatOnlyStyleShows(t *testing.T) {
	tab := openHTML(t, "<body>")
	const dot = `style="display:inline-block;width:9px;height:9px"`
	for _, c := range [][3]string{
		{"struck text", `<style>.done{text-decoration:line-through}</style><s>$<b>50</b> each</s> $40 <a class=done href=#>Milk</a>`, `~~$50 each~~ $40 [Milk](e_ shows "~~Milk~~")`},
		{"the reach of a line", `<p style="white-space:pre-wrap"><s>a  b&#10;c</s> d<p><s>Milk <button>Undo</button></s>`, "~~a  b~~\n~~c~~ d\n~~Milk~~ [button \"Undo\" e_]"},
		{"text like our marks", `![Paid] ~~$5~<b>~</b> ~&#x200b;~ <a href=#>~~~x</a>`, `!\[Paid\] ~\~$5~\~ ~\~ [~\~\~x](e_)`},
		{"quotations", `<q>a <q>b</q></q> <q style="quotes:'«' '»'"><b>c</b></q> <q style="quotes:none">d</q>`, "“a ‘b’” «c» d"},
		{"masked text", `<style>b{-webkit-text-security:disc}</style><p style="cursor:pointer">Key <b>hunter22</b></p><button>Copy <b>hunter22</b></button><b>hunter22</b><input>`,
			"[clickable \"Key\" e_]\n[button \"Copy\" e_] [textbox e_ near \"Copy\"]"},
		{"words in a formula", `<math><mn>1</mn><mspace/><mtext>if</mtext><mi>y</mi></math>`, "1 if y"},
		{"classes that are no states", `<a href=# class="text-current not-active">1</a> <a href=# class=nav__link--active>2</a><p class="delete-selected add-on" style="cursor:pointer">3`,
			"[1](e_) [2](e_ current)\n[clickable \"3\" e_]"},
		{"icons that are not shown", `<table><tr><th>A<th>B<tr><td>1<td><b style="opacity:0"><i class="fa fa-check" ` + dot + `></i></b><svg style="display:none"><use href=#tick /></svg></table>`,
			"[table e_]:\n | A | B |\n | 1 | |"},
		{"a tinted page", `<div style="position:absolute;inset:0"><div style="height:100vh;background:#0001">Page</div></div><nav style="position:fixed;inset:30px 0 50%">Bar</nav>`, "Page\n[navigation e_]: Bar"},
		{"a tinted backdrop", `Page<div style="position:fixed;inset:0;background:#0001;z-index:-1"></div><nav style="position:fixed;inset:30px 0 50%">Bar</nav>`, "Page\n[navigation e_]: Bar"},
		{"a popup from an inline holder", `<span style="position:relative;overflow:hidden">Menu<b style="position:absolute;top:30px">Item</b></span>`, "Menu\nItem"},
		{"controls behind a drawing of them", `<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}</style><p><label><span class=sr><input type=checkbox></span>Gift</label>
			<p><button role=switch id=s class=sr></button><label for=s>News</label><p style="width:20px;height:20px"><span class=sr><input type=range aria-label=Volume></span>
			<p style="height:20px"><span class=sr><input role=combobox aria-label=Tags></span>`,
			"[checkbox \"Gift\" e_]\n[switch \"News\" e_]\n[slider \"Volume\" e_ = \"50\"]\n[combobox \"Tags\" e_]"},
		{"controls that nothing draws", `<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}</style>Page<label class=sr><input type=checkbox>A</label><span class=sr><input role=combobox></span>
			<div style="height:0;overflow:hidden"><label><span class=sr><input type=checkbox></span>B</label></div><p><label><span class=sr><input></span>C</label>
			<div>D<div style="height:0;overflow:hidden"><input role=combobox></div></div>`, "Page\nC\nD"},
		{"a code's boxes", `<div style="height:30px"><input aria-hidden=true style="opacity:0;pointer-events:none"><input autocomplete=one-time-code aria-label=Code style="width:0;opacity:0;pointer-events:none"></div>`, `[textbox "Code" e_]`},
		{"a box for each letter", `<style>i{display:inline-block} p i{padding:4px}</style><h1><i>H</i><i>i</i><i>,</i> <i><b>2</b></i><i><b>5</b></i></h1><p><i>1</i><i>2</i>`, "# Hi, 25\n1 2"},
		{"classes that say nothing", `<button class="m_326d024a css-1x2 btn--big alert-close"></button>`, `[button e_ class "alert-close"]`},
		{"a field with another role", `<input type=number role=alert aria-label=Qty>`, `[spinbutton "Qty" e_]`},
		{"a kit's own icon class", `<button class="v-btn--icon"><i class="el-icon mdi-plus"></i></button>`, `[button e_ icon "plus"]`},
		{"a field for the clipboard", `Page<textarea style="position:absolute;left:-9999px;width:1px"></textarea>`, "Page"},
		{"words parted by a margin", `<b>Ann</b><small style="margin-left:8px">10:30</small> <b>un</b>done 5<i style="padding-left:6px">3</i>`, "Ann 10:30 undone 5 3"},
		{"a chat stacked upwards", `<div style="display:flex;flex-direction:column-reverse"><p>new<p>old</div>`, "old\nnew"},
		{"ruby", `<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>字`, "漢(kan)字"},
		{"formulas", `<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>20</mn></mfrac><mo>=</mo><msup><mi>x</mi><mn>2</mn></msup></math> or <math alttext="\pi"><mi>π</mi></math>`, `(a+1)/20 =x^2 or \pi`},
		{"a typeset formula", `So <span><span style="position:absolute;clip:rect(1px,1px,1px,1px)"><math><mfrac><mi>a</mi><mn>2</mn></mfrac></math></span><span aria-hidden=true><b>2</b><b>a</b></span></span>`, `So a/2`},
		{"a formula that can be clicked", `<span onclick=";"><math><mfrac><mi>a</mi><mn>2</mn></mfrac></math></span>`, `[clickable "a/2" e_]`},
		{"lettered lists", `<ol type=a start=27><li>x</ol><ol type=I start=14><li>y</ol>`, "aa. x\nXIV. y"},
		{"marks in cells", `<table><tr><th>A<th>B<tr><td><span title=Active ` + dot + `></span><td><i class="fa fa-check" ` + dot + `></i><i class="fa fa-x" hidden></i></table>`,
			"[table e_]:\n | A | B |\n | ![Active] | ![check] |"},
		{"pictures with no text", `<table><tr><th>A<th>B<tr><td>1<td><img src=/tick.png width=9 height=9></table>`,
			"[table e_]:\n | A | B |\n | 1 | |\n [note: some empty cells show a picture; table() gives its file name]"},
		{"a chart", `<svg role=img aria-label=Sales width=90 height=40><rect width=9 height=9><title>60 in May</title></rect><text y=30>May</text></svg>`, "![Sales] ![60 in May]\nMay"},
		{"pictures on a card", `<div draggable=true><span title=Bug ` + dot + `></span> Fix bug</div>`, `[draggable "Fix bug" e_ img "Bug"]`},
		{"a symbol with a title", `<button title=Archive>▣</button>`, `[button "▣" e_ title "Archive"]`},
		{"states by class", `<a href=# class="page active">1</a><ul><li class=active><a href=#>2</a><li><a href=# class="active:red">3</a></ul><div class="mail is-unread" style="cursor:pointer">Hi</div>`,
			"[1](e_ current)\n- [2](e_ current) [3](e_)\n[clickable \"Hi\" e_ class \"unread\"]"},
		{"an editor's placeholder", `<div contenteditable data-placeholder=Write></div>`, `[textbox e_ placeholder "Write"]`},
		{"a drawer over a veil", `<p>Page</p><div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;inset:0 auto 0 0;width:300px">Filters</div>`,
			"[dialog e_ modal]: Filters\n[note: the rest is behind the modal]\nPage"},
		{"a loading screen", `<p style="height:90vh">Page</p><div style="position:fixed;inset:0;background:#fff">Loading</div>`,
			"[dialog e_ modal]: Loading\n[note: the rest is behind the modal]\nPage"},
		{"a tinted app", `<div style="position:fixed;inset:0;background:#0001"><p style="height:100%">App</div>`, "App"},
		{"a masked link", `<a href=# style="-webkit-text-security:disc">hunter2</a>`, "[link e_]"},
		{"an app that fills the screen", `<div style="position:fixed;inset:0;background:#000"></div><div style="position:fixed;inset:0;background:#fff">App</div>`, "App"},
		{"suggestions that their box listens for", `<div style="position:absolute" onmousedown=";"><div>Ann</div><div>Bob</div></div>`, "[clickable \"Ann\" e_]\n[clickable \"Bob\" e_]"},
		{"indented code", "<pre>a\n b\n    <a href=#>c</a></pre>", "a\n b\n    [c](e_)"},
	} {
		t.Run(c[0], func(t *testing.T) {
			show(t, tab, c[1], "")
			wantText(t, seen(t, tab, wholePage()), c[2])
			wantText(t, seen(t, tab, ObserveOptions{}), c[2])
		})
	}
}

func TestObserveSaysNothingTwice(t *testing.T) {
	tab := openHTML(t, "<body>")
	const row = `<td><select><option>a<option>b<option>c</select>`
	for _, c := range [][3]string{
		{"a label after its field", `<input id=i><label for=i style="display:block">Email</label>Wrong`, "[textbox \"Email\" e_]\nWrong"},
		{"a label of several lines", `<label><input type=radio>Express<br>€9</label>`, `[radio "Express €9" e_]`},
		{"text that only starts like a label", `<input aria-label=Name> Name of the firm`, `[textbox "Name" e_] Name of the firm`},
		{"a region's heading", `<nav aria-label=Tools><h3>Tools</h3></nav>`, "[navigation e_]: ### Tools"},
		{"brackets around a link", `Title[<a href=#>edit</a>]`, "Title[[edit]](e_)"},
		{"rows", `<table><tr><td>Ann` + row + `<tr><td>Bob` + row + `</table>`,
			"[table e_]:\n | Ann | [combobox e_ = \"a\" options \"a\" \"b\" \"c\"] |\n | Bob | [combobox e_ = \"a\" options as e_] |"},
		{"a listener on a control's face", `<div role=tab><b onclick=";">Cart</b></div><div role=tab>Pay <b onclick=";">x</b></div>`, "[tab \"Cart\" e_]\n[tab e_]: Pay [clickable \"x\" e_]"},
		{"a label that has faded for its twin", `<div role=combobox aria-label=Size><span style="opacity:0">Size</span> Large</div>`, `[combobox "Size" e_ = "Large"]`},
		{"wrappers that listen for a field", `<label for=a>Name</label><div onclick=";"><input id=a></div><div onclick=";"><label for=b>Town</label><input id=b></div>`,
			"[textbox \"Name\" e_]\n[textbox \"Town\" e_]"},
		{"the parts of a switch", `<div role=switch aria-label=News><label><input type=checkbox hidden><i onclick=";" style="display:block;height:9px"></i></label></div>`, `[switch "News" e_]`},
		{"a part of a label", `<label><input type=checkbox><b style="cursor:pointer">Gift</b></label> <label><input type=checkbox>Our <b style="cursor:pointer">terms</b></label>`,
			`[checkbox "Gift" e_] [checkbox "Our terms" e_] Our [clickable "terms" e_]`},
		{"an input that only stores a state", `<label><b role=checkbox aria-label=Gift>✓</b><input type=checkbox aria-hidden=true style="display:none"></label>`, `[checkbox "Gift" e_]`},
		{"handles in every row", `<div role=grid><div role=row><b role=gridcell>1</b><i class=col-resize onmousedown=";" style="display:inline-block;width:4px;height:9px"></i></div></div>`, "[grid e_]: | 1 |"},
		{"a column of cards", `<div style="cursor:grab"><div draggable=true>One <img alt=Ann width=9 height=9></div><div draggable=true>Two</div></div>`,
			"[draggable e_]:\n [draggable \"One\" e_ img \"Ann\"]\n [draggable \"Two\" e_]"},
	} {
		t.Run(c[0], func(t *testing.T) {
			show(t, tab, c[1], "")
			wantText(t, seen(t, tab, wholePage()), c[2])
		})
	}
}

func TestANudgedBoxStaysOnceScrolledAway(t *testing.T) {
	tab := openHTML(t, `<div id=s style="height:99px;overflow:auto"><p style="position:relative;top:-1px">Early<p style="height:900px"></div>
		<a href=# style="position:absolute;top:-40px">Skip</a><script>s.scrollTop = 500</script>`)
	wantText(t, readText(t, tab, ReadOptions{}), "Early")
}

func TestOptionsAreAlikeOnlyToTheLast(t *testing.T) {
	start := "<select>" + strings.Repeat("<option>a", 35)
	if text := seen(t, openHTML(t, start+"<option>b</select>"+start+"<option>c</select>"), wholePage()); strings.Contains(text, "options as") {
		t.Error(text)
	}
}

func TestACardKeepsItsRefWhenItsButtonsShow(t *testing.T) {
	tab := openHTML(t, `<div style="cursor:pointer">Invoice <button id=b hidden>Archive</button></div>`)
	before := entryNamed(t, tab, ObserveOptions{}, "Invoice").Ref
	evalJSON(t, tab, "b.hidden = false")
	wantText(t, entryNamed(t, tab, ObserveOptions{}, "Invoice").Ref, before)
}

func TestMarkdownOfCodeCardsAndCells(t *testing.T) {
	tab := openHTML(t, "<body>")
	const number = `<span style="user-select:none">1</span>`
	for _, c := range [][3]string{
		{"highlighted code", `<div class=language-py><pre><div>` + number + `if a:</div><div>` + number + `</div><div>` + number + `  b</div></pre></div>`, "```py\nif a:\n\n  b\n```"},
		{"an editor", `<div style="white-space:pre;font-family:monospace"><div>if a:</div><div><br></div><div>  b</div></div>`, "```\nif a:\n\n  b\n```"},
		{"a link around blocks", `<a href="http://a.test/" style="display:flex"><div>General</div><div>3</div></a>`, "[General 3](http://a.test/)"},
		{"a card", `<a href="http://a.test/"><h3>Kites</h3><p>Red ones</p></a>`, "### [Kites](http://a.test/)\n\nRed ones"},
		{"cells", `<table><tr><th>A<th>B<tr><td><code>a|b</code><td><ul><li>x<li>y</ul></table>`, "| A | B |\n|---|---|\n| a\\|b | x  <br />y |"},
		{"an ARIA list", `<div role=list><div role=listitem>a</div><div role=listitem>b</div></div>`, "- a\n- b"},
		{"struck blocks", `<del>a<p>b <b>c</b></p>d <button>e</button></del>`, "~~a~~\n\n~~b **c**~~\n\n~~d~~ e"},
		{"struck by its style", `<span style="text-decoration:line-through">$50</span><span style="margin-left:5px">$40</span>`, "~~$50~~ $40"},
	} {
		t.Run(c[0], func(t *testing.T) {
			show(t, tab, c[1], "")
			wantText(t, readText(t, tab, ReadOptions{}), c[2])
		})
	}
}

func TestACellOutOfViewMakesNoColumn(t *testing.T) {
	tab := openHTML(t, `<style>[role=row]{display:flex} [role=row]>*{flex:0 0 100px;position:relative}</style><div role=grid id=g style="width:150px;overflow:auto">
		<div role=row><div role=columnheader>A<i style="position:absolute;right:-8px;width:16px;height:9px;cursor:col-resize"></i></div><div role=columnheader>B</div><div role=columnheader>C</div></div>
		<div role=row><div role=gridcell>1</div><div role=gridcell>2</div><div role=gridcell>3</div></div></div><script>g.scrollLeft = 102</script>`)
	wantParts(t, seen(t, tab, ObserveOptions{}), "\n | B | C |\n | 2 | 3 |")
}
