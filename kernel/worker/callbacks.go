package worker

import (
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// A callback is a function that the supervisor may invoke, and the cell that passed it.
type callback struct {
	function *sobek.Object
	of       *execution
}

func (c *calls) keep(function *sobek.Object, of *execution) int {
	if c.callbacks == nil {
		c.callbacks, c.invoked = map[int]callback{}, map[int]*execution{}
	}
	c.lastID++
	c.callbacks[c.lastID] = callback{function, of}
	return c.lastID
}

func (c *calls) release(ids []int) {
	for _, id := range ids {
		delete(c.callbacks, id)
	}
}

func (w *worker) invoke(request *protocol.Invoke) {
	kept, ok := w.calls.callbacks[request.Function]
	if !ok {
		w.out.send(protocol.FromWorker{Return: &protocol.Reply{ID: request.ID, Error: protocol.Errorf(protocol.CodeFailed, "the callback is gone")}})
		return
	}
	x := kept.of
	if x.Finished {
		x = x.background() // a subscription outlasts the cancelling of its cell's timers
	}
	w.calls.invoked[request.ID] = x
	fail := func(thrown sobek.Value) { w.answer(&protocol.Reply{ID: request.ID, Error: w.describe(thrown, nil)}) }
	attempt := func(f func()) {
		if thrown := w.realm.Try(f); thrown != nil {
			fail(thrown.Value())
		}
	}
	succeed := func(call sobek.FunctionCall) {
		attempt(func() {
			value, err := w.encoder().Encode(call.Argument(0))
			if err != nil {
				w.throw(protocol.Errorf(protocol.CodeInvalidArgument, "the callback's result %v", err))
			}
			w.answer(&protocol.Reply{ID: request.ID, Value: value})
		})
	}
	returned := w.loop.Turn(&x.Owner, func() {
		attempt(func() {
			arguments := make([]sobek.Value, len(request.Args))
			for i, argument := range request.Args {
				arguments[i] = w.decode(argument)
			}
			promise, resolve, _ := w.realm.NewPromise()
			engine.Must(resolve(engine.Call(kept.function, nil, arguments...)))
			then := w.realm.PrototypeOf("Promise").Get("then")
			rejected := procedure(func(call sobek.FunctionCall) { fail(call.Argument(0)) })
			engine.Call(then, w.realm.ToValue(promise), w.realm.ToValue(procedure(succeed)), w.realm.ToValue(rejected))
		})
	})
	if !returned {
		w.cancel(x)
	}
}

func (w *worker) answer(reply *protocol.Reply) {
	delete(w.calls.invoked, reply.ID)
	w.out.send(protocol.FromWorker{Return: reply})
}
