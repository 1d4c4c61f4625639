package host

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// An origin says where one of our own values can be found again: the path of
// properties from a library's exports.
type origin struct {
	library string
	path    []string
}

// String is what a user calls the value: fs.promises, or URL.
func (o origin) String() string {
	file, isModule := strings.CutPrefix(o.library, "node/")
	if len(o.path) > 0 && (!isModule || o.path[0] < "a") {
		return strings.Join(o.path, ".") // a global
	}
	module := file[:strings.IndexAny(file, "_.")]
	return strings.Join(append([]string{module}, o.path...), ".")
}

const exportKind = "export"

// noteOrigins records a library's exports, and their members such as fs.promises.readFile.
func (h *Host) noteOrigins(library string, exports *sobek.Object) {
	var note func(object *sobek.Object, path []string)
	note = func(object *sobek.Object, path []string) {
		if _, known := h.origins[object]; known {
			return
		}
		h.origins[object] = origin{library, path}
		h.Watch(h.origins[object].String(), object)
		if prototype, ok := object.Get("prototype").(*sobek.Object); ok && prototype.Get("constructor") == sobek.Value(object) {
			h.classes[prototype] = object.Get("name").String()
		}
		if len(path) == 2 {
			return
		}
		for _, key := range object.Keys() {
			if member, ok := object.Get(key).(*sobek.Object); ok {
				note(member, append(path[:len(path):len(path)], key))
			}
		}
	}
	note(exports, nil)
}

// Save describes one of the host's own objects (a Buffer, a URL, the node:fs
// module) as plain data for Revive, running no user code. For an object that is
// not the host's, kind is empty. For one that cannot come back, state is nil.
func (h *Host) Save(object *sobek.Object) (kind string, state sobek.Value) {
	if from, ok := h.origins[object]; ok {
		steps := []any{from.library}
		for _, step := range from.path {
			steps = append(steps, step)
		}
		return exportKind, h.NewArray(steps...)
	}
	if name := h.loader.BuiltinOf(object); name != "" {
		return namespaceKind, h.ToValue(name)
	}
	for ancestor, depth := object, 0; ancestor != nil && engine.KindOf(ancestor) != engine.Proxy; ancestor, depth = ancestor.Prototype(), depth+1 {
		if kind = h.classes[ancestor]; kind == "" {
			continue
		}
		if depth != 1 {
			return kind, nil // a subclass of the user's, with private fields of ours
		}
		if h.Try(func() { state = engine.Call(h.library("saved.js").Get("save"), nil, h.ToValue(kind), object) }) != nil || sobek.IsUndefined(state) {
			return kind, nil
		}
		return kind, state
	}
	return "", nil
}

const namespaceKind = "namespace"

// Revive rebuilds what Save described.
func (h *Host) Revive(kind string, state sobek.Value) (value sobek.Value, err error) {
	failure := h.Try(func() {
		switch kind {
		case exportKind:
			var steps []string
			engine.Must(h.ExportTo(state, &steps))
			value = h.library(steps[0])
			for _, step := range steps[1:] {
				value = value.ToObject(h.Runtime).Get(step)
			}
		case namespaceKind:
			value = h.loader.BuiltinNamespace(state.String())
		default:
			value = engine.Call(h.library("saved.js").Get("revive"), nil, h.ToValue(kind), state)
		}
	})
	if failure != nil {
		return nil, failure
	}
	return value, nil
}
