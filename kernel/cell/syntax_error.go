package cell

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/grafana/sobek/file"
	"github.com/mattn/go-runewidth"
)

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 60

// A SyntaxError says why a cell does not compile, and where.
type SyntaxError struct {
	Message      string
	Name         string
	Line, Column int    // from 1; the column counts characters
	Excerpt      string // the line, and under it a caret
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("SyntaxError: %s\n    at %s:%d:%d\n%s", e.Message, e.Name, e.Line, e.Column, e.Excerpt)
}

// A flaw is a syntax error at a byte offset of the text being parsed.
type flaw struct {
	offset     int
	message    string
	incomplete bool
}

// onEngineFault, when deferred, makes a flaw of a panic. The engine has some for invalid source, such
// as a yield* of nothing, and the supervisor and the terminal parse cells too.
func onEngineFault(report func(*flaw)) {
	if fault := recover(); fault != nil {
		report(&flaw{message: fmt.Sprintf("The engine cannot compile this code, which is most likely invalid (%v)", fault)})
	}
}

func endOfInput(text string) *flaw {
	return &flaw{offset: len(strings.TrimRight(text, " \t\n")), message: "Unexpected end of input", incomplete: true}
}

func (f *flaw) in(src *file.File) *SyntaxError {
	text := src.Source()
	offset := min(max(f.offset, 0), len(text))
	position := src.Position(offset)
	before := text[max(offset-position.Column+1, 0):offset]
	after, _, _ := strings.Cut(text[offset:], "\n")
	return &SyntaxError{
		Message: f.message,
		Name:    src.Name(),
		Line:    position.Line,
		Column:  utf8.RuneCountInString(before) + 1,
		Excerpt: excerpt(before, after),
	}
}

func excerpt(before, after string) string {
	if runes := []rune(before); len(runes) > excerptReach {
		before = "..." + string(runes[len(runes)-excerptReach:])
	}
	if runes := []rune(after); len(runes) > excerptReach {
		after = string(runes[:excerptReach]) + "..."
	}
	before = strings.ReplaceAll(before, "\t", "    ")
	return before + after + "\n" + strings.Repeat(" ", runewidth.StringWidth(before)) + "^"
}
