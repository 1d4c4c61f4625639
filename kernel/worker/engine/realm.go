package engine

import (
	"iter"
	"maps"
	"slices"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/unistring"
)

// A Realm is a VM with its built-ins as they were before any cell could replace them.
type Realm struct {
	*sobek.Runtime
	ObjectPrototype, ArrayPrototype *sobek.Object

	builtins  map[string]*sobek.Object
	symbolFor sobek.Value
}

// NewRealm makes a VM.
func NewRealm() *Realm {
	vm := sobek.New()
	r := &Realm{Runtime: vm, builtins: map[string]*sobek.Object{}}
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

// WatchBuiltins returns a function that names what has since been added to the engine's built-ins, their
// prototypes and the objects in others, or replaced there by a function of the user's.
func (r *Realm) WatchBuiltins(others map[string]*sobek.Object) (changes func() []string) {
	holders := maps.Clone(others)
	for name, o := range r.builtins {
		holders[name] = o
		if prototype, ok := o.Get("prototype").(*sobek.Object); ok {
			holders[name+".prototype"] = prototype
		}
	}
	maps.DeleteFunc(holders, func(_ string, o *sobek.Object) bool { return o == r.GlobalObject() || objectKind(o) == Foreign })
	type place struct {
		holder *sobek.Object
		key    unistring.String
	}
	// The engine makes its own members on demand, and they are neither enumerable nor written in JavaScript.
	scan := func(visit func(name string, at place, value sobek.Value)) {
		for name, holder := range holders {
			for key, slot := range base(holder).values {
				if slot == nil {
					continue
				}
				p := describe(slot)
				if p.Getter != nil {
					p.Value = p.Getter
				}
				if kind := KindOf(p.Value); p.Enumerable || kind == Function || kind == Class {
					visit(name, place{holder, key}, p.Value)
				}
			}
		}
	}
	ours := map[place]sobek.Value{}
	scan(func(_ string, at place, value sobek.Value) { ours[at] = value })
	return func() (names []string) {
		scan(func(name string, at place, value sobek.Value) {
			if was := ours[at]; was == nil || value == nil || !was.SameAs(value) {
				names = append(names, name+"."+nameOf(at.key))
			}
		})
		slices.Sort(names)
		return names
	}
}
