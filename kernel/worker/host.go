package worker

import (
	"os"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/kernel/worker/host"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/protocol"
)

func (w *worker) installHost() {
	w.host = host.Install(w.realm, host.Worker{
		Async:    w.async,
		IsSecret: w.isSecret,
		Parse:    cell.ParseFile,
		Call: func(method string, arguments ...sobek.Value) (sobek.Value, func()) {
			result, id := w.callMethod(w.method(method), "", arguments)
			return result, func() {
				if w.calls.pending[id] != nil {
					w.out.send(protocol.FromWorker{Abort: id})
				}
			}
		},
		Inspect: func(value, options sobek.Value) string {
			return w.inspector.Inspect(value, inspect.Override(inspect.Defaults(), options))
		},
		Format: func(arguments ...sobek.Value) string { return w.inspector.Format(arguments, inspect.Defaults()) },
		Write: func(stderr bool, text string) {
			kind := protocol.EventStdout
			if stderr {
				kind = protocol.EventStderr
			}
			w.out.print(w.current().Cell, kind, printable(text, false))
		},
		Exit: func(code int) {
			w.out.flush()
			os.Exit(code)
		},
		Dir: func() string { return w.current().Dir },
		Allow: func(path string) (string, error) {
			x := w.current()
			return fence.Fence{Dir: x.Dir, Roots: x.Roots}.Resolve(path)
		},
	})
}

func (w *worker) importModule(specifier, referrer string) sobek.Value {
	return w.host.Import(specifier, referrer)
}

func (w *worker) importMeta(referrer string) sobek.Value { return w.host.ImportMeta(referrer) }
