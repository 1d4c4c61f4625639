package help

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// Reference is docs/reference.md: every method, then the types that they mention.
func (m *Manual) Reference() string {
	var text strings.Builder
	text.WriteString("<!-- Generated from the method table by go generate. Do not edit. -->\n\n# API reference\n\n" +
		"`help('Tab.act')` in a cell and `tabrepl help Tab.act` print the same entries, and\n" +
		"[tabrepl.d.ts](../tabrepl.d.ts) has them as TypeScript. Each example runs with `tab` open on the demo shop.\n\n")
	for _, section := range m.sections() {
		fmt.Fprintf(&text, "- **%s**:", section.name)
		for _, method := range section.methods {
			anchor := strings.ToLower(strings.ReplaceAll(method.Name, ".", ""))
			fmt.Fprintf(&text, " [%s](#%s)", strings.TrimPrefix(method.Name, section.name+"."), anchor)
		}
		text.WriteString("\n")
	}
	p := m.types.printer()
	for _, section := range m.sections() {
		fmt.Fprintf(&text, "\n## %s\n", section.name)
		for _, method := range section.methods {
			fmt.Fprintf(&text, "\n### %s\n\n%s\n\n```\n%s\n```\n\n```js\n%s\n```\n", method.Name, prose(method.Doc), p.signature(method), method.Example)
		}
	}
	text.WriteString("\n## Types\n")
	for i := 0; i < len(p.mentioned); i++ { // the list grows as types mention others
		name := p.mentioned[i]
		at := slices.IndexFunc(m.types.order, func(t *protocol.Type) bool { return m.types.names[t] == name })
		fmt.Fprintf(&text, "\n### %s\n\n```\n%s\n```\n", name, p.expanded(m.types.order[at], ""))
	}
	return text.String()
}

// prose keeps plain text from reading as Markdown.
func prose(text string) string {
	return strings.NewReplacer("<", `\<`, "*", `\*`).Replace(text)
}
