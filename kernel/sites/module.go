package sites

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

// version is that of the module's layout. A module that gives none is taken to be of version 1.
const version = 1

// Helper is a saved function.
type Helper struct {
	Site        string         `json:"site"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Params      jsontext.Value `json:"params,omitzero"`
	File        string         `json:"file"`
	Error       string         `json:"error,omitzero" doc:"why it cannot be called"`

	params []param
}

// parse reads the literals of the module's default export.
func (h *Helper) parse(source string) error {
	program, err := cell.ParseFile(h.File, source, true)
	if syntax, ok := errors.AsType[*cell.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %s", syntax.Line, syntax.Message)
	} else if err != nil {
		return err
	}
	members := map[string]ast.Expression{}
	for _, statement := range program.Body {
		if export, ok := statement.(*ast.ExportDeclaration); ok && export.IsDefault {
			if object, ok := export.AssignExpression.(*ast.ObjectLiteral); ok {
				for _, property := range object.Value {
					name, value := member(property)
					members[name] = value
				}
			}
		}
	}
	written := version
	for _, field := range []struct {
		name string
		out  any
	}{{"version", &written}, {"description", &h.Description}, {"params", &h.Params}} {
		if members[field.name] == nil {
			continue
		}
		if text, ok := literal(members[field.name]); !ok || json.Unmarshal([]byte(text), field.out) != nil {
			return fmt.Errorf("its %s must be a plain literal of the right type, as it is read without being run", field.name)
		}
		if written != version {
			return fmt.Errorf("it is of version %d, and this tabrepl reads version %d", written, version)
		}
	}
	if members["run"] == nil {
		return errors.New("it must have: export default {description, params, run}")
	}
	h.params, err = parseParams(h.Params)
	return err
}

func member(property ast.Property) (name string, value ast.Expression) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		return p.Name.Name.String(), &p.Name
	case *ast.PropertyKeyed:
		if key, ok := p.Key.(*ast.StringLiteral); ok {
			return key.Value.String(), p.Value
		}
	}
	return "", nil
}

// literal gives an expression as JSON, if it is no more than that.
func literal(expression ast.Expression) (string, bool) {
	var parts []string
	plain := true
	add := func(prefix string, inner ast.Expression) {
		text, ok := literal(inner)
		parts, plain = append(parts, prefix+text), plain && ok
	}
	switch e := expression.(type) {
	case *ast.StringLiteral:
		return encode(e.Value.String()), true
	case *ast.TemplateLiteral:
		return encode(e.Elements[0].Parsed.String()), e.Tag == nil && len(e.Expressions) == 0
	case *ast.NumberLiteral:
		return encode(e.Value), true
	case *ast.BooleanLiteral:
		return encode(e.Value), true
	case *ast.NullLiteral:
		return "null", true
	case *ast.UnaryExpression:
		add("-", e.Operand)
		return parts[0], plain && e.Operator == token.MINUS
	case *ast.ArrayLiteral:
		for _, item := range e.Value {
			add("", item)
		}
		return "[" + strings.Join(parts, ",") + "]", plain
	case *ast.ObjectLiteral:
		for _, property := range e.Value {
			name, value := member(property)
			add(encode(name)+":", value)
		}
		return "{" + strings.Join(parts, ",") + "}", plain
	}
	return "", false
}

func encode(value any) string {
	text, _ := json.Marshal(value, protocol.JSONOptions()) // what fails is no JSON, and is refused as such
	return string(text)
}

// Call is the helper as a cell calls it, without the arguments.
func (h Helper) Call() string {
	path := "sites"
	for _, name := range []string{h.Site, h.Name} {
		if regexp.MustCompile(`^[a-zA-Z_]\w*$`).MatchString(name) {
			path += "." + name
		} else {
			path += "['" + name + "']"
		}
	}
	return path
}

// Help is the helper's call, its description and its parameters.
func (h Helper) Help() string {
	if h.Error != "" {
		return h.Call() + ": " + h.Error
	}
	var list, details []string
	for _, p := range h.params {
		list = append(list, p.String())
		if p.Description != "" {
			details = append(details, p.name+": "+p.Description)
		}
	}
	arguments := "{" + strings.Join(list, ", ") + "}"
	if list == nil {
		arguments = ""
	}
	lines := slices.Concat([]string{"await " + h.Call() + "(" + arguments + ")", h.Description}, details, []string{"in " + h.File})
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n  ")
}

// source is the module of a helper whose run has this source, and needs these declarations.
func (h Helper) source(run string, declarations []string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// A tabrepl site helper: %s(args)\n\n", h.Call())
	for _, declaration := range declarations {
		text.WriteString(declaration + "\n\n")
	}
	fmt.Fprintf(&text, "export default {\n  version: %d,\n  description: %s,\n", version, encode(h.Description))
	if params := h.Params.Clone(); len(params) > 0 && params.Format(jsontext.WithIndentPrefix("  "), jsontext.WithIndent("  ")) == nil {
		fmt.Fprintf(&text, "  params: %s,\n", params)
	}
	if !IsMethod(run) {
		run = "run: " + run
	}
	return text.String() + "  " + run + ",\n}\n"
}

// IsMethod reports whether a function's source is no expression, as that of "async run() {}" is not.
func IsMethod(source string) bool {
	_, err := cell.ParseFile("run.js", "("+source+")", false)
	return err != nil
}
