package engine

import (
	"slices"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/unistring"
)

// watched is an object of the engine's or ours, and the members that it had before any cell saw it.
type watched struct {
	name    string
	members map[unistring.String]sobek.Value
}

// Watch makes Changes report on o and, if that is a class, on its prototype. The first name given stays.
func (r *Realm) Watch(name string, o *sobek.Object) {
	if objectKind(o) == Proxy {
		o = ProxyTarget(o)
	}
	if _, known := r.watched[o]; known || o == r.GlobalObject() || objectKind(o) == Foreign {
		return
	}
	w := watched{name, map[unistring.String]sobek.Value{}}
	for key, slot := range base(o).values {
		if value := memberIn(slot); value != nil {
			w.members[key] = value
		}
	}
	r.watched[o] = w
	if objectKind(o).IsFunction() {
		if prototype, ok := o.Get("prototype").(*sobek.Object); ok {
			r.Watch(name+".prototype", prototype)
		}
	}
}

// memberIn returns what a slot holds, or nil if the engine may have made that. It makes its own
// members on demand, and they are neither enumerable nor written in JavaScript.
func memberIn(slot sobek.Value) sobek.Value {
	if slot == nil {
		return nil
	}
	p := describe(slot)
	if p.Getter != nil {
		p.Value = p.Getter
	}
	if kind := KindOf(p.Value); p.Enumerable || kind == Function || kind == Class {
		return p.Value
	}
	return nil
}

// Changes names the members of watched objects that have been added, replaced or deleted.
func (r *Realm) Changes() (names []string) {
	for o, w := range r.watched {
		slots, kept := base(o).values, 0
		for key, slot := range slots {
			was, value := w.members[key], memberIn(slot)
			if was != nil && value != nil {
				kept++
			}
			if value != nil && (was == nil || !was.SameAs(value)) {
				names = append(names, w.name+"."+nameOf(key))
			}
		}
		if kept == len(w.members) {
			continue
		}
		for key := range w.members {
			if memberIn(slots[key]) == nil {
				names = append(names, w.name+"."+nameOf(key))
			}
		}
	}
	slices.Sort(names)
	return names
}
