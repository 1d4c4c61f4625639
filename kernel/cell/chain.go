package cell

import (
	"slices"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// splitChain mends an optional chain that would skip a call such as a?.f(...xs) or a?.f()(). The engine
// pushes a value for those before it evaluates the callee, and leaves it on the stack. The chain's
// first ?. becomes a condition, and the rest a chain that is split in its turn:
//
//	a?.f(...xs)     (held = a) == null ? undefined : held.f(...xs)
//	a.f?.(...xs)    (held = bind(held = a, held.f)) == null ? undefined : (0, held)(...xs)
//
// One place can hold every such value, since each is read before other code runs.
func splitChain(chain *ast.OptionalChain) {
	var first *ast.Expression
	var called, pushed, faulty bool
	for link, isCallee := &chain.Expression, false; link != nil; {
		wasCallee := isCallee
		isCallee = false
		switch n := (*link).(type) {
		case *ast.Optional:
			first, called, faulty = link, wasCallee, faulty || pushed
			link = &n.Expression
		case *ast.CallExpression:
			pushed = pushed || slices.ContainsFunc(n.ArgumentList, isSpread) || isCall(n.Callee)
			link, isCallee = &n.Callee, true
		default:
			link = receiverOf(n)
		}
	}
	if !faulty {
		return
	}
	value := (*first).(*ast.Optional).Expression
	at := value.Idx0()
	held := func() ast.Expression { return member(identifier(at, runtimeName), "held") }
	if *first = held(); called {
		*first = &ast.SequenceExpression{Sequence: []ast.Expression{numberLiteral(at, 0), held()}}
		if receiver := receiverOf(value); receiver != nil {
			var this ast.Expression = &ast.ThisExpression{Idx: at}
			if _, isSuper := (*receiver).(*ast.SuperExpression); !isSuper {
				this, *receiver = assign(held(), *receiver), held()
			}
			value = invoke(at, runtimeName, "bind", this, value)
		}
	}
	chain.Expression = &ast.ConditionalExpression{
		Test:       &ast.BinaryExpression{Operator: token.EQUAL, Left: assign(held(), value), Right: &ast.NullLiteral{Idx: at}, Comparison: true},
		Consequent: undefined(at),
		Alternate:  &ast.OptionalChain{Expression: chain.Expression},
	}
}

func isSpread(argument ast.Expression) bool {
	_, ok := argument.(*ast.SpreadElement)
	return ok
}

func isCall(callee ast.Expression) bool {
	if optional, ok := callee.(*ast.Optional); ok {
		callee = optional.Expression
	}
	_, ok := callee.(*ast.CallExpression)
	return ok
}

// receiverOf returns the place of a in a.b, a.#b or a[b], and otherwise nil.
func receiverOf(expression ast.Expression) *ast.Expression {
	switch n := expression.(type) {
	case *ast.DotExpression:
		return &n.Left
	case *ast.PrivateDotExpression:
		return &n.Left
	case *ast.BracketExpression:
		return &n.Left
	}
	return nil
}

// bindMethod binds its second argument to its first, if that is a function.
func (s *Scope) bindMethod(call sobek.FunctionCall) sobek.Value {
	this := call.Argument(0)
	method, ok := sobek.AssertFunction(call.Argument(1))
	if !ok {
		return call.Argument(1)
	}
	return s.vm.ToValue(func(call sobek.FunctionCall) sobek.Value {
		result, err := method(this, call.Arguments...)
		throwIf(err)
		return result
	})
}
