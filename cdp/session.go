package cdp

import (
	"context"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json/jsontext"
)

type handler func(params jsontext.Value)

// Session talks to one target: the browser, a page, a cross-site frame or a worker.
type Session struct {
	conn   *Conn
	id     target.SessionID
	parent *Session
	done   chan struct{}

	err      error
	handlers map[string][]*handler // each slice is replaced, never changed, so the reader needs no copy
}

var _ proto.Session = (*Session)(nil)

// ID returns Chrome's id for the session. It is empty for the browser.
func (s *Session) ID() target.SessionID { return s.id }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Err returns why the session ended, or nil while it lasts.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.err
}

// Send queues a command and returns at once. Commands go out in the order of the calls to Send.
func (s *Session) Send(method string, params any) *Pending {
	return s.conn.send(s, method, params, nil)
}

// Call sends a command, unless ctx has ended, and decodes the reply into result, which may be nil.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.Send(method, params).Wait(ctx, result)
}

// Handle runs fn on the reading goroutine for each event of this name, until cancel is called.
func (s *Session) Handle(method string, fn func(params jsontext.Value)) (cancel func()) {
	h := (*handler)(&fn)
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[method] = append(slices.Clip(s.handlers[method]), h)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(o *handler) bool { return o == h })
	}
}

// Subscribe buffers the events of this name, without limit, for a reader that may block. The
// channel closes on cancel, or once the session has ended and the buffer is empty.
func (s *Session) Subscribe(method string) (events <-chan jsontext.Value, cancel func()) {
	in, out := make(chan jsontext.Value), make(chan jsontext.Value)
	ctx, cancel := context.WithCancel(context.Background())
	stop := s.Handle(method, func(params jsontext.Value) {
		select {
		case in <- params:
		case <-ctx.Done():
		}
	})
	go func() {
		defer close(out)
		defer stop()
		defer cancel()
		var queue []jsontext.Value
		for ended := s.done; ended != nil || len(queue) > 0; {
			var ready chan jsontext.Value
			var head jsontext.Value
			if len(queue) > 0 {
				ready, head = out, queue[0]
			}
			select {
			case params := <-in:
				queue = append(queue, params)
			case ready <- head:
				queue = queue[1:]
			case <-ended:
				ended = nil
			case <-ctx.Done():
				return
			}
		}
	}()
	return out, cancel
}

// Pending is a command that has been sent. Nobody has to wait for it.
type Pending struct {
	session *Session
	method  string
	then    handler
	done    chan struct{}
	result  jsontext.Value
	err     error
}

func (p *Pending) finish(result jsontext.Value, err error) {
	p.result, p.err = result, err
	close(p.done)
}

// Session returns the session on which the command was sent.
func (p *Pending) Session() *Session { return p.session }

// Done is closed when the reply has come, or can no longer come.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait waits for the reply and decodes it into result, which may be nil.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
		return p.Result(result)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Result is Wait for a command that is done.
func (p *Pending) Result(result any) error {
	<-p.done
	if p.err != nil || result == nil {
		return p.err
	}
	if err := Unmarshal(p.result, result); err != nil {
		return fmt.Errorf("decoding the reply to %s: %w", p.method, err)
	}
	return nil
}

// Call is Session.Call for one of cdproto's typed commands.
func Call[P, R any](ctx context.Context, s *Session, c proto.Command[P, R], params P) (R, error) {
	return proto.Call(ctx, s, c, params)
}

// Send is Session.Send for one of cdproto's typed commands.
func Send[P, R any](s *Session, c proto.Command[P, R], params P) *Pending {
	return s.Send(c.Method, params)
}

// SendThen is Send with a handler for a successful reply, which runs in order with the events.
func SendThen[P, R any](s *Session, c proto.Command[P, R], params P, fn func(*R)) *Pending {
	return s.conn.send(s, c.Method, params, decoding(fn))
}

// On is Session.Handle for one of cdproto's typed events.
func On[E any](s *Session, e proto.Event[E], fn func(*E)) (cancel func()) {
	return s.Handle(e.Method, decoding(fn))
}

// decoding runs fn even if a field has changed its type in Chrome, with the fields before that
// one: a lost event would hang a caller.
func decoding[T any](fn func(*T)) handler {
	return func(data jsontext.Value) {
		var value T
		_ = Unmarshal(data, &value)
		fn(&value)
	}
}
