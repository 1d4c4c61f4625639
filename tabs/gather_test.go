package tabs

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
)

// Rows read the same in pairs, so that their text cannot be what tells them apart.
const listPage = `<h1 style="position:sticky;top:0">Head</h1><div id=pane style="height:300px;overflow:auto"><div id=list style="position:relative"></div></div><p>Foot</p><script>
	const row = (i, style = '') => '<div style="height:30px;' + style + '">row ' + (i >> 1) + '</div>'
	const range = (from, to) => Array.from({length: Math.min(to, 60) - from}, (_, i) => from + i)
	const first = () => Math.floor(pane.scrollTop / 30);
	%s</script>`

func wholeList() string {
	want := "Head\n"
	for i := range 60 {
		want += fmt.Sprintf("row %d\n", i/2)
	}
	return want + "Foot"
}

func TestReadGathersByScrolling(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"positioned rows": `list.style.height = '1800px'; (pane.onscroll = () => list.innerHTML = range(first(), first() + 11).map(i => row(i, 'position:absolute;top:' + i * 30 + 'px')).join(''))()`,
		"spacers":         `(pane.onscroll = () => { list.style.padding = first() * 30 + 'px 0 ' + Math.max(0, 49 - first()) * 30 + 'px'; list.innerHTML = range(first(), first() + 11).map(i => row(i)).join('') })(); pane.style.overflowAnchor = 'none'`,
		"a moving window": `list.style.height = '1800px'; list.innerHTML = '<div>' + range(0, 12).map(i => row(i)).join('') + '</div>'
			pane.onscroll = () => { const at = Math.min(first(), 48); list.firstChild.style.translate = '0 ' + at * 30 + 'px'; range(at, at + 12).forEach((i, n) => list.firstChild.children[n].textContent = 'row ' + (i >> 1)) }`,
		"a lazy feed": `let n = 0, busy; const more = () => { list.querySelector('p')?.remove(); list.insertAdjacentHTML('beforeend', range(n, n += 20).map(i => row(i)).join('')); busy = false }; more()
			pane.onscroll = () => { if (!busy && n < 60 && pane.scrollTop + 320 > pane.scrollHeight) { busy = true; list.insertAdjacentHTML('beforeend', '<p>Loading…'); setTimeout(more, 100) } }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := openHTML(t, fmt.Sprintf(listPage, script))
			evalJSON(t, tab, "pane.scrollTop = 90")
			wantText(t, readText(t, tab, ReadOptions{Format: "text", Scrolling: Scrolling{Scroll: new(true)}}), wholeList())
			wantText(t, evalJSON(t, tab, "pane.scrollTop"), "90")
			inPane := ReadOptions{Format: "text", Target: new(ParseTarget("#list")), Scrolling: Scrolling{Scroll: new(true)}}
			wantText(t, "Head\n"+readText(t, tab, inPane)+"\nFoot", wholeList())
		})
	}
}

func TestAnEndlessFeedSaysThatItStoppedShort(t *testing.T) {
	tab := openHTML(t, `<body><script>let n = 0; (onscroll = () => { while (document.body.offsetHeight < scrollY + 2 * innerHeight) document.body.insertAdjacentHTML('beforeend', '<p>post ' + n++) })()</script>`)
	reading, err := tab.Read(t.Context(), ReadOptions{Scrolling: Scrolling{Scroll: new(true), MaxScrolls: 3}})
	if err != nil || reading.Complete {
		t.Fatalf("%v, complete is %v", err, reading.Complete)
	}
	wantParts(t, reading.Printed(), "post 0\n", "post 70\n", "[note: scrolling stopped short of the end after 3 screens")
}

func TestReadClimbsAHistory(t *testing.T) {
	t.Parallel()
	tab := openHTML(t, fmt.Sprintf(listPage, `let n = 60
		const more = () => { const had = pane.scrollHeight; list.insertAdjacentHTML('afterbegin', range(n - 20, n).map(i => row(i)).join('')); n -= 20; pane.scrollTop += pane.scrollHeight - had }
		more(); pane.style.overflowAnchor = 'none'; pane.onscroll = () => { if (n && !pane.scrollTop) setTimeout(more, 200) }`))
	wantText(t, readText(t, tab, ReadOptions{Format: "text", Scrolling: Scrolling{Scroll: new(true)}}), wholeList())
	wantText(t, evalJSON(t, tab, "pane.scrollTop"), "1500")
}

func TestReadGathersAFrameWithARunningHead(t *testing.T) {
	t.Parallel()
	list := fmt.Sprintf(listPage, `list.style.height = '1800px'; list.insertAdjacentHTML('beforebegin', '<div id=head style="position:sticky;top:0"></div>');
		(pane.onscroll = () => { head.innerHTML = '<div data-index=' + first() + '>from ' + first() + '</div>'; list.innerHTML = range(first(), first() + 11).map(i => row(i, 'position:absolute;top:' + i * 30 + 'px')).join('') })()`)
	tab := openHTML(t, `<iframe height=500 srcdoc="`+html.EscapeString(list)+`"></iframe>`)
	wantText(t, evalJSON(t, tab, "new Promise(loaded => document.readyState === 'complete' ? loaded(1) : onload = () => loaded(1))"), "1")
	wantText(t, readText(t, tab, ReadOptions{Format: "text", Scrolling: Scrolling{Scroll: new(true)}}), strings.Replace(wholeList(), "\n", "\nfrom 0\n", 1))
}

// Cards read the same in threes, so that their text cannot be what tells them apart.
const shelfPage = `<h1>Head</h1><div id=pane dir=%s style="width:400px;overflow:auto"><div id=shelf style="position:relative;display:flex;align-items:center;height:60px;width:max-content"></div></div><p>Foot</p><script>
	const card = (i, style = '') => '<div style="width:100px;height:' + (30 + i %% 2 * 20) + 'px;' + style + '">card ' + (i / 3 | 0) %% 2 + '</div>'
	const range = (from, to) => Array.from({length: Math.min(to, 24) - from}, (_, i) => from + i)
	const first = () => Math.floor(Math.abs(pane.scrollLeft) / 100), place = i => 'position:absolute;inset-inline-start:' + i * 100 + 'px';
	%s</script>`

func TestReadGathersSideways(t *testing.T) {
	t.Parallel()
	want := "Head\n"
	for i := range 24 {
		want += fmt.Sprintf("card %d\n", i/3%2)
	}
	positioned := `shelf.style.width = '2400px'; (pane.onscroll = () => shelf.innerHTML = range(first(), first() + 5).map(i => card(i, place(i))).join(''))()`
	for name, c := range map[string][2]string{
		"positioned cards": {"ltr", positioned},
		"right to left":    {"rtl", positioned},
		"a pool": {"ltr", `shelf.style.width = '2400px'; shelf.innerHTML = range(0, 6).map(i => card(i, place(i))).join('')
			pane.onscroll = () => range(first(), first() + 6).forEach(i => { const e = shelf.children[i % 6]; e.style.left = i * 100 + 'px'; e.textContent = 'card ' + (i / 3 | 0) % 2 })`},
		"a lazy shelf": {"ltr", `let n = 0, busy; const more = () => { shelf.querySelector('p')?.remove(); shelf.insertAdjacentHTML('beforeend', range(n, n += 8).map(i => card(i)).join('')); busy = false }; more()
			pane.onscroll = () => { if (!busy && n < 24 && pane.scrollLeft + 420 > pane.scrollWidth) { busy = true; shelf.insertAdjacentHTML('beforeend', '<p>Loading…'); setTimeout(more, 100) } }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := openHTML(t, fmt.Sprintf(shelfPage, c[0], c[1]))
			before := evalJSON(t, tab, "pane.scrollLeft = pane.dir === 'rtl' ? -250 : 250")
			wantText(t, readText(t, tab, ReadOptions{Format: "text", Scrolling: Scrolling{Scroll: new(true)}}), want+"Foot")
			wantText(t, evalJSON(t, tab, "pane.scrollLeft"), before)
		})
	}
}

// Most cells are empty or read the same, and the grid states no count.
const sheetPage = `<style>[role=row]{display:flex;height:30px;width:1200px} [role=row]>*{width:100px;flex:none}</style>
	<div role=grid><div style="width:400px;overflow:hidden"><div id=head></div></div>
	<div id=pane style="width:400px;height:150px;overflow:auto;overflow-anchor:none"><div id=rows style="position:relative;height:450px;width:1200px"></div></div></div><script>
	const range = (from, count, end) => Array.from({length: Math.min(count, end - from)}, (_, i) => from + i)
	const xs = () => range(Math.floor(pane.scrollLeft / 100), 5, 12), ys = () => range(Math.floor(pane.scrollTop / 30), 6, 15)
	const cell = (x, y, more = '') => '<div role=' + (y < 0 ? 'columnheader ' : 'gridcell ') + more + '>' + (y < 0 ? 'C' + x : x ? ['', '0', '0', '', ''][(x + y) %% 5] : y) + '</div>'
	const pad = (y, count) => '<div role=' + (y < 0 ? 'columnheader' : 'gridcell') + ' style="width:' + count * 100 + 'px"></div>'
	const cells = %s;
	(pane.onscroll = () => {
		head.innerHTML = '<div role=row style="position:relative;translate:-' + pane.scrollLeft + 'px">' + cells(-1) + '</div>'
		rows.innerHTML = ys().map(y => '<div role=row style="position:absolute;top:' + y * 30 + 'px">' + cells(y) + '</div>').join('')
	})()</script>`

func TestTableGathersColumns(t *testing.T) {
	t.Parallel()
	var want []string
	for y := range 15 {
		row := fmt.Sprintf(`{"C0":"%d"`, y)
		for x := 1; x < 12; x++ {
			row += fmt.Sprintf(`,"C%d":%q`, x, []string{"", "0", "0", "", ""}[(x+y)%5])
		}
		want = append(want, row+"}")
	}
	for name, cells := range map[string]string{
		"positioned cells": `y => xs().map(x => cell(x, y, 'style="position:absolute;height:30px;left:' + x * 100 + 'px"')).join('')`,
		"spacers":          `y => pad(y, xs()[0]) + xs().map(x => cell(x, y)).join('') + pad(y, 11 - xs().at(-1))`,
		"sticky headers":   `y => xs().map((x, i) => cell(x, y, 'style="margin-left:' + (i ? 0 : x * 100) + 'px;' + (y < 0 ? 'position:sticky;top:0' : '') + '"')).join('')`,
		"frozen columns": `y => cell(0, y, 'aria-colindex=1 style="position:sticky;left:0"') +
			xs().filter(x => x % 11).map(x => cell(x, y, 'aria-colindex=' + (x + 1) + ' style="position:absolute;height:30px;left:' + x * 100 + 'px"')).join('') +
			cell(11, y, 'aria-colindex=12 style="position:sticky;right:0;margin-left:auto"')`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := openHTML(t, fmt.Sprintf(sheetPage, cells))
			wantText(t, tableJSON(t, tab, nil, Scrolling{}), "["+strings.Join(want, ",")+"]")
		})
	}
}

func TestTableGathersAVirtualisedGridInABackgroundTab(t *testing.T) {
	tab := openURL(t, site.URL+"/observe/grid.html")
	openHTML(t, "in front")
	var rows []struct{ Number string }
	if err := json.Unmarshal([]byte(tableJSON(t, tab, nil, Scrolling{})), &rows); err != nil || len(rows) != 200 {
		t.Fatalf("%v, %d rows", err, len(rows))
	}
	for i, row := range rows {
		wantText(t, row.Number, fmt.Sprintf("INV-%d", 1000+i))
	}
}

func TestTableGathersRowsAboveAFixedFooter(t *testing.T) {
	tab := openHTML(t, `<div role=grid><div role=row><b role=columnheader>N</b></div><div id=pane style="height:100px;overflow:auto;overflow-anchor:none"><div id=rows></div></div>
		<div role=row><b role=gridcell>Sum</b></div></div><script>
		(pane.onscroll = () => { const at = Math.min(Math.floor(pane.scrollTop / 20), 22)
			rows.style.padding = at * 20 + 'px 0 ' + (22 - at) * 20 + 'px'
			rows.innerHTML = Array.from({length: 8}, (_, i) => '<div role=row style="height:20px"><b role=gridcell>' + (at + i) + '</b></div>').join('') })()</script>`)
	want := "["
	for i := range 30 {
		want += fmt.Sprintf(`{"N":"%d"},`, i)
	}
	wantText(t, tableJSON(t, tab, nil, Scrolling{}), want+`{"N":"Sum"}]`)
}

// The page reckons without its header, so it drops each row while that is still in sight.
func TestTableIsWholeOrFails(t *testing.T) {
	tab := openHTML(t, `<div id=pane style="height:100px;overflow:auto;overflow-anchor:none"><table cellspacing=0 cellpadding=0><thead><tr><th>N<th>M<tbody id=rows></table></div><script>
		const spacer = n => '<tr style="height:' + n * 20 + 'px"></tr>';
		(pane.onscroll = () => { const at = Math.min(Math.floor(pane.scrollTop / 20), 32)
			rows.innerHTML = spacer(at) + Array.from({length: 8}, (_, i) => '<tr style="height:20px"><td>' + (at + i) + '<td>x').join('') + spacer(32 - at) })()</script>`)
	var want []string
	for i := range 40 {
		want = append(want, fmt.Sprintf(`{"N":"%d","M":"x"}`, i))
	}
	wantText(t, tableJSON(t, tab, nil, Scrolling{Scroll: new(false)}), "["+strings.Join(want[:8], ",")+"]")
	wantText(t, tableJSON(t, tab, nil, Scrolling{}), "["+strings.Join(want, ",")+"]")
	_, _, err := tab.Table(t.Context(), nil, Scrolling{TimeoutMs: new(Millis(1))})
	wantError(t, err, protocol.CodeTooLarge, true)
}
