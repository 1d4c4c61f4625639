// Package host gives the VM the globals and modules that Node users expect.
//
// Classes and argument handling are CommonJS files under lib/, and the work on
// bytes, files and URLs is Go, which they require as "go:NAME". A file is
// compiled when one of its globals is first read, so a cell pays only for what it
// uses, and it sees the built-ins as they were at start-up.
// Package modules loads the user's own files, and package intl holds locale data.
package host

import (
	"context"
	"time"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/modules"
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
	// IsSecret reports whether value is a handle from secret().
	IsSecret func(value sobek.Value) bool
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
	*engine.Realm
	worker   Worker
	loader   *modules.Loader
	started  time.Time
	globals  []string
	builtins *sobek.Object // what the files under lib/ see in place of the globals

	libraries map[string]*sobek.Object // each file's `module`, by its path under lib/
	origins   map[*sobek.Object]origin // of all that those files export
	classes   map[*sobek.Object]string // class names by prototype
}

// Install adds the globals to a VM. Call it once, after console, the timers and
// queueMicrotask exist and before any cell runs. It takes over the runtime's
// import() and import.meta hooks.
func Install(realm *engine.Realm, worker Worker) *Host {
	h := &Host{
		Realm: realm, worker: worker, started: time.Now(),
		libraries: map[string]*sobek.Object{}, origins: map[*sobek.Object]origin{}, classes: map[*sobek.Object]string{},
	}
	h.loader = modules.New(h.Realm, modules.Config{Dir: worker.Dir, Allow: worker.Allow, Parse: worker.Parse, Builtin: h.builtinModule})
	h.keepBuiltins()
	h.installGlobals()
	h.installMethods()
	return h
}

// Import returns a promise of the namespace of a module. It resolves from the
// file at referrer if that is a path, and else from the client's folder.
func (h *Host) Import(specifier, referrer string) sobek.Value {
	return h.loader.Import(specifier, referrer)
}

// ImportMeta is import.meta for a cell.
func (h *Host) ImportMeta(referrer string) sobek.Value { return h.loader.Meta(referrer) }

// Interrupted tells the host that running code was stopped, perhaps part way
// through a module.
func (h *Host) Interrupted() { h.loader.Abandon() }

// Globals lists the names that Install defined. Reading one may load it.
func (h *Host) Globals() []string { return h.globals }
