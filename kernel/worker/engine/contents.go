package engine

import (
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/grafana/sobek"
)

// Length returns the length of an Array or TypedArray, or the size of a Map or Set.
func Length(o *sobek.Object) int {
	switch typeName(o) {
	case "arrayObject":
		return int(as[arrayObject](o).length)
	case "sparseArrayObject":
		return int(as[sparseArrayObject](o).length)
	case "mapObject", "setObject":
		return as[collection](o).m.size
	}
	return *fieldAt[int](implementation(o), "length")
}

// Elements yields the elements of an Array with their indexes, and skips holes.
func Elements(o *sobek.Object) iter.Seq2[int, Property] {
	return func(yield func(int, Property) bool) {
		if typeName(o) == "sparseArrayObject" {
			for _, item := range as[sparseArrayObject](o).items {
				if item.value != nil && !yield(int(item.idx), describe(item.value)) {
					return
				}
			}
			return
		}
		for i, slot := range as[arrayObject](o).values {
			if slot != nil && !yield(i, describe(slot)) {
				return
			}
		}
	}
}

// IsDense reports whether every index of an Array holds an ordinary element.
func IsDense(o *sobek.Object) bool {
	if typeName(o) != "arrayObject" {
		return false
	}
	a := as[arrayObject](o)
	return len(a.values) == int(a.length) && a.propValueCount == 0 && !slices.Contains(a.values, nil)
}

// NewArray makes an array that owns values, none of which is nil.
func NewArray(vm *sobek.Runtime, values []sobek.Value) *sobek.Object {
	array := vm.NewArray()
	SetElements(array, values)
	return array
}

// SetElements fills a new, empty array.
func SetElements(array *sobek.Object, values []sobek.Value) { as[arrayObject](array).setValues(values) }

// Entries yields the keys and values of a Map, or the members of a Set as keys.
func Entries(o *sobek.Object) iter.Seq2[sobek.Value, sobek.Value] {
	return func(yield func(key, value sobek.Value) bool) {
		for entry := as[collection](o).m.first(); entry != nil; entry = entry.iterNext {
			// An entry that the caller has deleted meanwhile has no key.
			if entry.key != nil && !yield(entry.key, entry.value) {
				return
			}
		}
	}
}

func (m *orderedMap) first() *mapEntry {
	if m == nil {
		return nil
	}
	return m.iterFirst
}

// Time returns the milliseconds since 1970 of a Date, or NaN.
func Time(o *sobek.Object) float64 {
	ms := *fieldAt[int64](implementation(o), "msec")
	if ms == math.MinInt64 {
		return math.NaN()
	}
	return float64(ms)
}

// Primitive returns what a Boxed object holds.
func Primitive(o *sobek.Object) sobek.Value {
	if typeName(o) == "stringObject" {
		return *fieldAt[sobek.String](implementation(o), "value")
	}
	return *fieldAt[sobek.Value](implementation(o), "pValue")
}

// Description returns the description of a symbol, if it has one.
func Description(symbol *sobek.Symbol) (text string, ok bool) {
	description := *fieldAt[sobek.String](reflect.ValueOf(symbol).Elem(), "desc")
	if description == nil {
		return "", false
	}
	return Text(description), true
}

// ProxyTarget returns the object behind a Proxy, or nil once it is revoked.
func ProxyTarget(o *sobek.Object) *sobek.Object { return o.Export().(sobek.Proxy).Target() }

// A View is the window of a TypedArray or DataView on its buffer.
type View struct {
	Type         string // such as "Uint8Array"
	Buffer       *sobek.Object
	Offset, Size int // in bytes
}

// ViewOf describes a TypedArray or DataView.
func ViewOf(o *sobek.Object) View {
	view := implementation(o)
	buffer := *fieldAt[*sobek.Object](field(view, "viewedArrayBuf").Elem(), "val")
	if objectKind(o) == DataView {
		return View{"DataView", buffer, *fieldAt[int](view, "byteOffset"), *fieldAt[int](view, "byteLen")}
	}
	size := *fieldAt[int](view, "elemSize")
	name := LookupText(*fieldAt[*sobek.Object](view, "defaultCtor"), "name")
	return View{name, buffer, *fieldAt[int](view, "offset") * size, Length(o) * size}
}

// Bytes returns the memory of an ArrayBuffer, TypedArray or DataView, without copying it.
func Bytes(o *sobek.Object) []byte {
	if objectKind(o) == ArrayBuffer {
		return o.Export().(sobek.ArrayBuffer).Bytes()
	}
	view := ViewOf(o)
	if data := Bytes(view.Buffer); view.Offset+view.Size <= len(data) {
		return data[view.Offset : view.Offset+view.Size]
	}
	return nil // detached
}

// Frames returns the stack that an Error was made on.
func Frames(o *sobek.Object) []sobek.StackFrame { return as[errorObject](o).stack }

// SetFrames replaces the stack of a new Error.
func SetFrames(o *sobek.Object, frames []sobek.StackFrame) { as[errorObject](o).stack = frames }
