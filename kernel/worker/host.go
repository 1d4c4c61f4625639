package worker

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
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

// importModule resolves a relative import in a file from that file's folder, and otherwise from the client's.
func (w *worker) importModule(specifier, referrer string) sobek.Value {
	if filepath.IsAbs(referrer) && (strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")) {
		specifier = filepath.Join(filepath.Dir(referrer), specifier)
	}
	return w.host.Import(specifier)
}

// importMeta describes the file that a cell was read from, or else the cell as if it lay in the client's folder.
func (w *worker) importMeta(referrer string) sobek.Value {
	if !filepath.IsAbs(referrer) {
		referrer = filepath.Join(w.current().Dir, referrer)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(referrer), "/")}
	meta := w.realm.CreateObject(nil)
	engine.Put(meta, "dirname", w.realm.ToValue(filepath.Dir(referrer)))
	engine.Put(meta, "filename", w.realm.ToValue(referrer))
	engine.Put(meta, "url", w.realm.ToValue(address.String()))
	return meta
}
