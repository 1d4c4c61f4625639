// Package cdp is a small client for the Chrome DevTools Protocol, on cdproto's types.
//
// One Conn carries every Session (Chrome's flat mode). Sending is separate from waiting, so
// commands pipeline, and sending never blocks.
//
// One goroutine reads the connection. It delivers replies and runs event handlers in the order
// that Chrome sent them: when a reply arrives, every earlier event has been handled. A handler may
// therefore send, but must never wait for a reply.
package cdp

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The reasons for which a command gets no reply.
var (
	ErrClosed   = errors.New("the connection to the browser is closed")
	ErrDetached = errors.New("the target is closed or detached")
	ErrCrashed  = errors.New("the target crashed")
)

// Error is Chrome's refusal of a command, or ours of one that Chrome could not take.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    string `json:"data"`
}

func (e *Error) Error() string {
	if e.Data != "" {
		return fmt.Sprintf("%s: %s (%s)", e.Method, e.Message, e.Data)
	}
	return e.Method + ": " + e.Message
}

// The codes of an Error that say that the command did nothing.
const (
	CodeUnknownMethod = -32601
	CodeInvalidParams = -32602
	// codeNoSession is Chrome's answer to a command that crossed the detach event of its session.
	codeNoSession = -32001
)

type request struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId,omitzero"`
	Method    string           `json:"method"`
	Params    any              `json:"params,omitzero"`
}

type message struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId"`
	Method    string           `json:"method"`
	Params    jsontext.Value   `json:"params"`
	Result    jsontext.Value   `json:"result"`
	Error     *Error           `json:"error"`
}

// Unmarshal decodes JSON that came from Chrome. Pages hold lone surrogates, which become U+FFFD.
func Unmarshal(data []byte, out any) error {
	return json.Unmarshal(data, out, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Conn is a connection to a browser.
type Conn struct {
	transport Transport
	root      *Session
	wake      chan struct{} // tells the writer that the outbox has something
	lastID    atomic.Int64

	mu       sync.Mutex // also guards the mutable fields of every Session
	outbox   [][]byte
	pending  map[int64]*Pending
	sessions map[target.SessionID]*Session
}

// NewConn starts a connection over t, and owns t from then on.
func NewConn(t Transport) *Conn {
	c := &Conn{
		transport: t,
		wake:      make(chan struct{}, 1),
		pending:   map[int64]*Pending{},
		sessions:  map[target.SessionID]*Session{},
	}
	c.root = c.addSession("", nil)
	go c.read()
	go c.write()
	return c
}

// Browser returns the session of the browser itself. It ends when the connection does.
func (c *Conn) Browser() *Session { return c.root }

// Session returns the attached session with this id, or nil.
func (c *Conn) Session(id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// Close ends the connection and fails every pending command.
func (c *Conn) Close() {
	c.mu.Lock()
	c.endSession(c.root, ErrClosed)
	c.mu.Unlock()
	_ = c.transport.Close()
}

func (c *Conn) send(s *Session, method string, params any, then handler) *Pending {
	p := &Pending{session: s, method: method, then: then, done: make(chan struct{})}
	id := c.lastID.Add(1)
	data, err := json.Marshal(request{id, s.id, method, params}, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = checkLimits(data)
	}
	if err != nil {
		p.finish(nil, &Error{Method: method, Code: CodeInvalidParams, Message: "cannot be sent: " + err.Error()})
		return p
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.err != nil {
		p.finish(nil, s.err)
		return p
	}
	c.pending[id] = p
	c.outbox = append(c.outbox, data)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return p
}

func (c *Conn) write() {
	for {
		select {
		case <-c.wake:
		case <-c.root.done:
			return
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if err := c.transport.Write(batch); err != nil {
			c.Close()
			return
		}
	}
}

func (c *Conn) read() {
	defer c.Close()
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		var m message
		if err := Unmarshal(data, &m); err != nil {
			// The id comes first, so the caller can still be told.
			m.Error = &Error{Message: "unreadable reply", Data: err.Error()}
		}
		if m.ID != 0 {
			c.deliverReply(&m)
		} else if m.Error == nil {
			c.deliverEvent(&m)
		}
	}
}

func (c *Conn) deliverReply(m *message) {
	c.mu.Lock()
	p := c.pending[m.ID]
	delete(c.pending, m.ID)
	c.mu.Unlock()
	switch {
	case p == nil:
	case m.Error == nil:
		if p.then != nil {
			p.then(m.Result)
		}
		p.finish(m.Result, nil)
	case m.Error.Code == codeNoSession:
		p.finish(nil, ErrDetached)
	default:
		m.Error.Method = p.method
		p.finish(nil, m.Error)
	}
}

func (c *Conn) deliverEvent(m *message) {
	var child struct {
		SessionID target.SessionID `json:"sessionId"`
	}
	c.mu.Lock()
	s := c.sessions[m.SessionID]
	if s == nil {
		c.mu.Unlock()
		return
	}
	if m.Method == target.AttachedToTarget.Method && Unmarshal(m.Params, &child) == nil {
		c.addSession(child.SessionID, s)
	}
	handlers := s.handlers[m.Method]
	c.mu.Unlock()

	for _, h := range handlers {
		(*h)(m.Params)
	}

	// Callers are failed after the handlers have run, so that they wake to up-to-date state.
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m.Method {
	case target.DetachedFromTarget.Method:
		if Unmarshal(m.Params, &child) == nil && child.SessionID != "" && c.sessions[child.SessionID] != nil {
			c.endSession(c.sessions[child.SessionID], ErrDetached)
		}
	case inspector.TargetCrashed.Method:
		c.failPending(s, ErrCrashed)
	}
}

func (c *Conn) addSession(id target.SessionID, parent *Session) *Session {
	s := &Session{conn: c, id: id, parent: parent, done: make(chan struct{}), handlers: map[string][]*handler{}}
	c.sessions[id] = s
	return s
}

// endSession ends s and its descendants, for which Chrome sends no event of their own.
func (c *Conn) endSession(s *Session, reason error) {
	if s.err != nil {
		return
	}
	s.err = reason
	delete(c.sessions, s.id)
	close(s.done)
	c.failPending(s, reason)
	for _, other := range c.sessions {
		if other.parent == s {
			c.endSession(other, reason)
		}
	}
}

func (c *Conn) failPending(s *Session, reason error) {
	for id, p := range c.pending {
		if p.session == s {
			delete(c.pending, id)
			p.finish(nil, reason)
		}
	}
}
