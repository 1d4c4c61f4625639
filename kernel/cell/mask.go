package cell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/grafana/sobek/ast"
)

// A mask hides syntax that a parser refuses inside a function, without moving any other byte.
// It acts only where the parser stopped, so never inside a string, a comment or a regular expression.
type mask struct {
	text    string
	imports []importDeclaration
	using   map[int]disposal // by the offset of the keyword
}

type importDeclaration struct {
	offset    int
	specifier string
	names     []importedName
}

// An importedName binds local to an export; the export "*" is the whole module.
type importedName struct{ export, local string }

const (
	identifierPattern = `[\p{L}\p{Nl}$_][\p{L}\p{N}\p{M}$_]*`
	stringPattern     = `(?:'[^'\n]*'|"[^"\n]*")`
	commentPattern    = `//[^\n]*|/\*(?s:.*?)\*/`
)

var moduleSyntax = sync.OnceValue(func() (p struct{ imports, exports, attributes, options, comment, name *regexp.Regexp }) {
	braces := `\{(?:` + commentPattern + `|[^{}/])*\}`
	p.imports = regexp.MustCompile(`^import\s*(type\s)?\s*(?:(?:(` + identifierPattern + `)\s*,?\s*)?` +
		`(?:\*\s*as\s+(` + identifierPattern + `)|(` + braces + `))?\s*\bfrom\s*)?(` + stringPattern + `)` +
		`(?:\s*(?:with|assert)\s*\{[^{}]*\})?`)
	p.exports = regexp.MustCompile(`^export\s*(?:(?:type\s*)?` + braces + `(\s*from\b)?|default\b|(\*))?`)
	p.attributes = regexp.MustCompile(`^(?:with|assert)\s*\{[^{}]*\}`)
	p.options = regexp.MustCompile(`,\s*\{\s*(?:with|assert)\s*:\s*\{[^{}]*\}[\s,]*\}[\s,]*\)$`)
	p.comment = regexp.MustCompile(commentPattern)
	p.name = regexp.MustCompile(`^(type\s+)?(` + identifierPattern + `|` + stringPattern + `)(?:\s+as\s+(` + identifierPattern + `))?$`)
	return p
})

// hideModuleSyntax takes out the import declaration or export keyword at or just before offset.
// Exporting means nothing in a cell, where every top-level name is kept anyway.
func (m *mask) hideModuleSyntax(offset int) bool {
	if start, ok := m.keywordAt(offset, "import"); ok {
		return m.hideImport(start)
	}
	start, ok := m.keywordAt(offset, "export")
	if !ok {
		return false
	}
	match := moduleSyntax().exports.FindStringSubmatch(m.text[start:])
	if match[1] != "" || match[2] != "" {
		return false
	}
	m.overwrite(start, len(match[0]), ";")
	return true
}

func (m *mask) hideImport(start int) bool {
	match := moduleSyntax().imports.FindStringSubmatch(m.text[start:])
	if match == nil {
		return false
	}
	typeOnly, defaultName, namespace, list := match[1] != "", match[2], match[3], match[4]
	declaration := importDeclaration{offset: start, specifier: strings.Trim(match[5], `'"`)}
	if defaultName != "" {
		declaration.names = append(declaration.names, importedName{"default", defaultName})
	}
	if namespace != "" {
		declaration.names = append(declaration.names, importedName{"*", namespace})
	}
	for item := range strings.SplitSeq(moduleSyntax().comment.ReplaceAllString(strings.Trim(list, "{}"), " "), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		name := moduleSyntax().name.FindStringSubmatch(item)
		switch {
		case name == nil:
			return false
		case name[1] != "": // a type
		case name[3] != "":
			declaration.names = append(declaration.names, importedName{strings.Trim(name[2], `'"`), name[3]})
		default:
			declaration.names = append(declaration.names, importedName{name[2], name[2]})
		}
	}
	if !typeOnly {
		m.imports = append(m.imports, declaration)
	}
	m.overwrite(start, len(match[0]), ";")
	return true
}

// endsInImport reports whether the text ends inside an import declaration at offset.
func (m *mask) endsInImport(offset int) bool {
	start, ok := m.keywordAt(offset, "import")
	return ok && regexp.MustCompile(`^import[^'";{}]*(\{[^{};]*(\}\s*(from\s*)?)?)?$`).MatchString(m.text[start:])
}

// hideAttributes takes out the attributes of the import that offset is in or just after: a module's type goes by its name.
func (m *mask) hideAttributes(offset int) bool {
	if offset < 0 || offset > len(m.text) {
		return false
	}
	if start, ok := m.keywordBefore(offset, "with"); ok {
		offset = start // the parser took it for a with statement
	}
	before := strings.TrimRight(m.text[:offset], " \t\n")
	if attributes := moduleSyntax().attributes.FindString(m.text[offset:]); attributes != "" && strings.LastIndexAny(before, `'"`) == len(before)-1 {
		m.overwrite(offset, len(attributes), "")
		return true
	}
	const reach = 200
	options := moduleSyntax().options.FindString(before[max(len(before)-reach, 0):])
	if options != "" {
		m.overwrite(len(before)-len(options), len(options)-len(")"), "")
	}
	return options != ""
}

// metaName stands for import.meta, which the parser takes only in a module.
const metaName = "import$meta"

func (m *mask) hideMeta(offset int) bool {
	if offset < 0 || offset > len(m.text) || !strings.HasPrefix(m.text[offset:], "import.meta") {
		return false
	}
	m.overwrite(offset, len(metaName), metaName)
	return true
}

// hideUsing turns the using keyword just before offset into const, which is as long.
func (m *mask) hideUsing(offset int) bool {
	start, ok := m.keywordBefore(offset, "using")
	if !ok || !isWordByte(m.text, offset) {
		return false
	}
	kind, end := disposeSync, start+len("using")
	if await, ok := m.keywordBefore(start, "await"); ok {
		kind, start = disposeAsync, await
	}
	if m.using == nil {
		m.using = map[int]disposal{}
	}
	m.using[start] = kind
	m.overwrite(start, end-start, "const")
	return true
}

// lift gives functions their text back, and finds the declarations that hideUsing changed.
// The text stood at offset shift of what was parsed.
func (m *mask) lift(body []ast.Statement, original string, shift int) map[ast.Node]disposal {
	found := map[ast.Node]disposal{}
	restore := func(source *string, node ast.Node) {
		if start := offsetOf(node.Idx0()) - shift; start >= 0 && strings.HasPrefix(m.text[start:], *source) {
			*source = original[start : start+len(*source)]
		}
	}
	walk(body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FunctionLiteral:
			restore(&n.Source, n)
		case *ast.ArrowFunctionLiteral:
			restore(&n.Source, n)
		case *ast.ClassLiteral:
			restore(&n.Source, n)
		case *ast.LexicalDeclaration, *ast.ForDeclaration:
			if kind, ok := m.using[offsetOf(n.Idx0())-shift]; ok {
				found[n] = kind
			}
		}
		return true
	})
	return found
}

func (m *mask) keywordAt(offset int, keyword string) (start int, ok bool) {
	if offset >= 0 && offset < len(m.text) && strings.HasPrefix(m.text[offset:], keyword) && !isWordByte(m.text, offset+len(keyword)) {
		return offset, true
	}
	return m.keywordBefore(offset, keyword)
}

func (m *mask) keywordBefore(offset int, keyword string) (start int, ok bool) {
	if offset < 0 || offset > len(m.text) {
		return 0, false
	}
	before, ok := strings.CutSuffix(strings.TrimRight(m.text[:offset], " \t"), keyword)
	return len(before), ok && !isWordByte(before, len(before)-1) && !strings.HasSuffix(before, ".")
}

// overwrite replaces n bytes with the given ones and then spaces, and keeps line breaks.
func (m *mask) overwrite(start, n int, with string) {
	text := []byte(m.text)
	for i := start; i < start+n; i++ {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
	copy(text[start:], with)
	m.text = string(text)
}

func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c >= 0x80 || c == '$' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
