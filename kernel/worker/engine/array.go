package engine

import (
	"slices"

	"github.com/grafana/sobek"
)

// mendArrays makes taking from the front of an ordinary array cost nothing, and inserting into one
// a single move of memory. The engine goes element by element, or copies the array.
func (r *Realm) mendArrays() {
	patch := func(name string, quick func(a *arrayObject, arguments []sobek.Value) (resultOrNil sobek.Value)) {
		patchMethod(r.ArrayPrototype, name, func(original NativeFunc) NativeFunc {
			return func(call sobek.FunctionCall) sobek.Value {
				if a := ordinaryArray(call.This); a != nil {
					if result := quick(a, call.Arguments); result != nil {
						return result
					}
				}
				return original(call)
			}
		})
	}
	patch("pop", func(a *arrayObject, _ []sobek.Value) sobek.Value {
		if a.length > 0 && a.values[a.length-1] != nil {
			a.objCount-- // the engine forgets to, and then takes the array for one with holes
		}
		return nil
	})
	patch("shift", func(a *arrayObject, _ []sobek.Value) sobek.Value {
		if a.length == 0 || a.values[0] == nil {
			return nil
		}
		return a.takeFront(1)[0]
	})
	patch("unshift", func(a *arrayObject, items []sobek.Value) sobek.Value {
		if !a.recount() {
			return nil
		}
		a.setValues(slices.Insert(a.values, 0, items...))
		return r.ToValue(a.length)
	})
	patch("splice", func(a *arrayObject, arguments []sobek.Value) sobek.Value {
		a.noticeHoles(splicedOut(a.values, arguments))
		// A subclass or an own constructor would decide what kind of array comes back.
		isPlain := a.recount() && a.prototype == r.ArrayPrototype && len(a.propNames) <= 1
		if isPlain && len(arguments) == 2 && arguments[0].SameAs(r.ToValue(0)) && KindOf(arguments[1]) == Number {
			return NewArray(r.Runtime, a.takeFront(int(min(max(arguments[1].ToInteger(), 0), int64(a.length)))))
		}
		a.values = slices.Grow(a.values, len(arguments)) // the engine would make no room to spare
		return nil
	})
	patch("includes", func(a *arrayObject, arguments []sobek.Value) sobek.Value {
		if len(arguments) == 0 || sobek.IsUndefined(arguments[0]) {
			a.noticeHoles(a.values)
		}
		return nil
	})
	for _, name := range []string{"with", "toReversed", "toSorted", "toSpliced"} {
		patch(name, func(a *arrayObject, _ []sobek.Value) sobek.Value {
			a.noticeHoles(a.values)
			return nil
		})
	}
	// The engine sorts a dense array in place, and faults if the comparator shortens it. Any other, it copies first.
	patchMethod(r.ArrayPrototype, "sort", func(original NativeFunc) NativeFunc {
		return func(call sobek.FunctionCall) sobek.Value {
			if a := ordinaryArray(call.This); a != nil && a.objCount == len(a.values) {
				a.objCount--
				defer a.recount()
			}
			return original(call)
		}
	})
}

// splicedOut returns the values that splice may remove, without running a script to convert an argument.
func splicedOut(values, arguments []sobek.Value) []sobek.Value {
	if len(arguments) == 0 || KindOf(arguments[0]) != Number {
		return values
	}
	start := arguments[0].ToInteger()
	if start < 0 {
		start = max(start+int64(len(values)), 0)
	}
	values = values[min(start, int64(len(values))):]
	if len(arguments) == 1 || KindOf(arguments[1]) != Number {
		return values
	}
	return values[:min(max(arguments[1].ToInteger(), 0), int64(len(values)))]
}

// ordinaryArray returns v if it is an array that may change freely, or else nil.
func ordinaryArray(v sobek.Value) *arrayObject {
	o, ok := v.(*sobek.Object)
	if !ok || typeName(o) != "arrayObject" {
		return nil
	}
	a := as[arrayObject](o)
	if len(a.values) != int(a.length) || a.propValueCount > 0 || !a.extensible || !a.lengthProp.writable {
		return nil
	}
	return a
}

// recount reports whether a has no holes. The engine's count stays too high when length is cut.
func (a *arrayObject) recount() (dense bool) {
	if a.objCount != len(a.values) && !slices.Contains(a.values, nil) {
		a.objCount = len(a.values)
	}
	return a.objCount == len(a.values)
}

// noticeHoles corrects a count that makes a pass for dense, if this part of it shows otherwise.
func (a *arrayObject) noticeHoles(part []sobek.Value) {
	if a.objCount != len(a.values) || !slices.Contains(part, nil) {
		return
	}
	for _, value := range a.values {
		if value == nil {
			a.objCount--
		}
	}
}

func (a *arrayObject) setValues(values []sobek.Value) {
	a.values, a.length, a.objCount = values, uint32(len(values)), len(values)
}

func (a *arrayObject) takeFront(count int) []sobek.Value {
	taken := slices.Clone(a.values[:count])
	clear(a.values[:count])
	a.values, a.length, a.objCount = a.values[count:], a.length-uint32(count), a.objCount-count
	return taken
}
