package api

import (
	"context"
	"fmt"
	"log"
	"reflect"
	"runtime/debug"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Call is one call of a method.
type Call struct {
	protocol.Call
	Session *Session
	Cell    *Cell
	// Callbacks reaches the functions that were passed to the method.
	Callbacks Callbacks

	yield func()
}

// Callbacks is the worker, as a handler sees it.
type Callbacks interface {
	Invoke(ctx context.Context, function int, args [][]byte) ([]byte, error)
	Release(function int)
}

// Yield lets later calls on the same handle start. A handler that waits calls it once it listens.
func (c *Call) Yield() { c.yield() }

// Start takes the call's place in its handle's queue, and returns the function that runs it.
// Call Start in the order that the calls arrived, and the function on a goroutine of its own.
func (c *Call) Start() func(ctx context.Context) *protocol.Reply {
	m := declared()[c.Method]
	turn, yield := c.Session.turns.take(c.This, c.Session.turns.ordered(m))
	c.yield = yield
	return func(ctx context.Context) *protocol.Reply {
		defer yield()
		select {
		case <-turn:
		case <-ctx.Done():
		}
		reply, err := c.runRecorded(ctx, m)
		if err != nil && ctx.Err() != nil {
			// Whatever the handler made of being cancelled, the cause is the news.
			err = protocol.AsError(context.Cause(ctx)).WithDispatched(protocol.AsError(err).Dispatched)
		}
		reply.ID, reply.Error = c.ID, protocol.AsError(err)
		return c.maskReply(m, reply)
	}
}

func (c *Call) run(ctx context.Context, m *method) (reply protocol.Reply, err error) {
	defer func() {
		// A fault in one handler must not cost the session its tabs and bindings.
		if cause := recover(); cause != nil {
			log.Printf("%s: panic: %v\n%s", c.Method, cause, debug.Stack())
			err = protocol.Errorf(protocol.CodeFailed, "%s hit a fault in tabrepl: %v", c.Method, cause).WithDispatched(true)
		}
	}()
	if m == nil || m.Local {
		return reply, fmt.Errorf("there is no method %s", c.Method)
	}
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	args, err := c.arguments(ctx, m)
	if err != nil {
		return reply, err
	}
	results := reflect.ValueOf(m.Handler).Call(args)
	c.announceSite()
	if last := len(results) - 1; last >= 0 && results[last].Type() == reflect.TypeFor[error]() {
		if !results[last].IsNil() {
			return reply, results[last].Interface().(error)
		}
		results = results[:last]
	}
	if len(results) == 0 {
		return reply, nil
	}
	return replyWith(results[0].Interface())
}

// arguments checks all of the cell's arguments before it supplies the rest, which may start Chrome.
func (c *Call) arguments(ctx context.Context, m *method) ([]reflect.Value, error) {
	handler, params := reflect.TypeOf(m.Handler), m.params()
	for i := len(params); i < len(c.Args); i++ {
		if !schema.NewValue("", c.Args[i], nil).IsUndefined() {
			return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%s(%s) got %d arguments", m.Name, m.Params, len(c.Args)).
				WithHint("see help('%s')", m.Name)
		}
	}
	args := make([]reflect.Value, handler.NumIn())
	position := 0
	for i := range args {
		if supplied(handler.In(i)) != nil {
			continue
		}
		out := reflect.New(handler.In(i))
		if err := c.decode(position, params[position], out.Interface()); err != nil {
			return nil, m.refusal(err)
		}
		args[i] = out.Elem()
		position++
	}
	for i := range args {
		if supply := supplied(handler.In(i)); supply != nil {
			value, err := supply(ctx, c)
			if err != nil {
				return nil, err
			}
			args[i] = reflect.ValueOf(value)
		}
	}
	return args, nil
}

func (c *Call) decode(position int, param protocol.Field, out any) error {
	var raw []byte
	if position < len(c.Args) {
		raw = c.Args[position]
	}
	value := schema.NewValue(param.Name, raw, env{c})
	switch {
	case param.Optional && value.IsNullish():
		return nil
	case len(raw) == 0:
		return value.Invalid("is missing")
	}
	return value.Into(out)
}

func (m *method) refusal(err error) error {
	refusal := *protocol.AsError(err)
	refusal.Message = m.Name + ": " + refusal.Message
	if refusal.Hint == "" && !m.Hidden {
		refusal.Hint = fmt.Sprintf("see help('%s')", m.Name)
	}
	return &refusal
}

func replyWith(result any) (reply protocol.Reply, err error) {
	switch result := result.(type) {
	case schema.Handled:
		return protocol.Reply{Handle: new(result.Handle())}, nil
	case jsontext.Value:
		return protocol.Reply{Value: result}, nil
	case Picture:
		reply.Image = new(result.Picture())
	case Printer:
		reply.Printed = result.Printed()
	}
	reply.Value, err = json.Marshal(result, protocol.JSONOptions())
	return reply, err
}
