package inspect

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// A style is the terminal's codes for turning a colour on and off.
type style struct{ on, off int }

var (
	special   = style{36, 39}
	numeric   = style{33, 39}
	textual   = style{32, 39}
	faint     = style{90, 39}
	bold      = style{1, 22}
	dateStyle = style{35, 39}
	pattern   = style{31, 39}
)

func styleNamed(kind string) style {
	return map[string]style{
		"special": special, "number": numeric, "bigint": numeric, "boolean": numeric, "undefined": faint,
		"null": bold, "string": textual, "symbol": textual, "date": dateStyle, "regexp": pattern,
	}[kind]
}

func (p *printer) paint(s style, text string) string {
	if !p.Colors || s.on == 0 {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[%dm", s.on, text, s.off)
}

func (p *printer) primitive(v sobek.Value) string {
	switch engine.KindOf(v) {
	case engine.Undefined:
		return p.paint(faint, "undefined")
	case engine.Null:
		return p.paint(bold, "null")
	case engine.String:
		return p.string(v.(sobek.String))
	case engine.Symbol:
		return p.paint(textual, symbolText(v))
	}
	return p.paint(numeric, numberText(v))
}

// numberText also serves a BigInt or a boolean.
func numberText(v sobek.Value) string {
	switch {
	case sobek.IsBigInt(v):
		return v.String() + "n"
	case sobek.IsNumber(v) && v.ToFloat() == 0 && math.Signbit(v.ToFloat()):
		return "-0"
	}
	return v.String()
}

func symbolText(symbol sobek.Value) string { return "Symbol(" + escape(symbol.String(), 0) + ")" }

func (p *printer) string(s sobek.String) string {
	trailer := ""
	if more := s.Length() - max(p.MaxStringLength, 0); more > 0 {
		s, trailer = s.Substring(0, s.Length()-more), "... "+protocol.Counted(more, "more character")
	}
	text := engine.Text(s)
	const shortest = 16
	if p.Compact == Unlimited || s.Length() <= shortest || s.Length() <= p.BreakLength-p.indent-4 {
		return p.paint(textual, quote(text)) + trailer
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, p.paint(textual, quote(line)))
	}
	return strings.Join(lines, " +\n"+strings.Repeat(" ", p.indent+2)) + trailer
}

// quote picks the quotation mark that needs no escaping.
func quote(text string) string {
	mark := '\''
	switch {
	case !strings.Contains(text, "'"):
	case !strings.Contains(text, `"`):
		mark = '"'
	case !strings.Contains(text, "`") && !strings.Contains(text, "${"):
		mark = '`'
	}
	return string(mark) + escape(text, mark) + string(mark)
}

func escape(text string, mark rune) string {
	var out strings.Builder
	for text != "" {
		r, size := engine.DecodeRune(text)
		switch short := strings.IndexRune("\b\t\n\f\r\\", r); {
		case short >= 0:
			out.WriteString(`\` + `btnfr\`[short:short+1])
		case r < ' ' || r >= 0x7F && r <= 0x9F:
			fmt.Fprintf(&out, `\x%02X`, r)
		case utf16.IsSurrogate(r):
			fmt.Fprintf(&out, `\u%x`, r)
		case r == mark:
			out.WriteString(`\` + string(mark))
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

func (p *printer) key(property engine.Property) string {
	switch {
	case property.Symbol != nil:
		return "[" + p.paint(textual, symbolText(property.Symbol)) + "]"
	case property.Name == "__proto__":
		return "['__proto__']"
	case !property.Enumerable:
		return "[" + escape(property.Name, 0) + "]"
	case isWord(property.Name):
		return property.Name
	}
	return p.paint(textual, quote(property.Name))
}

func isWord(name string) bool {
	for i := range len(name) {
		if c := name[i]; c != '_' && (c|0x20)-'a' > 'z'-'a' && (i == 0 || c-'0' > 9) {
			return false
		}
	}
	return name != ""
}
