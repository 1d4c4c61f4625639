package cell

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/parser"
)

const (
	wrapperOpen  = "async function cell() {\n"
	wrapperClose = "\n}"
	tooDeep      = "Maximum nesting depth exceeded" // the engine's own words
)

// A tree is a parsed cell, with positions in the text that its author wrote.
type tree struct {
	body    []ast.Statement
	vars    []*ast.VariableDeclaration
	imports []importDeclaration
	using   map[ast.Node]disposal // the const declarations that were written as using
}

// parse reads text as JavaScript or, failing that, as TypeScript.
func parse(text string, typeScript bool) (t *tree, f *flaw) {
	defer onEngineFault(func(fault *flaw) { t, f = nil, fault })
	t, asObject := parseObjectLiteral(text, typeScript)
	if t != nil {
		return t, nil
	}
	t, asStatements := parseStatements(text, typeScript)
	for _, start := range lastBraces(text, t, asStatements) {
		if joined := parseEndingInObject(text, start, typeScript); joined != nil {
			return joined, nil
		}
	}
	if asStatements != nil && asObject != nil {
		return nil, furthest(asStatements, asObject)
	}
	return t, asStatements
}

// lastBraces returns where an object might begin that ends the cell, given how it read as statements.
func lastBraces(text string, t *tree, f *flaw) (starts []int) {
	if f == nil {
		if i := lastEffective(t.body); i > 0 {
			if last, ok := t.body[i].(*ast.BlockStatement); ok {
				return []int{offsetOf(last.LeftBrace)}
			}
		}
		return nil
	}
	const attempts = 3 // each parses the cell again
	for end := min(f.offset, len(text)); len(starts) < attempts && f.message != tooDeep; {
		if end = strings.LastIndexByte(text[:max(end, 0)], '{'); end <= 0 {
			break
		}
		if before := strings.TrimRight(text[:end], " \t"); strings.HasSuffix(before, ";") || strings.HasSuffix(before, "\n") {
			starts = append(starts, end)
		}
	}
	return starts
}

// parseEndingInObject reads text as statements up to start and an object from there, or returns nil.
func parseEndingInObject(text string, start int, typeScript bool) *tree {
	object, _ := parseObjectLiteral(strings.Repeat(" ", start)+text[start:], typeScript)
	if object == nil || len(object.using) > 0 {
		return nil
	}
	t, _ := parseStatements(text[:start], typeScript)
	if t != nil {
		t.body = append(t.body, object.body...)
	}
	return t
}

// furthest picks the flaw of the reading that got further, which is the one that the author meant.
func furthest(first, second *flaw) *flaw {
	if first.incomplete || !second.incomplete && first.offset >= second.offset {
		return first
	}
	return second
}

func parseStatements(text string, typeScript bool) (*tree, *flaw) {
	if typeScript {
		return parseTypeScript(text)
	}
	t, asJS := parseJavaScript(text, sameOffset)
	if asJS == nil || asJS.message == tooDeep {
		return t, asJS
	}
	t, asTS := parseTypeScript(text)
	if asTS != nil {
		return nil, furthest(asJS, asTS)
	}
	return t, nil
}

// parseObjectLiteral reads text as one expression if it opens with a brace. Both results are nil if it must be a block.
func parseObjectLiteral(text string, typeScript bool) (*tree, *flaw) {
	start := skipTrivia(text)
	if !strings.HasPrefix(text[start:], "{") {
		return nil, nil
	}
	if regexp.MustCompile(`^\{\s*(if|while|for|switch|with)\s*\(`).MatchString(text[start:]) {
		return nil, nil // though it would also pass for an object with a method
	}
	expression := regexp.MustCompile(`;([;\s]|//[^}\n]*)*$`).ReplaceAllString(text, "")
	t, f := parseStatements("("+expression+"\n)", typeScript)
	if f != nil {
		if f.offset -= len("("); f.offset > len(expression) {
			f = endOfInput(text)
		}
		return nil, f
	}
	valid := len(t.body) == 1
	walk(t.body, func(node ast.Node) bool {
		if object, ok := node.(*ast.ObjectLiteral); ok && slices.ContainsFunc(object.Value, hasInitializer) {
			valid = false // {a = 1} is a block
		}
		return valid
	})
	if !valid {
		return nil, nil
	}
	reposition(t.body, func(offset int) int { return offset - len("(") })
	return t, nil
}

func hasInitializer(property ast.Property) bool {
	short, ok := property.(*ast.PropertyShort)
	return ok && short.Initializer != nil
}

// skipTrivia returns the offset of the first token in text.
func skipTrivia(text string) int {
	rest := text
	for {
		rest = strings.TrimLeft(rest, " \t\n")
		switch {
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			return len(text) - len(rest)
		}
	}
}

// parseJavaScript parses text, and passes every position through origin.
func parseJavaScript(text string, origin func(offset int) int) (*tree, *flaw) {
	m := mask{text: text}
	function, f := parseBody(m.text)
	for f != nil && (m.hideModuleSyntax(f.offset) || m.hideUsing(f.offset) || m.hideMeta(f.offset) || m.hideAttributes(f.offset)) {
		function, f = parseBody(m.text)
	}
	if f != nil {
		f.incomplete = f.incomplete || m.endsInImport(f.offset)
		f.offset = origin(f.offset)
		return nil, f
	}
	t := &tree{body: function.Body.List, vars: function.DeclarationList, imports: m.imports}
	if m.text != text {
		t.using = m.lift(t.body, text, len(wrapperOpen))
	}
	if !reposition(t.body, func(offset int) int { return origin(offset - len(wrapperOpen)) }) {
		return nil, &flaw{message: tooDeep}
	}
	return t, nil
}

func parseBody(text string) (*ast.FunctionLiteral, *flaw) {
	program, err := parser.ParseFile(nil, "", wrapperOpen+text+wrapperClose, 0, parser.WithDisableSourceMaps)
	var first *parser.Error
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		first = list[0]
	}
	function := program.Body[0].(*ast.FunctionDeclaration).Function
	end := offsetOf(function.Body.RightBrace) - len(wrapperOpen)
	switch {
	case end < len(text) && (first == nil || first.Offset-len(wrapperOpen) > end):
		return nil, &flaw{offset: end, message: "Unexpected token }"}
	case first == nil:
		return function, nil
	case first.Message == tooDeep:
		return nil, &flaw{offset: first.Offset - len(wrapperOpen), message: tooDeep}
	case first.Offset-len(wrapperOpen) > len(text):
		return nil, endOfInput(text)
	}
	return nil, &flaw{offset: first.Offset - len(wrapperOpen), message: first.Message}
}

func sameOffset(offset int) int { return offset }
func offsetOf(idx file.Idx) int { return int(idx) - 1 }
func idxOf(offset int) file.Idx { return file.Idx(offset + 1) }
