package cell

import (
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// maxBrackets is the engine's limit on nesting. esbuild has none, and overflows the stack instead.
const maxBrackets = 10_000

// parseTypeScript has esbuild remove the types and nothing else, so each function's text can still run in a page.
func parseTypeScript(text string) (*tree, *flaw) {
	m := mask{text: text}
	result, f := stripTypes(wrapperOpen, m.text, wrapperClose)
	for f != nil && m.hideModuleSyntax(f.offset) {
		result, f = stripTypes(wrapperOpen, m.text, wrapperClose)
	}
	if f != nil && f.incomplete {
		if _, unclosed := stripTypes(wrapperOpen, m.text, ""); unclosed == nil {
			f = &flaw{offset: strings.LastIndexByte(text, '}'), message: "Unexpected token }"}
		}
	}
	if f != nil {
		return nil, f
	}
	head := strings.IndexByte(result.code, '\n') + 1
	tail := strings.LastIndexByte(result.code, '}')
	t, f := parseJavaScript(result.code[head:max(head, tail)], func(offset int) int { return result.origin(head + offset) })
	if f != nil {
		return nil, f
	}
	t.imports = m.imports
	return t, nil
}

// stripped is TypeScript without its types.
type stripped struct {
	code   string
	origin func(offset int) int // from an offset in code to one in the TypeScript
}

func stripTypes(opening, text, closing string) (stripped, *flaw) {
	if offset := tooDeepAt(text); offset >= 0 {
		return stripped{}, &flaw{offset: offset, message: tooDeep}
	}
	input := opening + text + closing
	result := api.Transform(input, api.TransformOptions{
		Loader:         api.LoaderTS,
		Target:         api.ESNext,
		Charset:        api.CharsetUTF8,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
		LogLevel:       api.LogLevelSilent,
	})
	before := newGrid(input)
	if len(result.Errors) > 0 {
		first, offset := result.Errors[0], 0
		if first.Location != nil {
			offset = before.offset(first.Location.Line, 0) + first.Location.Column - len(opening)
		}
		if offset > len(text) {
			return stripped{}, endOfInput(text)
		}
		return stripped{}, &flaw{offset: offset, message: first.Text}
	}
	if len(result.Code) == 0 {
		return stripped{origin: sameOffset}, nil
	}
	positions, err := sourcemap.Parse("", result.Map)
	if err != nil {
		return stripped{}, &flaw{message: "reading the positions of TypeScript: " + err.Error()}
	}
	after := newGrid(string(result.Code))
	return stripped{code: string(result.Code), origin: func(offset int) int {
		_, _, line, column, _ := positions.Source(after.position(offset))
		return before.offset(line, column) - len(opening)
	}}, nil
}

func tooDeepAt(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			if depth++; depth > maxBrackets {
				return i
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return -1
}

// A grid converts between byte offsets and the positions of a source map: lines from 1, UTF-16 columns from 0.
type grid struct {
	units []int // the byte offset of each UTF-16 unit, and of the end
	lines []int // the first unit of each line
}

func newGrid(text string) grid {
	g := grid{lines: []int{0}}
	for offset, r := range text {
		for range max(utf16.RuneLen(r), 1) {
			g.units = append(g.units, offset)
		}
		if r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' {
			g.lines = append(g.lines, len(g.units))
		}
	}
	g.units = append(g.units, len(text))
	return g
}

func (g grid) position(offset int) (line, column int) {
	unit := sort.SearchInts(g.units, offset)
	line = sort.SearchInts(g.lines, unit+1)
	return line, unit - g.lines[line-1]
}

func (g grid) offset(line, column int) int {
	line = min(max(line, 1), len(g.lines))
	return g.units[min(g.lines[line-1]+column, len(g.units)-1)]
}
