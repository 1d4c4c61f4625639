package cell

import (
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// An Outline is what must be known of a cell to edit its text: offsets are bytes of Source.
type Outline struct {
	// Source is the cell without what editors add to a file.
	Source     string
	Statements []Statement
	Literals   []Literal
	file       *file.File
}

// A Statement is a top-level statement, with the comments that follow it.
type Statement struct {
	Start, End int
	// Hoisted marks a function declaration, which takes effect before any other statement.
	Hoisted bool
	// Unawaited marks a bare call, which may fail after later statements have run.
	Unawaited bool
}

// A Literal is a string or a number, and the place that it stands in.
type Literal struct {
	Start, End int
	Value      string
	IsNumber   bool
	// Key names the property that it is the value of, or is compared with.
	Key      string
	Compared bool
	// Callee is the last name of the function that it is argument number Argument of, from 0.
	Callee   string
	Argument int
	// Call is the offset of the opening parenthesis of the nearest call around it, or -1.
	Call int
}

// OutlineOf parses source as Compile would. It returns nil for what does not parse.
func OutlineOf(name, source string) *Outline {
	src := file.NewFile(name, normalize(source), 1)
	t, flaw := parse(src.Source(), isTypeScript(name))
	if flaw != nil {
		return nil
	}
	o := &Outline{Source: src.Source(), file: src}
	starts := append(statementStarts(t.body, o.Source), len(o.Source))
	for i, statement := range t.body {
		_, hoisted := statement.(*ast.FunctionDeclaration)
		unawaited := false
		if expression, ok := statement.(*ast.ExpressionStatement); ok {
			_, unawaited = expression.Expression.(*ast.CallExpression)
		}
		o.Statements = append(o.Statements, Statement{Start: starts[i], End: max(starts[i], starts[i+1]), Hoisted: hoisted, Unawaited: unawaited})
	}
	o.gather(t.body, Literal{Call: -1})
	return o
}

// Position gives the line and column of an offset, as stack frames count them.
func (o *Outline) Position(offset int) (line, column int) {
	position := o.file.Position(offset)
	return position.Line, position.Column
}

// gather adds the literals under root, in order. place describes root itself.
func (o *Outline) gather(root any, place Literal) {
	walk(root, func(node ast.Node) bool {
		here := Literal{Call: place.Call}
		if any(node) == root {
			here = place
		}
		switch n := node.(type) {
		case *ast.StringLiteral:
			o.addString(here, n.Idx, n.Value.String())
		case *ast.NumberLiteral:
			here.Start, here.Value, here.IsNumber = offsetOf(n.Idx), n.Literal, true
			if here.End = here.Start + len(n.Literal); strings.HasPrefix(o.Source[min(here.Start, len(o.Source)):], n.Literal) {
				o.Literals = append(o.Literals, here)
			}
		case *ast.TemplateLiteral:
			if n.Tag != nil || len(n.Elements) != 1 {
				return true
			}
			o.addString(here, n.OpenQuote, n.Elements[0].Parsed.String())
		case *ast.PropertyKeyed:
			if key, plain := n.Key.(*ast.StringLiteral); plain {
				here.Key = key.Value.String()
			}
			o.gather(n.Value, here)
		case *ast.ConditionalExpression:
			o.gather(n.Test, Literal{Call: place.Call})
			o.gather(n.Consequent, here)
			o.gather(n.Alternate, here)
		case *ast.BinaryExpression:
			if !n.Comparison {
				return true
			}
			o.gather(n.Left, Literal{Call: place.Call, Compared: true, Key: lastName(n.Right)})
			o.gather(n.Right, Literal{Call: place.Call, Compared: true, Key: lastName(n.Left)})
		case *ast.CallExpression:
			o.gather(n.Callee, Literal{Call: place.Call})
			for i, argument := range n.ArgumentList {
				o.gather(argument, Literal{Call: offsetOf(n.LeftParenthesis), Callee: lastName(n.Callee), Argument: i})
			}
		default:
			return true
		}
		return false
	})
}

// addString finds the literal's end in the text, as a tree that came from TypeScript knows only its start.
func (o *Outline) addString(literal Literal, start file.Idx, value string) {
	literal.Start, literal.Value = offsetOf(start), value
	text := o.Source[min(max(literal.Start, 0), len(o.Source)):]
	if text == "" || !strings.Contains("'\"`", text[:1]) {
		return
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			literal.End = literal.Start + i + 1
			o.Literals = append(o.Literals, literal)
			return
		}
	}
}

func lastName(expression ast.Expression) string {
	switch e := expression.(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.DotExpression:
		return e.Identifier.Name.String()
	case *ast.Optional:
		return lastName(e.Expression)
	case *ast.OptionalChain:
		return lastName(e.Expression)
	}
	return ""
}
