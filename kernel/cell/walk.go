package cell

import (
	"reflect"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// maxTreeDepth bounds chains such as a+b+c+..., which the parser reads in a loop and the compiler by recursion.
const maxTreeDepth = 100_000

// A walker visits a syntax tree by reflection, as the engine has no visitor. Each hook may be nil.
type walker struct {
	enter    func(ast.Node) (descend bool)
	replace  func(ast.Node) ast.Node // called after the node's children, where its parent holds it by interface
	position func(*file.Idx)
	depth    int
	tooDeep  bool
}

// walk calls enter for each node under root, a node or a slice of nodes, parents first.
func walk(root any, enter func(ast.Node) (descend bool)) {
	(&walker{enter: enter}).visit(reflect.ValueOf(root))
}

// reposition passes each position under root through move, and reports whether the tree is shallow enough to compile.
func reposition(root any, move func(offset int) int) bool {
	w := walker{position: func(idx *file.Idx) {
		if *idx != 0 {
			*idx = idxOf(max(move(offsetOf(*idx)), 0))
		}
	}}
	w.visit(reflect.ValueOf(root))
	return !w.tooDeep
}

func (w *walker) visit(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		w.visit(v.Elem())
		if w.replace == nil {
			return
		}
		if node, ok := v.Interface().(ast.Node); ok {
			if replacement := reflect.ValueOf(w.replace(node)); replacement.Type().AssignableTo(v.Type()) {
				v.Set(replacement)
			}
		}
	case reflect.Pointer:
		w.visitPointer(v)
	case reflect.Slice:
		// A function's list of var declarations shares its nodes with the function's body.
		if v.Type() != reflect.TypeFor[[]*ast.VariableDeclaration]() {
			for i := range v.Len() {
				w.visit(v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			w.visit(v.Field(i))
		}
	case reflect.Int:
		if w.position != nil && v.Type() == reflect.TypeFor[file.Idx]() {
			w.position(v.Addr().Interface().(*file.Idx))
		}
	}
}

func (w *walker) visitPointer(v reflect.Value) {
	if v.IsNil() {
		return
	}
	if exported, ok := v.Interface().(*ast.HoistableDeclaration); ok {
		v = reflect.ValueOf(exported.FunctionDeclaration) // its holder is no Node
	}
	node, ok := v.Interface().(ast.Node)
	if !ok || w.enter != nil && !w.enter(node) {
		return
	}
	if w.depth >= maxTreeDepth {
		w.tooDeep = true
		return
	}
	w.depth++
	w.visit(v.Elem())
	w.depth--
}

// ownCode reports whether what is inside node runs as part of the function around it.
func ownCode(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock:
		return false
	}
	return true
}
