package tabs

import "testing"

// A grid with frozen headers and row numbers draws them in copies, over cells of its own that it hides.
const gridInParts = `<div role=grid><table role=presentation>
	<tr role=row aria-rowindex=1 style="visibility:hidden"><th role=gridcell aria-colindex=1><th role=columnheader aria-colindex=2>Name
	<tr role=row aria-rowindex=2><th role=rowheader aria-colindex=1 style="visibility:hidden">1<td role=gridcell aria-colindex=2>Ada</table>
	<table role=presentation><tr role=row aria-rowindex=1><th role=columnheader aria-colindex=1>No<th role=columnheader aria-colindex=2>Name</table>
	<table role=presentation><tr role=row aria-rowindex=2><th role=rowheader aria-colindex=1>1</table></div>`

// An editor that keeps a pool of lines has them in any order.
const pooledLines = `<style>#lines,#lines>div{position:absolute;width:300px;font-family:monospace;white-space:nowrap;user-select:none}</style><div id=lines style="height:60px">` +
	`<div style="top:40px">}</div><div style="top:0">if&nbsp;a&nbsp;{</div><div style="top:20px">&nbsp;&nbsp;b<span>1</span></div></div>`

func TestObserveAppWidgets(t *testing.T) {
	tab := openHTML(t, "<body>")
	const box = "<input type=checkbox>"
	for _, c := range [][3]string{
		{"boxes before their words", `Likes:<br>` + box + ` Ski<br><span>` + box + `</span> Run`, "Likes:\n[checkbox e_ near \"Ski\"] Ski\n[checkbox e_ near \"Run\"] Run"},
		{"boxes before their words, on one line", `Likes: ` + box + ` Ski ` + box + ` Run`, `Likes: [checkbox e_ near "Ski"] Ski [checkbox e_ near "Run"] Run`},
		{"boxes after their words", `Ski ` + box + ` Run ` + box + `<br>More`, "Ski [checkbox e_ near \"Ski\"] Run [checkbox e_ near \"Run\"]\nMore"},
		{"a field in a list", `<ul style="list-style:none"><li><input value=Milk name=edit><li>` + box + ` Eggs</ul>`, "[textbox e_ = \"Milk\" name \"edit\"]\n[checkbox e_ near \"Eggs\"] Eggs"},
		{"an icon in a holder", `<button class=header-icon><i class=icon-filter></i></button>`, `[button e_ icon "filter"]`},
		{"an editor's hidden field", `<div class=code><div style="width:3px;height:0;overflow:hidden;position:relative"><textarea style="position:absolute;bottom:-1em">x</textarea></div><pre>x = 1</pre></div>`,
			"[textbox e_ editor \"code\"]\nx = 1"},
		{"a field in a closed panel", `<div style="height:0;overflow:hidden"><textarea></textarea></div>Shut`, "Shut"},
		{"a chosen day", `<table><tr><th>Mo<th>Tu<tr><td style="cursor:pointer">1<td class=active style="cursor:pointer">2</table>`, "[table e_]:\n | Mo | Tu |\n | 1 [e_] | 2 [e_ selected] |"},
		{"a handle between cells", `<div role=grid><div role=row><b role=gridcell>a</b><button>Resize</button><b role=gridcell>b</b></div><div role=row><b role=gridcell>1</b><b role=gridcell>2</b></div></div>`,
			"[grid e_]:\n | a [button \"Resize\" e_] | b |\n | 1 | 2 |"},
		{"a grid laid out by a table", `<div role=grid><table role=presentation><tr role=row><th role=columnheader>A<th role=columnheader>B<tr role=row><td role=gridcell>1<td role=gridcell>2</table></div>`,
			"[grid e_]:\n | A | B |\n | 1 | 2 |"},
		{"pooled lines", pooledLines, "if a {\n  b1\n}"},
		{"an editor's fields", `<div id=keys role=textbox aria-label=Code style="width:0;height:9px;overflow:hidden"></div><textarea readonly tabindex=-1 aria-hidden=true></textarea>`, `[textbox "Code" e_]`},
	} {
		t.Run(c[0], func(t *testing.T) {
			show(t, tab, c[1], "")
			wantText(t, seen(t, tab, wholePage()), c[2])
		})
	}
}

func TestObserveLeavesOutAnEditorBelowTheView(t *testing.T) {
	tab := openHTML(t, `<p style="height:3000px">Top</p><div><div style="width:3px;height:0;overflow:hidden"><textarea></textarea></div><pre>x</pre></div>`)
	wantText(t, seen(t, tab, ObserveOptions{}), "Top")
}

func TestReadAppWidgets(t *testing.T) {
	tab := openHTML(t, "<body>")
	show(t, tab, pooledLines, "")
	wantText(t, readText(t, tab, ReadOptions{}), "```\nif a {\n  b1\n}\n```")
	show(t, tab, `<p>Hi</p><table style="opacity:0"><tr><th>a<th>b<tr><td>1<td>2</table><p>End</p>`, "")
	wantText(t, readText(t, tab, ReadOptions{Format: "text"}), "Hi\nEnd")
	show(t, tab, gridInParts, "")
	wantText(t, tableJSON(t, tab, nil, Scrolling{}), `[{"No":"1","Name":"Ada"}]`)
	show(t, tab, `<table><tr><th>Name <input value=Ad><th>Done<tr><td>Ada<td><input type=checkbox checked style="opacity:0"></table>`, "")
	wantText(t, tableJSON(t, tab, nil, Scrolling{}), `[{"Name":"Ada","Done":"[x]"}]`)
}
