package protocol

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// greetingWait is how long a supervisor may take to greet a client. A live one does so at once.
const greetingWait = 10 * time.Second

// ErrNotRunning is Dial's answer for a session that has no supervisor.
var ErrNotRunning = errors.New("the session is not running")

// Build is the version of this binary. main sets it.
var Build string

// Greeting is the supervisor's first frame. Once a client has it, the session will not go idle.
type Greeting struct {
	Pid   int
	Build string
}

// Client is one connection to a session. It carries one request at a time.
type Client struct {
	session Session
	socket  net.Conn
	conn    *Conn
	// otherBuild is the supervisor's Build if it is not ours, until the user has been told.
	otherBuild string
}

// Dial connects to a session that is running, and starts nothing.
func Dial(session Session) (*Client, error) {
	path, err := session.Socket()
	if err != nil {
		return nil, err
	}
	socket, err := net.Dial("unix", path)
	if err != nil {
		return nil, ErrNotRunning
	}
	client := &Client{session: session, socket: socket, conn: NewConn(socket, socket)}
	_ = socket.SetReadDeadline(time.Now().Add(greetingWait))
	var greeting Greeting
	err = client.conn.Receive(&greeting)
	_ = socket.SetReadDeadline(time.Time{})
	if err == nil {
		if greeting.Build != Build {
			client.otherBuild = greeting.Build
		}
		return client, nil
	}
	_ = socket.Close()

	remedy := "end it with tabrepl stop --force"
	if _, other := errors.AsType[*VersionError](err); other {
		return nil, Errorf(CodeFailed, "session %q belongs to another version of tabrepl: %v", session.Name, err).
			WithHint("use that version, choose another session with -s, or %s", remedy)
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return nil, Errorf(CodeFailed, "the supervisor of session %q does not answer", session.Name).WithHint("%s", remedy)
	}
	return nil, ErrNotRunning // it was on its way out
}

// Status describes the session, running or not. It starts nothing.
func (s Session) Status(ctx context.Context) (*Status, error) {
	client, err := Dial(s)
	var result *Result
	if err == nil {
		defer client.Close()
		result, err = client.Do(ctx, Request{Op: OpStatus}, nil)
	}
	switch {
	case errors.Is(err, ErrNotRunning), HasCode(err, CodeSessionLost):
		return &Status{Session: s.Name, Browser: BrowserStatus{State: BrowserNone}}, nil
	case err != nil:
		return nil, err
	case result.Error != nil:
		return nil, result.Error
	}
	return result.Status, nil
}

// Do sends a request and passes each event to on, which may be nil, until the result comes.
// When ctx ends, a cell is cancelled, and Do still returns its result.
func (c *Client) Do(ctx context.Context, request Request, on func(Event)) (*Result, error) {
	if err := c.send(request); err != nil {
		return nil, err
	}
	cancelSent := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelSent)
		_ = c.conn.Send(Request{Op: OpCancel}) // a broken link shows in Receive
	})
	defer func() {
		if !stop() {
			<-cancelSent // or it could cancel the next cell
		}
	}()
	for {
		var event Event
		if err := c.conn.Receive(&event); err != nil {
			return nil, lost(err)
		}
		if event.Kind == EventDone {
			if event.Result == nil {
				event.Result = &Result{}
			}
			return event.Result, nil
		}
		if on != nil {
			on(event)
		}
	}
}

// send starts the session again if it has ended since the last request. That repeats nothing: a
// request that could not be written was never seen.
func (c *Client) send(request Request) error {
	err := c.conn.Send(request)
	if _, broken := errors.AsType[*net.OpError](err); !broken || errors.Is(err, net.ErrClosed) {
		return err
	}
	if request.Op == OpStop || request.Op == OpLeave || request.Op == OpStatus {
		return ErrNotRunning
	}
	fresh, err := Connect(c.session)
	if err != nil {
		return err
	}
	_ = c.socket.Close()
	*c = *fresh
	return c.conn.Send(request)
}

// Run is Do for a cell.
func (c *Client) Run(ctx context.Context, cell Cell, on func(Event)) (*Result, error) {
	if c.otherBuild != "" && on != nil {
		on(Event{Kind: EventNotice, Text: fmt.Sprintf("this is tabrepl %s, and the session runs version %s until tabrepl stop\n", Build, c.otherBuild)})
		c.otherBuild = ""
	}
	cell.Machine = Machine()
	return c.Do(ctx, Request{Op: OpRun, Cell: &cell}, on)
}

// Answer replies to an EventAsk. It may be called while Do is running.
func (c *Client) Answer(text string, declined bool) error {
	return c.conn.Send(Request{Op: OpAnswer, Text: text, Declined: declined})
}

// Stop ends the session, and returns once its processes have gone.
func (c *Client) Stop(ctx context.Context) (*Result, error) {
	result, err := c.Do(ctx, Request{Op: OpStop}, nil)
	if err == nil && result.OK {
		_ = c.conn.Receive(&Event{}) // ends with the supervisor
	}
	return result, err
}

// Leave ends the session unless another client is attached, and keeps its bindings for the next
// cell. Like Stop, it returns once the processes have gone.
func (c *Client) Leave(ctx context.Context) error {
	result, err := c.Do(ctx, Request{Op: OpLeave}, nil)
	if err == nil && result.Status != nil && !result.Status.Running {
		_ = c.conn.Receive(&Event{}) // ends with the supervisor
	}
	return err
}

// Close leaves the session running, and interrupts this client's cell if it has one.
func (c *Client) Close() error { return c.socket.Close() }

func lost(err error) error {
	return Errorf(CodeSessionLost, "the session ended before it answered (%v)", err).
		WithHint("the next cell starts it again").WithDispatched(true)
}
