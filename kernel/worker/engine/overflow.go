package engine

import (
	"runtime"
	"slices"
	"strings"

	"github.com/grafana/sobek"
)

// maxCallDepth is about what Node allows.
const maxCallDepth = 10_000

// An overflowGuard turns a stack overflow into a RangeError that can be caught.
//
// The engine's own cannot be, and unwinds through built-ins and async functions by panicking again in
// each, which takes quadratic time and can overflow Go's stack in turn. It offers no hook, but before
// it panics it records the call stack, and asks each built-in function on it for its name. The guard
// is the function of the Machine's idle frame, and throws first.
type overflowGuard struct {
	machine *Machine
	realm   *Realm
}

func (g overflowGuard) Get(string) sobek.Value {
	if g.machine.calls.Len() > maxCallDepth && isOverflowing() {
		g.machine.undoGeneratorEntry()
		// Making the error is a call too.
		g.realm.SetMaxCallStackSize(2 * maxCallDepth)
		defer g.realm.SetMaxCallStackSize(maxCallDepth)
		panic(g.realm.NewError("RangeError", "Maximum call stack size exceeded"))
	}
	return g.realm.ToValue("")
}

func (overflowGuard) Set(string, sobek.Value) bool { return false }
func (overflowGuard) Has(string) bool              { return false }
func (overflowGuard) Delete(string) bool           { return false }
func (overflowGuard) Keys() []string               { return nil }

// isOverflowing tells a refused call from an error that is made, or an interrupt that lands, at the last level allowed.
func isOverflowing() bool {
	var counters [12]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters[:])])
	var callers []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		callers = append(callers, frame.Function[strings.LastIndexByte(frame.Function, '.')+1:])
	}
	i := slices.Index(callers, "captureStack")
	return i >= 0 && i+1 < len(callers) && callers[i+1] == "pushCtx"
}

// undoGeneratorEntry pops the try frame that a generator or async function pushes just before its
// first call, and would leave behind.
func (m *Machine) undoGeneratorEntry() {
	const entering = -2
	if tries := field(m.vm, "tryStack"); field(m.vm, "prg").IsNil() && field(m.vm, "pc").Int() == entering && field(m.vm, "sb").Int() == -1 {
		tries.SetLen(tries.Len() - 1)
	}
}
