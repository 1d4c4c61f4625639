package sites

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// param is one parameter of a helper: written as its type alone, or as these fields.
type param struct {
	Type        string           `json:"type"`
	Description string           `json:"description"`
	Enum        []jsontext.Value `json:"enum"`
	Default     jsontext.Value   `json:"default"`
	Optional    bool             `json:"optional"`
	Required    *bool            `json:"required"`
	// The rest are JSON Schema's.
	Items   *param   `json:"items"`
	Minimum *float64 `json:"minimum"`
	Maximum *float64 `json:"maximum"`

	name string
}

// accepts tells for each type whether a value is of it.
func accepts() map[string]func(schema.Value) bool {
	return map[string]func(schema.Value) bool{
		"string":  func(v schema.Value) bool { return v.IsString() || v.Tag() == protocol.TagSecret },
		"number":  schema.Value.IsNumber,
		"integer": func(v schema.Value) bool { return v.IsNumber() && !bytes.ContainsAny(v.Raw, ".e") },
		"boolean": schema.Value.IsBoolean,
		"object":  schema.Value.IsObject,
		"array":   schema.Value.IsArray,
		"tab":     func(v schema.Value) bool { return v.Member("id").IsString() && v.Member("name").IsString() },
		"any":     func(schema.Value) bool { return true },
	}
}

// parseParams takes an object of parameters, or a JSON Schema of one.
func parseParams(text jsontext.Value) (params []param, err error) {
	if len(text) == 0 {
		return nil, nil
	}
	var whole struct {
		Type       string         `json:"type"`
		Properties jsontext.Value `json:"properties"`
		Required   []string       `json:"required"`
	}
	isSchema := json.Unmarshal(text, &whole) == nil && whole.Type == "object" && whole.Properties.Kind() == '{'
	if isSchema {
		text = whole.Properties
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	if start, _ := decoder.ReadToken(); start.Kind() != '{' {
		return nil, fmt.Errorf("params must be an object, such as {query: 'string', limit: 'number?'}")
	}
	for decoder.PeekKind() == '"' {
		name, _ := decoder.ReadToken() // PeekKind has seen it
		p := param{name: name.String()}
		if decoder.PeekKind() == '"' {
			err = json.UnmarshalDecode(decoder, &p.Type)
		} else if json.UnmarshalDecode(decoder, &p, json.RejectUnknownMembers(!isSchema)) != nil {
			err = fmt.Errorf("must be a type, or {type, description, enum, default, optional, minimum, maximum}")
		}
		if err == nil {
			err = p.complete()
		}
		if err != nil {
			return nil, fmt.Errorf("params.%s %w", p.name, err)
		}
		p.Optional = p.Optional || isSchema && !slices.Contains(whole.Required, p.name)
		params = append(params, p)
	}
	return params, nil
}

// complete reads the short forms "number?" and "string[]", and checks the type.
func (p *param) complete() error {
	var marked bool
	p.Type, marked = strings.CutSuffix(strings.ToLower(strings.TrimSpace(p.Type)), "?")
	p.Optional = p.Optional || marked || len(p.Default) > 0 || p.Required != nil && !*p.Required
	if item, isList := strings.CutSuffix(p.Type, "[]"); isList {
		p.Type, p.Items = "array", &param{Type: item}
	}
	if p.Type == "" {
		p.Type = "any"
	}
	if accepts()[p.Type] == nil {
		return fmt.Errorf("has the type %q: use string, number, integer, boolean, object, array, Tab or any, with [] for a list and ? if optional", p.Type)
	}
	if p.Items != nil {
		return p.Items.complete()
	}
	return nil
}

func (p param) typeText() string {
	switch {
	case p.Enum != nil:
		return strings.ReplaceAll(strings.Trim(encode(p.Enum), "[]"), `,"`, ` | "`)
	case p.Items != nil:
		return p.Items.typeText() + "[]"
	case p.Type == "tab":
		return "Tab"
	}
	return p.Type
}

func (p param) String() string {
	switch {
	case len(p.Default) > 0:
		return fmt.Sprintf("%s: %s = %s", p.name, p.typeText(), p.Default)
	case p.Optional:
		return p.name + "?: " + p.typeText()
	}
	return p.name + ": " + p.typeText()
}

func (p param) check(v schema.Value) error {
	var number float64
	var items []schema.Value
	switch {
	case !accepts()[p.Type](v):
		return v.Expected("of the type " + p.typeText())
	case p.Enum != nil && !slices.ContainsFunc(p.Enum, func(allowed jsontext.Value) bool { return sameJSON(allowed, v.Raw) }):
		return v.Invalid("must be %s, not %.100s", p.typeText(), v.Raw)
	case v.IsNumber() && v.Into(&number) == nil && p.Minimum != nil && number < *p.Minimum:
		return v.Invalid("must be at least %v", *p.Minimum)
	case v.IsNumber() && p.Maximum != nil && number > *p.Maximum:
		return v.Invalid("must be at most %v", *p.Maximum)
	case p.Items != nil && v.Into(&items) == nil:
		for _, item := range items {
			if err := p.Items.check(item); err != nil {
				return err
			}
		}
	}
	return nil
}

func sameJSON(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

// Check holds a call's arguments to the helper's parameters, if it states any. It gives the
// defaults of those that were left out.
func (h Helper) Check(args schema.Value) (defaults map[string]jsontext.Value, err error) {
	if len(h.Params) == 0 {
		return nil, nil
	}
	var given map[string]schema.Value
	if !args.IsNullish() {
		if err := args.Into(&given); err != nil {
			return nil, err
		}
	}
	for name := range given {
		if !slices.ContainsFunc(h.params, func(p param) bool { return p.name == name }) {
			return nil, args.Invalid("has no property %q", name)
		}
	}
	defaults = map[string]jsontext.Value{}
	for _, p := range h.params {
		switch value := args.Member(p.name); {
		case value.IsNullish() && len(p.Default) > 0:
			defaults[p.name] = p.Default
		case value.IsNullish() && p.Optional:
		case value.IsUndefined():
			return nil, value.Invalid("is missing")
		default:
			if err := p.check(value); err != nil {
				return nil, err
			}
		}
	}
	return defaults, nil
}
