package tabs

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
)

func marshal(value any) (string, error) {
	data, err := json.Marshal(value, protocol.JSONOptions())
	return string(data), err
}

func readText(t *testing.T, tab *Tab, options ReadOptions) string {
	t.Helper()
	reading, err := tab.Read(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return reading.Text
}

func tableJSON(t *testing.T, tab *Tab, target *Target, scrolling Scrolling) string {
	t.Helper()
	rows, _, err := tab.Table(t.Context(), target, scrolling)
	if err != nil {
		t.Fatal(err)
	}
	data, err := marshal(rows)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRead(t *testing.T) {
	tab := openHTML(t, `<h1>Title</h1><div role=heading aria-level=2>Part</div><p>A <b>bold</b> <a href="/a b">link</a> and <code>x*y</code>.
		<ul><li>one<ol><li>two</ol></ul><pre><code class="language-go">if x {
	y()
}</code></pre><table><tr><th>Name<th>Note<tr><td rowspan=2>Ada<td><p>a|b<p>c<tr><td>d</table>
		<p><label>Name <input id=i></label> <label><input type=checkbox checked> Paid</label></p><span style="display:block">own</span><span style="display:block">lines</span>
		<script>i.value = 'Grace'</script>`)
	wantText(t, readText(t, tab, ReadOptions{}), "# Title\n\n## Part\n\nA **bold** [link]("+site.URL+"/a%20b) and `x*y`.\n\n- one\n  \n  1. two\n\n```go\nif x {\n\ty()\n}\n```\n\n"+
		"| Name | Note |\n|---|---|\n| Ada | a\\|b c |\n| Ada | d |\n\nName Grace [x] Paid\n\nown\n\nlines")
	wantText(t, readText(t, tab, ReadOptions{Format: "text"}),
		"Title\nPart\nA bold link and x*y.\none\ntwo\nif x {\n\ty()\n}\nName\tNote\nAda\ta|b c\nd\nName Grace [x] Paid\nown\nlines")
	wantText(t, readText(t, tab, ReadOptions{Format: "html", Target: new(ParseTarget("label:has(#i)"))}), `<label>Name <input id="i" value="Grace"/></label>`)
	wantText(t, readText(t, tab, ReadOptions{Target: new(ParseTarget("#i"))}), "Grace")
}

func TestReadArticle(t *testing.T) {
	prose := strings.Repeat("The river rose through the night, and the ferry stayed on the far bank. ", 6)
	tab := openHTML(t, `<title>Flood</title><nav><a href=/>Home</a> <a href=/news>News</a></nav><h1>Flood</h1><div class=post><p>`+prose+`<h2>After</h2><div>`+prose+`</div><p>`+prose+`<p><input type=checkbox checked> Sandbags laid</div>
		<div class=sidebar><a href=/ad>Buy boots</a></div><footer>Copyright</footer>`)
	text := readText(t, tab, ReadOptions{Article: true})
	wantParts(t, text, "# Flood\n", "## After", "[x] Sandbags", "!Home", "!boots", "!Copyright")
	if count := strings.Count(text, "The river rose"); count != 18 {
		t.Errorf("the article keeps %d of 18 sentences", count)
	}
}

func TestReadIsWholeUnlessAskedForPages(t *testing.T) {
	tab := openHTML(t, strings.Repeat("<p>A paragraph of some length, to fill the pages.", 500))
	whole, err := tab.Read(t.Context(), ReadOptions{})
	if err != nil || !whole.Complete || whole.Next != nil || len(whole.Text) < 20_000 || len(whole.Printed()) > defaultPageSize+200 {
		t.Fatalf("%v: complete %v, %d bytes, %d printed", err, whole.Complete, len(whole.Text), len(whole.Printed()))
	}
	joined := ""
	for options := (ReadOptions{Paging: Paging{MaxChars: new(uint(5000))}}); ; {
		page, err := tab.Read(t.Context(), options)
		if err != nil || len(page.Text) > 5000 {
			t.Fatalf("%v, %d bytes", err, len(page.Text))
		}
		if joined += page.Text; page.Next == nil {
			break
		}
		options = ReadOptions{Paging: Paging{Cursor: page.Next.Cursor}}
	}
	wantText(t, joined, whole.Text)
}

func TestTable(t *testing.T) {
	tab := openHTML(t, "<body>")
	for _, c := range [][3]string{
		{"strings stay", `<table><tr><th>Zip<th>Total<tr><td>007<td>$1,200.50 <span hidden>x</span></table>`, `[{"Zip":"007","Total":"$1,200.50"}]`},
		{"spans", `<table><thead><tr><th rowspan=2>Name<th colspan=2>Q1<tr><th>In<th>Out<tbody><tr><td rowspan=0>A<td colspan=2>1<tr><td>2<td>3<tbody><tr><td>B<td>4</table>`,
			`[{"Name":"A","Q1 / In":"1","Q1 / Out":"1"},{"Name":"A","Q1 / In":"2","Q1 / Out":"3"},{"Name":"B","Q1 / In":"4","Q1 / Out":""}]`},
		{"repeated and empty headers", `<table><tr><td><th>N<th>N<th>N 2<tr><td>1<td>2<td>3<td>4<tr><td><th>N<th>N<th>N 2</table>`, `[{"column 1":"1","N":"2","N 3":"3","N 2":"4"}]`},
		{"no header", `<table><tr><th>Born<td>1990<tr><th>Town<td>Oslo</table>`, `[{"column 1":"Born","column 2":"1990"},{"column 1":"Town","column 2":"Oslo"}]`},
		{"a title row", `<table><tr><th colspan=2>Sales<tr><th>A<th>B<tr><td>1<td>2</table>`, `[{"A":"1","B":"2"}]`},
		{"no rows", `<table><tr><th>A<th>B</table>`, `[]`},
		{"fields and pictures", `<table><tr><th>A<th>B<th>C<tr><td><input value=5><td><img alt=Yes width=9 height=9><td>x<br>y</table>`, `[{"A":"5","B":"Yes","C":"x\ny"}]`},
		{"gauges and icons", `<table><tr><th>A<th>B<tr><td><progress value=3 max=10></progress><td><svg role=img aria-label=Yes width=9 height=9></svg></table>`, `[{"A":"30%","B":"Yes"}]`},
		{"an old number and a new", `<table><tr><th>A<th>B<tr><td><del>50</del>40<td>1<s>2</s></table>`, `[{"A":"50 40","B":"1 2"}]`},
		{"a field with an icon", `<table><tr><th>A<th>B<tr><td>1<td><input class=search-icon></table>`, `[{"A":"1","B":""}]`},
		{"a dot and an icon", `<table><tr><th>A<th>B<tr><td><p title=Active style="height:9px"></p><td><i class="bi-check" style="padding:4px"></i></table>`, `[{"A":"Active","B":"check"}]`},
		{"a collapsed row", `<table><tr><th>A<th>B<tr style="visibility:collapse"><td>1<td>2<tr><td>3<td>4</table>`, `[{"A":"3","B":"4"}]`},
		{"a row that only measures", `<table cellpadding=0><tr><th>A<th>B<tr><td><div style="height:0;overflow:hidden">A</div><td><tr><td>3<td>4<tr><td>&nbsp;<td></table>`, `[{"A":"3","B":"4"},{"A":"","B":""}]`},
		{"headers in no row, and rows in one", `<div role=grid><b role=columnheader>A</b><div role=row><p role=row><b role=gridcell>1</b><p role=row><b role=gridcell>2</b></div></div>`, `[{"A":"1"},{"A":"2"}]`},
		{"raised digits", `<table><tr><th>A<th>B<tr><td>10<sup>2</sup><td>5 m<sup>2</sup></table>`, `[{"A":"10^2","B":"5 m2"}]`},
		{"generated text", `<style>.loss::before{content:'-'} .paid::after{content:'✓'} .tip::after{content:'tip';position:absolute} i::before{content:'\f00c'}</style>
			<table><tr><th>A<th>B<th>C<tr><td><b class=loss>5</b><td class=paid><td class=tip>x<i></i></table>`, `[{"A":"-5","B":"✓","C":"x"}]`},
		{"a cell left out", `<div role=grid><div role=row><span role=columnheader aria-colindex=4>A</span><span role=columnheader aria-colindex=5>B</span></div>
			<div role=row><span role=gridcell aria-colindex=5>y</span></div></div>`, `[{"A":"","B":"y"}]`},
		{"a table in a cell", `<table><tr><th>A<th>B<tr><td>1<td><table><tr><td>x<td>y</table></table>`, `[{"A":"1","B":"x\ty"}]`},
		{"a header kept apart", `<table><thead><tr><th>A<th>B</table><div><table><tr><td>1<td>2<tr><td>3<td>4</table></div>`, `[{"A":"1","B":"2"},{"A":"3","B":"4"}]`},
		{"frozen columns", `<div role=grid><div role=row aria-rowindex=1><span role=columnheader aria-colindex=1>A</span><span role=columnheader aria-colindex=2>B</span></div>
			<div role=row aria-rowindex=2><span role=gridcell aria-colindex=2>y</span></div><div role=row aria-rowindex=2><span role=gridcell aria-colindex=1>x</span></div></div>`, `[{"A":"x","B":"y"}]`},
	} {
		t.Run(c[0], func(t *testing.T) {
			show(t, tab, c[1], "")
			wantText(t, tableJSON(t, tab, nil, Scrolling{}), c[2])
		})
	}
	show(t, tab, `<table><tr><th>A<tr><td>1</table><table><tr><th>B<tr><td id=cell>2</table>`, "")
	_, _, err := tab.Table(t.Context(), nil, Scrolling{})
	wantParts(t, wantError(t, err, protocol.CodeAmbiguous, false).Message, `1 row of "A"`, `1 row of "B"`)
	wantText(t, tableJSON(t, tab, new(ParseTarget("#cell")), Scrolling{}), `[{"B":"2"}]`)
	show(t, tab, `<p>None`, "")
	_, _, err = tab.Table(t.Context(), nil, Scrolling{})
	wantError(t, err, protocol.CodeNotFound, false)
}

func TestReadKeepsNumbers(t *testing.T) {
	tab := openHTML(t, `<ol reversed><li>a<li>b</ol><p>$5<span style="vertical-align:super">50</span><ol><li>c<li value=7>d<li>e<li></li><li>f</ol>`)
	wantText(t, readText(t, tab, ReadOptions{}), "2. a\n\n1. b\n\n$5^50\n\n1. c\n\n7. d\n8. e\n\n10. f")
}
