package worker

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/loop"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
	"github.com/tabrepl/tabrepl/protocol"
)

// calls is the work that cells have under way outside the VM.
type calls struct {
	lastID    int
	pending   map[int]*call
	blocked   atomic.Pointer[call] // the Sync call that the VM is waiting for
	callbacks map[int]callback
	invoked   map[int]*execution // by the ID of an Invoke that has not been answered
}

// A call is a request to the supervisor, or work on another goroutine.
type call struct {
	id              int
	of              *execution
	frames          []sobek.StackFrame
	remote, drains  bool
	resolve, reject func(any) error
	reply           chan *protocol.Reply // of a Sync call
}

func (c *calls) open(of *execution, frames []sobek.StackFrame, drains bool) *call {
	if c.pending == nil {
		c.pending = map[int]*call{}
	}
	c.lastID++
	opened := &call{id: c.lastID, of: of, frames: frames, drains: drains}
	c.pending[opened.id] = opened
	if drains {
		of.draining++
	}
	return opened
}

func (c *calls) close(closed *call) {
	delete(c.pending, closed.id)
	if closed.drains {
		closed.of.draining--
	}
}

// deliverSync hands a reply to the VM if it is blocked on it. It runs on the reader's goroutine.
func (c *calls) deliverSync(reply *protocol.Reply) bool {
	blocked := c.blocked.Load()
	if blocked == nil || blocked.id != reply.ID {
		return false
	}
	blocked.reply <- reply
	return true
}

// expectsMore reports whether a reply or a callback may yet come.
func (c *calls) expectsMore() bool { return len(c.pending) > 0 || len(c.callbacks) > 0 }

func (c *calls) oldest(x *execution) *call {
	for _, id := range slices.Sorted(maps.Keys(c.pending)) {
		if c.pending[id].of == x {
			return c.pending[id]
		}
	}
	return nil
}

func (c *calls) owners() (owners []*loop.Owner) {
	for _, pending := range c.pending {
		owners = append(owners, &pending.of.Owner)
	}
	for _, x := range c.invoked {
		owners = append(owners, &x.Owner)
	}
	return owners
}

// callMethod sends a call to the supervisor, and returns its result or the promise of it.
func (w *worker) callMethod(m *protocol.Method, this string, arguments []sobek.Value) (result sobek.Value, id int) {
	x := w.current()
	var kept []int
	var message *protocol.Call
	var sent *call
	thrown := w.realm.Try(func() {
		message = &protocol.Call{Cell: x.Cell, Method: m.Name, This: this, Args: w.encodeArguments(m, arguments, &kept)}
		sent = w.calls.open(x, w.realm.CaptureCallStack(0, nil), !m.Outlives && !m.Sync)
		sent.remote, message.ID, message.Site = true, sent.id, w.site(sent.frames)
		if m.Sync {
			sent.reply = make(chan *protocol.Reply, 1)
			w.calls.blocked.Store(sent)
		}
		if err := w.out.trySend(protocol.FromWorker{Call: message}); err != nil {
			w.calls.close(sent)
			w.throw(protocol.AsError(err))
		}
	})
	if thrown != nil {
		w.calls.release(kept)
	}
	if m.Sync {
		if thrown != nil {
			panic(thrown)
		}
		return w.awaitSync(sent), sent.id
	}
	promise, resolve, reject := w.realm.NewPromise()
	if thrown != nil {
		engine.Must(reject(thrown.Value()))
		return w.realm.ToValue(promise), 0
	}
	sent.resolve, sent.reject = resolve, reject
	return w.catchMissingAwait(m, w.realm.ToValue(promise)), sent.id
}

func (w *worker) encodeArguments(m *protocol.Method, arguments []sobek.Value, kept *[]int) [][]byte {
	encoder := w.encoder()
	if m.Callbacks {
		encoder.Keep = func(function *sobek.Object) int {
			*kept = append(*kept, w.calls.keep(function, w.current()))
			return (*kept)[len(*kept)-1]
		}
	}
	encoded := make([][]byte, len(arguments))
	for i, argument := range arguments {
		var err error
		if encoded[i], err = encoder.Encode(argument); err != nil {
			name := "argument " + strconv.Itoa(i+1)
			if i < len(m.Params) {
				name = m.Params[i].Name
			}
			w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "%s: %s %v", m.Name, name, err).WithHint("pass plain data"))
		}
	}
	return encoded
}

func (w *worker) encoder() wire.Encoder {
	return wire.Encoder{Realm: w.realm, Poll: w.loop.Poll, Substitute: w.handles.encode}
}

// site returns the innermost place in the user's code among frames.
func (w *worker) site(frames []sobek.StackFrame) protocol.Site {
	for i := range frames {
		if frame := &frames[i]; engine.IsUserFrame(frame) {
			position := frame.Position()
			number, ok := w.files[position.Filename]
			if !ok {
				number, _ = strconv.Atoi(strings.TrimPrefix(position.Filename, cellPrefix)) // a module's name gives 0
			}
			return protocol.Site{Cell: number, Line: position.Line, Column: position.Column}
		}
	}
	return protocol.Site{}
}

func (w *worker) awaitSync(sent *call) sobek.Value {
	defer w.calls.blocked.Store(nil)
	defer w.calls.close(sent)
	select {
	case reply := <-sent.reply:
		if !w.loop.Stopped() {
			return w.resultOf(sent, reply)
		}
	case <-w.loop.Stopping():
		w.out.send(protocol.FromWorker{Abort: sent.id})
	}
	w.loop.Abandon()
	return nil
}

func (w *worker) settle(reply *protocol.Reply) {
	if answered := w.calls.pending[reply.ID]; answered != nil {
		w.settleWith(answered, func() sobek.Value { return w.resultOf(answered, reply) })
	}
}

// settleWith ends a call with what result returns or throws.
func (w *worker) settleWith(answered *call, result func() sobek.Value) {
	w.calls.close(answered)
	w.loop.Turn(&answered.of.Owner, func() {
		var value sobek.Value
		if thrown := w.realm.Try(func() { value = result() }); thrown != nil {
			engine.Must(answered.reject(thrown.Value()))
		} else {
			engine.Must(answered.resolve(value))
		}
	})
}

// resultOf returns the value of a reply, or throws its error.
func (w *worker) resultOf(answered *call, reply *protocol.Reply) sobek.Value {
	if reply.Error != nil {
		panic(w.newError(reply.Error, answered.frames))
	}
	if reply.Handle != nil {
		return w.handleObject(*reply.Handle)
	}
	value := w.decode(reply.Value)
	if o, ok := value.(*sobek.Object); ok {
		w.marks.set(o, reply.Printed, reply.Image)
	}
	return value
}

func (w *worker) decode(text []byte) sobek.Value {
	value, err := wire.Decode(w.realm, text, w.loop.Poll)
	if err != nil {
		w.throw(protocol.Errorf(protocol.CodeFailed, "the result cannot be read: %s", protocol.Clip(err.Error(), 200)).WithDispatched(true))
	}
	return value
}

// async runs work on another goroutine, as a call that its cell drains.
func (w *worker) async(work func(ctx context.Context) func() sobek.Value) sobek.Value {
	x := w.current()
	opened := w.calls.open(x, w.realm.CaptureCallStack(0, nil), true)
	promise, resolve, reject := w.realm.NewPromise()
	opened.resolve, opened.reject = resolve, reject
	go func(ctx context.Context) {
		result := work(ctx)
		w.loop.Post(func() { w.settleWith(opened, result) })
	}(x.context())
	return w.realm.ToValue(promise)
}

// abandonCalls tells the supervisor that x will use no result and return from no callback.
func (w *worker) abandonCalls(x *execution) {
	for id, pending := range w.calls.pending {
		if pending.of == x && pending.remote {
			w.out.send(protocol.FromWorker{Abort: id})
		}
	}
	for id, invoked := range w.calls.invoked {
		if invoked == x {
			w.answer(&protocol.Reply{ID: id, Error: protocol.Errorf(protocol.CodeInterrupted, "the callback was stopped")})
		}
	}
}
