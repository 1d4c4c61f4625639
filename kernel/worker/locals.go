package worker

import (
	_ "embed"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/checkpoint"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/protocol"
)

//go:embed map.js
var mapSource string

// localMethods implements the methods that the table declares Local, but for those of package host.
func (w *worker) localMethods() map[string]engine.NativeFunc {
	return map[string]engine.NativeFunc{
		"sleep":        w.sleep,
		"secret":       w.secret,
		"tools.define": w.defineHelper,
		"session.vars": w.vars,
		"browser.map":  w.browserMap,
	}
}

func (w *worker) sleep(call sobek.FunctionCall) sobek.Value {
	ms := call.Argument(0)
	if !sobek.IsNumber(ms) || sobek.IsNaN(ms) {
		w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "sleep: ms must be a number, not %s", w.preview(ms)).WithHint("see help('sleep')"))
	}
	return w.loop.Sleep(time.Duration(min(max(ms.ToFloat(), 0), math.MaxInt32) * float64(time.Millisecond)))
}

func (w *worker) browserMap(call sobek.FunctionCall) sobek.Value {
	open := func(sobek.FunctionCall) sobek.Value {
		tab, _ := w.callMethod(w.method("browser.tabs.new"), "", nil)
		return tab
	}
	refuse := func(problem string) {
		w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "browser.map: %s", problem).WithHint("see help('browser.map')"))
	}
	tools := map[string]any{"open": open, "refuse": refuse, "Error": w.realm.Builtin("Error"), "Symbol": w.realm.Builtin("Symbol")}
	return w.callScript("map", mapSource, "mapTabs", tools, call.Arguments...)
}

// callScript calls the function that an embedded file declares, with an object of tools before its arguments.
func (w *worker) callScript(name, source, function string, tools map[string]any, arguments ...sobek.Value) sobek.Value {
	declared, err := w.realm.RunScript("tabrepl:"+name, "(() => {"+source+"\nreturn "+function+" })()")
	engine.Must(err)
	object := w.realm.NewObject()
	for key, tool := range tools {
		engine.Put(object, key, w.realm.ToValue(tool))
	}
	return engine.Call(declared, nil, append([]sobek.Value{object}, arguments...)...)
}

func (w *worker) method(name string) *protocol.Method {
	for i := range w.table {
		if w.table[i].Name == name {
			return &w.table[i]
		}
	}
	panic(w.realm.NewTypeError("there is no method %s", name))
}

// bindings lists the user's globals without running a getter. Ours are not enumerable until a cell declares them.
func (w *worker) bindings() (all []checkpoint.Binding) {
	for p := range engine.Assigned(w.realm.GlobalObject()) {
		if p.Enumerable || !w.saver.ours[p.Name] {
			all = append(all, w.bindingOf(p))
		}
	}
	return all
}

func (w *worker) bindingOf(p engine.Property) checkpoint.Binding {
	declared, ok := w.scope.Declaration(p.Name)
	switch {
	case p.Getter != nil && sobek.Value(p.Getter) == declared.Getter:
		return checkpoint.Binding{Name: p.Name, Kind: cell.Const, Value: declared.Value}
	case ok && declared.Kind != cell.Const:
		return checkpoint.Binding{Name: p.Name, Kind: declared.Kind, Value: p.Value}
	}
	return checkpoint.Binding{Name: p.Name, Kind: cell.Var, Value: p.Value}
}

func (w *worker) vars(sobek.FunctionCall) sobek.Value {
	var rows []sobek.Value
	for _, b := range w.bindings() {
		kind, preview := "accessor", "[Getter]"
		if b.Value != nil {
			kind, preview = typeName(b.Value), w.preview(b.Value)
		}
		row := w.realm.NewObject()
		for _, field := range [][2]string{{"name", b.Name}, {"kind", string(b.Kind)}, {"type", kind}, {"preview", preview}} {
			engine.Put(row, field[0], w.realm.ToValue(field[1]))
		}
		rows = append(rows, row)
	}
	return engine.NewArray(w.realm.Runtime, rows)
}

// typeName is the class of an object, and what typeof says of anything else.
func typeName(v sobek.Value) string {
	switch kind := engine.KindOf(v); {
	case kind < engine.Plain:
		return [...]string{"undefined", "null", "boolean", "number", "bigint", "string", "symbol"}[kind]
	case kind.IsFunction():
		return "function"
	case kind == engine.Proxy:
		return "Proxy"
	}
	if name := engine.ConstructorName(v.(*sobek.Object)); name != "" {
		return name
	}
	return "Object"
}

// preview is the start of v, on one line.
func (w *worker) preview(v sobek.Value) string {
	const longest = 80
	options := inspect.Defaults()
	options.Depth, options.MaxArrayLength, options.MaxStringLength, options.BreakLength = 0, 5, longest, inspect.Unlimited
	line, _, _ := strings.Cut(w.glance(v, options), "\n")
	return protocol.Clip(line, longest)
}

// defineVariables adds the globals that follow the cells: params, and _ for the last value.
func (w *worker) defineVariables() {
	w.defineVariable("_", func() sobek.Value { return w.lastValue })
	w.defineVariable("params", func() sobek.Value {
		x := w.current()
		if x.params == nil {
			x.params = w.realm.NewObject()
			for _, name := range slices.Sorted(maps.Keys(x.Params)) {
				engine.Put(x.params, name, w.realm.ToValue(x.Params[name]))
			}
		}
		return x.params
	})
}

// defineVariable adds a computed global, which assignment turns into a binding of the user's.
func (w *worker) defineVariable(name string, get func() sobek.Value) {
	getter := w.realm.ToValue(func(sobek.FunctionCall) sobek.Value { return get() })
	setter := w.realm.ToValue(procedure(func(call sobek.FunctionCall) {
		engine.Must(w.realm.GlobalObject().Delete(name))
		engine.Must(w.scope.Declare(name, cell.Var, call.Argument(0)))
	}))
	engine.Must(w.realm.GlobalObject().DefineAccessorProperty(name, getter, setter, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
}
