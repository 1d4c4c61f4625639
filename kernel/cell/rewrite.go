package cell

import (
	"fmt"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// A rewriter turns the top level of a cell into the body of the function that runs it:
//
//	let {a, b} = f()    ({a: %cell.let.a, b: %cell.let.b} = f())
//	function g() {}     %cell.function.g = function () {}, moved to the top
//	var v = 1           %cell.hoist("v") at the top; the statement then assigns the global
//	a + b               return await (a + b), if it comes last
type rewriter struct {
	kinds map[string]Kind
	flaw  *flaw
}

func rewrite(t *tree, referrer string) ([]ast.Statement, *flaw) {
	l := lowerer{using: t.using, referrer: referrer}
	r := rewriter{kinds: map[string]Kind{}}
	disposal := l.claimUsing(t.body)
	l.lower(t.body)

	directives, _ := splitDirectives(t.body)
	head := r.hoistVars(t.vars)
	for i, declaration := range t.imports {
		at := idxOf(declaration.offset)
		for _, name := range declaration.names {
			r.note(identifier(at, name.local), Const)
		}
		module := await(invoke(at, runtimeName, "import", stringLiteral(at, referrer), stringLiteral(at, declaration.specifier)))
		head = append(head, do(invoke(at, cellName, "bind", numberLiteral(at, i), module)))
	}
	var body []ast.Statement
	last := lastEffective(t.body)
	for i, statement := range t.body {
		if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
			head = append(head, r.hoistFunction(declaration.Function))
			continue
		}
		at := statement.Idx0()
		body = append(body, do(invoke(at, cellName, "reach", numberLiteral(at, i))))
		if expression, ok := statement.(*ast.ExpressionStatement); ok && i == last {
			// Awaited here, so that the value settles before any resource is disposed of.
			statement = &ast.ReturnStatement{Return: at, Argument: await(invoke(at, cellName, "result", expression.Expression))}
		} else if i == last {
			statement = returning(statement)
		}
		body = append(body, r.declare(statement)...)
	}
	if !slices.ContainsFunc(directives, isUseStrict) {
		r.publishBlockFunctions(body)
	}
	if l.flaw != nil {
		return nil, l.flaw
	}
	return slices.Concat(directives, head, disposing(1, disposal, body)), r.flaw
}

func isUseStrict(directive ast.Statement) bool {
	return directive.(*ast.ExpressionStatement).Expression.(*ast.StringLiteral).Value == "use strict"
}

func (r *rewriter) hoistVars(declarations []*ast.VariableDeclaration) (hoisted []ast.Statement) {
	for _, declaration := range declarations {
		for _, binding := range declaration.List {
			eachName(binding.Target, func(name *ast.Identifier) {
				r.note(name, Var)
				hoisted = append(hoisted, do(invoke(name.Idx, cellName, "hoist", stringLiteral(name.Idx, name.Name.String()))))
			})
		}
	}
	return hoisted
}

func (r *rewriter) hoistFunction(function *ast.FunctionLiteral) ast.Statement {
	name := function.Name
	function.Name = nil // so that the name inside it means the binding, as in a declaration
	return do(assign(r.target(name, Function), named(name.Name.String(), function)))
}

func (r *rewriter) declare(statement ast.Statement) []ast.Statement {
	switch s := statement.(type) {
	case *ast.ClassDeclaration:
		return []ast.Statement{do(assign(r.target(s.Class.Name, Class), s.Class))}
	case *ast.LexicalDeclaration:
		kind := Let
		if s.Token == token.CONST {
			kind = Const
		}
		var assignments []ast.Statement
		for _, binding := range s.List {
			value := binding.Initializer
			if value == nil {
				if _, simple := binding.Target.(*ast.Identifier); kind == Const || !simple {
					r.fail(binding.Target, "Missing initializer in "+string(kind)+" declaration")
				}
				value = undefined(s.Idx)
			}
			assignments = append(assignments, do(r.initialize(binding.Target, value, kind)))
		}
		return assignments
	}
	return []ast.Statement{statement}
}

func (r *rewriter) initialize(target, value ast.Expression, kind Kind) ast.Expression {
	if name, ok := target.(*ast.Identifier); ok {
		value = named(name.Name.String(), value)
	}
	return assign(r.target(target, kind), value)
}

// target turns a binding pattern into an assignment pattern that declares each name as it is assigned.
func (r *rewriter) target(pattern ast.Expression, kind Kind) ast.Expression {
	switch p := pattern.(type) {
	case *ast.Identifier:
		r.note(p, kind)
		return declarer(p, kind)
	case *ast.AssignExpression:
		return r.initialize(p.Left, p.Right, kind)
	case *ast.ArrayPattern:
		for i, element := range p.Elements {
			p.Elements[i] = r.target(element, kind)
		}
		p.Rest = r.target(p.Rest, kind)
	case *ast.ObjectPattern:
		for i, property := range p.Properties {
			if short, ok := property.(*ast.PropertyShort); ok {
				var value ast.Expression = &short.Name
				if short.Initializer != nil {
					value = assign(value, short.Initializer)
				}
				property = &ast.PropertyKeyed{Key: stringLiteral(short.Name.Idx, short.Name.Name.String()), Kind: ast.PropertyKindValue, Value: value}
			}
			if keyed, ok := property.(*ast.PropertyKeyed); ok {
				keyed.Value = r.target(keyed.Value, kind)
			}
			p.Properties[i] = property
		}
		p.Rest = r.target(p.Rest, kind)
	}
	return pattern
}

func declarer(name *ast.Identifier, kind Kind) ast.Expression {
	return member(member(identifier(name.Idx, cellName), string(kind)), name.Name.String())
}

// note records a declaration. Within one cell the language's rule against declaring a name twice holds.
func (r *rewriter) note(name *ast.Identifier, kind Kind) {
	if earlier, ok := r.kinds[name.Name.String()]; ok && (earlier.lexical() || kind.lexical()) {
		r.fail(name, fmt.Sprintf("Identifier '%s' has already been declared", name.Name))
	}
	r.kinds[name.Name.String()] = kind
}

func (r *rewriter) fail(at ast.Node, message string) {
	if r.flaw == nil {
		r.flaw = &flaw{offset: offsetOf(at.Idx0()), message: message}
	}
}

// publishBlockFunctions makes a function declared in a block visible after it, as sloppy mode does.
func (r *rewriter) publishBlockFunctions(body []ast.Statement) {
	walk(body, func(node ast.Node) bool {
		b, ok := node.(*ast.BlockStatement)
		if !ok {
			return ownCode(node)
		}
		var published []ast.Statement
		for _, statement := range b.List {
			if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
				if f := declaration.Function; !f.Async && !f.Generator && !r.kinds[f.Name.Name.String()].lexical() {
					published = append(published, do(assign(declarer(f.Name, Function), f.Name)))
				}
			}
		}
		b.List = append(published, b.List...)
		return true
	})
}

func eachName(pattern ast.Expression, visit func(*ast.Identifier)) {
	switch p := pattern.(type) {
	case *ast.Identifier:
		visit(p)
	case *ast.AssignExpression:
		eachName(p.Left, visit)
	case *ast.PropertyShort:
		visit(&p.Name)
	case *ast.PropertyKeyed:
		eachName(p.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range p.Elements {
			eachName(element, visit)
		}
		eachName(p.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range p.Properties {
			eachName(property, visit)
		}
		eachName(p.Rest, visit)
	}
}

// lastEffective returns the index of the last statement that does something where it stands, or -1.
func lastEffective(list []ast.Statement) int {
	for i, statement := range slices.Backward(list) {
		switch statement.(type) {
		case *ast.EmptyStatement, *ast.FunctionDeclaration:
		default:
			return i
		}
	}
	return -1
}

// returning makes statement return its last expression, through blocks, if and try. A loop has no value.
func returning(statement ast.Statement) ast.Statement {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		return &ast.ReturnStatement{Return: s.Idx0(), Argument: s.Expression}
	case *ast.BlockStatement:
		if i := lastEffective(s.List); i >= 0 {
			s.List[i] = returning(s.List[i])
		}
	case *ast.IfStatement:
		s.Consequent, s.Alternate = returning(s.Consequent), returning(s.Alternate)
	case *ast.TryStatement:
		returning(s.Body)
		if s.Catch != nil {
			returning(s.Catch.Body)
		}
	}
	return statement
}
