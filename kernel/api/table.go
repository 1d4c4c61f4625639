// Package api is the method table: everything that a cell can ask of the supervisor.
//
// Each method is declared once, beside its handler. Its binding, validation, help, completion,
// types and MCP schema all come from that declaration. A handler is any Go function:
//
//	func(tab *tabs.Tab, ctx context.Context, target tabs.Target, options Options) (Result, error)
//
// Parameters of the types that supplied lists are filled in by the kernel, in any position. The
// others are the cell's arguments, in order, checked by package schema. The result is optional,
// and goes back as JSON unless it is schema.Handled; see also Printer and Picture.
package api

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// groups lists every file's declarations, in the order of the reference.
func groups() [][]method {
	return [][]method{
		browserMethods(),
		connectMethods(),
		userMethods(),
		storageMethods(),
		personMethods(),
		tabMethods(),
		lookMethods(),
		actMethods(),
		inputMethods(),
		devtoolsMethods(),
		cdpMethods(),
		globalMethods(),
		journalMethods(),
		fileMethods(),
		fetchMethods(),
		helpMethods(),
		siteMethods(),
	}
}

// method declares one entry of the table. The flags are those of protocol.Method.
type method struct {
	Name string
	// Params names the handler's arguments: "target, value, options?".
	Params string
	// Doc starts with one sentence that can stand alone.
	Doc string
	// Example is a cell that runs, given a tab on the demo shop.
	Example string
	// Handler of a Local method is a nil function that only states the types.
	Handler any

	Sync, Outlives, Callbacks, Local, Hidden bool
	// AtOnce methods do not wait for earlier calls on the same handle. Others run in the order
	// that they were made, each until it returns or calls Call.Yield.
	AtOnce bool
	// Verbatim methods give raw data, in which an address keeps a password that a form put there.
	Verbatim bool
}

// Printer is a result that prints as text, not as its fields.
type Printer interface{ Printed() string }

// Picture is a result that prints as an image.
type Picture interface{ Picture() protocol.Image }

var declared = sync.OnceValue(func() map[string]*method {
	byName := map[string]*method{}
	for _, m := range slices.Concat(groups()...) {
		byName[m.Name] = &m
	}
	return byName
})

// Table describes every method, for the worker and the front ends.
func Table() []protocol.Method {
	var table []protocol.Method
	for _, m := range slices.Concat(groups()...) {
		table = append(table, m.describe())
	}
	return table
}

func (m *method) describe() protocol.Method {
	out := protocol.Method{
		Name: m.Name, Doc: m.Doc, Example: m.Example, Result: &protocol.Type{Kind: protocol.KindVoid},
		Sync: m.Sync, Outlives: m.Outlives, Callbacks: m.Callbacks, Local: m.Local, Hidden: m.Hidden,
	}
	handler := reflect.TypeOf(m.Handler)
	params := m.params()
	for in := range handler.Ins() {
		if supplied(in) != nil {
			continue
		}
		if len(out.Params) == len(params) {
			panic(fmt.Sprintf("%s: the handler takes more arguments than Params names", m.Name))
		}
		param := params[len(out.Params)]
		param.Type = schema.Of(in)
		out.Params = append(out.Params, param)
	}
	if handler.NumOut() > 0 && handler.Out(0) != reflect.TypeFor[error]() {
		out.Result = schema.Of(handler.Out(0))
	}
	return out
}

func (m *method) params() []protocol.Field {
	var params []protocol.Field
	for word := range strings.FieldsSeq(strings.ReplaceAll(m.Params, ",", " ")) {
		name, optional := strings.CutSuffix(word, "?")
		params = append(params, protocol.Field{Name: name, Optional: optional})
	}
	return params
}
