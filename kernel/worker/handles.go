package worker

import (
	"github.com/go-json-experiment/json"
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// secretClass is the one class of handle that the worker makes itself. Its ID is the secret's name.
const secretClass = "Secret"

// handles holds the one object that stands for each thing of the supervisor's.
type handles struct {
	prototypes map[string]*sobek.Object
	objects    map[protocol.Handle]*sobek.Object // the key has no Name, which may change
	members    map[*sobek.Object]member
}

// A member is a handle's object, or with a Group one of its groups of methods.
type member struct {
	*protocol.Handle
	Group string
}

func (h *handles) of(v sobek.Value) (member, bool) {
	o, _ := v.(*sobek.Object)
	m, ok := h.members[o]
	return m, ok
}

// encode writes a handle as an argument.
func (h *handles) encode(o *sobek.Object) ([]byte, bool) {
	m, ok := h.members[o]
	if !ok || m.Group != "" {
		return nil, false
	}
	var form any = map[string]string{"id": m.ID, "name": m.Name}
	if m.Class == secretClass {
		form = protocol.Tagged{Tag: protocol.TagSecret, Name: m.Name}
	}
	text, err := json.Marshal(form, protocol.JSONOptions())
	return text, err == nil
}

func (w *worker) handleObject(handle protocol.Handle) *sobek.Object {
	h := &w.handles
	if h.objects == nil {
		*h = handles{map[string]*sobek.Object{}, map[protocol.Handle]*sobek.Object{}, map[*sobek.Object]member{}}
	}
	if h.prototypes[handle.Class] == nil {
		h.prototypes[handle.Class] = w.classPrototype(handle.Class)
	}
	key := protocol.Handle{Class: handle.Class, ID: handle.ID}
	o := h.objects[key]
	if o == nil {
		o = w.realm.CreateObject(h.prototypes[handle.Class])
		h.objects[key] = o
		w.adopt(o, member{Handle: &handle})
	}
	*h.members[o].Handle = handle
	show := func(name, value string) {
		_ = o.DefineDataProperty(name, w.realm.ToValue(value), sobek.FLAG_FALSE, sobek.FLAG_TRUE, sobek.FLAG_TRUE) // a frozen handle keeps its old name
	}
	if handle.Class != secretClass {
		show("id", handle.ID)
	}
	if handle.Name != "" {
		show("name", handle.Name)
	}
	return o
}

// adopt ties o to a handle, and gives it its own copy of each group of methods in its prototype.
func (w *worker) adopt(o *sobek.Object, m member) {
	w.handles.members[o] = m
	for p := range engine.Properties(o.Prototype()) {
		if engine.KindOf(p.Value) == engine.Plain {
			group := w.realm.CreateObject(p.Value.(*sobek.Object))
			engine.Define(o, p.Name, group)
			w.adopt(group, member{m.Handle, m.Group + "." + p.Name})
		}
	}
}

func (w *worker) secret(call sobek.FunctionCall) sobek.Value {
	if name := call.Argument(0); !sobek.IsString(name) || name.String() == "" {
		w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "secret: name must be a string").WithHint("see help('secret')"))
	}
	name := call.Argument(0).String()
	return w.handleObject(protocol.Handle{Class: secretClass, ID: name, Name: name})
}

// defineSecretMethods refuses to make text of a secret, which would send "[object Object]" in its place.
func (w *worker) defineSecretMethods(prototype *sobek.Object) {
	for _, name := range []string{"toString", "toJSON"} {
		engine.DefineMethod(prototype, name, procedure(func(sobek.FunctionCall) {
			w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "a secret cannot be made into text: its value never enters the cell").
				WithHint("pass the handle itself to fill, type or a header"))
		}))
	}
}

func (w *worker) isSecret(v sobek.Value) bool {
	m, ok := w.handles.of(v)
	return ok && m.Class == secretClass
}
