package help

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// shortType is the length up to which help spells a named type out where it is used.
const shortType = 70

// types holds the types that go by a name: those that have one and contain an object.
type types struct {
	names map[*protocol.Type]string
	order []*protocol.Type
	// classes are the names of handles.
	classes []string
}

func collectTypes(methods []protocol.Method) *types {
	ts := &types{names: map[*protocol.Type]string{}}
	for _, method := range methods {
		ts.addClass(method.Class())
	}
	seen := map[*protocol.Type]bool{}
	for _, method := range methods {
		ts.visit(&protocol.Type{Fields: method.Params, Elem: method.Result}, seen)
	}
	return ts
}

func (ts *types) addClass(name string) {
	if name != "" && !slices.Contains(ts.classes, name) {
		ts.classes = append(ts.classes, name)
	}
}

func (ts *types) visit(t *protocol.Type, seen map[*protocol.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	if t.Kind == protocol.KindHandle {
		ts.addClass(t.Name)
	} else if t.Name != "" && hasFields(t) {
		// Go packages may each have a type of the same name.
		name := t.Name
		for n := 2; ts.taken(name); n++ {
			name = t.Name + strconv.Itoa(n)
		}
		ts.names[t], ts.order = name, append(ts.order, t)
	}
	ts.visit(t.Elem, seen)
	for _, form := range t.Forms {
		ts.visit(form, seen)
	}
	for _, field := range t.Fields {
		ts.visit(field.Type, seen)
	}
}

func (ts *types) taken(name string) bool {
	return slices.Contains(ts.classes, name) || slices.ContainsFunc(ts.order, func(t *protocol.Type) bool { return ts.names[t] == name })
}

func hasFields(t *protocol.Type) bool {
	return t.Kind == protocol.KindObject || slices.ContainsFunc(t.Forms, hasFields)
}

// printer writes types in TypeScript.
type printer struct {
	*types
	// declaring makes it valid in a .d.ts file, at the cost of brevity.
	declaring bool
	// measuring keeps every name, to tell how long one type is by itself.
	measuring bool
	// mentioned are the names that it wrote in place of a type.
	mentioned []string
}

func (ts *types) printer() *printer { return &printer{types: ts} }

// reference is a type's name if it has one, and else its body. In help, a short body beats a name.
func (p *printer) reference(t *protocol.Type) string {
	name := p.names[t]
	if name == "" {
		return p.body(t)
	}
	if !p.declaring && !p.measuring {
		alone := &printer{types: p.types, measuring: true}
		if body := alone.body(t); len(body) <= shortType && alone.mentioned == nil {
			return body
		}
	}
	if !slices.Contains(p.mentioned, name) {
		p.mentioned = append(p.mentioned, name)
	}
	return name
}

// body spells a type out on one line.
func (p *printer) body(t *protocol.Type) string {
	switch t.Kind {
	case protocol.KindHandle:
		return t.Name
	case protocol.KindArray:
		if len(t.Elem.Enum) > 1 || t.Elem.Kind == protocol.KindUnion && p.names[t.Elem] == "" {
			return "(" + p.reference(t.Elem) + ")[]"
		}
		return p.reference(t.Elem) + "[]"
	case protocol.KindRecord:
		return "{[key: string]: " + p.reference(t.Elem) + "}"
	case protocol.KindObject:
		return "{" + join(t.Fields, ", ", func(f protocol.Field) string { return p.field(f, p.reference(f.Type)) }) + "}"
	case protocol.KindUnion:
		return join(t.Forms, " | ", p.reference)
	case protocol.KindFunction:
		if p.declaring {
			return "((...args: any[]) => any)" // unlike Function, it gives a callback's parameters a type
		}
	default:
	}
	if len(t.Enum) > 0 {
		return "'" + strings.Join(t.Enum, "' | '") + "'"
	}
	return string(t.Kind)
}

// expanded spells an object out with a field and its text on each line. A named union, such as
// Target, stays a name among parameters: it is long, and many methods share it.
func (p *printer) expanded(t *protocol.Type, indent string) string {
	switch {
	case t.Kind == protocol.KindUnion && (p.names[t] == "" || indent == "" || p.declaring):
		return join(t.Forms, " | ", func(form *protocol.Type) string { return p.expanded(form, indent) })
	case t.Kind != protocol.KindObject || len(t.Fields) == 0:
		return p.reference(t)
	}
	var text strings.Builder
	for _, f := range t.Fields {
		line := indent + "  " + p.field(f, p.reference(f.Type))
		switch {
		case f.Doc == "":
		case p.declaring:
			line = comment(f.Doc, indent+"  ") + line
		default:
			line += "  // " + f.Doc
		}
		text.WriteString(line + "\n")
	}
	return "{\n" + text.String() + indent + "}"
}

func (p *printer) field(f protocol.Field, typeText string) string {
	name := f.Name
	if strings.Contains(name, "-") {
		name = strconv.Quote(name)
	}
	return fmt.Sprintf("%s%s: %s", name, optionalMark(f), typeText)
}

func join[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
