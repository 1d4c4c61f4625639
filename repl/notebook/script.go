package notebook

import (
	"bufio"
	"strings"

	"github.com/tabrepl/tabrepl/repl/display"
)

const (
	recordedPrefix = "// recorded: "
	// maxFalseMarkers is how many markers one cell may hold inside a string, a comment or a block.
	maxFalseMarkers = 50
)

// marker reads a line such as "// %%" or "// %% Title [markdown]".
func marker(line string) (kind Kind, ok bool) {
	rest, isComment := strings.CutPrefix(strings.TrimSpace(line), "//")
	title, isMarker := strings.CutPrefix(strings.ToLower(strings.TrimSpace(rest)), "%%")
	switch {
	case !isComment || !isMarker:
		return "", false
	case strings.Contains(title, "[markdown]") || strings.Contains(title, "[md]"):
		return Markdown, true
	case strings.Contains(title, "[raw]"):
		return Raw, true
	}
	return Code, true
}

func parseScript(text string, syntax Syntax) *Notebook {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	n := &Notebook{}
	cell, start, falseMarkers := &Cell{Kind: Code, Line: 1}, 0, 0
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		kind, isMarker := marker(line)
		switch {
		case number == 1 && strings.HasPrefix(line, "#!"):
			cell.Line, start = 2, len(line)
		case !isMarker:
		case falseMarkers < maxFalseMarkers && syntax.Incomplete(text[start:offset]):
			falseMarkers++
		default:
			n.addFromScript(cell, text[start:offset])
			cell, start, falseMarkers = &Cell{Kind: kind, Line: number + 1}, offset+len(line), 0
		}
		offset += len(line)
	}
	n.addFromScript(cell, text[start:])
	return n
}

func (n *Notebook) addFromScript(cell *Cell, text string) {
	var comments []string
	onlyComments, isTail := true, true
	lines := strings.Split(strings.TrimRight(text, " \t\n"), "\n")
	for len(lines) > 0 && strings.TrimSpace(lines[0]) == "" {
		lines, cell.Line = lines[1:], cell.Line+1
	}
	for isTail && len(lines) > 0 {
		var recorded string
		if recorded, isTail = strings.CutPrefix(lines[len(lines)-1], recordedPrefix); isTail {
			cell.Recorded, lines = append([]string{recorded}, cell.Recorded...), lines[:len(lines)-1]
		}
	}
	for _, line := range lines {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "//")
		onlyComments = onlyComments && (isComment || comment == "")
		comments = append(comments, strings.TrimPrefix(comment, " "))
	}
	switch {
	case len(lines) == 0:
		return
	case !onlyComments:
		// Whatever its marker says, code in a script is code: it would run if the file were run whole.
		cell.Kind, cell.Source = Code, strings.Join(lines, "\n")
	case cell.Kind == Code:
		cell.Kind, cell.Source = Markdown, strings.Join(comments, "\n")
	default:
		cell.Source = strings.Join(comments, "\n")
	}
	n.Cells = append(n.Cells, cell)
}

// writeScript leaves the errors of out to its Flush.
func (n *Notebook) writeScript(out *bufio.Writer) error {
	for i, cell := range n.Cells {
		var text strings.Builder
		if i > 0 {
			text.WriteString("\n")
		}
		if cell.Kind != Code {
			text.WriteString("// %% [" + string(cell.Kind) + "]\n" + comment("// ", cell.Source))
		} else if text.WriteString("// %%\n"); cell.Source != "" {
			text.WriteString(cell.Source + "\n")
		}
		if why, source := cell.leftOut(); why != "" {
			text.WriteString(comment("// ", why) + comment("// | ", source))
		}
		for _, recorded := range cell.Recorded {
			text.WriteString(comment(recordedPrefix, recorded))
		}
		_, _ = out.WriteString(text.String())
	}
	return nil
}

// comment writes text, which may be a page's, so that no part of it is code or a marker.
func comment(prefix, text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(strings.NewReplacer("\u2028", "\n", "\u2029", "\n").Replace(display.Plain(text)), "\n") {
		if _, isMarker := marker(prefix + line); isMarker {
			line = `\` + line
		}
		out.WriteString(strings.TrimRight(prefix+line, " ") + "\n")
	}
	return out.String()
}
