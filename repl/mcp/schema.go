package mcp

import (
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

type object = map[string]any

// schemaWriter writes JSON Schemas. It spells each named type out once, and remembers where. Later
// uses point there in words, which costs few tokens, and many clients cannot follow a $ref.
type schemaWriter struct {
	tool    string
	written map[*protocol.Type]string
}

func (w schemaWriter) object(fields []protocol.Field) object {
	properties, required := object{}, []string{}
	for _, field := range fields {
		property := w.of(field.Type, field.Name)
		if property == nil {
			continue
		}
		if described, _ := property["description"].(string); field.Doc != "" {
			property["description"] = strings.TrimSuffix(field.Doc+". "+described, ". ")
		}
		properties[field.Name] = property
		if !field.Optional {
			required = append(required, field.Name)
		}
	}
	out := object{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		out["required"] = required
	}
	return out
}

// of gives nil for what JSON cannot carry, such as a function.
func (w schemaWriter) of(t *protocol.Type, name string) object {
	if first, written := w.written[t]; written {
		if t.Kind == protocol.KindUnion {
			return object{"anyOf": []object{{"type": "string"}, {"type": "object"}}, "description": "Same form as " + first}
		}
		return object{"type": "object", "description": "Same form as " + first}
	}
	if t.Name != "" && objectForm(t) != nil {
		w.written[t] = w.tool + "'s " + name
	}
	switch t.Kind {
	case protocol.KindAny:
		return object{}
	case protocol.KindString, protocol.KindNumber, protocol.KindBoolean:
		if t.Enum != nil {
			return object{"type": t.Kind, "enum": t.Enum}
		}
		return object{"type": t.Kind}
	case protocol.KindObject:
		return w.object(t.Fields)
	case protocol.KindArray:
		if items := w.of(t.Elem, name); items != nil {
			return object{"type": "array", "items": items}
		}
	case protocol.KindRecord:
		if values := w.of(t.Elem, name); values != nil {
			return object{"type": "object", "additionalProperties": values}
		}
	case protocol.KindUnion:
		return w.union(t.Forms, name)
	default:
	}
	return nil
}

func (w schemaWriter) union(forms []*protocol.Type, name string) object {
	var schemas []object
	for _, form := range forms {
		if schema := w.of(form, name); schema != nil {
			schemas = append(schemas, schema)
		}
	}
	switch len(schemas) {
	case 0:
		return nil
	case 1:
		return schemas[0]
	}
	return object{"anyOf": schemas}
}

// objectForm is the type itself if it is an object, the first object in a union, or nil.
func objectForm(t *protocol.Type) *protocol.Type {
	if t.Kind == protocol.KindObject {
		return t
	}
	for _, form := range t.Forms {
		if found := objectForm(form); found != nil {
			return found
		}
	}
	return nil
}
