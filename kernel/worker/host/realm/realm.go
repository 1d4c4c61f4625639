// Package realm keeps a VM's built-ins as they were before any cell ran. A cell
// may declare its own Map or TypeError, and the host must not notice.
package realm

import (
	"fmt"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/protocol"
)

// Names lists the globals that a Realm keeps, separated by commas.
const Names = "Array,ArrayBuffer,BigInt,Boolean,DataView,Date,Error,EvalError,JSON,Map,Math,Number,Object,Promise," +
	"Proxy,RangeError,ReferenceError,Reflect,RegExp,Set,String,Symbol,SyntaxError,TypeError,URIError,WeakMap,WeakSet," +
	"Int8Array,Uint8Array,Uint8ClampedArray,Int16Array,Uint16Array,Int32Array,Uint32Array,Float32Array,Float64Array," +
	"BigInt64Array,BigUint64Array,globalThis,console,queueMicrotask,setTimeout,clearTimeout,setInterval,clearInterval," +
	"setImmediate,clearImmediate"

// A Realm is a runtime with its original built-ins. Its methods throw, as a
// native function does: by panicking.
type Realm struct {
	*sobek.Runtime
	// Builtins holds the globals in Names.
	Builtins *sobek.Object
}

// Capture keeps the built-ins that rt has now.
func Capture(rt *sobek.Runtime) Realm {
	r := Realm{rt, rt.CreateObject(nil)}
	for name := range strings.SplitSeq(Names, ",") {
		Check(r.Builtins.Set(name, rt.Get(name)))
	}
	return r
}

// Builtin finds a built-in object by its path, such as "Date.prototype".
func (r Realm) Builtin(path string) *sobek.Object {
	object := r.Builtins
	for name := range strings.SplitSeq(path, ".") {
		object = object.Get(name).ToObject(r.Runtime)
	}
	return object
}

// Error makes an error of a built-in class, with a code unless that is empty.
func (r Realm) Error(class, code, format string, args ...any) *sobek.Object {
	object, err := r.New(r.Builtin(class), r.ToValue(fmt.Sprintf(format, args...)))
	Check(err)
	if code != "" {
		Check(object.Set("code", code))
	}
	return object
}

// GoError makes an error from err, after a few words on what failed. It keeps
// the code and hint of a refusal by the fence.
func (r Realm) GoError(err error, format string, args ...any) *sobek.Object {
	cause := protocol.AsError(err)
	object := r.Error("Error", string(cause.Code), "%s: %s", fmt.Sprintf(format, args...), cause.Message)
	if cause.Hint != "" {
		Check(object.Set("hint", cause.Hint))
	}
	return object
}

// Function makes a native function with a name.
func (r Realm) Function(name string, body func(sobek.FunctionCall) sobek.Value) *sobek.Object {
	function := r.ToValue(body).ToObject(r.Runtime)
	Check(function.DefineDataProperty("name", r.ToValue(name), sobek.FLAG_FALSE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	return function
}

// Call calls a JavaScript function.
func (r Realm) Call(function, this sobek.Value, args ...sobek.Value) sobek.Value {
	callable, ok := sobek.AssertFunction(function)
	if !ok {
		panic(r.NewTypeError("%s is not a function", function))
	}
	result, err := callable(this, args...)
	Check(err)
	return result
}

// Check throws an error that the VM returned, be it an exception or an interrupt.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
