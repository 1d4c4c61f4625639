package worker

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/protocol"
)

// console is the state behind the global of that name.
type console struct {
	*worker
	counts map[string]int
	starts map[string]time.Time
}

func (w *worker) defineConsole() {
	c := &console{worker: w, counts: map[string]int{}, starts: map[string]time.Time{}}
	object := w.realm.NewObject()
	for _, method := range []struct {
		names string
		run   func(call sobek.FunctionCall)
	}{
		{"log info debug dirxml", func(call sobek.FunctionCall) { c.line(protocol.EventStdout, c.format(call.Arguments)) }},
		{"warn error", func(call sobek.FunctionCall) { c.line(protocol.EventStderr, c.format(call.Arguments)) }},
		{"dir", c.dir},
		{"table", c.table},
		{"trace", c.trace},
		{"assert", c.assert},
		{"group groupCollapsed", c.group},
		{"groupEnd", func(sobek.FunctionCall) { c.current().groups = max(c.current().groups-1, 0) }},
		{"count", c.count},
		{"countReset", func(call sobek.FunctionCall) { delete(c.counts, label(call)) }},
		{"time", c.time},
		{"timeLog", func(call sobek.FunctionCall) {
			c.elapsed("timeLog", label(call), call.Arguments[min(1, len(call.Arguments)):])
		}},
		{"timeEnd", func(call sobek.FunctionCall) {
			c.elapsed("timeEnd", label(call), nil)
			delete(c.starts, label(call))
		}},
		{"clear profile profileEnd timeStamp", func(sobek.FunctionCall) {}},
	} {
		for name := range strings.FieldsSeq(method.names) {
			engine.Put(object, name, engine.NewFunction(w.realm.Runtime, name, procedure(method.run)))
		}
	}
	engine.Define(w.realm.GlobalObject(), "console", object)
}

func (c *console) options() inspect.Options {
	options := inspect.Defaults()
	options.Colors = c.current().Style.Color && !c.current().Finished
	return options
}

func (c *console) format(arguments []sobek.Value) string {
	// Only the colours that inspect adds may reach the terminal.
	arguments = slices.Clone(arguments)
	for i, argument := range arguments {
		if sobek.IsString(argument) && c.options().Colors {
			arguments[i] = c.realm.ToValue(printable(argument.String(), false))
		}
	}
	return c.inspector.Format(arguments, c.options())
}

func (c *console) line(kind protocol.EventKind, text string) {
	x := c.current()
	if x.groups > 0 {
		margin := strings.Repeat("  ", x.groups)
		text = margin + strings.ReplaceAll(text, "\n", "\n"+margin)
	}
	c.out.print(x.Cell, kind, printable(text, c.options().Colors)+"\n")
}

func (c *console) dir(call sobek.FunctionCall) {
	options := c.options()
	options.CustomInspect = false
	c.line(protocol.EventStdout, c.inspector.Inspect(call.Argument(0), inspect.Override(options, call.Argument(1))))
}

func (c *console) table(call sobek.FunctionCall) {
	data, ok := call.Argument(0).(*sobek.Object)
	if !ok {
		c.line(protocol.EventStdout, c.format([]sobek.Value{call.Argument(0)}))
		return
	}
	var columns []string
	if only := call.Argument(1); !sobek.IsUndefined(only) {
		if engine.KindOf(only) != engine.Array || c.realm.ExportTo(only, &columns) != nil {
			panic(c.realm.NewTypeError(`The "properties" argument must be an instance of Array`))
		}
	}
	c.line(protocol.EventStdout, c.inspector.Table(data, columns, c.options()))
}

func (c *console) trace(call sobek.FunctionCall) {
	c.line(protocol.EventStderr, c.heading("Trace", call.Arguments)+"\n"+engine.Stack(c.realm.CaptureCallStack(0, nil)))
}

func (c *console) assert(call sobek.FunctionCall) {
	if !call.Argument(0).ToBoolean() {
		c.line(protocol.EventStderr, c.heading("Assertion failed", call.Arguments[min(1, len(call.Arguments)):]))
	}
}

func (c *console) heading(title string, arguments []sobek.Value) string {
	if len(arguments) == 0 {
		return title
	}
	return title + ": " + c.format(arguments)
}

// group indents to the end of the cell at most, so that a cell that failed inside one does not shift all later output.
func (c *console) group(call sobek.FunctionCall) {
	if len(call.Arguments) > 0 {
		c.line(protocol.EventStdout, c.format(call.Arguments))
	}
	c.current().groups++
}

func label(call sobek.FunctionCall) string {
	if sobek.IsUndefined(call.Argument(0)) {
		return "default"
	}
	return call.Argument(0).String()
}

func (c *console) count(call sobek.FunctionCall) {
	name := label(call)
	c.counts[name]++
	c.line(protocol.EventStdout, fmt.Sprintf("%s: %d", name, c.counts[name]))
}

func (c *console) time(call sobek.FunctionCall) {
	name := label(call)
	if _, started := c.starts[name]; started {
		c.line(protocol.EventStderr, fmt.Sprintf("Warning: Label '%s' already exists for console.time()", name))
		return
	}
	c.starts[name] = time.Now()
}

func (c *console) elapsed(method, name string, extra []sobek.Value) {
	start, started := c.starts[name]
	if !started {
		c.line(protocol.EventStderr, fmt.Sprintf("Warning: No such label '%s' for console.%s()", name, method))
		return
	}
	elapsed := time.Since(start).Round(time.Microsecond)
	text := fmt.Sprintf("%s: %gms", name, float64(elapsed.Microseconds())/1000)
	if elapsed >= time.Second {
		text = fmt.Sprintf("%s: %.3fs", name, elapsed.Seconds())
	}
	c.line(protocol.EventStdout, c.format(append([]sobek.Value{c.realm.ToValue("%s"), c.realm.ToValue(text)}, extra...)))
}
