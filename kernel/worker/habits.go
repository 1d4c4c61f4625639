package worker

import (
	"regexp"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/habits"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// traps are prototypes whose members only throw, saying what to write instead. Completion skips them.
type traps struct {
	all      map[*sobek.Object]bool
	promises map[*protocol.Method]*sobek.Object
}

func (w *worker) newTrap(prototype *sobek.Object) *sobek.Object {
	if w.traps.all == nil {
		w.traps = traps{map[*sobek.Object]bool{}, map[*protocol.Method]*sobek.Object{}}
	}
	trap := w.realm.CreateObject(prototype)
	w.traps.all[trap] = true
	return trap
}

// catchHabits makes the methods that other libraries have on a holder, such as "Tab", fail with ours.
func (w *worker) catchHabits(holder string, o *sobek.Object) {
	names := habits.Members(holder)
	if len(names) == 0 {
		return
	}
	trap := w.newTrap(o.Prototype())
	for _, name := range names {
		engine.DefineMethod(trap, name, func(call sobek.FunctionCall) sobek.Value {
			var args []string
			for _, argument := range call.Arguments {
				args = append(args, w.preview(argument))
			}
			spelled := habits.Member(holder, name, w.habitSite(w.realm.CaptureCallStack(0, nil)), args)
			failure := protocol.Errorf(protocol.CodeInvalidArgument, "%s.%s does not exist in tabrepl", holder, name).WithHint("write: %s", spelled)
			if ours := regexp.MustCompile(`await ([\w$.]+)\(`).FindStringSubmatch(spelled); ours != nil {
				failure.Message += "; use " + ours[1]
			}
			failure.Name = "TypeError"
			panic(w.newError(failure, nil))
		})
	}
	engine.Must(o.SetPrototype(trap))
}

// habitSite is where frames lie in the running cell. Earlier cells' source is not kept.
func (w *worker) habitSite(frames []sobek.StackFrame) habits.Site {
	for i := range frames {
		if x := w.running; x != nil && engine.IsUserFrame(&frames[i]) {
			if position := frames[i].Position(); position.Filename == x.name() {
				return habits.Site{Source: x.Code, Line: position.Line}
			}
			break
		}
	}
	return habits.Site{}
}

// habitHint is the hint for an error that a habit caused, or "".
func (w *worker) habitHint(thrown *sobek.Object, failure *protocol.Error) string {
	if engine.KindOf(thrown) != engine.Error {
		return ""
	}
	site := w.habitSite(engine.Frames(thrown))
	if failure.Code == protocol.CodeInvalidArgument || failure.Code == protocol.CodeNotFound {
		return habits.Refused(failure.Message, site)
	}
	if failure.Hint != "" {
		return ""
	}
	if name, ok := strings.CutSuffix(failure.Message, " is not defined"); ok && failure.Name == "ReferenceError" {
		return habits.Global(name, site, w.tabVariable())
	}
	if name := missingMethod(failure); name != "" && strings.Contains(site.Source, "find(") {
		return habits.OnFound(name, site, w.tabVariable())
	}
	return ""
}

// tabVariable names a binding that holds a tab: "tab" if that does, or else the latest.
func (w *worker) tabVariable() (name string) {
	for _, b := range w.bindings() {
		if m, ok := w.handles.of(b.Value); ok && m.Class == "Tab" && m.Group == "" && name != "tab" {
			name = b.Name
		}
	}
	return name
}

// catchMissingAwait makes a method's promise throw when it is used as its result would be.
// Otherwise tab.read().text would be undefined, and the cell would go on with that.
func (w *worker) catchMissingAwait(m *protocol.Method, promise sobek.Value) sobek.Value {
	o := promise.(*sobek.Object)
	trap := w.traps.promises[m]
	if trap == nil {
		trap = w.newTrap(o.Prototype())
		w.traps.promises[m] = trap
		refuse := func(member, use string) sobek.Value {
			return w.realm.ToValue(func(sobek.FunctionCall) sobek.Value {
				spelled := habits.Awaited(m.Name, member, w.habitSite(w.realm.CaptureCallStack(0, nil)))
				failure := protocol.Errorf(protocol.CodeInvalidArgument, "an await is missing: %s gives a promise, which %s", m.Name, use)
				failure.Name = "TypeError"
				// The call itself was sent.
				panic(w.newError(failure.WithHint("write: %s", spelled).WithDispatched(true), nil))
			})
		}
		for _, member := range w.membersOf(m.Result) {
			engine.Must(trap.DefineAccessorProperty(member, refuse(member, "has no ."+member), nil, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
		}
		engine.Define(trap, "toJSON", refuse("", "is not JSON"))
		for symbol, use := range map[*sobek.Symbol]string{sobek.SymToPrimitive: "is not text or a number", sobek.SymIterator: "is not a list"} {
			engine.Must(trap.DefineDataPropertySymbol(symbol, refuse("", use), sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
		}
	}
	engine.Must(o.SetPrototype(trap))
	return o
}

// membersOf names what code reads from a value of a type.
func (w *worker) membersOf(t *protocol.Type) (names []string) {
	switch t.Kind {
	case protocol.KindString, protocol.KindArray, protocol.KindAny:
		return strings.Fields("length 0 at slice includes indexOf map filter find some every forEach join sort " +
			"split trim match replace startsWith endsWith toLowerCase")
	case protocol.KindHandle:
		names = []string{"id", "name"}
		for _, m := range w.table {
			if m.Class() == t.Name {
				names = append(names, strings.Split(m.Name, ".")[1])
			}
		}
	default:
	}
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	return names
}
