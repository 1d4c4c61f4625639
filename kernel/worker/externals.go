package worker

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// externals lets the checkpoint save handles, and the objects of package host.
type externals struct{ *worker }

const handleKind = "handle"

func (e externals) Save(o *sobek.Object) (kind string, state sobek.Value) {
	m, ok := e.handles.of(o)
	switch {
	case !ok && o.Prototype() == e.loop.TimeoutPrototype():
		return "timer", nil
	case !ok:
		return e.host.Save(o)
	case m.Class == "Subscription":
		return "subscription, which ends with its worker", nil
	}
	return e.saveHandle(o, m)
}

func (e externals) saveHandle(o *sobek.Object, m member) (kind string, state sobek.Value) {
	notes := e.realm.NewObject() // what the user has added
	for p := range engine.Properties(o) {
		if !p.Enumerable || !p.Writable && p.Value != nil {
			continue // ours
		}
		if p.Value == nil || p.Symbol != nil || engine.KindOf(p.Value) >= engine.Symbol {
			return m.Class + " that was given an object as a property", nil
		}
		engine.Put(notes, p.Name, p.Value)
	}
	return handleKind, e.realm.NewArray(m.Class, m.ID, m.Name, m.Group, notes)
}

func (e externals) Revive(kind string, state sobek.Value) (sobek.Value, error) {
	if kind != handleKind {
		return e.host.Revive(kind, state)
	}
	field := state.(*sobek.Object).GetIdx
	o := e.handleObject(protocol.Handle{Class: field(0).String(), ID: field(1).String(), Name: field(2).String()})
	for _, group := range strings.Split(field(3).String(), ".")[1:] {
		o = o.Get(group).ToObject(e.realm.Runtime)
	}
	for p := range engine.Properties(field(4).(*sobek.Object)) {
		engine.Must(o.Set(p.Name, p.Value))
	}
	return o, nil
}
