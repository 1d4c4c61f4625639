package mcp

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	callTool = "tools/call"
	// entryWait is how long reading pauses for a call that the SDK refuses before any handler sees it.
	entryWait = 500 * time.Millisecond
)

// order keeps tool calls in the order that they came. The SDK gives each a goroutine, so a fill
// and a click sent together would race: reading therefore pauses until a call has taken its place.
type order struct {
	entered chan struct{}
	// last closes when every call so far has ended. Taking it from the channel locks the line.
	last chan chan struct{}
}

// place is a call's place in the line. Its turn comes when ahead closes.
type place struct {
	ahead <-chan struct{}
	own   chan struct{}
	// kept says that the call outlives its request, and leaves by itself.
	kept bool
}

type placeKey struct{}

func placeOf(ctx context.Context) *place { return ctx.Value(placeKey{}).(*place) }

func (p *place) leave() {
	go func() {
		<-p.ahead
		close(p.own)
	}()
}

func (o *order) middleware(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != callTool {
			return next(ctx, method, request)
		}
		p := &place{ahead: <-o.last, own: make(chan struct{})}
		o.last <- p.own
		select {
		case o.entered <- struct{}{}:
		default:
		}
		defer func() {
			if !p.kept {
				p.leave()
			}
		}()
		return next(context.WithValue(ctx, placeKey{}, p), method, request)
	}
}

func (o *order) transport(inner sdk.Transport) sdk.Transport {
	o.entered, o.last = make(chan struct{}, 1), make(chan chan struct{}, 1)
	nobody := make(chan struct{})
	close(nobody)
	o.last <- nobody
	return orderedTransport{inner, o}
}

type orderedTransport struct {
	inner sdk.Transport
	order *order
}

func (t orderedTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.inner.Connect(ctx)
	return &orderedConnection{Connection: connection, order: t.order}, err
}

type orderedConnection struct {
	sdk.Connection
	order    *order
	entering bool
}

func (c *orderedConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	if c.entering {
		select {
		case <-c.order.entered:
		case <-time.After(entryWait):
		}
	}
	message, err := c.Connection.Read(ctx)
	select {
	case <-c.order.entered: // from a call that came late
	default:
	}
	request, isRequest := message.(*jsonrpc.Request)
	c.entering = isRequest && request.Method == callTool
	return message, err
}
