package supervisor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// windDownWait is how long a stopped cell's error waits for a call to release keys and buttons.
	windDownWait = 250 * time.Millisecond
	// keptCells is how many cells' requests are remembered for the calls of their timers. An older
	// cell's timer gets the folder and secrets of the latest.
	keptCells = 256
)

// calls is a worker's traffic with the method table. The worker's mutex guards it.
type calls struct {
	inFlight map[int]*call
	cells    map[int]*api.Cell
	latest   *api.Cell
	// stopped holds the cells that may make no more calls.
	stopped map[int]*protocol.Error
	// told closes once the last interrupt has been sent.
	told chan struct{}

	invocations map[int]chan *protocol.Reply
	invoked     int
}

type call struct {
	api.Call
	// madeBy is the number of the cell that made the call. Call.Cell may be a later one: see keptCells.
	madeBy int
	cancel context.CancelCauseFunc
	// reply is set when done closes.
	done  chan struct{}
	reply *protocol.Reply
}

func newCalls() calls {
	return calls{
		inFlight: map[int]*call{}, cells: map[int]*api.Cell{},
		stopped: map[int]*protocol.Error{}, invocations: map[int]chan *protocol.Reply{},
	}
}

// admit lets a cell make calls.
func (w *worker) admit(cell *api.Cell) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cells[cell.Number], w.latest, w.hasCells = cell, cell, true
	delete(w.cells, cell.Number-keptCells)
	delete(w.stopped, cell.Number-keptCells)
	select {
	case w.busy <- struct{}{}:
	default:
	}
}

func (w *worker) startCall(request protocol.Call) {
	ctx, cancel := context.WithCancelCause(context.Background())
	c := &call{madeBy: request.Cell, cancel: cancel, done: make(chan struct{})}
	c.Call = api.Call{Call: request, Session: w.supervisor.session, Callbacks: w}

	w.mu.Lock()
	if c.Cell = w.cells[request.Cell]; c.Cell == nil {
		c.Cell = w.latest
	}
	if cause := w.stopped[request.Cell]; cause != nil {
		cancel(cause)
	}
	w.inFlight[request.ID] = c
	w.mu.Unlock()

	run := c.Start()
	go func() {
		c.reply = run(ctx)
		cancel(nil)
		close(c.done)
		w.mu.Lock()
		delete(w.inFlight, request.ID)
		told := w.told
		w.mu.Unlock()
		if told != nil {
			<-told
		}
		if err := w.conn.Send(protocol.ToWorker{Reply: c.reply}); protocol.HasCode(err, protocol.CodeTooLarge) {
			w.send(protocol.ToWorker{Reply: &protocol.Reply{ID: request.ID, Error: protocol.AsError(err).WithDispatched(true)}})
		}
	}()
}

func (w *worker) abortCall(id int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c := w.inFlight[id]; c != nil {
		c.cancel(protocol.Errorf(protocol.CodeInterrupted, "the call was aborted"))
	}
}

// interrupt cancels a cell's calls and tells the worker to stop it. The worker hears that before
// the calls' errors, which the cell could otherwise catch and act on.
func (w *worker) interrupt(cell int, cause *protocol.Error) (cancelled []*call) {
	told := make(chan struct{})
	w.mu.Lock()
	w.told = told
	w.mu.Unlock()
	cancelled = w.cancelCalls(cell, cause)
	go func() {
		defer close(told)
		w.send(protocol.ToWorker{Interrupt: &protocol.Interrupt{Cell: cell, Cause: cause}})
	}()
	return cancelled
}

// cancelCalls ends the calls of one cell and refuses its later ones. Cell 0 means the calls in
// flight of every cell. It returns them in the order that they were made.
func (w *worker) cancelCalls(cell int, cause *protocol.Error) (cancelled []*call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if cell != 0 {
		w.stopped[cell] = cause
	}
	for _, c := range w.inFlight {
		if cell == 0 || c.madeBy == cell {
			c.cancel(cause)
			cancelled = append(cancelled, c)
		}
	}
	slices.SortFunc(cancelled, func(a, b *call) int { return a.ID - b.ID })
	return cancelled
}

// windDown waits for a cancelled call, and reports whether it may have touched a page.
func (c *call) windDown() (dispatched bool) {
	select {
	case <-c.done:
		return c.reply.Error == nil || c.reply.Error.Dispatched
	case <-time.After(windDownWait):
		return true
	}
}

func (c *call) String() string {
	if c.Site.Cell == 0 {
		return c.Method
	}
	return fmt.Sprintf("%s (cell %d, line %d)", c.Method, c.Site.Cell, c.Site.Line)
}

// Invoke implements api.Callbacks.
func (w *worker) Invoke(ctx context.Context, function int, args [][]byte) ([]byte, error) {
	returned := make(chan *protocol.Reply, 1)
	w.mu.Lock()
	w.invoked++
	id := w.invoked
	w.invocations[id] = returned
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.invocations, id)
	}()

	if err := w.conn.Send(protocol.ToWorker{Invoke: &protocol.Invoke{ID: id, Function: function, Args: args}}); err != nil {
		return nil, err
	}
	select {
	case reply := <-returned:
		if reply.Error != nil {
			return nil, reply.Error
		}
		return reply.Value, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-w.exited:
		return nil, protocol.Errorf(protocol.CodeWorkerDied, "the callback's worker has gone")
	}
}

// Release implements api.Callbacks.
func (w *worker) Release(function int) { go w.send(protocol.ToWorker{Release: []int{function}}) }

func (w *worker) returned(reply *protocol.Reply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if waiting := w.invocations[reply.ID]; waiting != nil {
		waiting <- reply
		delete(w.invocations, reply.ID)
	}
}
