package schema

import (
	"bytes"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// RegExp is a JavaScript regular expression.
type RegExp struct {
	Source string `json:"source"`
	Flags  string `json:"flags"`
}

// Pattern is a string or a RegExp.
type Pattern struct {
	Text   string  `json:"text,omitzero"`
	RegExp *RegExp `json:"regexp,omitzero"`
}

// Forms implements Custom.
func (*Pattern) Forms() []any { return []any{"", RegExp{}} }

// Decode implements Custom.
func (p *Pattern) Decode(v Value) error {
	switch {
	case v.IsString():
		return v.Into(&p.Text)
	case v.Tag() == protocol.TagRegExp:
		return v.Into(&p.RegExp)
	}
	return v.Expected("a string or a RegExp")
}

// String writes the pattern as it would stand in a cell.
func (p Pattern) String() string {
	if p.RegExp != nil {
		return "/" + p.RegExp.Source + "/" + p.RegExp.Flags
	}
	return fmt.Sprintf("%q", p.Text)
}

// Secret is the value behind a secret('NAME') handle.
type Secret struct{ Name, Value string }

// Text is what goes into a field or a header: a string, a number, or a secret's value.
type Text struct {
	Value string
	// Secret is the name of the secret that Value came from, if any.
	Secret string
}

// Forms implements Custom.
func (*Text) Forms() []any { return []any{"", 0, Secret{}} }

// Decode implements Custom.
func (t *Text) Decode(v Value) error {
	switch {
	case v.IsString():
		return v.Into(&t.Value)
	case v.IsNumber():
		t.Value = string(v.Raw)
		return nil
	case v.Tag() == protocol.TagSecret:
		var secret Secret
		err := v.Into(&secret)
		*t = Text{Value: secret.Value, Secret: secret.Name}
		return err
	}
	return v.Expected("a string")
}

// Path is an absolute path inside the file fence.
type Path string

// Function is a function of the cell's. Invoke and Release are set when the method has Callbacks.
type Function struct {
	Source string
	// Invoke calls it in the worker with arguments that marshal to JSON, and awaits its result.
	Invoke func(ctx context.Context, args ...any) (Value, error)
	// Release lets the worker forget it.
	Release func()
}

// List is a list that may be written as its only item.
type List[T any] []T

// Forms implements Custom.
func (*List[T]) Forms() []any { return []any{new(T), []T{}} }

// Decode implements Custom.
func (l *List[T]) Decode(v Value) error {
	if v.IsArray() {
		return v.Into((*[]T)(l))
	}
	*l = make([]T, 1)
	return v.Into(&(*l)[0])
}

// JSON is an argument that must be strict JSON: whatever JSON would lose is refused.
// For wire JSON as it is, in an argument or a result, use jsontext.Value.
type JSON jsontext.Value

// Forms implements Custom.
func (*JSON) Forms() []any { return []any{jsontext.Value{}} }

// Decode implements Custom.
func (j *JSON) Decode(v Value) error {
	*j = JSON(v.Raw)
	at := bytes.Index(v.Raw, []byte(protocol.TagPrefix))
	if at < 0 {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(v.Raw), protocol.JSONOptions())
	for decoder.InputOffset() <= int64(at) {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	for step := range decoder.StackPointer().Tokens() {
		v.path += "." + step
	}
	v.Raw, _ = jsontext.NewDecoder(bytes.NewReader(v.Raw[at:]), protocol.JSONOptions()).ReadValue()
	return v.Invalid("is %s, which JSON cannot carry", v.describe()).
		WithHint("pass only strings, finite numbers, booleans, null, arrays and plain objects")
}

// MarshalJSONTo writes the value as it came.
func (j JSON) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, jsontext.Value(j))
}
