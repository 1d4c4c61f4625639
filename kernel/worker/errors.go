package worker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// maxDetail is the size of the largest property of an error that is passed on with it.
	maxDetail  = 64 << 10
	maxMessage = 1 << 20
	maxCauses  = 5
)

func nameOf(failure *protocol.Error) string { return cmp.Or(failure.Name, "Error") }

// newError makes the JavaScript form of a failure. The frames, if any, are where it is said to come from.
func (w *worker) newError(failure *protocol.Error, frames []sobek.StackFrame) *sobek.Object {
	made := wire.NewError(w.realm, failure.Name, failure.Message)
	if frames != nil {
		engine.SetFrames(made, frames)
	}
	if failure.Code != "" {
		engine.Must(made.Set("code", string(failure.Code)))
	}
	if failure.Hint != "" {
		engine.Must(made.Set("hint", failure.Hint))
	}
	engine.Must(made.Set("dispatched", failure.Dispatched))
	if details, err := wire.Decode(w.realm, failure.Details, w.loop.Poll); err == nil && engine.KindOf(details) == engine.Plain {
		for p := range engine.Properties(details.(*sobek.Object)) {
			engine.Must(made.DefineDataProperty(p.Name, p.Value, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE))
		}
	}
	if failure.Stack != "" {
		// It happened elsewhere, such as in the page, and was then thrown here.
		stack := nameOf(failure) + ": " + failure.Message + "\n" + failure.Stack + "\n" + engine.Stack(frames)
		engine.Define(made, "stack", w.realm.ToValue(stack))
	}
	return made
}

func (w *worker) throw(failure *protocol.Error) { panic(w.newError(failure, nil)) }

// describe turns what was thrown into a failure, and runs no user code. The frames are where it was thrown, if known.
func (w *worker) describe(thrown sobek.Value, frames []sobek.StackFrame) *protocol.Error {
	o, ok := thrown.(*sobek.Object)
	if !ok || !w.isError(o) {
		text := w.glance(thrown, inspect.Defaults())
		if sobek.IsString(thrown) {
			text = protocol.Clip(thrown.String(), maxMessage)
		}
		return &protocol.Error{Name: "Uncaught", Message: text, Stack: engine.Stack(frames)}
	}
	failure := &protocol.Error{
		Message: protocol.Clip(engine.LookupText(o, "message"), maxMessage),
		Code:    protocol.Code(engine.LookupText(o, "code")),
		Hint:    engine.LookupText(o, "hint"),
		Stack:   cmp.Or(inspect.ErrorStack(o), engine.Stack(frames)),
		Details: w.details(o),
	}
	if name := inspect.ErrorName(o); name != "Error" {
		failure.Name = name
	}
	if dispatched := engine.Lookup(o, "dispatched"); dispatched != nil {
		failure.Dispatched = dispatched.ToBoolean()
	}
	if failure.Hint = cmp.Or(w.habitHint(o, failure), failure.Hint); failure.Hint == "" {
		failure.Hint = w.spellingHint(failure)
	}
	failure.Stack += w.causes(o) + w.gathered(o)
	return failure
}

// glance is Inspect with no user code, for use between turns.
func (w *worker) glance(v sobek.Value, options inspect.Options) string {
	options.CustomInspect = false
	return inspect.New(w.realm, func() {}, w.marks.text).Inspect(v, options)
}

func (w *worker) isError(o *sobek.Object) bool {
	for errorPrototype := w.realm.PrototypeOf("Error"); o != nil; o = engine.Prototype(o) {
		if o == errorPrototype || engine.KindOf(o) == engine.Error {
			return true
		}
	}
	return false
}

func (w *worker) causes(o *sobek.Object) (text string) {
	for range maxCauses {
		cause := engine.Lookup(o, "cause")
		if cause == nil {
			break
		}
		var ok bool
		if o, ok = cause.(*sobek.Object); !ok || !w.isError(o) {
			return text + "\ncaused by " + w.glance(cause, inspect.Defaults())
		}
		text += "\ncaused by " + inspect.ErrorName(o) + ": " + protocol.Clip(engine.LookupText(o, "message"), maxDetail)
		if stack := inspect.ErrorStack(o); stack != "" {
			text += "\n" + stack
		}
	}
	return text
}

// gathered lists the first errors of an AggregateError, whose own message often says nothing.
func (w *worker) gathered(o *sobek.Object) (text string) {
	if list, _ := engine.Own(o, "errors"); engine.KindOf(list.Value) == engine.Array && !list.Enumerable {
		for i, element := range engine.Elements(list.Value.(*sobek.Object)) {
			if i >= maxCauses {
				break
			}
			text += "\ncaused by " + w.preview(element.Value)
		}
	}
	return text
}

// details returns the other properties of an error that are plain data, as a JSON object.
func (w *worker) details(o *sobek.Object) []byte {
	var object []byte
	for p := range engine.Properties(o) {
		if !p.Enumerable || p.Symbol != nil || slices.Contains([]string{"name", "message", "stack", "code", "hint", "dispatched"}, p.Name) {
			continue
		}
		if value, ok := (wire.Encoder{Realm: w.realm, Poll: func() {}}).Plain(p.Value); ok && len(value) <= maxDetail {
			object = append(append(wire.AppendString(append(object, ','), p.Name), ':'), value...)
		}
	}
	if object == nil {
		return nil
	}
	object[0] = '{'
	return append(object, '}')
}

// missingMethod returns b from the engine's "a.b is not a function", or "".
func missingMethod(failure *protocol.Error) string {
	callee, ok := strings.CutSuffix(failure.Message, " is not a function")
	if dot := strings.LastIndexByte(callee, '.'); ok && dot >= 0 && failure.Name == "TypeError" {
		return callee[dot+1:]
	}
	return ""
}

// spellingHint suggests the name that was meant, when the engine did not find one.
func (w *worker) spellingHint(failure *protocol.Error) string {
	if name, ok := strings.CutSuffix(failure.Message, " is not defined"); ok && failure.Name == "ReferenceError" {
		if i := slices.IndexFunc(w.saver.lost, func(loss protocol.Loss) bool { return loss.Name == name }); i >= 0 {
			return "it was lost when the worker was replaced (" + w.saver.lost[i].Reason + "): declare it again"
		}
		const shortest = 5 // any short name is near some global
		if nearest := protocol.Nearest(name, w.realm.GlobalObject().GetOwnPropertyNames()); nearest != "" && len(name) >= shortest {
			return "did you mean " + nearest + "?"
		}
	}
	member := missingMethod(failure)
	if member == "" {
		return ""
	}
	var words, methods []string
	for _, m := range w.table {
		if !m.Hidden && strings.Contains(m.Name, ".") {
			words, methods = append(words, m.Name[strings.LastIndexByte(m.Name, '.')+1:]), append(methods, m.Name)
		}
	}
	switch i := slices.Index(words, protocol.Nearest(member, words)); {
	case i < 0:
		return ""
	case words[i] == member:
		return "there is " + methods[i] + ": is an await missing?"
	default:
		return "did you mean " + methods[i] + "?"
	}
}
