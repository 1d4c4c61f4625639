package modules

import (
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/coded"
)

func (l *Loader) compileESM(m *module, source string) (sobek.CyclicModuleRecord, error) {
	program, err := l.config.Parse(m.path, source, true)
	if err != nil {
		return nil, err
	}
	record, err := sobek.ModuleFromAST(program, l.imported)
	if err == nil {
		l.byRecord[record] = m
	}
	return record, err
}

// imported answers sobek from what fetchImports has found.
func (l *Loader) imported(referrer any, specifier string) (sobek.ModuleRecord, error) {
	return l.byRecord[referrer].imports[specifier].record, nil
}

// fetchImports parses all that m imports, so that linking cannot miss a file.
func (l *Loader) fetchImports(m *module) {
	for _, specifier := range m.record.RequestedModules() {
		if m.imports[specifier] == nil {
			m.imports[specifier] = l.get(l.locate(specifier, m, "import"), !m.installed())
			l.fetchImports(m.imports[specifier])
		}
	}
}

// evaluate links and runs m. The promise is pending only if m awaits.
func (l *Loader) evaluate(m *module) *sobek.Promise {
	started := false
	defer func() {
		if !started {
			l.settle(m, false)
		}
	}()
	l.fetchImports(m)
	if err := m.record.Link(); err != nil {
		panic(l.syntaxError(m, err.Error()))
	}
	promise := l.CyclicModuleRecordEvaluate(m.record, l.imported)
	started = true
	if promise.State() != sobek.PromiseStatePending {
		l.settle(m, promise.State() == sobek.PromiseStateFulfilled)
	}
	l.then(l.ToValue(promise),
		func(sobek.Value) sobek.Value { l.settle(m, true); return sobek.Undefined() },
		func(sobek.Value) sobek.Value { l.settle(m, false); return sobek.Undefined() })
	return promise
}

// settle keeps the modules of an import that succeeded. Those of one that failed
// are forgotten, since sobek would hand them out half run.
func (l *Loader) settle(root *module, succeeded bool) {
	for m := range graph(root) {
		if succeeded {
			m.finished = true
		} else if !m.finished && l.cache[m.path] == m {
			delete(l.cache, m.path)
		}
	}
}

// rethrow throws what a module threw, which sobek hands over wrapped in a Go value.
func rethrow(reason sobek.Value) sobek.Value {
	if reason.ExportType() == reflect.TypeFor[*sobek.Exception]() {
		panic(reason.Export())
	}
	panic(reason)
}

func (l *Loader) then(promise sobek.Value, reactions ...func(sobek.Value) sobek.Value) sobek.Value {
	args := make([]sobek.Value, len(reactions))
	for i, reaction := range reactions {
		args[i] = l.ToValue(reaction)
	}
	return engine.Call(l.PrototypeOf("Promise").Get("then"), promise, args...)
}

// Import gives a cell a promise of a module's namespace. referrer is the path of
// the file that the cell came from, if it is one.
func (l *Loader) Import(specifier, referrer string) (promise sobek.Value) {
	var from *module
	if filepath.IsAbs(referrer) {
		from = newModule(referrer)
	}
	failure := l.Try(func() {
		m := l.get(l.locate(specifier, from, "import"), true)
		promise = l.then(l.ToValue(l.evaluate(m)), func(sobek.Value) sobek.Value { return l.NamespaceObjectFor(m.record) }, rethrow)
	})
	if failure != nil {
		return engine.Call(l.Original("Promise").Get("reject"), l.Builtin("Promise"), failure.Value())
	}
	return promise
}

func (l *Loader) missingExport(specifier, name string) *sobek.Object {
	return l.NewError("SyntaxError", fmt.Sprintf("The requested module '%s' does not provide an export named '%s'", specifier, name))
}

func (l *Loader) importDynamically(referrer any, specifier sobek.Value, capability any) {
	from := l.caller()
	var m *module
	// Loading waits a turn, so that a module can import one that imports it.
	loaded := l.then(engine.Call(l.Original("Promise").Get("resolve"), l.Builtin("Promise")), func(sobek.Value) sobek.Value {
		m = l.get(l.locate(specifier.String(), from, "import"), !from.installed())
		return l.then(l.ToValue(l.evaluate(m)), func(v sobek.Value) sobek.Value { return v }, rethrow)
	})
	l.then(loaded, func(sobek.Value) sobek.Value {
		l.FinishLoadingImportModule(referrer, specifier, capability, m.record, nil)
		return sobek.Undefined()
	}, func(reason sobek.Value) sobek.Value {
		l.FinishLoadingImportModule(referrer, specifier, capability, nil, reason)
		return sobek.Undefined()
	})
}

// Meta is import.meta for the file that a cell was read from, or else for the
// cell as if it lay in its client's folder.
func (l *Loader) Meta(referrer string) *sobek.Object {
	if !filepath.IsAbs(referrer) {
		referrer = filepath.Join(l.config.Dir(), referrer)
	}
	meta := l.CreateObject(nil)
	l.describe(meta, newModule(referrer))
	return meta
}

func (l *Loader) describe(meta *sobek.Object, m *module) {
	set(meta, "dirname", filepath.Dir(m.path))
	set(meta, "filename", m.path)
	set(meta, "url", fileURL(m.path))
	engine.DefineMethod(meta, "resolve", func(call sobek.FunctionCall) sobek.Value {
		return l.ToValue(fileURL(l.locate(call.Argument(0).String(), m, "import")))
	})
}

func fileURL(path string) string {
	if strings.HasPrefix(path, "node:") {
		return path
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// requireESM runs an ES module at once, which it can unless that awaits.
func (l *Loader) requireESM(m *module) sobek.Value {
	if !m.finished {
		switch promise := l.evaluate(m); promise.State() {
		case sobek.PromiseStateRejected:
			rethrow(promise.Result())
		case sobek.PromiseStatePending:
			panic(coded.Error(l.Realm, "Error", "ERR_REQUIRE_ASYNC_MODULE", "%s uses top-level await: load it with import", m.path))
		}
	}
	return l.NamespaceObjectFor(m.record)
}

func set(object *sobek.Object, name string, value any) {
	engine.Must(object.Set(name, value))
}

// BuiltinOf names the built-in module whose namespace this is, if it is one.
func (l *Loader) BuiltinOf(namespace *sobek.Object) string { return l.builtins[namespace] }

// BuiltinNamespace is the inverse of BuiltinOf.
func (l *Loader) BuiltinNamespace(path string) sobek.Value {
	m := l.get(path, false)
	l.evaluate(m)
	return l.NamespaceObjectFor(m.record)
}
