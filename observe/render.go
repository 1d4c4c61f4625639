package observe

import (
	"slices"
	"strings"
)

const (
	beside = " · "
	// maxIndent keeps the size of the text in step with the page, however deeply its regions nest.
	maxIndent = 16
)

// writer lays nodes out in lines. Page text is escaped a whole run at a time, so that it cannot
// build a ref or a bracket from several pieces.
type writer struct {
	lines  []Line
	at     Line            // where the next line stands
	line   strings.Builder // the line so far
	prose  strings.Builder // page text that has yet to be escaped and added to it
	gap    string          // owed before more on the same line
	indent string          // of a line of code, owed before its first word
	// marker starts the next line: that of a list item.
	marker string
	// oneLine is set inside a cell or a heading, where blocks cannot have lines of their own.
	oneLine bool
	inCell  bool
	columns map[*Node]int // of cells, where spans above have moved them
}

func (w *writer) nodes(nodes Nodes) {
	for _, n := range nodes {
		switch n.Kind {
		case kindText:
			w.text(n.Text)
		case kindControl:
			w.control(n)
		case kindImage:
			w.image(n)
		case kindNote:
			w.endLine()
			w.ours(Note("%s", n.Text))
			w.endLine()
		case kindRegion:
			w.region(n, regionName(n))
		case kindHeading:
			w.heading(n)
		case kindItem:
			w.item(n)
		case kindRow:
			w.row(n)
		default:
			w.content(n)
		}
	}
}

func (w *writer) isBlank() bool { return w.line.Len() == 0 && w.prose.Len() == 0 }

func (w *writer) text(text string) {
	for text != "" {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			end = len(text)
		}
		w.words(text[:end])
		if end == len(text) {
			return
		}
		if text[end] == '\n' {
			w.endLine()
		} else {
			w.gap = beside
		}
		rest := text[end+1:]
		if text[end] == '\n' && !w.oneLine {
			code := strings.TrimLeft(rest, " ")
			w.indent, rest = rest[:len(rest)-len(code)], code
		}
		text = rest
	}
}

// words adds text with no line breaks. A run of spaces at the start of a line is the indent of code.
func (w *writer) words(text string) {
	trimmed := strings.TrimRight(text, " ")
	spaceAfter := len(trimmed) < len(text)
	if strings.HasPrefix(trimmed, " ") && (!strings.HasPrefix(trimmed, "  ") || w.oneLine || w.gap != "") {
		trimmed = strings.TrimLeft(trimmed, " ")
		w.space()
	}
	if trimmed != "" {
		w.payGap()
		w.prose.WriteString(trimmed)
	}
	if spaceAfter {
		w.space()
	}
}

func (w *writer) space() {
	if w.gap == "" {
		w.gap = " "
	}
}

func (w *writer) payGap() {
	if !w.isBlank() {
		w.prose.WriteString(w.gap)
	} else {
		w.prose.WriteString(w.indent)
	}
	w.gap, w.indent = "", ""
}

// ours adds text that is already safe.
func (w *writer) ours(text string) {
	if w.gap == beside && w.prose.Len() == 0 { // brackets part themselves
		w.gap = " "
	}
	w.payGap()
	if strings.HasSuffix(w.prose.String(), "!") && text[0] == '[' { // or a link would read as a picture
		w.prose.WriteByte(' ')
	}
	w.flushProse()
	w.line.WriteString(text)
}

func (w *writer) flushProse() {
	if w.prose.Len() == 0 {
		return
	}
	text := escape(w.prose.String())
	w.prose.Reset()
	if w.inCell {
		text = strings.ReplaceAll(text, "|", `\|`)
	} else if rest := strings.TrimLeft(text, " "); w.line.Len() == 0 && startsLikeStructure(rest) {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	w.line.WriteString(text)
}

func startsLikeStructure(text string) bool {
	return strings.HasPrefix(text, "|") || strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
}

func (w *writer) endLine() {
	if w.oneLine {
		w.space()
		if w.inCell {
			w.gap = beside
		}
		return
	}
	w.flushProse()
	w.gap, w.indent = "", ""
	if w.line.Len() == 0 {
		return
	}
	line := w.at
	line.Text = w.marker + w.line.String()
	if w.marker != "" {
		line.Indent--
	}
	line.Indent = min(line.Indent, maxIndent)
	w.lines, w.marker = append(w.lines, line), ""
	w.line.Reset()
}

// onOneLine renders the content of a heading or cell.
func (w *writer) onOneLine(n *Node) string {
	inner := &writer{oneLine: true, inCell: w.inCell || n.Kind == kindCell || n.Kind == kindRow}
	inner.content(n)
	inner.flushProse()
	return inner.line.String()
}

// content writes what a piece of structure holds: as a control, if it can itself be acted on.
func (w *writer) content(n *Node) {
	if n.ID != 0 && n.Kind != kindCell {
		w.control(n)
		return
	}
	w.nodes(n.Children)
	// In a grid every cell may take the focus, so its ref is kept short.
	if n.ID != 0 && (n.States != nil || n.Children.any(isWords) || !n.Children.any(hasRef)) {
		bare := *n
		bare.Affordance = ""
		w.space()
		w.ours("[" + strings.Join(append([]string{n.Ref()}, details(&bare)...), " ") + "]")
	}
}

func (w *writer) image(n *Node) {
	if n.Name != "" {
		w.ours(imageLabel(n))
	}
	if n.Children.any(hasRef) || !strings.Contains(gist(n.Name), gist(n.Children.text())) { // a chart has words of its own
		w.space()
		w.nodes(n.Children)
	}
}

// regionName is empty for a region that starts with its name as a heading.
func regionName(n *Node) string {
	at := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Kind != kindText || hasContent(child) })
	if at >= 0 && n.Children[at].Kind == kindHeading && spoken(n.Children[at].Children) == n.Name {
		return ""
	}
	return n.Name
}

func (w *writer) region(n *Node, name string) {
	w.endLine()
	if isTable(n) {
		w.placeCells(n)
	}
	w.ours(label(n, name))
	if w.oneLine {
		w.space()
		w.nodes(n.Children)
		w.endLine()
		return
	}
	w.endLine()
	outer, first := w.at, len(w.lines)
	w.at = Line{Indent: outer.Indent + 1, Region: n.Role + " " + n.Ref()}
	w.nodes(n.Children)
	w.endLine()
	markEdges(w.lines[first:], n.Extent)
	if isTable(n) && n.Children.any(func(inner *Node) bool { return inner.Kind == kindImage && inner.Name == "" }) {
		w.ours(Note("some empty cells show a picture; table() gives its file name"))
		w.endLine()
	}
	w.at = outer
	if len(w.lines) > first {
		w.lines[first-1].Text += ":"
	}
	if len(w.lines) > first && !slices.ContainsFunc(w.lines[first+1:], func(line Line) bool { return !line.runsOn }) {
		w.lines[first].runsOn = true
	}
}

func (w *writer) heading(n *Node) {
	w.endLine()
	if w.oneLine {
		w.content(n)
	} else if text := w.onOneLine(n); text != "" {
		hashes := strings.Repeat("#", n.Level) + " "
		w.ours(hashes + text)
		w.endLine()
		w.at.Heading = hashes + text
	}
	w.endLine()
}

func (w *writer) item(n *Node) {
	w.endLine()
	if !w.oneLine {
		w.marker = itemMarker(n)
	}
	w.at.Indent++
	w.content(n)
	w.endLine()
	w.at.Indent--
	w.marker = ""
}

func (w *writer) placeCells(table *Node) {
	if w.columns == nil {
		w.columns = map[*Node]int{}
	}
	for _, row := range layOut(rowsOf(table)) {
		for column, cell := range row {
			if _, placed := w.columns[cell]; !placed {
				w.columns[cell] = column
			}
		}
	}
}

func (w *writer) row(n *Node) {
	w.endLine()
	var cells []string
	for _, child := range n.Children {
		text := w.onOneLine(&Node{Kind: kindCell, Children: Nodes{child}})
		if text == "" && child.Kind != kindCell {
			continue
		}
		// What lies between cells, such as a handle to resize one, is no column.
		if last := len(cells) - 1; last >= 0 && within(Nodes{child}, kindCell) == nil {
			cells[last] = strings.TrimPrefix(cells[last]+" "+text, " ")
			continue
		}
		for len(cells) < w.columns[child] { // under a span
			cells = append(cells, "")
		}
		cells = append(cells, text)
	}
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString(strings.TrimSuffix("| "+cell, " ") + " ")
	}
	line.WriteString("|")
	if n.ID != 0 {
		line.WriteString(" " + label(n, ""))
	}
	w.ours(line.String())
	w.endLine()
}
