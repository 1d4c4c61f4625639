package mcp

import (
	"context"
	"errors"

	"github.com/tabrepl/tabrepl/protocol"
)

// link is the server's connection to its session. Only the call whose turn it is uses client.
type link struct {
	session protocol.Session
	client  *protocol.Client
	// started says that the session was not running before our first cell, and shared that another
	// client has run a cell in it since.
	started, shared bool
	lastCell        int
}

func (l *link) connect() (err error) {
	if l.client != nil {
		return nil
	}
	if l.client, err = protocol.Dial(l.session); errors.Is(err, protocol.ErrNotRunning) {
		l.started = true
		l.client, err = protocol.Connect(l.session)
	}
	return err
}

func (l *link) run(ctx context.Context, cell protocol.Cell, on func(protocol.Event)) (*protocol.Result, error) {
	if err := l.connect(); err != nil {
		return nil, err
	}
	result, err := l.client.Run(ctx, cell, on)
	if err == nil && result.Cell != 0 {
		l.shared = l.shared || l.lastCell != 0 && result.Cell > l.lastCell+1
		l.lastCell = result.Cell
	}
	return result, err
}

// request has a connection of its own, so it does not wait for a cell. It starts no session.
func (l *link) request(ctx context.Context, op protocol.Op) (*protocol.Result, error) {
	client, err := protocol.Dial(l.session)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	result, err := client.Do(ctx, protocol.Request{Op: op}, nil)
	if err == nil && result.Error != nil {
		return nil, result.Error
	}
	return result, err
}

func (l *link) reset(ctx context.Context) error {
	_, err := l.request(ctx, protocol.OpReset)
	if errors.Is(err, protocol.ErrNotRunning) {
		return l.session.Forget()
	}
	return err
}

// startAfresh drops what an earlier server left: its tabs, its bindings, and the browser that it
// chose. If someone is attached to the session, only the bindings go.
func (l *link) startAfresh(ctx context.Context) error {
	if client, err := protocol.Dial(l.session); err == nil {
		_ = client.Leave(ctx) // the reset meets the same trouble, and reports it
		_ = client.Close()
	}
	_, err := l.request(ctx, protocol.OpReset)
	if errors.Is(err, protocol.ErrNotRunning) {
		return l.session.Clear()
	}
	return err
}

func (l *link) tabs(ctx context.Context) []protocol.TabInfo {
	if result, err := l.request(ctx, protocol.OpStatus); err == nil {
		return result.Status.Tabs
	}
	return nil
}

// leave ends the session if it is ours, or was started and used by nobody else, unless another
// client is attached. Its bindings are saved, as at an idle exit.
func (l *link) leave(ours bool) error {
	if l.client != nil {
		defer l.client.Close()
	}
	ctx := context.Background()
	now, err := l.request(ctx, protocol.OpStatus)
	if err != nil {
		return nil // there is nothing to end
	}
	if !ours && (!l.started || l.shared || now.Status.Cells > l.lastCell) {
		return nil
	}
	if err := l.connect(); err != nil {
		return err
	}
	return l.client.Leave(ctx)
}
