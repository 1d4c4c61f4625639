package cell

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/token"
	"github.com/grafana/sobek/unistring"
)

// The names that rewritten code uses. None is a valid identifier, so no cell can mention or shadow one.
const (
	runtimeName   = "%runtime"   // global: the helpers of lowered syntax
	cellName      = "%cell"      // the cell's parameter: declares names and counts statements
	generatorName = "%generator" // inside an async generator
	resourcesName = "%resources" // inside a block with a using declaration
	caughtName    = "%caught"
)

func identifier(at file.Idx, name string) *ast.Identifier {
	return &ast.Identifier{Idx: at, Name: unistring.NewFromString(name)}
}

func stringLiteral(at file.Idx, value string) *ast.StringLiteral {
	return &ast.StringLiteral{Idx: at, Value: unistring.NewFromString(value)}
}

func numberLiteral(at file.Idx, value int) *ast.NumberLiteral {
	return &ast.NumberLiteral{Idx: at, Value: int64(value)}
}

func undefined(at file.Idx) ast.Expression {
	return &ast.UnaryExpression{Operator: token.VOID, Idx: at, Operand: numberLiteral(at, 0)}
}

func member(object ast.Expression, name string) *ast.DotExpression {
	return &ast.DotExpression{Left: object, Identifier: *identifier(object.Idx0(), name)}
}

// invoke builds object.method(arguments).
func invoke(at file.Idx, object, method string, arguments ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{
		Callee:          member(identifier(at, object), method),
		LeftParenthesis: at, ArgumentList: arguments, RightParenthesis: at,
	}
}

func assign(target, value ast.Expression) *ast.AssignExpression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value}
}

func await(value ast.Expression) ast.Expression {
	return &ast.AwaitExpression{Await: value.Idx0(), Argument: value}
}

func do(expression ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: expression}
}

func block(at file.Idx, list ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at, List: list, RightBrace: at}
}

func constant(at file.Idx, name string, value ast.Expression) *ast.LexicalDeclaration {
	return &ast.LexicalDeclaration{Idx: at, Token: token.CONST, List: []*ast.Binding{{Target: identifier(at, name), Initializer: value}}}
}

func arrow(at file.Idx, async bool, body []ast.Statement, parameter string) *ast.ArrowFunctionLiteral {
	return &ast.ArrowFunctionLiteral{
		Start: at, End: at, Async: async, Body: block(at, body...),
		ParameterList: &ast.ParameterList{Opening: at, Closing: at, List: []*ast.Binding{{Target: identifier(at, parameter)}}},
	}
}

// named gives an anonymous function or class the name that a declaration would have: ({[name]: value})[name].
func named(name string, value ast.Expression) ast.Expression {
	switch v := value.(type) {
	case *ast.ArrowFunctionLiteral:
	case *ast.FunctionLiteral:
		if v.Name != nil {
			return value
		}
	case *ast.ClassLiteral:
		if v.Name != nil {
			return value
		}
	default:
		return value
	}
	at := value.Idx0()
	property := &ast.PropertyKeyed{Key: stringLiteral(at, name), Kind: ast.PropertyKindValue, Value: value, Computed: name == "__proto__"}
	return member(&ast.ObjectLiteral{LeftBrace: at, RightBrace: at, Value: []ast.Property{property}}, name)
}

// splitDirectives separates "use strict" and its like, which count only at the head of a function.
func splitDirectives(body []ast.Statement) (directives, rest []ast.Statement) {
	for i, statement := range body {
		expression, ok := statement.(*ast.ExpressionStatement)
		if ok {
			_, ok = expression.Expression.(*ast.StringLiteral)
		}
		if !ok {
			return body[:i:i], body[i:]
		}
	}
	return body[:len(body):len(body)], nil
}
