package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// maxDepth bounds recursive parameters, such as a target within a target.
const maxDepth = 64

// Into checks the value against the type that pointer points to, and stores it there.
func (v Value) Into(pointer any) error {
	switch out := pointer.(type) {
	case Custom:
		return out.Decode(v)
	case *Value:
		*out = v
	case *jsontext.Value:
		*out = v.Raw
	case *any:
		var strict JSON
		if err := strict.Decode(v); err != nil {
			return err
		}
		return v.leaf(out, "JSON")
	case *Path:
		return v.fencedPath(out)
	case *RegExp:
		if v.Tag() != protocol.TagRegExp {
			return v.Expected("a RegExp")
		}
		tagged := v.tagged()
		*out = RegExp{Source: tagged.Source, Flags: tagged.Flags}
	case *Function:
		if v.Tag() != protocol.TagFunction {
			return v.Expected("a function")
		}
		tagged := v.tagged()
		*out = v.env.Function(tagged.ID, tagged.Source)
	case *Secret:
		if v.Tag() != protocol.TagSecret {
			return v.Expected("a secret")
		}
		var err error
		out.Name = v.tagged().Name
		out.Value, err = v.env.Secret(out.Name)
		return err
	case *[]byte:
		if v.Tag() != protocol.TagBytes {
			return v.Expected("binary data")
		}
		return json.Unmarshal(v.tagged().Value, out)
	default:
		return v.byKind(reflect.ValueOf(pointer).Elem())
	}
	return nil
}

func (v Value) byKind(out reflect.Value) error {
	pointer := out.Addr().Interface()
	switch {
	case out.Kind() == reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		return v.Into(out.Interface())
	case out.Kind() == reflect.Struct:
		return v.object(out)
	case out.Kind() == reflect.Slice:
		return v.array(out)
	case out.Kind() == reflect.Map:
		return v.record(out)
	case out.Kind() == reflect.Bool:
		return v.leaf(pointer, "true or false")
	case out.CanInt():
		return v.leaf(pointer, "a whole number")
	case out.CanUint():
		return v.leaf(pointer, "a whole number, 0 or more")
	case out.CanFloat():
		return v.leaf(pointer, "a number")
	}
	return v.leaf(pointer, "a string")
}

func (v Value) leaf(pointer any, want string) error {
	_, isAny := pointer.(*any)
	if v.IsNullish() && !isAny || json.Unmarshal(v.Raw, pointer, protocol.JSONOptions()) != nil {
		return v.Expected(want)
	}
	return nil
}

func (v Value) fencedPath(out *Path) error {
	var given string
	if err := v.leaf(&given, "a path"); err != nil {
		return err
	}
	path, err := v.env.Path(given)
	*out = Path(path)
	return err
}

func (v Value) array(out reflect.Value) error {
	if !v.IsArray() {
		return v.Expected("an array")
	}
	out.Set(reflect.MakeSlice(out.Type(), 0, 0))
	return v.members(func(_ string, item Value) error {
		out.Set(reflect.Append(out, reflect.Zero(out.Type().Elem())))
		return item.Into(out.Index(out.Len() - 1).Addr().Interface())
	})
}

func (v Value) record(out reflect.Value) error {
	if !v.IsObject() {
		return v.Expected("an object")
	}
	out.Set(reflect.MakeMap(out.Type()))
	return v.members(func(key string, member Value) error {
		if member.IsUndefined() {
			return nil
		}
		item := reflect.New(out.Type().Elem())
		err := member.Into(item.Interface())
		out.SetMapIndex(reflect.ValueOf(key).Convert(out.Type().Key()), item.Elem())
		return err
	})
}

// suggestProperty knows, from a field's "aka" tag, what other tools call it.
func suggestProperty(key string, fields map[string]property) string {
	for name, field := range fields {
		if slices.Contains(strings.Fields(field.Tag.Get("aka")), key) {
			key = name
		}
	}
	return protocol.Suggest(key, slices.Sorted(maps.Keys(fields)))
}

func (v Value) object(out reflect.Value) error {
	if !v.IsObject() {
		return v.Expected("an object")
	}
	if strings.Count(v.path, ".") > maxDepth {
		return protocol.Errorf(protocol.CodeInvalidArgument, "an argument is nested more than %d deep", maxDepth)
	}
	fields := map[string]property{}
	for _, field := range propertiesOf(out.Type()) {
		fields[field.name] = field
	}
	given := map[string]bool{}
	err := v.members(func(key string, member Value) error {
		field, known := fields[key]
		if !known {
			return v.Invalid("has no property %q", key).WithHint("%s", suggestProperty(key, fields))
		}
		// To a field that takes any JSON, null is a value.
		if member.IsUndefined() || member.IsNullish() && Of(field.Type).Kind != protocol.KindAny {
			return nil
		}
		given[key] = true
		value := out.FieldByIndex(field.Index)
		if err := member.Into(value.Addr().Interface()); err != nil {
			return err
		}
		return member.oneOf(value, field.enum)
	})
	if err != nil {
		return err
	}
	for _, field := range propertiesOf(out.Type()) {
		if !field.optional && !given[field.name] {
			return v.Invalid("needs the property %q", field.name)
		}
	}
	return nil
}

func (v Value) oneOf(value reflect.Value, enum []string) error {
	if enum == nil {
		return nil
	}
	value = reflect.Indirect(value)
	if value.Kind() == reflect.Slice {
		for i := range value.Len() {
			if err := v.oneOf(value.Index(i), enum); err != nil {
				return err
			}
		}
		return nil
	}
	if word := value.String(); !slices.Contains(enum, word) {
		return v.Invalid("cannot be %q", word).WithHint("%s", protocol.Suggest(word, enum))
	}
	return nil
}
