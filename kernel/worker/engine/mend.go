package engine

import (
	"math"

	"github.com/grafana/sobek"
)

// Mend puts right the built-ins that answer wrongly, or take quadratic time in ordinary use.
func (r *Realm) Mend() {
	mendRegExps(r.Runtime)
	r.mendErrors()
	r.mendDates()
	for _, prototype := range []*sobek.Object{r.ArrayPrototype, r.PrototypeOf("Uint8Array").Prototype()} {
		patchMethod(prototype, "sort", r.stableSort)
		patchMethod(prototype, "toSorted", r.stableSort)
	}
	r.mendArrays()
	r.mendStrings()
	patchMethod(r.Builtin("Math"), "log10", r.exactLog10)
}

func patchMethod(holder *sobek.Object, name string, wrap func(original NativeFunc) NativeFunc) {
	Patch(holder.Get(name).(*sobek.Object), wrap)
}

// stableSort keeps equal items in order when a comparator gives -0, as direction * (a - b) does.
// The engine takes that for "less".
func (r *Realm) stableSort(original NativeFunc) NativeFunc {
	return func(call sobek.FunctionCall) sobek.Value {
		comparator := call.Argument(0)
		if !KindOf(comparator).IsFunction() {
			return original(call)
		}
		compare := func(pair sobek.FunctionCall) sobek.Value { return Call(comparator, pair.This, pair.Arguments...) }
		if direct, ok := header(comparator.(*sobek.Object)).self.(interface {
			Call(sobek.FunctionCall) sobek.Value
		}); ok {
			compare = direct.Call
		}
		zero := r.ToValue(0)
		call.Arguments = []sobek.Value{r.ToValue(func(pair sobek.FunctionCall) sobek.Value {
			order := compare(pair)
			if KindOf(order) == Number && order.ToFloat() == 0 {
				return zero
			}
			return order
		})}
		return original(call)
	}
}

// exactLog10 gives a whole number for a power of ten, which counting digits depends on.
func (r *Realm) exactLog10(NativeFunc) NativeFunc {
	return func(call sobek.FunctionCall) sobek.Value {
		x := call.Argument(0).ToFloat()
		log := math.Log10(x)
		if whole := math.Round(log); !math.IsInf(log, 0) && math.Pow10(int(whole)) == x {
			log = whole
		}
		return r.ToValue(log)
	}
}

// patchConstructor changes what new does with a built-in class.
func patchConstructor(class *sobek.Object, wrap func(original constructFunc) constructFunc) {
	f := fieldAt[constructFunc](implementation(class), "construct")
	*f = wrap(*f)
}

type constructFunc = func(arguments []sobek.Value, newTarget *sobek.Object) *sobek.Object
