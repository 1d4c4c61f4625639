package worker

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// defineAPI binds the global methods of the table. Those of a class are bound with its first handle.
func (w *worker) defineAPI() {
	locals := w.localMethods()
	for i := range w.table {
		m := &w.table[i]
		if m.Hidden || m.Class() != "" || m.Local && locals[m.Name] == nil {
			continue
		}
		f := locals[m.Name]
		if !m.Local {
			f = func(call sobek.FunctionCall) sobek.Value {
				result, _ := w.callMethod(m, "", call.Arguments)
				return result
			}
		}
		holder, name := w.holderOf(w.realm.GlobalObject(), m.Name)
		w.publish(holder, name, engine.NewFunction(w.realm.Runtime, name, f))
	}
	for _, path := range []string{"browser", "browser.tabs"} {
		holder, _ := w.holderOf(w.realm.GlobalObject(), path+".")
		w.catchHabits(path, holder)
	}
	w.openSites()
	w.defineVariables()
}

// holderOf returns the object that the last part of a dotted path belongs in, making the objects on the way.
func (w *worker) holderOf(root *sobek.Object, path string) (holder *sobek.Object, name string) {
	first, rest, nested := strings.Cut(path, ".")
	if !nested {
		return root, path
	}
	p, _ := engine.Own(root, first)
	inner, ok := p.Value.(*sobek.Object)
	if !ok {
		inner = w.realm.NewObject()
		w.publish(root, first, inner)
	}
	return w.holderOf(inner, rest)
}

// publish adds a member that printing its holder shows. Globals are not enumerable, which tells them from the user's.
func (w *worker) publish(holder *sobek.Object, name string, value sobek.Value) {
	engine.Must(holder.DefineDataProperty(name, value, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.ToFlag(holder != w.realm.GlobalObject())))
}

// classPrototype builds what the handles of a class inherit. A group of methods, such as Tab.cdp,
// is an object in it, from which each handle's own group inherits in turn.
func (w *worker) classPrototype(class string) *sobek.Object {
	prototype := w.realm.NewObject()
	engine.Define(prototype, "constructor", engine.NewFunction(w.realm.Runtime, class, func(sobek.FunctionCall) sobek.Value {
		panic(w.realm.NewTypeError("Illegal constructor"))
	}))
	for i := range w.table {
		m := &w.table[i]
		if m.Hidden || m.Local || m.Class() != class {
			continue
		}
		holder, name := w.holderOf(prototype, m.Name[len(class)+1:])
		w.publish(holder, name, engine.NewFunction(w.realm.Runtime, name, func(call sobek.FunctionCall) sobek.Value {
			this, ok := w.handles.of(call.This)
			if !ok || this.Class != class {
				w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "%s was called apart from its %s", m.Name, strings.ToLower(class)).
					WithHint("call it as a method, or wrap it in an arrow function"))
			}
			result, _ := w.callMethod(m, this.ID, call.Arguments)
			return result
		}))
	}
	w.catchHabits(class, prototype)
	if class == secretClass {
		w.defineSecretMethods(prototype)
	}
	w.realm.Watch(class+".prototype", prototype)
	return prototype
}
