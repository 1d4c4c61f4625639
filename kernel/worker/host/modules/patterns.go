package modules

import "github.com/grafana/sobek/ast"

// exportByName lists the names that each exported declaration binds. sobek can
// compile `export const {a: [b]} = c`, but panics when it looks for the names.
func exportByName(program *ast.Program) {
	for i, export := range program.ExportEntries {
		var bindings []*ast.Binding
		switch {
		case export.Variable != nil:
			bindings = export.Variable.List
		case export.LexicalDeclaration != nil:
			bindings = export.LexicalDeclaration.List
		default:
			continue
		}
		names := &ast.NamedExports{}
		for _, binding := range bindings {
			addBoundNames(names, binding.Target)
		}
		program.ExportEntries[i] = &ast.ExportDeclaration{Idx: export.Idx, NamedExports: names}
	}
}

func addBoundNames(names *ast.NamedExports, target ast.Node) {
	switch t := target.(type) {
	case *ast.Identifier:
		names.ExportsList = append(names.ExportsList, &ast.ExportSpecifier{IdentifierName: t.Name})
	case *ast.AssignExpression:
		addBoundNames(names, t.Left)
	case *ast.PropertyShort:
		addBoundNames(names, &t.Name)
	case *ast.PropertyKeyed:
		addBoundNames(names, t.Value)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			addBoundNames(names, property)
		}
		addBoundNames(names, t.Rest)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			addBoundNames(names, element)
		}
		addBoundNames(names, t.Rest)
	}
}
