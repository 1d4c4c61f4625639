package engine

import (
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/unistring"
)

// A Property is an own property. Reading one never runs a getter or a trap.
type Property struct {
	Name   string        // unless Symbol is set
	Symbol *sobek.Symbol // nil for a named property
	Value  sobek.Value   // nil for an accessor

	Getter, Setter                     *sobek.Object
	Enumerable, Writable, Configurable bool
}

func describe(slot sobek.Value) Property {
	if _, isObject := slot.(*sobek.Object); !isObject {
		if t := reflect.TypeOf(slot); t.Kind() == reflect.Pointer {
			if name := t.String(); name == "*sobek.valueProperty" || name == "*sobek.mappedProperty" {
				return describeAttributes((*valueProperty)(dataOf(slot)))
			}
		}
	}
	return Property{Value: slot, Enumerable: true, Writable: true, Configurable: true}
}

func describeAttributes(slot *valueProperty) Property {
	p := Property{Enumerable: slot.enumerable, Configurable: slot.configurable}
	if slot.accessor {
		p.Getter, p.Setter = slot.getterFunc, slot.setterFunc
		return p
	}
	if p.Value, p.Writable = slot.value, slot.writable; p.Value == nil {
		p.Value = sobek.Undefined()
	}
	return p
}

// isLazy reports whether o makes its properties only when they are asked for.
func isLazy(o *sobek.Object) bool { return strings.HasPrefix(typeName(o), "templated") }

// Properties yields the own properties of o in order, symbols last. It leaves out the elements and
// length of arrays and strings, and a function's prototype or an error's stack that nobody has touched.
func Properties(o *sobek.Object) iter.Seq[Property] {
	return func(yield func(Property) bool) {
		kind := objectKind(o)
		if kind == Foreign {
			for _, name := range o.Keys() {
				if p, ok := Own(o, name); ok && !yield(p) {
					return
				}
			}
			return
		}
		b := base(o)
		if kind != Plain && isLazy(o) {
			o.GetOwnPropertyNames()
			o.Symbols()
		} else if kind == Plain && b.lastSortedPropLen < len(b.propNames) && slices.ContainsFunc(b.propNames, startsWithDigit) {
			o.Keys() // puts integer names first
		}
		for _, key := range b.propNames {
			if key == "length" && (kind == Array || kind == Boxed) {
				continue
			}
			if p, ok := own(o, kind, key); ok && !yield(p) {
				return
			}
		}
		for entry := b.symValues.first(); entry != nil && entry.key != nil; entry = entry.iterNext {
			p := describe(entry.value)
			if p.Symbol = entry.key.(*sobek.Symbol); !yield(p) {
				return
			}
		}
	}
}

func startsWithDigit(key unistring.String) bool { return key != "" && key[0]-'0' <= 9 }

// Own returns the own property of o with this name, other than an element.
func Own(o *sobek.Object, name string) (Property, bool) {
	kind := objectKind(o)
	if kind != Foreign {
		return own(o, kind, keyOf(name))
	}
	var value sobek.Value
	// A module inherits nothing, and listing its keys resolves every export.
	if o.Prototype() == nil || slices.Contains(o.Keys(), name) {
		_ = header(o).runtime.Try(func() { value = o.Get(name) }) // an export may not be initialised yet
	}
	return Property{Name: name, Value: value, Enumerable: true}, value != nil
}

func own(o *sobek.Object, kind Kind, key unistring.String) (Property, bool) {
	b, name := base(o), nameOf(key)
	slot := b.values[key]
	if slot == nil && kind != Plain && isLazy(o) && slices.Contains(o.GetOwnPropertyNames(), name) {
		_ = header(o).runtime.Try(func() { o.Get(name) }) // a built-in getter may refuse its own prototype
		slot = b.values[key]
	}
	if slot == nil {
		return Property{}, false
	}
	p := describe(slot)
	if p.Name = name; kind == Arguments && p.Value != nil {
		p.Value = o.Get(name)
	}
	return p, kind != Error || !isUnusedStack(p)
}

// OwnSymbol returns the own property of o with this key.
func OwnSymbol(o *sobek.Object, symbol *sobek.Symbol) (Property, bool) {
	kind := objectKind(o)
	if kind == Foreign {
		return Property{}, false
	}
	if kind != Plain && base(o).symValues == nil && isLazy(o) {
		o.Symbols()
	}
	for entry := base(o).symValues.first(); entry != nil; entry = entry.iterNext {
		if entry.key == symbol {
			return describe(entry.value), true
		}
	}
	return Property{}, false
}

// Prototype returns the prototype of o, which for a Proxy is nil.
func Prototype(o *sobek.Object) *sobek.Object {
	if objectKind(o) == Proxy {
		return nil
	}
	return o.Prototype()
}

// Lookup is o[name], or nil where that is missing or would run code.
func Lookup(o *sobek.Object, name string) sobek.Value {
	for ; o != nil; o = Prototype(o) {
		if p, ok := Own(o, name); ok {
			return p.Value
		}
	}
	return nil
}

// LookupSymbol is Lookup for a symbol.
func LookupSymbol(o *sobek.Object, symbol *sobek.Symbol) sobek.Value {
	for ; o != nil; o = Prototype(o) {
		if p, ok := OwnSymbol(o, symbol); ok {
			return p.Value
		}
	}
	return nil
}

// LookupText is Lookup for a string; anything else gives "".
func LookupText(o *sobek.Object, name string) string {
	if v := Lookup(o, name); KindOf(v) == String {
		return v.String()
	}
	return ""
}

// ConstructorName returns the name of the class that o is an instance of, or "" if it has no prototype.
func ConstructorName(o *sobek.Object) string {
	for prototype := Prototype(o); prototype != nil; prototype = Prototype(prototype) {
		p, _ := Own(prototype, "constructor")
		if constructor, ok := p.Value.(*sobek.Object); ok {
			if name := LookupText(constructor, "name"); name != "" {
				return name
			}
		}
		if Prototype(prototype) == nil {
			return "Object"
		}
	}
	return ""
}

// WithArticle words the name of a class for a message: "a Promise", "an Error".
func WithArticle(class string) string {
	if class != "" && strings.ContainsRune("AEIO", rune(class[0])) {
		return "an " + class
	}
	return "a " + class
}

// Put sets an ordinary property of an extensible Plain object, whatever its prototype has by that name.
func Put(o *sobek.Object, name string, value sobek.Value) {
	b, key := base(o), keyOf(name)
	count := len(b.values)
	if b.values[key] = value; len(b.values) > count {
		b.propNames = append(b.propNames, key)
	}
}

// Reserve makes room for n properties in a new Plain object.
func Reserve(o *sobek.Object, n int) { base(o).propNames = make([]unistring.String, 0, n) }

// HasProperties reports whether o, which is not Foreign, has any property yet.
func HasProperties(o *sobek.Object) bool {
	return len(base(o).propNames) > 0 || base(o).symValues != nil
}

// Extensible reports whether properties can be added to o, which is not Foreign.
func Extensible(o *sobek.Object) bool { return base(o).extensible }

// Assigned is Properties for the global object, without the built-ins that the engine has not made yet.
func Assigned(global *sobek.Object) iter.Seq[Property] {
	return func(yield func(Property) bool) {
		b := base(global)
		for _, key := range b.propNames {
			if slot := b.values[key]; slot != nil {
				p := describe(slot)
				if p.Name = nameOf(key); !yield(p) {
					return
				}
			}
		}
	}
}
