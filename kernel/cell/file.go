package cell

import (
	"errors"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/parser"
)

// ParseFile parses a whole file, as an ES module or a script, into a tree that a VM with a [Scope] can run.
// It takes the syntax that a cell does, and TypeScript by the name. The error is a [*SyntaxError].
func ParseFile(name, source string, module bool) (*ast.Program, error) {
	src := file.NewFile(name, normalize(source), 1)
	program, f := parseFile(src.Source(), isTypeScript(name), module)
	if f != nil {
		return nil, f.in(src)
	}
	program.File = src
	return program, nil
}

func parseFile(text string, typeScript, module bool) (*ast.Program, *flaw) {
	js := stripped{code: text, origin: sameOffset}
	if typeScript {
		var f *flaw
		if js, f = stripTypes("", text, ""); f != nil {
			return nil, f
		}
	}
	options := []parser.Option{parser.WithDisableSourceMaps}
	if module {
		options = append(options, parser.IsModule)
	}
	m := mask{text: js.code}
	program, err := parser.ParseFile(nil, "", m.text, 0, options...)
	for err != nil {
		list, _ := errors.AsType[parser.ErrorList](err)
		if !m.hideUsing(list[0].Offset) && !m.hideAttributes(list[0].Offset) {
			return nil, &flaw{offset: js.origin(list[0].Offset), message: list[0].Message}
		}
		program, err = parser.ParseFile(nil, "", m.text, 0, options...)
	}
	var l lowerer
	if m.text != js.code {
		l.using = m.lift(program.Body, js.code, 0)
	}
	if typeScript && !reposition(program.Body, js.origin) {
		return nil, &flaw{message: tooDeep}
	}
	l.lower(program.Body)
	exportByName(program)
	return program, l.flaw
}

// exportByName lists the names that each exported declaration binds. The engine can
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
			eachName(binding.Target, func(name *ast.Identifier) {
				names.ExportsList = append(names.ExportsList, &ast.ExportSpecifier{IdentifierName: name.Name})
			})
		}
		program.ExportEntries[i] = &ast.ExportDeclaration{Idx: export.Idx, NamedExports: names}
	}
}
