package help

import (
	"fmt"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// summary is the first sentence of a method's text, which stands alone.
func summary(method protocol.Method) string {
	if first, _, more := strings.Cut(method.Doc, ". "); more {
		return first + "."
	}
	return method.Doc
}

// call is a method as a cell calls it: "tab.goto(url, options?)".
func call(method protocol.Method) string {
	var params []string
	for _, param := range method.Params {
		params = append(params, param.Name+optionalMark(param))
	}
	return fmt.Sprintf("%s%s(%s)", strings.ToLower(method.Name[:1]), method.Name[1:], strings.Join(params, ", "))
}

func optionalMark(field protocol.Field) string {
	if field.Optional {
		return "?"
	}
	return ""
}

func (m *Manual) list(methods []protocol.Method) string {
	var text strings.Builder
	for _, method := range methods {
		fmt.Fprintf(&text, "%s  %s\n", call(method), summary(method))
	}
	return text.String()
}

func (m *Manual) describe(method protocol.Method) string {
	printer := m.types.printer()
	text := printer.signature(method) + "\n" + method.Doc + "\n"
	if method.Example != "" {
		text += "Example: " + strings.ReplaceAll(method.Example, "\n", "\n  ") + "\n"
	}
	if len(printer.mentioned) > 0 {
		text += "More help on: " + strings.Join(printer.mentioned, ", ") + "\n"
	}
	return text
}

// signature is the call, then a line or a block for each parameter and for the result.
func (p *printer) signature(method protocol.Method) string {
	text := call(method)
	if !method.Sync {
		text = "await " + text
	}
	for _, param := range method.Params {
		text += "\n  " + param.Name + ": " + p.expanded(param.Type, "  ")
	}
	if method.Result.Kind != protocol.KindVoid {
		text += "\n  gives " + p.result(method.Result)
	}
	return text
}

// result is on one line, as its fields mostly explain themselves.
func (p *printer) result(t *protocol.Type) string {
	if t.Kind == protocol.KindArray && t.Elem.Kind == protocol.KindObject {
		return p.body(t.Elem) + "[]"
	}
	return p.body(t)
}
