package engine

import (
	"iter"
	"maps"
	"strings"

	"github.com/grafana/sobek"
)

// A Realm is a VM with its built-ins as they were before any cell could replace them.
type Realm struct {
	*sobek.Runtime
	ObjectPrototype, ArrayPrototype *sobek.Object

	builtins  map[string]*sobek.Object
	originals map[string]*sobek.Object
	watched   map[*sobek.Object]watched
	symbolFor sobek.Value
}

// NewRealm makes a VM.
func NewRealm() *Realm {
	vm := sobek.New()
	r := &Realm{Runtime: vm, builtins: map[string]*sobek.Object{}, watched: map[*sobek.Object]watched{}}
	for _, name := range vm.GlobalObject().GetOwnPropertyNames() {
		if builtin, ok := vm.Get(name).(*sobek.Object); ok {
			r.builtins[name] = builtin
		}
	}
	r.ObjectPrototype, r.ArrayPrototype = r.PrototypeOf("Object"), r.PrototypeOf("Array")
	r.symbolFor = r.Builtin("Symbol").Get("for")
	return r
}

// Builtin returns the engine's own global of this name, or nil.
func (r *Realm) Builtin(name string) *sobek.Object { return r.builtins[name] }

// KeepOriginals notes the functions of JSON, Object and the like, before a cell can replace one.
func (r *Realm) KeepOriginals() {
	r.originals = map[string]*sobek.Object{}
	for name := range strings.FieldsSeq("JSON Math Reflect Object Array ArrayBuffer Number String Promise") {
		builtin, standIn := r.builtins[name], r.NewObject()
		if objectKind(builtin) == Native { // bound, it still answers to a call, new and instanceof
			standIn = Call(builtin.Get("bind"), builtin).(*sobek.Object)
		}
		for _, member := range builtin.GetOwnPropertyNames() {
			Define(standIn, member, builtin.Get(member))
		}
		r.originals[name] = standIn
	}
}

// Original returns a stand-in for a built-in with the functions that it had at KeepOriginals, or nil.
func (r *Realm) Original(name string) *sobek.Object { return r.originals[name] }

// Builtins yields the engine's own globals.
func (r *Realm) Builtins() iter.Seq2[string, *sobek.Object] { return maps.All(r.builtins) }

// PrototypeOf returns the prototype of a built-in class.
func (r *Realm) PrototypeOf(class string) *sobek.Object {
	return r.builtins[class].Get("prototype").(*sobek.Object)
}

// SymbolFor is Symbol.for.
func (r *Realm) SymbolFor(key string) *sobek.Symbol {
	return Call(r.symbolFor, nil, r.ToValue(key)).(*sobek.Symbol)
}

// NewError makes an error of a built-in class, such as "RangeError".
func (r *Realm) NewError(class, message string) *sobek.Object {
	return Construct(r.builtins[class], r.ToValue(message))
}

// IsPlainObject reports whether o is what an object literal makes, or one with no prototype.
func (r *Realm) IsPlainObject(o *sobek.Object) bool {
	return objectKind(o) == Plain && (base(o).prototype == r.ObjectPrototype || base(o).prototype == nil)
}
