package worker

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/loop"
	"github.com/tabrepl/tabrepl/protocol"
)

// An execution is a cell from its start until the last of its timers.
type execution struct {
	loop.Owner
	*protocol.Run

	params   *sobek.Object // made on first use
	groups   int           // how many console groups are open
	progress *cell.Run
	promise  *sobek.Promise
	draining int             // calls that must be answered before it ends
	failure  *protocol.Error // ends it at once, whatever its promise does

	ctx    context.Context // made on first use
	cancel context.CancelFunc
}

func newExecution(run *protocol.Run) *execution {
	x := &execution{Run: run}
	x.Data = x
	return x
}

// background returns a new owner for work that x set up, which can be cancelled without x.
func (x *execution) background() *execution {
	b := newExecution(x.Run)
	b.Finished = true
	return b
}

func (x *execution) owns(owner *loop.Owner) bool { return owner == &x.Owner }

// context ends when x is cancelled.
func (x *execution) context() context.Context {
	if x.ctx == nil {
		x.ctx, x.cancel = context.WithCancel(context.Background())
	}
	return x.ctx
}

const cellPrefix = "cell"

// name is what stack traces call the cell.
func (x *execution) name() string {
	if x.File != "" {
		return x.File
	}
	return cellPrefix + strconv.Itoa(x.Cell)
}

func (w *worker) start(x *execution) {
	if x.Finished {
		return // interrupted while it waited for the loop
	}
	w.running, w.latest = x, x
	w.out.send(protocol.FromWorker{Started: x.Cell})
	if x.File != "" {
		w.files[x.File] = x.Cell
	}
	compiled, err := cell.Compile(x.name(), x.Code)
	if syntax, ok := errors.AsType[*cell.SyntaxError](err); ok {
		stack := fmt.Sprintf("    at %s:%d:%d\n%s", syntax.Name, syntax.Line, syntax.Column, syntax.Excerpt)
		w.finish(x, &protocol.Error{Name: "SyntaxError", Message: engine.RewordSyntaxError(syntax.Message), Stack: stack})
		return
	}
	w.loop.Turn(&x.Owner, func() {
		progress, promise, err := w.scope.Start(compiled)
		x.progress = progress
		engine.Must(err)
		x.promise = promise.Export().(*sobek.Promise)
	})
}

// afterTask ends the running cell if the last task was all that it waited for.
func (w *worker) afterTask() {
	if w.loop.Stopped() {
		return
	}
	if x := w.running; x != nil {
		w.conclude(x)
	}
	for _, rejection := range w.loop.TakeRejections(func(o *loop.Owner) bool { return o.Finished }) {
		w.report(w.executionOf(rejection.Owner), w.describe(rejection.Reason, nil))
	}
	w.scheduleSave()
}

func (w *worker) conclude(x *execution) {
	if x.failure != nil {
		w.finish(x, x.failure)
		return
	}
	if x.promise == nil || x.draining > 0 {
		return
	}
	// A rejection may yet be handled, unless nothing more can happen.
	state := x.promise.State()
	if state == sobek.PromiseStatePending && (w.loop.HasTimers() || w.calls.expectsMore()) {
		return
	}
	w.loop.Handle(x.promise)
	unhandled := w.loop.TakeRejections(x.owns)
	switch {
	case state == sobek.PromiseStateRejected:
		w.finish(x, w.locate(x, w.describe(x.promise.Result(), nil)))
	case len(unhandled) > 0:
		failure := w.describe(unhandled[0].Reason, nil)
		if failure.Hint == "" {
			failure.Hint = "nothing handled this rejected promise: await it, or catch it"
		}
		if state == sobek.PromiseStatePending {
			w.cancel(x)
		}
		w.finish(x, failure)
	case state == sobek.PromiseStateFulfilled:
		w.loop.Turn(&x.Owner, func() { w.printValue(x, x.progress.Result(x.promise.Result())) })
		if !w.loop.Stopped() {
			w.finish(x, x.failure)
		}
	}
}

// locate gives a failure that has no stack the position of the statement in progress.
func (w *worker) locate(x *execution, failure *protocol.Error) *protocol.Error {
	if failure.Stack == "" && x.progress != nil {
		failure.Stack = "    at " + x.progress.Position().String()
	}
	return failure
}

func (w *worker) finish(x *execution, failure *protocol.Error) {
	done := &protocol.Done{Cell: x.Cell, Error: failure}
	if failure != nil {
		failure.Name, failure.Message = printable(failure.Name, false), printable(failure.Message, false)
		failure.Hint, failure.Stack = printable(failure.Hint, false), printable(failure.Stack, false)
	}
	if failure != nil && x.progress != nil {
		done.Completed = x.progress.Completed()
	}
	x.Finished, x.progress, x.promise, x.Code = true, nil, nil, ""
	w.running, w.saver.cell = nil, x.Cell
	w.accepted.CompareAndSwap(x, nil)
	w.out.send(protocol.FromWorker{Done: done})
}

// fail ends x because of something that no code of its own can catch. A finished cell only reports it.
func (w *worker) fail(x *execution, failure *protocol.Error) {
	if x.Finished {
		w.report(x, failure)
		return
	}
	if x.failure == nil {
		x.failure = w.locate(x, failure)
	}
	w.cancel(x)
}

// report tells the next cell of an error in the background.
func (w *worker) report(x *execution, failure *protocol.Error) {
	text := fmt.Sprintf("uncaught in the background: %s: %s\n", nameOf(failure), failure.Message)
	if failure.Stack != "" {
		text += failure.Stack + "\n"
	}
	w.out.print(x.Cell, protocol.EventStderr, printable(text, false))
}

func (w *worker) threw(owner *loop.Owner, thrown *sobek.Exception) {
	w.fail(w.executionOf(owner), w.describe(thrown.Value(), thrown.Stack()))
}
