// Package schema turns Go types into the checks and the descriptions of the method table.
//
// A method's parameters are ordinary Go values. Of describes one for help, the .d.ts file and MCP;
// Value.Into fills one from wire JSON, and refuses what does not fit with an error that names the
// place. Struct fields take these tags:
//
//	json:"name"          a required property
//	json:"name,omitzero" an optional one (omitempty too); undefined and null count as left out
//	enum:"left,right"    the strings allowed, also in a list
//	doc:"..."            one line for the reference
//
// Embedded structs are flattened. Numbers of an unsigned type refuse negative values.
package schema

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// Env supplies what an argument only names. The supervisor makes one for each call.
type Env interface {
	Secret(name string) (string, error)
	Path(path string) (string, error)
	Function(id int, source string) Function
}

// Custom is implemented, on the pointer, by a type that users may write in several forms.
type Custom interface {
	// Forms gives a zero value of each form, to describe the type.
	Forms() []any
	Decode(v Value) error
}

// Value is an argument, or a part of one, that has not been decoded yet.
type Value struct {
	// Raw is wire JSON without white space.
	Raw  jsontext.Value
	path string
	env  Env
}

// NewValue wraps wire JSON. Errors call it by name. Empty raw is undefined.
func NewValue(name string, raw []byte, env Env) Value {
	return Value{Raw: raw, path: name, env: env}
}

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.Raw.Kind() == '"' }

// IsNumber reports whether the value is a finite number.
func (v Value) IsNumber() bool { return v.Raw.Kind() == '0' }

// IsBoolean reports whether the value is true or false.
func (v Value) IsBoolean() bool { return v.Raw.Kind() == 't' || v.Raw.Kind() == 'f' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.Raw.Kind() == '[' }

// IsObject reports whether the value is a plain object.
func (v Value) IsObject() bool { return v.Raw.Kind() == '{' && v.Tag() == "" }

// IsUndefined reports whether the value is undefined.
func (v Value) IsUndefined() bool { return len(v.Raw) == 0 || v.Tag() == protocol.TagUndefined }

// IsNullish reports whether the value is undefined or null.
func (v Value) IsNullish() bool { return v.IsUndefined() || v.Raw.Kind() == 'n' }

// Tag is the value's wire tag, or "" for plain JSON.
func (v Value) Tag() string {
	rest, tagged := bytes.CutPrefix(v.Raw, []byte(protocol.TagPrefix+`"`))
	if !tagged {
		return ""
	}
	tag, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(tag)
}

// Member is the property of an object with this name, or undefined.
func (v Value) Member(name string) Value {
	found := v.child("."+name, nil)
	_ = v.members(func(key string, member Value) error { // what is no object has no members
		if key == name {
			found = member
		}
		return nil
	})
	return found
}

// IntoFilter is Into for an object whose every property narrows a match. One that is undefined or
// null is refused, unless it is exempt: it is most often a mistyped variable, and would match more.
func (v Value) IntoFilter(pointer any, exempt ...string) error {
	if err := v.Into(pointer); err != nil {
		return err
	}
	return v.members(func(key string, member Value) error {
		if member.IsNullish() && !slices.Contains(exempt, key) {
			return member.Invalid("is %s", member.describe()).WithHint("give it a value, or leave the property out")
		}
		return nil
	})
}

// Invalid is an invalid_argument error that starts with the value's place: "options.depth ...".
func (v Value) Invalid(format string, args ...any) *protocol.Error {
	return protocol.Errorf(protocol.CodeInvalidArgument, "%s %s", v.path, fmt.Sprintf(format, args...))
}

// Expected is the error for a value of the wrong type; want is such as "a string".
func (v Value) Expected(want string) *protocol.Error {
	got := v.describe()
	err := v.Invalid("must be %s, not %s", want, got)
	if strings.HasSuffix(got, "Promise") {
		return err.WithHint("an await is missing")
	}
	return err
}

func (v Value) describe() string {
	switch v.Tag() {
	case "":
	case protocol.TagUndefined:
		return "undefined"
	case protocol.TagNumber:
		return strings.Trim(string(v.tagged().Value), `"`)
	case protocol.TagOther:
		return v.tagged().Name
	default:
		return map[string]string{
			protocol.TagBigInt: "a BigInt", protocol.TagDate: "a Date", protocol.TagRegExp: "a RegExp",
			protocol.TagBytes: "binary data", protocol.TagMap: "a Map", protocol.TagSet: "a Set",
			protocol.TagError: "an Error", protocol.TagFunction: "a function", protocol.TagSecret: "a secret",
		}[v.Tag()]
	}
	switch {
	case v.IsUndefined():
		return "undefined"
	case v.IsString():
		return "a string"
	case v.IsArray():
		return "an array"
	case v.IsObject():
		return "an object"
	}
	return string(v.Raw)
}

func (v Value) tagged() (tagged protocol.Tagged) {
	_ = json.Unmarshal(v.Raw, &tagged, protocol.JSONOptions()) // the worker wrote it
	return tagged
}

func (v Value) child(step string, raw jsontext.Value) Value {
	return Value{Raw: raw, path: v.path + step, env: v.env}
}

// members visits an object's properties, or an array's items with an empty key.
func (v Value) members(visit func(key string, member Value) error) error {
	if !v.IsObject() && !v.IsArray() {
		return nil
	}
	// A bytes.Buffer is read in place, so the members stay slices of Raw.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(v.Raw), protocol.JSONOptions())
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	isObject := v.IsObject()
	for i := 0; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
		key, step := "", fmt.Sprintf("[%d]", i)
		if isObject {
			token, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			key = token.String()
			step = "." + key
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return v.Invalid("cannot be read: %v", err)
		}
		end := int(decoder.InputOffset())
		if err := visit(key, v.child(step, v.Raw[end-len(raw):end])); err != nil {
			return err
		}
	}
	return nil
}
