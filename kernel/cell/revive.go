package cell

import (
	"errors"
	"strconv"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/token"
)

// A Definition is the text of a function, method or class, and where it was written.
type Definition struct {
	Source         string
	Position       file.Position
	Strict, Method bool
	// SelfBound says that a function's name means the function inside it, and not a top-level binding.
	SelfBound bool
}

// Recompile compiles a definition as if it stood at the top level. The program's value is a function
// that makes it, given the parent if it is a derived class; a method comes as the only property of an object.
//
// Making it runs none of the user's code. Static members are left undefined and computed keys get
// placeholder names, for the caller to put right.
func Recompile(d Definition) (*sobek.Program, error) {
	opening, closing := "(", "\n)"
	if d.Method {
		opening, closing = "({", "\n})"
	}
	margin := strings.Repeat("\n", max(d.Position.Line-1, 0)) + strings.Repeat(" ", max(d.Position.Column-1, 0))
	src := file.NewFile(d.Position.Filename, margin+d.Source, 1)
	t, f := parseJavaScript(opening+d.Source+closing, func(offset int) int { return offset - len(opening) + len(margin) })
	if f != nil {
		return nil, errors.New(f.message)
	}
	expression := t.body[0].(*ast.ExpressionStatement).Expression
	if function, ok := expression.(*ast.FunctionLiteral); ok && !d.SelfBound {
		name := function.Name
		if function.Name = nil; name != nil {
			expression = named(name.Name.String(), function)
		}
	}
	if err := disarm(expression); err != nil {
		return nil, err
	}
	l := lowerer{using: t.using, referrer: d.Position.Filename}
	l.lower(expression)
	at := expression.Idx0()
	maker := arrow(at, false, []ast.Statement{&ast.ReturnStatement{Return: at, Argument: expression}}, parentName)
	return compileExpression(src, maker, d.Strict)
}

const parentName = "%parent"

// disarm removes what evaluating a definition would run.
func disarm(expression ast.Expression) (err error) {
	switch e := expression.(type) {
	case *ast.ObjectLiteral:
		method := e.Value[0].(*ast.PropertyKeyed)
		method.Key, method.Computed = stringLiteral(e.LeftBrace, "method"), false
		walk(method, func(node ast.Node) bool {
			if _, ok := node.(*ast.SuperExpression); ok {
				err = errors.New("it uses super")
			}
			return true
		})
	case *ast.ClassLiteral:
		if e.SuperClass != nil {
			e.SuperClass = identifier(e.Class, parentName)
		}
		for i, element := range e.Body {
			err = errors.Join(err, disarmMember(element, stringLiteral(e.Class, "%"+strconv.Itoa(i))))
		}
	}
	return err
}

// disarmMember keeps static code under a condition that never holds, so that the class captures what it did before.
func disarmMember(element ast.ClassElement, placeholder ast.Expression) error {
	at := element.Idx0()
	never := member(identifier(at, runtimeName), "never")
	switch m := element.(type) {
	case *ast.MethodDefinition:
		if m.Computed {
			m.Key, m.Computed = placeholder, false
		}
	case *ast.FieldDefinition:
		if m.Computed && !m.Static {
			return errors.New("it has a field with a computed name")
		}
		if m.Computed {
			m.Key, m.Computed = placeholder, false
		}
		if m.Static && m.Initializer != nil {
			m.Initializer = &ast.BinaryExpression{Operator: token.LOGICAL_AND, Left: never, Right: m.Initializer}
		}
	case *ast.ClassStaticBlock:
		m.Block = block(at, &ast.IfStatement{If: at, Test: never, Consequent: m.Block})
	}
	return nil
}
