package schema

import (
	"go/token"
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// Handled is implemented by what a cell holds as a handle. Its Go type's name is its class.
type Handled interface{ Handle() protocol.Handle }

// property is a struct field as JavaScript sees it.
type property struct {
	reflect.StructField
	name     string
	optional bool
	enum     []string
}

var (
	properties sync.Map // reflect.Type to []property

	describing sync.Mutex
	described  = map[reflect.Type]*protocol.Type{}
)

func propertiesOf(t reflect.Type) []property {
	if known, ok := properties.Load(t); ok {
		return known.([]property)
	}
	var list []property
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "" || name == "-" {
			continue
		}
		p := property{StructField: field, name: name, optional: strings.Contains(options, "omit")}
		if enum := field.Tag.Get("enum"); enum != "" {
			p.enum = strings.Split(enum, ",")
		}
		list = append(list, p)
	}
	properties.Store(t, list)
	return list
}

// Of describes a Go type. Exported structs and Custom types keep their name.
func Of(t reflect.Type) *protocol.Type {
	describing.Lock()
	defer describing.Unlock()
	return describe(t)
}

func describe(t reflect.Type) *protocol.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if known := described[t]; known != nil {
		return known
	}
	out := &protocol.Type{}
	described[t] = out // before its parts, which may contain it

	switch zero := reflect.New(t).Interface().(type) {
	case *Value, *jsontext.Value, *JSON, *any:
		out.Kind = protocol.KindAny
	case *RegExp:
		out.Kind = protocol.KindRegExp
	case *Function:
		out.Kind = protocol.KindFunction
	case *[]byte:
		out.Kind = protocol.KindBytes
	case *Secret, Handled:
		out.Kind, out.Name = protocol.KindHandle, t.Name()
	case Custom:
		out.Kind, out.Name = protocol.KindUnion, publicName(t)
		for _, form := range zero.Forms() {
			out.Forms = append(out.Forms, describe(reflect.TypeOf(form)))
		}
	default:
		describeKind(t, out)
	}
	return out
}

func describeKind(t reflect.Type, out *protocol.Type) {
	switch t.Kind() {
	case reflect.String:
		out.Kind = protocol.KindString
	case reflect.Bool:
		out.Kind = protocol.KindBoolean
	case reflect.Slice, reflect.Array:
		out.Kind, out.Elem = protocol.KindArray, describe(t.Elem())
	case reflect.Map:
		out.Kind, out.Elem = protocol.KindRecord, describe(t.Elem())
	case reflect.Interface:
		out.Kind = protocol.KindAny
	case reflect.Struct:
		out.Kind, out.Name = protocol.KindObject, publicName(t)
		for _, p := range propertiesOf(t) {
			out.Fields = append(out.Fields, protocol.Field{
				Name: p.name, Doc: p.Tag.Get("doc"), Type: withEnum(describe(p.Type), p.enum), Optional: p.optional,
			})
		}
	default:
		out.Kind = protocol.KindNumber
	}
}

// withEnum copies t with its strings narrowed to enum.
func withEnum(t *protocol.Type, enum []string) *protocol.Type {
	if t == nil || enum == nil {
		return t
	}
	narrowed := &protocol.Type{Kind: t.Kind, Elem: withEnum(t.Elem, enum)}
	if t.Kind == protocol.KindString {
		narrowed.Enum = enum
	}
	for _, form := range t.Forms {
		narrowed.Forms = append(narrowed.Forms, withEnum(form, enum))
	}
	return narrowed
}

func publicName(t reflect.Type) string {
	if token.IsIdentifier(t.Name()) && token.IsExported(t.Name()) {
		return t.Name()
	}
	return ""
}
