package cell

import (
	"reflect"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/token"
)

// A disposal says how a using declaration, or a block that holds some, releases its resources.
type disposal int

const (
	disposeNothing disposal = iota
	disposeSync
	disposeAsync
)

// A lowerer replaces syntax that the engine cannot run with calls to the helpers in runtime.js.
type lowerer struct {
	using    map[ast.Node]disposal // those not yet lowered
	referrer string                // what import() resolves against; empty leaves it to the engine
	flaw     *flaw
}

func (l *lowerer) lower(root any) {
	replaces := false
	var deleted ast.Node // which must stay a reference
	walk(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FunctionLiteral:
			if n.Async && n.Generator {
				lowerAsyncGenerator(n)
			}
			shareArguments(n)
		case *ast.BlockStatement:
			if kind := l.claimUsing(n.List); kind != disposeNothing {
				directives, rest := splitDirectives(n.List)
				n.List = append(directives, disposing(n.LeftBrace, kind, rest)...)
			}
		case *ast.ForStatement:
			n.Body = positioned(n.For, n.Body)
		case *ast.WhileStatement:
			n.Body = positioned(n.While, n.Body)
		case *ast.DoWhileStatement:
			n.Body = positioned(n.Do, n.Body)
		case *ast.UnaryExpression:
			if n.Operator == token.DELETE {
				deleted = n.Operand
			}
		case *ast.OptionalChain:
			if node != deleted {
				splitChain(n)
			}
		case *ast.ForOfStatement:
			l.lowerForUsing(n)
		case *ast.YieldExpression:
			if n.Delegate {
				n.Argument = invoke(n.Yield, runtimeName, "delegating", n.Argument)
			}
		default:
			replaces = replaces || l.replacement(node) != node
		case *ast.CallExpression:
			if _, ok := n.Callee.(*ast.DynamicImportExpression); ok && l.referrer != "" {
				at := n.LeftParenthesis
				*n = *invoke(at, runtimeName, "import", stringLiteral(at, l.referrer), n.ArgumentList[0])
			}
		}
		return true
	})
	if replaces {
		(&walker{replace: l.replacement}).visit(reflect.ValueOf(root))
	}
	for misplaced := range l.using {
		l.flaw = &flaw{offset: offsetOf(misplaced.Idx0()), message: "A using declaration must stand in a block or a for-of loop"}
	}
}

// replacement returns what must stand in place of node, which is mostly node itself.
func (l *lowerer) replacement(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Identifier:
		if n.Name == metaName {
			return invoke(n.Idx, runtimeName, "meta", stringLiteral(n.Idx, l.referrer))
		}
	case *ast.AssignExpression:
		// In x ??= await y the engine holds on to x's place on the stack, which has moved by the time it assigns.
		name, simple := n.Left.(*ast.Identifier)
		if simple && (n.Operator == token.COALESCE || n.Operator == token.LOGICAL_OR || n.Operator == token.LOGICAL_AND) {
			return &ast.BinaryExpression{Operator: n.Operator, Left: name, Right: assign(name, n.Right)}
		}
	}
	return node
}

// positioned gives an empty loop body something that has a position, so that an interrupt names the loop's line.
func positioned(at file.Idx, body ast.Statement) ast.Statement {
	_, isEmpty := body.(*ast.EmptyStatement)
	if b, ok := body.(*ast.BlockStatement); isEmpty || ok && len(b.List) == 0 {
		return block(at, do(identifier(at, "undefined")))
	}
	return body
}

// claimUsing registers the value of each using declaration in list, which must then go through disposing.
func (l *lowerer) claimUsing(list []ast.Statement) (needed disposal) {
	if len(l.using) == 0 {
		return disposeNothing
	}
	for _, statement := range list {
		kind, ok := l.using[statement]
		if !ok {
			continue
		}
		delete(l.using, statement)
		needed = max(needed, kind)
		for _, binding := range statement.(*ast.LexicalDeclaration).List {
			if binding.Initializer != nil {
				at := binding.Idx0()
				binding.Initializer = invoke(at, resourcesName, "add", binding.Initializer, &ast.BooleanLiteral{Idx: at, Value: kind == disposeAsync})
			}
		}
	}
	return needed
}

// lowerForUsing turns for (using x of xs) body into for (const x of xs) { using _ = x; body }.
func (l *lowerer) lowerForUsing(loop *ast.ForOfStatement) {
	kind, ok := l.using[loop.Into]
	if !ok {
		return
	}
	if name, ok := loop.Into.(*ast.ForDeclaration).Target.(*ast.Identifier); ok {
		declaration := constant(name.Idx, "%item", name)
		delete(l.using, loop.Into)
		l.using[declaration] = kind
		loop.Body = block(name.Idx, declaration, loop.Body)
	}
}

// disposing wraps list so that its resources are released however it ends.
func disposing(at file.Idx, kind disposal, list []ast.Statement) []ast.Statement {
	if kind == disposeNothing {
		return list
	}
	var dispose ast.Expression = invoke(at, resourcesName, "dispose")
	if kind == disposeAsync {
		dispose = await(invoke(at, resourcesName, "disposeAsync"))
	}
	// The handler's throw keeps it from passing for the cell's last expression.
	handler := block(at, &ast.ThrowStatement{Throw: at, Argument: invoke(at, resourcesName, "fail", identifier(at, caughtName))})
	return []ast.Statement{
		constant(at, resourcesName, invoke(at, runtimeName, "resources")),
		&ast.TryStatement{
			Try: at, Body: block(at, list...),
			Catch:   &ast.CatchStatement{Catch: at, Parameter: identifier(at, caughtName), Body: handler},
			Finally: block(at, do(dispose)),
		},
	}
}

// lowerAsyncGenerator runs the body as an async arrow function in which yield awaits the next request.
// A return request arrives as an exception, which every catch clause lets pass.
func lowerAsyncGenerator(function *ast.FunctionLiteral) {
	directives, body := splitDirectives(function.Body.List)
	w := walker{enter: ownCode, replace: func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.YieldExpression:
			method := "yield"
			if n.Delegate {
				method = "delegate"
			}
			call := invoke(n.Yield, generatorName, method)
			if n.Argument != nil {
				call.ArgumentList = []ast.Expression{n.Argument}
			}
			return member(await(call), "0")
		case *ast.TryStatement:
			if n.Catch != nil {
				n.Catch = passingReturn(n.Catch)
			}
		}
		return node
	}}
	w.visit(reflect.ValueOf(body))
	at := function.Function
	start := invoke(at, runtimeName, "asyncGenerator", arrow(at, true, body, generatorName))
	function.Body.List = append(directives, &ast.ReturnStatement{Return: at, Argument: start})
	function.Async, function.Generator = false, false
}

// shareArguments mentions arguments in the function itself. The engine loses it when an arrow function is first to.
func shareArguments(function *ast.FunctionLiteral) {
	if strings.Contains(function.Source, "arguments") {
		directives, body := splitDirectives(function.Body.List)
		function.Body.List = slices.Concat(directives, []ast.Statement{do(identifier(function.Function, "arguments"))}, body)
	}
}

func passingReturn(clause *ast.CatchStatement) *ast.CatchStatement {
	at := clause.Catch
	rethrow := &ast.ThrowStatement{Throw: at, Argument: identifier(at, caughtName)}
	return &ast.CatchStatement{Catch: at, Parameter: identifier(at, caughtName), Body: block(at,
		do(invoke(at, generatorName, "passReturn", identifier(at, caughtName))),
		&ast.TryStatement{Try: at, Body: block(at, rethrow), Catch: clause},
	)}
}
