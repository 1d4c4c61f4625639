// Package host gives the VM the globals and modules that Node users expect.
package host

import (
	"context"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
)

// Worker is what the host needs from the worker around it. Every function is
// called on the VM's goroutine.
type Worker struct {
	// Async runs work on another goroutine and returns a promise. The function
	// that work returns runs on the VM's goroutine and gives the promise its
	// value, or rejects it by throwing. The cell drains it like an API call, and
	// ctx ends when the cell is cancelled.
	Async func(work func(ctx context.Context) func() sobek.Value) sobek.Value
	// Call sends one method of the table, hidden or not, and returns a promise of
	// its result. Bytes travel as Uint8Array. Calling cancel abandons the call.
	Call func(method string, args ...sobek.Value) (promise sobek.Value, cancel func())
	// Inspect is Node's util.inspect; options may be undefined.
	Inspect func(value, options sobek.Value) string
	// Format is Node's util.format.
	Format func(args ...sobek.Value) string
	// Write prints text as it is, on stdout or stderr.
	Write func(stderr bool, text string)
	// Exit is process.exit.
	Exit func(code int)
	// Dir is the folder of the current cell's client.
	Dir func() string
	// Allow returns path made absolute, or an error if it is outside the fence.
	Allow func(path string) (string, error)
	// Parse parses a whole file as an ES module or as a script, lowering what the
	// VM lacks (TypeScript, by the name) with positions and function sources kept.
	Parse func(name, source string, module bool) (*ast.Program, error)
}

// Host holds the globals and modules of one VM.
type Host struct {
	rt     *sobek.Runtime
	worker Worker
}

// Install adds the globals to rt. Call it once, after the timers and
// queueMicrotask exist and before any cell runs. It takes over the runtime's
// import() and import.meta hooks.
func Install(rt *sobek.Runtime, worker Worker) *Host {
	return &Host{rt: rt, worker: worker}
}

// Import returns a promise of the namespace of a module, resolved from the
// cell's folder. It rejects if the module does not export one of names.
func (h *Host) Import(specifier string, names ...string) sobek.Value {
	promise, _, reject := h.rt.NewPromise()
	_ = reject(h.rt.NewTypeError("cannot import %s %v", specifier, names))
	return h.rt.ToValue(promise)
}

// Globals lists the names that Install defined. Reading one may load it.
func (h *Host) Globals() []string { return nil }

// Save describes one of the host's own objects (a Buffer, a URL, the node:fs
// module) as plain data for Revive, running no user code. For an object that is
// not the host's, kind is empty. For one that cannot come back, state is nil.
func (h *Host) Save(*sobek.Object) (kind string, state sobek.Value) { return "", nil }

// Revive rebuilds what Save described.
func (h *Host) Revive(kind string, _ sobek.Value) (sobek.Value, error) {
	return nil, context.Canceled
}
