package cell

import (
	_ "embed"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

//go:embed runtime.js
var runtimeSource string

// A Kind is the keyword that declared a binding.
type Kind string

// The kinds of binding. An import is a Const, and a name that was only ever assigned is a Var.
const (
	Var      Kind = "var"
	Let      Kind = "let"
	Const    Kind = "const"
	Function Kind = "function"
	Class    Kind = "class"
)

func (k Kind) lexical() bool { return k == Let || k == Const || k == Class }

// A Host is what compiled cells need from the program around them.
type Host struct {
	// Import returns a module's namespace, or a promise of it. The referrer is the name of the importing cell.
	Import func(specifier, referrer string) sobek.Value
	// Meta returns import.meta.
	Meta func(referrer string) sobek.Value
	// HandOver is called before an await that another cell may be the one to resume.
	HandOver func()
}

// A Scope is the top level that the cells of one VM share.
type Scope struct {
	vm        *sobek.Runtime
	host      Host
	builtins  *sobek.Object // as they were before any cell ran
	helpers   *sobek.Object // of runtime.js, loaded on first use
	declarers *sobek.Object // the prototype of each cell's parameter
	declared  map[string]Declaration

	delegations int
}

// A Declaration is what the last declaration of a name left behind.
type Declaration struct {
	Kind   Kind
	Value  sobek.Value // of a Const only; the others live in the global object
	Getter sobek.Value // of a Const only: the accessor that stands for it in the global object
}

// NewScope prepares vm to run cells.
func NewScope(vm *sobek.Runtime, host Host) (*Scope, error) {
	s := &Scope{vm: vm, host: host, builtins: vm.NewObject(), declarers: vm.NewObject(), declared: map[string]Declaration{}}
	for _, name := range []string{"Promise", "Symbol", "Error", "TypeError", "RangeError", "SyntaxError", "Object"} {
		s.set(s.builtins, name, vm.Get(name))
	}
	for _, kind := range []Kind{Let, Const, Function, Class} {
		s.set(s.declarers, string(kind), vm.NewDynamicObject(declaringObject{s, kind}))
	}
	s.set(s.declarers, "hoist", func(call sobek.FunctionCall) sobek.Value {
		s.hoist(call.Argument(0).String())
		return sobek.Undefined()
	})
	if err := s.defineDisposeSymbols(); err != nil {
		return nil, err
	}
	return s, s.defineRuntime()
}

// Declaration returns how name was last declared, if it was.
func (s *Scope) Declaration(name string) (Declaration, bool) {
	d, ok := s.declared[name]
	return d, ok
}

// Declare binds name at the top level, in place of whatever it meant before.
func (s *Scope) Declare(name string, kind Kind, value sobek.Value) error {
	global, d := s.vm.GlobalObject(), Declaration{Kind: kind}
	var err error
	if kind == Const {
		// A read-only property would ignore assignment silently, outside strict mode.
		d.Value, d.Getter = value, s.vm.ToValue(func(sobek.FunctionCall) sobek.Value { return value })
		setter := s.vm.ToValue(func(sobek.FunctionCall) sobek.Value {
			panic(s.vm.NewTypeError("Assignment to constant variable '%s'", name))
		})
		err = global.DefineAccessorProperty(name, d.Getter, setter, sobek.FLAG_TRUE, sobek.FLAG_TRUE)
	} else {
		// Deleted first because the engine keeps the functions of an accessor that is redefined as data.
		if s.declared[name].Kind == Const {
			_ = global.Delete(name) // if it cannot be deleted, it cannot be defined either
		}
		err = global.DefineDataProperty(name, value, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE)
	}
	if err == nil {
		s.declared[name] = d
	}
	return err
}

// hoist declares a var, which keeps the value that the name already has.
func (s *Scope) hoist(name string) {
	value := s.vm.GlobalObject().Get(name)
	if value == nil {
		value = sobek.Undefined()
	}
	_ = s.Declare(name, Var, value) // var NaN is allowed, and does nothing
}

// A Run is one execution of a cell.
type Run struct {
	cell    *Cell
	reached int
	proxy   sobek.Value // the last expression, if a Proxy: awaiting it would run its traps
}

// Completed returns how many bytes of a failed cell's source, in whole top-level statements, ran to their end.
func (r *Run) Completed() int {
	if r.reached == 0 {
		return 0
	}
	return sourceOffset(r.cell.source, r.cell.starts[r.reached])
}

// Result returns the cell's value, given what its promise was fulfilled with.
func (r *Run) Result(fulfilled sobek.Value) sobek.Value {
	if r.proxy != nil {
		return r.proxy
	}
	return fulfilled
}

// Position returns where the top-level statement in progress begins.
func (r *Run) Position() file.Position {
	if r.reached >= len(r.cell.starts) {
		return r.cell.file.Position(0)
	}
	return r.cell.file.Position(r.cell.starts[r.reached])
}

// Start runs c up to its first await, and returns the promise of its value.
// The Run is valid even with an error, which is then an interrupt.
func (s *Scope) Start(c *Cell) (*Run, sobek.Value, error) {
	run := &Run{cell: c}
	control := s.vm.CreateObject(s.declarers)
	s.set(control, "reach", func(call sobek.FunctionCall) sobek.Value {
		run.reached = int(call.Argument(0).ToInteger())
		return sobek.Undefined()
	})
	s.set(control, "result", func(call sobek.FunctionCall) sobek.Value {
		if call.Argument(0).ExportType() == reflect.TypeFor[sobek.Proxy]() {
			run.proxy = call.Argument(0)
			return sobek.Undefined()
		}
		return call.Argument(0)
	})
	s.set(control, "bind", func(call sobek.FunctionCall) sobek.Value {
		s.bind(c.imports[call.Argument(0).ToInteger()], call.Argument(1).ToObject(s.vm))
		return sobek.Undefined()
	})
	function, err := s.vm.RunProgram(c.program)
	if err != nil {
		return run, nil, err
	}
	body, _ := sobek.AssertFunction(function)
	promise, err := body(sobek.Undefined(), control)
	return run, promise, err
}

// bind declares all the names of an import, or none.
func (s *Scope) bind(declaration importDeclaration, module *sobek.Object) {
	values := make([]sobek.Value, len(declaration.names))
	for i, name := range declaration.names {
		if values[i] = module; name.export != "*" {
			values[i] = module.Get(name.export)
		}
	}
	if i := slices.Index(values, nil); i >= 0 {
		message := fmt.Sprintf("The module '%s' has no export named '%s'", declaration.specifier, declaration.names[i].export)
		missing, err := s.vm.New(s.builtins.Get("SyntaxError"), s.vm.ToValue(message))
		throwIf(err)
		panic(missing)
	}
	for i, name := range declaration.names {
		throwIf(s.Declare(name.local, Const, values[i]))
	}
}

// defineRuntime binds the helpers as a global constant, which no property of globalThis reveals.
func (s *Scope) defineRuntime() error {
	empty := &ast.ObjectLiteral{LeftBrace: 1, RightBrace: 1}
	program, err := sobek.CompileAST(&ast.Program{
		File: file.NewFile("", "", 1),
		Body: []ast.Statement{constant(1, runtimeName, empty), do(identifier(1, runtimeName))},
	}, false)
	if err != nil {
		return err
	}
	value, err := s.vm.RunProgram(program)
	if err != nil {
		return err
	}
	object := value.ToObject(s.vm)
	s.set(object, "import", s.importModule)
	s.set(object, "bind", s.bindMethod)
	s.set(object, "delegating", s.delegating)
	s.set(object, "meta", func(call sobek.FunctionCall) sobek.Value { return s.host.Meta(call.Argument(0).String()) })
	for _, name := range []string{"asyncGenerator", "resources"} {
		s.set(object, name, func(call sobek.FunctionCall) sobek.Value {
			return s.call(s.loadHelpers().Get(name), call.Arguments...)
		})
	}
	return nil
}

// delegating passes on the operand of yield*. The engine follows a chain of those on Go's stack and
// not on its own, so one without end would crash the process.
func (s *Scope) delegating(call sobek.FunctionCall) sobek.Value {
	const checkEvery, maxGoFrames = 4096, 150_000
	if s.delegations++; s.delegations%checkEvery == 0 && runtime.Callers(maxGoFrames, make([]uintptr, 1)) > 0 {
		overflow, err := s.vm.New(s.builtins.Get("RangeError"), s.vm.ToValue("Maximum call stack size exceeded"))
		throwIf(err)
		panic(overflow)
	}
	return call.Argument(0)
}

func (s *Scope) importModule(call sobek.FunctionCall) sobek.Value {
	promise, resolve, reject := s.vm.NewPromise()
	var module sobek.Value
	if thrown := s.vm.Try(func() { module = s.host.Import(call.Argument(1).String(), call.Argument(0).String()) }); thrown != nil {
		throwIf(reject(thrown.Value()))
	} else {
		throwIf(resolve(module))
	}
	return s.vm.ToValue(promise)
}

func (s *Scope) loadHelpers() *sobek.Object {
	if s.helpers == nil {
		factory, err := s.vm.RunScript("tabrepl:cell", "(() => {"+runtimeSource+"\nreturn helpers })()")
		throwIf(err)
		s.helpers = s.call(factory, s.builtins, s.vm.ToValue(s.host.HandOver)).ToObject(s.vm)
	}
	return s.helpers
}

// defineDisposeSymbols adds the symbols of using, under the keys that code lowered by esbuild falls back on.
func (s *Scope) defineDisposeSymbols() error {
	symbol := s.builtins.Get("Symbol").ToObject(s.vm)
	for _, name := range []string{"dispose", "asyncDispose"} {
		value := s.call(symbol.Get("for"), s.vm.ToValue("Symbol."+name))
		if err := symbol.DefineDataProperty(name, value, sobek.FLAG_FALSE, sobek.FLAG_FALSE, sobek.FLAG_FALSE); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scope) call(function sobek.Value, arguments ...sobek.Value) sobek.Value {
	callable, _ := sobek.AssertFunction(function)
	result, err := callable(sobek.Undefined(), arguments...)
	throwIf(err)
	return result
}

func (s *Scope) set(object *sobek.Object, name string, value any) {
	throwIf(object.DefineDataProperty(name, s.vm.ToValue(value), sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE))
}

// throwIf passes an error of the VM on to the JavaScript that called into Go.
func throwIf(err error) {
	if err != nil {
		panic(err)
	}
}

// A declaringObject declares each name that is assigned to it.
type declaringObject struct {
	scope *Scope
	kind  Kind
}

func (d declaringObject) Set(name string, value sobek.Value) bool {
	throwIf(d.scope.Declare(name, d.kind, value))
	return true
}

func (declaringObject) Get(string) sobek.Value { return nil }
func (declaringObject) Has(string) bool        { return false }
func (declaringObject) Delete(string) bool     { return false }
func (declaringObject) Keys() []string         { return nil }
