package engine

import (
	"runtime"
	"strings"
	"sync"

	"github.com/grafana/sobek"
)

const (
	// maxCallDepth is about what Node allows.
	maxCallDepth = 10_000
	// escapeDepth is where the engine's own unwinding begins to take milliseconds.
	escapeDepth = 200
)

// A depthGuard deals with what the engine does badly on a deep stack.
//
// A stack overflow and an interrupt cannot be caught, and unwind through built-ins and async functions
// by panicking again in each, which takes quadratic time and can overflow Go's stack in turn. The
// engine offers no hook, but before it panics it records the call stack, and asks each built-in function
// on it for its name. The guard is the function of the Machine's idle frame, and acts first: it makes
// an overflow a RangeError that can be caught, and leaves an interrupted goroutine by runtime.Goexit.
type depthGuard struct {
	machine *Machine
	realm   *Realm
}

func (g depthGuard) Get(string) sobek.Value {
	m := g.machine
	if m.calls.Len() > escapeDepth {
		switch recorder := stackRecorder(); {
		case recorder == "pushCtx":
			m.undoGeneratorEntry()
			// Making the error is a call too.
			g.realm.SetMaxCallStackSize(2 * maxCallDepth)
			defer g.realm.SetMaxCallStackSize(maxCallDepth)
			panic(g.realm.NewError("RangeError", "Maximum call stack size exceeded"))
		case recorder == "run" && m.canEscape:
			fieldAt[sync.Mutex](m.vm, "interruptLock").Unlock()
			m.escapedAt = g.realm.CaptureCallStack(escapeDepth/2, nil)
			runtime.Goexit()
		}
	}
	return g.realm.ToValue("")
}

func (depthGuard) Set(string, sobek.Value) bool { return false }
func (depthGuard) Has(string) bool              { return false }
func (depthGuard) Delete(string) bool           { return false }
func (depthGuard) Keys() []string               { return nil }

// stackRecorder names the function of the engine's that is recording the call stack.
func stackRecorder() string {
	var counters [12]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters[:])])
	for callee, more := "", true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		caller := frame.Function[strings.LastIndexByte(frame.Function, '.')+1:]
		if callee == "captureStack" {
			return caller
		}
		callee = caller
	}
	return ""
}

// Run calls f on a goroutine that an interrupt deep in the stack may end. It then returns where that
// was, and the Machine needs a Reset.
func (m *Machine) Run(f func()) (escapedAt []sobek.StackFrame) {
	m.canEscape, m.escapedAt = true, nil
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		f()
	}()
	<-ended
	m.canEscape = false
	return m.escapedAt
}

// undoGeneratorEntry pops the try frame that a generator or async function pushes just before its
// first call, and would leave behind.
func (m *Machine) undoGeneratorEntry() {
	const entering = -2
	if tries := field(m.vm, "tryStack"); field(m.vm, "prg").IsNil() && field(m.vm, "pc").Int() == entering && field(m.vm, "sb").Int() == -1 {
		tries.SetLen(tries.Len() - 1)
	}
}
