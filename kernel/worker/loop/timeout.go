package loop

import (
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// timeoutClass is Node's Timeout, the handle that setTimeout returns.
type timeoutClass struct {
	loop      *Loop
	prototype *sobek.Object
	key       *sobek.Symbol
}

// timeout is what a handle holds.
type timeout struct {
	timer            *timer
	cleared, unrefed bool
}

func newTimeoutClass(l *Loop) *timeoutClass {
	c := &timeoutClass{loop: l, prototype: l.realm.NewObject(), key: sobek.NewSymbol("timer")}
	engine.Define(c.prototype, "constructor", engine.NewFunction(l.realm.Runtime, "Timeout", func(sobek.FunctionCall) sobek.Value {
		panic(l.realm.NewTypeError("Use setTimeout"))
	}))
	for name, method := range map[string]func(handle sobek.Value, t *timeout){
		"ref":   func(_ sobek.Value, t *timeout) { t.unrefed = false },
		"unref": func(_ sobek.Value, t *timeout) { t.unrefed = true },
		"close": func(handle sobek.Value, _ *timeout) { c.clear(handle) },
		"refresh": func(_ sobek.Value, t *timeout) {
			if !t.cleared {
				t.timer.owner = l.current
				l.timers.schedule(t.timer)
			}
		},
	} {
		engine.DefineMethod(c.prototype, name, func(call sobek.FunctionCall) sobek.Value {
			method(call.This, c.this(call))
			return call.This
		})
	}
	engine.DefineMethod(c.prototype, "hasRef", func(call sobek.FunctionCall) sobek.Value { return l.realm.ToValue(!c.this(call).unrefed) })
	id := l.realm.ToValue(func(call sobek.FunctionCall) sobek.Value { return l.realm.ToValue(c.this(call).timer.id) })
	engine.Must(c.prototype.DefineDataPropertySymbol(sobek.SymToPrimitive, id, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	return c
}

func (c *timeoutClass) attach(handle *sobek.Object, t *timer) {
	engine.Must(handle.DefineDataPropertySymbol(c.key, c.loop.realm.ToValue(&timeout{timer: t}), sobek.FLAG_FALSE, sobek.FLAG_FALSE, sobek.FLAG_FALSE))
}

func (c *timeoutClass) of(handle sobek.Value) *timeout {
	if o, ok := handle.(*sobek.Object); ok {
		if held := engine.LookupSymbol(o, c.key); held != nil {
			t, _ := held.Export().(*timeout)
			return t
		}
	}
	return nil
}

func (c *timeoutClass) this(call sobek.FunctionCall) *timeout {
	t := c.of(call.This)
	if t == nil {
		panic(c.loop.realm.NewTypeError("This is not a Timeout"))
	}
	return t
}

// clear takes a handle, or the number that it converts to.
func (c *timeoutClass) clear(handle sobek.Value) {
	if t := c.of(handle); t != nil {
		t.cleared = true
		c.loop.timers.clear(t.timer.id)
	} else if sobek.IsNumber(handle) || sobek.IsString(handle) {
		c.loop.timers.clear(handle.ToInteger())
	}
}
