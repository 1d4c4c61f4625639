package supervisor

import (
	"context"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

// completionWait bounds a key press at the terminal when a timer keeps the VM busy.
const completionWait = time.Second

// client is one connection from a front end.
type client struct {
	// events is short, so that a slow reader slows its cell instead of filling our memory.
	events  chan protocol.Event
	answers chan protocol.Request
	gone    chan struct{}
	// waiting is set from a request to its result, and stopper once that request is a stop.
	waiting, stopper atomic.Bool
	// onlyLooks is set while it has asked for nothing but the status, which keeps no session alive.
	onlyLooks atomic.Bool
	// connect is the --connect of its last cell. A front end sends it with each, also after
	// browser.connect has moved on, so it counts only once. The holder of the turn uses it.
	connect string
}

// send queues an event, unless that takes until the client has gone or giveUp is closed.
func (c *client) send(event protocol.Event, giveUp <-chan struct{}) {
	select {
	case c.events <- event:
		return
	default:
	}
	select {
	case c.events <- event:
	case <-c.gone:
	case <-giveUp:
	}
}

func (c *client) hasGone() bool {
	select {
	case <-c.gone:
		return true
	default:
		return false
	}
}

func (s *supervisor) serve(socket net.Conn) {
	c := &client{events: make(chan protocol.Event, 16), answers: make(chan protocol.Request, 1), gone: make(chan struct{})}
	defer func() {
		s.countClient(-1, !c.onlyLooks.Load())
		if !c.stopper.Load() { // whose socket closes with this process, to tell it so
			_ = socket.Close()
		}
	}()
	conn := protocol.NewConn(socket, socket)
	if !s.countClient(+1, false) || conn.Send(protocol.Greeting{Pid: os.Getpid(), Build: protocol.Build}) != nil {
		return
	}
	go s.read(conn, c)
	// Once the session is ending, a client is let go as soon as it is owed no result. Its next
	// request then starts a new session, instead of failing in this one.
	for ending := s.ending.Done(); ending != nil || c.waiting.Load(); {
		select {
		case <-ending:
			ending = nil
		case event := <-c.events:
			if event.Kind == protocol.EventDone {
				c.waiting.Store(false)
			}
			if err := conn.Send(event); protocol.HasCode(err, protocol.CodeTooLarge) {
				_ = conn.Send(notice("output was dropped: %v", err))
			}
		case <-c.gone:
			return
		}
	}
}

// read never waits for a request to finish, so it sees at once a cancel or the client's end.
func (s *supervisor) read(conn *protocol.Conn, c *client) {
	defer close(c.gone)
	cancel := context.CancelCauseFunc(func(error) {})
	defer func() { cancel(interrupted("its client went away")) }()
	for first := true; ; first = false {
		var request protocol.Request
		if conn.Receive(&request) != nil {
			return
		}
		c.onlyLooks.Store(request.Op == protocol.OpStatus && (first || c.onlyLooks.Load()))
		switch request.Op {
		case protocol.OpCancel:
			cancel(interrupted(""))
		case protocol.OpAnswer:
			select {
			case c.answers <- request:
			default:
			}
		default:
			ctx, cancelThis := context.WithCancelCause(context.Background())
			cancel = cancelThis
			c.waiting.Store(true)
			go func() {
				defer cancelThis(nil)
				result := s.handle(ctx, c, request)
				result.OK = result.Error == nil
				c.send(protocol.Event{Kind: protocol.EventDone, Result: &result}, nil)
			}()
		}
	}
}

func (s *supervisor) handle(ctx context.Context, c *client, request protocol.Request) protocol.Result {
	switch {
	case request.Op == protocol.OpRun && request.Cell != nil:
		return s.run(ctx, c, request.Cell)
	case request.Op == protocol.OpComplete:
		return protocol.Result{Completion: s.complete(request.Text)}
	case request.Op == protocol.OpStatus:
		return protocol.Result{Status: s.status()}
	case request.Op == protocol.OpInterrupt:
		s.interrupt()
	case request.Op == protocol.OpReset:
		return protocol.Result{Error: protocol.AsError(s.reset(ctx))}
	case request.Op == protocol.OpStop:
		c.stopper.Store(true)
		s.end(errStopped)
		<-s.ended
	case request.Op == protocol.OpLeave:
		return protocol.Result{Status: &protocol.Status{Running: !s.leave()}}
	default:
		return protocol.Result{Error: protocol.Errorf(protocol.CodeUsage, "this session's supervisor does not know the request %q", request.Op).
			WithHint("it may be older than this client: run tabrepl stop")}
	}
	return protocol.Result{}
}

// leave ends the session if the client that asks is the only one, and reports whether it did.
func (s *supervisor) leave() bool {
	// A client that has just closed its connection may still be counted.
	for limit := time.Now().Add(250 * time.Millisecond); time.Now().Before(limit); time.Sleep(5 * time.Millisecond) {
		s.mu.Lock()
		alone := s.clients == 1
		if alone {
			s.end(errLeft)
		}
		s.mu.Unlock()
		if alone {
			<-s.ended
			return true
		}
	}
	return false
}

// interrupt ends the running cell, or else what finished cells left running.
func (s *supervisor) interrupt() {
	if s.stopRunning("") || !s.turn.TryAcquire(1) {
		return
	}
	go func() {
		defer s.turn.Release(1)
		if w := s.currentWorker(); w != nil {
			w.cancelCalls(0, interrupted(""))
			w.demand(protocol.ToWorker{Interrupt: &protocol.Interrupt{Cause: interrupted("")}}, answerWait,
				func(answer *protocol.FromWorker) bool { return answer.Sound })
		}
	}()
}

func (s *supervisor) stopRunning(why string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		s.running.stop(interrupted(why))
	}
	return s.running != nil
}

// reset starts over with a new worker. Tabs stay.
func (s *supervisor) reset(ctx context.Context) error {
	s.stopRunning("the session was reset")
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer s.turn.Release(1)
	s.session.Reset()
	s.discardWorker()
	s.keep(nil)
	s.mu.Lock()
	s.loss, s.backlog = "", backlog{}
	s.mu.Unlock()
	_, err := s.readyWorker()
	return err
}

// complete offers nothing while a cell runs, rather than make a key press wait.
func (s *supervisor) complete(line string) *protocol.Completion {
	none := &protocol.Completion{From: len(line)}
	if !s.turn.TryAcquire(1) {
		return none
	}
	defer s.turn.Release(1)
	w, err := s.readyWorker()
	if err != nil {
		return none
	}
	answer := w.ask(protocol.ToWorker{Complete: &protocol.Complete{Line: line}}, completionWait,
		func(answer *protocol.FromWorker) bool { return answer.Completion != nil })
	if answer == nil {
		return none
	}
	return answer.Completion
}

func interrupted(why string) *protocol.Error {
	if why != "" {
		why = ": " + why
	}
	return protocol.Errorf(protocol.CodeInterrupted, "the cell was interrupted%s", why)
}
