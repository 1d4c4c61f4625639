package host

import (
	"path/filepath"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// builtinModule returns the exports of node:name, or nil if we have none.
func (h *Host) builtinModule(name string) *sobek.Object {
	switch name {
	case "assert", "buffer", "crypto", "events", "fs", "os", "path", "process", "timers", "url", "util", "module", "perf_hooks":
		return h.library("node/" + name + ".js")
	case "assert/strict", "fs/promises", "path/posix", "timers/promises", "util/types":
		parent, property, _ := strings.Cut(name, "/")
		return h.builtinModule(parent).Get(property).ToObject(h.Runtime)
	case "console":
		return h.builtins.Get("console").ToObject(h.Runtime)
	}
	return nil
}

func (h *Host) installGlobals() {
	for _, file := range []struct{ path, exports string }{
		{"language.js", "WeakRef FinalizationRegistry"},
		{"intl/intl.js", "Intl"},
		{"node/buffer.js", "Buffer atob btoa"},
		{"node/perf_hooks.js", "performance"},
		{"web/blob.js", "Blob File"},
		{"web/clone.js", "structuredClone"},
		{"web/encoding.js", "TextEncoder TextDecoder"},
		{"web/events.js", "Event CustomEvent EventTarget AbortController AbortSignal"},
		{"web/exception.js", "DOMException"},
		{"web/fetch.js", "fetch Request Response"},
		{"web/form.js", "FormData"},
		{"web/headers.js", "Headers"},
		{"web/url.js", "URL URLSearchParams"},
	} {
		for name := range strings.FieldsSeq(file.exports) {
			h.lazyGlobal(name, func() sobek.Value { return h.library(file.path).Get(name) })
		}
	}
	h.lazyGlobal("assert", func() sobek.Value { return h.builtinModule("assert") })
	h.lazyGlobal("crypto", func() sobek.Value { return h.builtinModule("crypto") })
	h.lazyGlobal("process", func() sobek.Value { return h.builtinModule("process") })
	h.lazyGlobal("require", func() sobek.Value { return h.loader.Require("") })
	h.lazyGlobal("global", func() sobek.Value { return h.GlobalObject() })
	h.computedGlobal("__filename", func() sobek.Value { return h.ToValue(h.loader.RunningFile()) })
	h.computedGlobal("__dirname", func() sobek.Value { return h.ToValue(filepath.Dir(h.loader.RunningFile())) })
}

// lazyGlobal defines a global that is made when first read.
func (h *Host) lazyGlobal(name string, load func() sobek.Value) {
	var value sobek.Value
	h.computedGlobal(name, func() sobek.Value {
		if value == nil {
			value = load()
		}
		return value
	})
}

// computedGlobal defines an accessor. Assigning to it leaves an ordinary, enumerable binding.
func (h *Host) computedGlobal(name string, compute func() sobek.Value) {
	get := func(sobek.FunctionCall) sobek.Value { return compute() }
	set := func(call sobek.FunctionCall) sobek.Value {
		engine.Must(h.GlobalObject().DefineDataProperty(name, call.Argument(0), sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE))
		return sobek.Undefined()
	}
	engine.Must(h.GlobalObject().DefineAccessorProperty(name, h.ToValue(get), h.ToValue(set), sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	h.globals = append(h.globals, name)
}

// installMethods adds the built-in methods that sobek lacks, and replaces those
// that ignore their locale.
func (h *Host) installMethods() {
	for _, m := range []struct{ owner, name, path, export string }{
		{"Array", "fromAsync", "language.js", "fromAsync"},
		{"Error", "captureStackTrace", "language.js", "captureStackTrace"},
		{"Array.prototype", "toLocaleString", "intl/methods.js", "arrayToLocaleString"},
		{"TypedArray.prototype", "toLocaleString", "intl/methods.js", "arrayToLocaleString"},
		{"BigInt.prototype", "toLocaleString", "intl/methods.js", "numberToLocaleString"},
		{"Number.prototype", "toLocaleString", "intl/methods.js", "numberToLocaleString"},
		{"Date.prototype", "toString", "intl/zone.js", "dateToString"},
		{"Date.prototype", "toTimeString", "intl/zone.js", "toTimeString"},
		{"Date.prototype", "toLocaleString", "intl/methods.js", "dateToLocaleString"},
		{"Date.prototype", "toLocaleDateString", "intl/methods.js", "toLocaleDateString"},
		{"Date.prototype", "toLocaleTimeString", "intl/methods.js", "toLocaleTimeString"},
		{"String.prototype", "localeCompare", "intl/methods.js", "localeCompare"},
		{"String.prototype", "toLocaleLowerCase", "intl/methods.js", "toLocaleLowerCase"},
		{"String.prototype", "toLocaleUpperCase", "intl/methods.js", "toLocaleUpperCase"},
	} {
		var loaded sobek.Value
		method := engine.NewFunction(h.Runtime, m.name, func(call sobek.FunctionCall) sobek.Value {
			if loaded == nil {
				loaded = h.library(m.path).Get(m.export)
			}
			return engine.Call(loaded, call.This, call.Arguments...)
		})
		engine.Define(h.methodOwner(m.owner), m.name, method)
	}
	// Left undefined, these would turn into a wrong answer far from their use.
	refuse := h.ToValue(func(sobek.FunctionCall) sobek.Value {
		panic(h.NewError("TypeError", "RegExp.$1 and the like are not available in tabrepl: use the result of exec or match"))
	})
	regexp := h.Builtin("RegExp")
	for name := range strings.FieldsSeq("$1 $2 $3 $4 $5 $6 $7 $8 $9 lastMatch leftContext rightContext") {
		engine.Must(regexp.DefineAccessorProperty(name, refuse, nil, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	}
}

func (h *Host) methodOwner(name string) *sobek.Object {
	class, inherited := strings.CutSuffix(name, ".prototype")
	switch {
	case class == "TypedArray":
		return h.PrototypeOf("Uint8Array").Prototype()
	case inherited:
		return h.PrototypeOf(class)
	}
	return h.Builtin(class)
}
