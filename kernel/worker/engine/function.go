package engine

import (
	"unsafe"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/file"
)

// A NativeFunc is the Go side of a built-in function. It throws by panicking.
type NativeFunc = func(sobek.FunctionCall) sobek.Value

// NewFunction makes a built-in function with a name.
func NewFunction(vm *sobek.Runtime, name string, f NativeFunc) *sobek.Object {
	function := vm.ToValue(f).(*sobek.Object)
	Must(function.DefineDataProperty("name", vm.ToValue(name), sobek.FLAG_FALSE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	return function
}

// Define adds a property the way built-ins have them: writable and configurable, but not enumerable.
func Define(o *sobek.Object, name string, value sobek.Value) {
	Must(o.DefineDataProperty(name, value, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
}

// DefineMethod adds a built-in function to o.
func DefineMethod(o *sobek.Object, name string, f NativeFunc) {
	Define(o, name, NewFunction(header(o).runtime, name, f))
}

// Must passes an error of the VM on to the JavaScript that called into Go.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Call calls a function from inside the VM, and throws what it throws.
func Call(function, this sobek.Value, arguments ...sobek.Value) sobek.Value {
	callable, _ := sobek.AssertFunction(function)
	result, err := callable(this, arguments...)
	Must(err)
	return result
}

// Construct is Call for new.
func Construct(constructor sobek.Value, arguments ...sobek.Value) *sobek.Object {
	made, err := header(constructor.(*sobek.Object)).runtime.New(constructor, arguments...)
	Must(err)
	return made
}

// Patch changes what a built-in function does, and not which object it is. Replacing a method of
// RegExp.prototype instead would turn off the engine's fast paths for replace, match and split.
func Patch(function *sobek.Object, wrap func(original NativeFunc) NativeFunc) {
	f := fieldAt[NativeFunc](implementation(function), "f")
	*f = wrap(*f)
}

// Source returns the text of a Function or Class.
func Source(o *sobek.Object) string { return *fieldAt[string](implementation(o), "src") }

// A Definition is what a Function or Class carries beside its text.
type Definition struct {
	Strict bool
	// Method says that the text is in method syntax, and Home is the object that its super starts from.
	Method bool
	Home   *sobek.Object
	// Scopes counts the scopes between it and the top level that hold captured variables.
	Scopes int
	// SelfBound says that it is a named function expression that uses its name.
	SelfBound bool
	// Position is where it begins; for a class, where its constructor does, if it has one.
	Position file.Position
}

// DefinitionOf describes a Function or Class.
func DefinitionOf(o *sobek.Object) Definition {
	function := implementation(o)
	d := Definition{Strict: *fieldAt[bool](function, "strict")}
	if function.FieldByName("homeObject").IsValid() {
		d.Method, d.Home = true, *fieldAt[*sobek.Object](function, "homeObject")
	}
	for stash := function.FieldByName("stash"); !stash.IsNil(); stash = stash.Elem().FieldByName("outer") {
		d.Scopes++
	}
	d.Scopes-- // the last is the top level
	if program := function.FieldByName("prg"); !program.IsNil() {
		program = program.Elem()
		offset := program.FieldByName("srcMap").Index(0).FieldByName("srcPos").Int()
		d.Position = (*fieldAt[*file.File](program, "src")).Position(int(offset))
		const preamble = 8
		code := program.FieldByName("code")
		for i := range min(code.Len(), preamble) {
			d.SelfBound = d.SelfBound || code.Index(i).Elem().Type().Name() == "_loadCallee"
		}
	}
	return d
}

// IsBound reports whether a Native function was made by bind.
func IsBound(o *sobek.Object) bool { return typeName(o) == "boundFuncObject" }

// A Brand stands for the private members that one class gives its instances.
type Brand unsafe.Pointer

// BrandOf returns the brand of a Class, or nil if its instances have no private members.
func BrandOf(class *sobek.Object) Brand {
	return Brand(implementation(class).FieldByName("privateEnvType").UnsafePointer())
}

// PrivateFields returns the values of o's private fields, by the brand that they belong to.
func PrivateFields(o *sobek.Object) map[Brand][]sobek.Value {
	if len(base(o).privateElements) == 0 {
		return nil
	}
	fields := map[Brand][]sobek.Value{}
	for brand, elements := range base(o).privateElements {
		fields[Brand(brand)] = elements.fields
	}
	return fields
}

// SetPrivateFields makes o an instance of class as far as private members go.
func SetPrivateFields(o, class *sobek.Object, fields []sobek.Value) {
	b := base(o)
	if b.privateElements == nil {
		b.privateElements = map[unsafe.Pointer]*privateElements{}
	}
	methods := *fieldAt[[]sobek.Value](implementation(class), "privateMethods")
	b.privateElements[unsafe.Pointer(BrandOf(class))] = &privateElements{methods: methods, fields: fields}
}
