package host

import (
	"context"
	"embed"
	"path"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/coded"
	"github.com/tabrepl/tabrepl/kernel/worker/host/intl"
)

//go:embed lib/*.js lib/*/*.js
var libraryFiles embed.FS

// builtinNames are the globals that the files under lib/ use, and that a cell may declare anew.
const builtinNames = "Array,ArrayBuffer,BigInt,BigUint64Array,Boolean,DataView,Date,Error,EvalError,JSON,Map,Math,Number,Object," +
	"Promise,Proxy,RangeError,ReferenceError,Reflect,RegExp,Set,String,Symbol,SyntaxError,TypeError,URIError,Uint8Array,Uint16Array," +
	"WeakMap,WeakSet,decodeURIComponent,encodeURIComponent,console,queueMicrotask,setTimeout,clearTimeout,setInterval," +
	"clearInterval,setImmediate,clearImmediate"

func (h *Host) keepBuiltins() {
	h.KeepOriginals()
	h.builtins = h.CreateObject(nil)
	for name := range strings.SplitSeq(builtinNames, ",") {
		if original := h.Original(name); original != nil {
			engine.Put(h.builtins, name, original)
		} else {
			engine.Put(h.builtins, name, h.Get(name))
		}
	}
}

// natives are the Go functions behind one "go:NAME"; lib/go.d.ts has their types.
type natives = map[string]any

// library returns the exports of a file under lib/, and runs it the first time.
func (h *Host) library(name string) *sobek.Object {
	if h.libraries[name] == nil {
		h.runLibrary(name)
	}
	return h.libraries[name].Get("exports").ToObject(h.Runtime)
}

func (h *Host) runLibrary(name string) {
	source, err := libraryFiles.ReadFile("lib/" + name)
	if err != nil {
		panic(coded.From(h.Realm, err, "Cannot load a built-in"))
	}
	function, err := h.RunScript("node:internal/"+name, "(function (require, module, {"+builtinNames+"}) {"+
		"return (function () {'use strict';"+string(source)+"\n})()})")
	engine.Must(err)
	require := func(specifier string) any {
		if group, ok := strings.CutPrefix(specifier, "go:"); ok {
			return h.natives(group)
		}
		return h.library(path.Join(path.Dir(name), specifier))
	}
	// The files require each other without cycles, so one that is interrupted leaves nothing behind.
	module := h.NewObject()
	engine.Call(function, nil, h.ToValue(require), module, h.builtins)
	h.libraries[name] = module
	h.noteOrigins(name, module.Get("exports").ToObject(h.Runtime))
}

func (h *Host) natives(group string) *sobek.Object {
	functions := map[string]func() natives{
		"bytes": h.byteNatives, "crypto": h.cryptoNatives, "fs": h.fileNatives, "system": h.systemNatives,
		"url": urlNatives, "worker": h.workerNatives, "intl": intl.Natives,
	}[group]()
	object := h.NewObject()
	for name, function := range functions {
		engine.Must(object.Set(name, function))
	}
	return object
}

func (h *Host) workerNatives() natives {
	return natives{
		"call": func(method string, args ...sobek.Value) *sobek.Object {
			promise, cancel := h.worker.Call(method, args...)
			return h.NewArray(promise, cancel)
		},
		"nextTurn": func() sobek.Value {
			return h.worker.Async(func(context.Context) func() sobek.Value { return sobek.Undefined })
		},
		"inspect":     h.worker.Inspect,
		"format":      h.worker.Format,
		"write":       h.worker.Write,
		"exit":        h.worker.Exit,
		"isSecret":    h.worker.IsSecret,
		"requireFrom": h.loader.Require,
		"kindOf":      func(call sobek.FunctionCall) sobek.Value { return h.ToValue(kindOf(call.Argument(0))) },
	}
}

// kindOf names the kinds of object that lib/ tells apart, whatever their prototypes claim.
func kindOf(value sobek.Value) string {
	switch engine.KindOf(value) {
	case engine.Array:
		return "Array"
	case engine.ArrayBuffer:
		return "ArrayBuffer"
	case engine.Boxed:
		return "Boxed"
	case engine.Date:
		return "Date"
	case engine.Error:
		return "Error"
	case engine.Promise:
		return "Promise"
	case engine.Proxy:
		return "Proxy"
	case engine.RegExp:
		return "RegExp"
	}
	return ""
}
