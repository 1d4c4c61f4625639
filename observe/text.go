package observe

import (
	"strings"
)

// PlainText writes a reading as bare text: a line for each block, and a tab between cells.
func PlainText(c *Capture) string { return plainText(c.Nodes) }

func plainText(nodes Nodes) string {
	var w textWriter
	w.nodes(nodes)
	return strings.TrimRight(w.text.String(), " \n")
}

type textWriter struct {
	text strings.Builder
	gap  string // owed before more text
	// inRow keeps the blocks of a cell on the row's line, and inPre keeps white space.
	inRow, inPre bool
	skipsFields  bool
}

func (w *textWriter) nodes(nodes Nodes) {
	for _, n := range nodes {
		if n.Kind == kindText {
			w.write(n.Text)
		} else {
			w.element(n)
		}
	}
}

func (w *textWriter) element(n *Node) {
	inRow, inPre := w.inRow, w.inPre
	if inPre && n.Tag == "br" { // in code, an empty line counts
		w.write("\n")
		return
	}
	w.separate(n)
	w.inPre = inPre || n.Language != nil
	if field := fieldText(n); field != "" && !w.skipsFields {
		w.write(" " + field + " ")
	}
	if cells := within(n.Children, kindCell); n.Kind == kindRow && len(cells) > 0 && !inRow {
		w.row(cells)
	} else {
		w.nodes(n.Children)
	}
	w.inRow, w.inPre = inRow, inPre
	w.separate(n)
}

func (w *textWriter) row(cells Nodes) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		inner := textWriter{inRow: true}
		inner.nodes(cell.Children)
		texts[i] = inner.text.String()
	}
	if line := strings.Join(texts, "\t"); strings.Trim(line, "\t") != "" {
		w.write(line)
	}
}

func (w *textWriter) separate(n *Node) {
	breaks := n.Block || n.Tag == "br" || n.Frame != nil
	if breaks && !w.inRow {
		w.gap = "\n"
	} else if (breaks || n.Padded) && w.gap == "" {
		w.gap = " "
	}
}

func (w *textWriter) write(text string) {
	trimmed := text
	if !w.inPre {
		trimmed = strings.Trim(text, " ")
		if strings.HasPrefix(text, " ") && w.gap == "" {
			w.gap = " "
		}
	}
	if trimmed == "" {
		return
	}
	if w.text.Len() > 0 && !strings.HasSuffix(w.text.String(), "\n") {
		w.text.WriteString(w.gap)
	}
	w.text.WriteString(trimmed)
	w.gap = ""
	if !w.inPre && strings.HasSuffix(text, " ") {
		w.gap = " "
	}
}

// fieldText is what a field shows in place of content.
func fieldText(n *Node) string {
	switch {
	case n.Value != nil:
		return *n.Value
	case n.States == nil:
		return ""
	case n.States.Checked == true:
		return "[x]"
	}
	return "[ ]"
}

// Printable keeps a reading, which is the page's own text, from passing for a control or a note when it is printed.
func Printable(text string) string {
	var marks []int
	for i := range len(text) {
		if text[i] == '[' && opensLikeOurs(text[i+1:]) && (i == 0 || text[i-1] != '\\') {
			marks = append(marks, i)
		} else if text[i] == 'e' && i > 1 && text[i-2:i] == "](" && isNumberAlone(text[i+1:]) {
			marks = append(marks, i+1)
		}
	}
	return insertBackslashes(text, marks)
}

// PartDigits keeps a raised, lowered or struck number from running into the number beside it: 10^2 is not 102.
func PartDigits(c *Capture) {
	const digits = "0123456789"
	var last byte
	var struck bool
	for n := range c.Nodes.All() {
		for _, child := range n.Children {
			child.Struck = child.Struck || n.Struck && child.Kind == kindText
		}
		switch {
		case n.Kind == kindText && n.Text != "":
			if n.Struck != struck && strings.IndexByte(digits, last) >= 0 && strings.IndexByte(digits, n.Text[0]) >= 0 {
				n.Text = " " + n.Text
			}
			last, struck = n.Text[len(n.Text)-1], n.Struck
		case n.Block || n.Padded || n.Tag == "br":
			last = 0
		case n.Shift != "" && strings.IndexByte(digits, last) >= 0 && plainText(n.Children) != "":
			n.Children = append(Nodes{{Kind: kindText, Text: n.Shift}}, n.Children...)
		}
	}
}
