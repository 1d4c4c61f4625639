package help

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// member is a method, or an object that holds some, such as browser.tabs.
type member struct {
	name    string
	method  *protocol.Method
	members []*member
}

func (m *member) child(name string) *member {
	at := slices.IndexFunc(m.members, func(child *member) bool { return child.name == name })
	if at < 0 {
		at, m.members = len(m.members), append(m.members, &member{name: name})
	}
	return m.members[at]
}

// Declarations is tabrepl.d.ts: the types in the namespace tabrepl, and the globals.
func (m *Manual) Declarations() string {
	root := &member{}
	for i, method := range m.methods {
		at := root
		for name := range strings.SplitSeq(method.Name, ".") {
			at = at.child(name)
		}
		at.method = &m.methods[i]
	}
	p := &printer{types: m.types, declaring: true}
	var text strings.Builder
	text.WriteString("// Code generated from the method table by go generate. DO NOT EDIT.\n\ndeclare namespace tabrepl {\n")
	for _, class := range m.types.classes {
		fmt.Fprintf(&text, "  interface %s {\n    readonly id: string\n    readonly name: string\n%s  }\n", class, p.members(root.child(class), "    "))
	}
	for _, t := range m.types.order {
		fmt.Fprintf(&text, "  type %s = %s\n", m.types.names[t], p.expanded(t, "  "))
	}
	root.members = slices.DeleteFunc(root.members, func(global *member) bool { return slices.Contains(m.types.classes, global.name) })
	fmt.Fprintf(&text, "  interface Globals {\n%s  }\n}\n\n", p.members(root, "    "))
	for _, global := range root.members {
		fmt.Fprintf(&text, "declare var %s: tabrepl.Globals['%[1]s']\n", global.name)
	}
	text.WriteString("/** The values given with --param. */\ndeclare var params: {[name: string]: string}\n")
	return text.String()
}

func (p *printer) members(parent *member, indent string) string {
	var text strings.Builder
	for _, m := range parent.members {
		name := m.name
		if name == "new" {
			name = "'new'" // or it would declare a constructor
		}
		switch {
		case m.members != nil:
			fmt.Fprintf(&text, "%s%s: {\n", indent, name)
			if m.method != nil {
				text.WriteString(p.declare("", m.method, indent+"  "))
			}
			fmt.Fprintf(&text, "%s%s}%s\n", p.members(m, indent+"  "), indent, savedMembers(m))
		default:
			text.WriteString(p.declare(name, m.method, indent))
		}
	}
	return text.String()
}

// savedMembers opens sites up to the helpers, which only the user's folders know.
func savedMembers(m *member) string {
	if m.name == "sites" {
		return " & {[site: string]: any}"
	}
	return ""
}

func (p *printer) declare(name string, method *protocol.Method, indent string) string {
	result := p.reference(method.Result)
	if !method.Sync {
		result = "Promise<" + result + ">"
	}
	doc := comment(method.Doc+"\n@example\n"+method.Example, indent)
	// TypeScript allows no required parameter after an optional one, so that takes two forms.
	signature := func(params []protocol.Field) string {
		list := join(params, ", ", func(f protocol.Field) string { return p.field(f, p.reference(f.Type)) })
		return fmt.Sprintf("%s%s%s(%s): %s\n", doc, indent, name, list, result)
	}
	if len(method.Params) > 1 && method.Params[0].Optional && !method.Params[1].Optional {
		whole := slices.Clone(method.Params)
		whole[0].Optional = false
		return signature(whole) + signature(whole[1:])
	}
	return signature(method.Params)
}

func comment(text, indent string) string {
	text = strings.ReplaceAll(text, "*/", `*\/`)
	if !strings.Contains(text, "\n") {
		return indent + "/** " + text + " */\n"
	}
	return indent + "/**\n" + indent + " * " + strings.ReplaceAll(text, "\n", "\n"+indent+" * ") + "\n" + indent + " */\n"
}
