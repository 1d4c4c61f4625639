package worker

import (
	"fmt"
	"log"
	"os"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/loop"
	"github.com/tabrepl/tabrepl/protocol"
)

// exitUnsound is the worker's exit status when the VM fails its canary, and must be replaced.
const exitUnsound = 70

// A halt is code that an interrupt stopped.
type halt struct {
	of     *execution
	frames []sobek.StackFrame
}

// interrupt runs on the reader's goroutine.
func (w *worker) interrupt(request *protocol.Interrupt) {
	x := w.accepted.Load()
	switch {
	case request.Cell == 0:
		w.loop.Interrupt(func() {
			w.cancelBackground(func(*execution) bool { return true })
			w.prove()
			w.out.send(protocol.FromWorker{Sound: true})
		})
	case x != nil && x.Cell == request.Cell:
		w.loop.Interrupt(func() { w.stop(x, *request.Cause) })
	default:
		// The cell has ended, and the next may be running: it must not be halted in its place.
		w.loop.Post(func() { w.cancelBackground(func(x *execution) bool { return x.Cell == request.Cell }) })
	}
}

func (w *worker) stop(x *execution, cause protocol.Error) {
	switch halted := w.halted; {
	case halted != nil && len(halted.frames) > 0:
		cause.Stack = engine.Stack(halted.frames)
	case w.calls.oldest(x) != nil:
		cause.Stack = engine.Stack(w.calls.oldest(x).frames)
	default:
		cause.Stack = engine.Stack(w.loop.Sleeping(&x.Owner))
	}
	w.loop.Handle(x.promise)
	if unhandled := w.loop.TakeRejections(x.owns); len(unhandled) > 0 {
		failure := w.describe(unhandled[0].Reason, nil)
		cause.Hint = fmt.Sprintf("it may have been waiting on a promise that was rejected with no handler: %s: %s", nameOf(failure), protocol.Clip(failure.Message, 200))
	}
	if w.halted != nil && w.halted.of.Cell != x.Cell {
		cause.Hint = fmt.Sprintf("code that cell %d left running held the VM, and has been stopped: run this cell again", w.halted.of.Cell)
	}
	w.cancel(x)
	w.cancelBackground(func(b *execution) bool { return b.Cell == x.Cell })
	w.prove()
	if !x.Finished {
		w.finish(x, w.locate(x, &cause))
	}
}

// prove makes sure that the VM still works after an interrupt. If not, the supervisor restores the checkpoint.
func (w *worker) prove() {
	w.halted = nil
	if !w.loop.Prove() && !w.loop.Stopped() {
		log.Print("the VM failed its canary after an interrupt")
		os.Exit(exitUnsound)
	}
}

// cancel stops x for good.
func (w *worker) cancel(x *execution) {
	w.loop.Cancel(&x.Owner)
	if x.cancel != nil {
		x.cancel()
	}
	w.abandonCalls(x)
	w.host.Interrupted()
}

// cancelBackground cancels the chosen cells that have ended, and still have a timer or a call under way.
func (w *worker) cancelBackground(chosen func(*execution) bool) {
	for _, owner := range append(w.loop.TimerOwners(), w.calls.owners()...) {
		if x := w.executionOf(owner); x.Finished && !x.Cancelled() && chosen(x) {
			w.cancel(x)
		}
	}
}

func (w *worker) noteHalt(owner *loop.Owner, frames []sobek.StackFrame) {
	x := w.executionOf(owner)
	w.halted = &halt{of: x, frames: frames}
	if !x.Finished && x.failure == nil {
		x.failure = protocol.Errorf(protocol.CodeInterrupted, "the cell was interrupted") // unless stop gives the cause first
	}
	w.cancel(x)
}

func (w *worker) faulted(owner *loop.Owner, value any, stack []byte) {
	log.Printf("fault: %v\n%s", value, stack)
	w.host.Interrupted()
	w.fail(w.executionOf(owner), protocol.Errorf(protocol.CodeFailed, "the JavaScript engine hit a fault: %v", value))
}
