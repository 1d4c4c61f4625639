// Package worker is the process that runs cells: one VM, which the supervisor may kill at any time.
//
// It owns nothing that must last. The API that cells see is built from the method table, and each
// method is one message to the supervisor. One goroutine reads messages, and acts on an interrupt at
// once; everything else runs on the event loop, which alone touches the VM.
//
// The subpackages each have one job: engine reaches into the VM, loop schedules, wire and inspect
// turn values into text, checkpoint saves and restores bindings, and host adds what Node has.
package worker

import (
	"errors"
	"io"
	"runtime/debug"
	"sync/atomic"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/kernel/worker/loop"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
	"github.com/tabrepl/tabrepl/protocol"
)

// maxGoStack makes a built-in that recurses without end crash soon, and not after a gigabyte.
const maxGoStack = 256 << 20

type worker struct {
	realm     *engine.Realm
	loop      *loop.Loop
	scope     *cell.Scope
	host      *host.Host
	inspector *inspect.Inspector
	out       *outbox
	table     []protocol.Method

	calls   calls
	handles handles
	marks   marks
	traps   traps
	saver   saver

	completing atomic.Bool               // a person is waiting for a completion
	accepted   atomic.Pointer[execution] // from its Run message to its Done
	running    *execution                // the same, once it has started
	latest     *execution
	lastValue  sobek.Value
	files      map[string]int // the cell that last ran each file
	halted     *halt          // what the VM was doing when it was last interrupted
}

// Run serves the supervisor until it closes in. It returns even if the VM is stuck, so that the process can exit.
func Run(in io.Reader, out io.Writer, table []protocol.Method) error {
	debug.SetMaxStack(maxGoStack)
	conn := protocol.NewConn(in, out)
	w, err := newWorker(conn, table)
	if err != nil {
		return err
	}
	go w.loop.Run()
	defer w.loop.Close()
	for {
		var message protocol.ToWorker
		if err := conn.Receive(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		w.receive(&message)
	}
}

func newWorker(conn *protocol.Conn, table []protocol.Method) (*worker, error) {
	w := &worker{realm: engine.NewRealm(), out: &outbox{conn: conn}, table: table, files: map[string]int{}, lastValue: sobek.Undefined()}
	w.latest = newExecution(&protocol.Run{})
	w.latest.Finished = true
	w.loop = loop.New(w.realm, loop.Hooks{Threw: w.threw, Halted: w.noteHalt, Faulted: w.faulted, AfterTask: w.afterTask})
	w.marks = newMarks(w.realm)
	w.inspector = inspect.New(w.realm, w.loop.Poll, w.marks.text)
	w.realm.Mend()
	wire.MendJSONParse(w.realm, w.loop.Poll)
	var err error
	if w.scope, err = cell.NewScope(w.realm.Runtime, cell.Host{Import: w.importModule, Meta: w.importMeta, HandOver: w.loop.HandOver}); err != nil {
		return nil, err
	}
	w.defineConsole()
	w.defineAPI()
	w.installHost()
	w.prepareSaving()
	return w, nil
}

// receive runs on the reader's goroutine.
func (w *worker) receive(m *protocol.ToWorker) {
	if m.MaxMemory > 0 {
		limitMemory(m.MaxMemory)
	}
	switch {
	case m.Run != nil:
		protocol.AdoptMachine(m.Run.Machine)
		x := newExecution(m.Run)
		w.accepted.Store(x)
		w.loop.Post(func() { w.start(x) })
	case m.Interrupt != nil:
		w.interrupt(m.Interrupt)
	case m.Reply != nil:
		if !w.calls.deliverSync(m.Reply) {
			w.loop.Post(func() { w.settle(m.Reply) })
		}
	case m.Invoke != nil:
		w.loop.Post(func() { w.invoke(m.Invoke) })
	case m.Release != nil:
		w.loop.Post(func() { w.calls.release(m.Release) })
	case m.Complete != nil:
		w.completing.Store(true)
		w.loop.Post(func() {
			w.completing.Store(false)
			w.out.send(protocol.FromWorker{Completion: w.complete(m.Complete.Line)})
		})
	case m.Restore != nil:
		w.loop.Post(func() { w.out.send(protocol.FromWorker{Restored: w.restore(m.Restore)}) })
	case m.Save:
		w.loop.Post(w.saveNow)
	}
}

// current returns the cell on whose behalf the VM is running.
func (w *worker) current() *execution { return w.executionOf(w.loop.Current()) }

func (w *worker) executionOf(owner *loop.Owner) *execution {
	if x, ok := owner.Data.(*execution); ok {
		return x
	}
	return w.latest.background()
}

// aside runs f in a turn that belongs to no cell, and reports whether it returned.
func (w *worker) aside(f func()) bool { return w.loop.Turn(&w.latest.background().Owner, f) }

// procedure makes a function that returns undefined.
func procedure(f func(call sobek.FunctionCall)) engine.NativeFunc {
	return func(call sobek.FunctionCall) sobek.Value {
		f(call)
		return sobek.Undefined()
	}
}
