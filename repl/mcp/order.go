package mcp

import (
	"context"
	"time"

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

func newOrder() *order {
	o := &order{entered: make(chan struct{}, 1), last: make(chan chan struct{}, 1)}
	nobody := make(chan struct{})
	close(nobody)
	o.last <- nobody
	return o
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

// awaitEntry returns once the call that was read last has taken its place.
func (o *order) awaitEntry() {
	select {
	case <-o.entered:
	case <-time.After(entryWait):
	}
}

// expectEntry forgets a call that took its place after we had stopped waiting for it.
func (o *order) expectEntry() {
	select {
	case <-o.entered:
	default:
	}
}
