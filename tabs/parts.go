package tabs

import (
	"context"
	"reflect"
	"sync"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/tabrepl/tabrepl/cdp"
)

// What follows is all that subpackages such as network need beyond a Hook.

// parts holds the state of subpackages, one value of each type.
type parts struct{ byType sync.Map }

func (p *parts) own() *parts { return p }

// Part returns the T that belongs to a Tab or a Browser. It starts as the zero value.
func Part[T any](owner interface{ own() *parts }) *T {
	all, key := &owner.own().byType, reflect.TypeFor[T]()
	part, known := all.Load(key)
	if !known {
		part, _ = all.LoadOrStore(key, new(T))
	}
	return part.(*T)
}

// SessionWithID returns the attached session with this id, or nil.
func (b *Browser) SessionWithID(id target.SessionID) *cdp.Session { return b.conn.Session(id) }

// Opener returns the tab that opened this one, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Await waits, as Call does, for commands that have been sent, and returns the first failure. A
// frame or worker that has gone meanwhile is none.
func (t *Tab) Await(ctx context.Context, sent ...*cdp.Pending) error {
	for _, command := range sent {
		if err := t.await(ctx, command, nil); err != nil && (command.Session() == t.session || command.Session().Err() == nil) {
			return err
		}
	}
	return nil
}

// Flush waits for the events that the page, its frames and its workers have already sent. It gives
// one that is busy only a moment.
func (t *Tab) Flush(ctx context.Context) {
	if t.Ready(ctx) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeInterval)
	defer cancel()
	var pings []*cdp.Pending
	for _, a := range t.Sessions() {
		pings = append(pings, ping(a.Session))
	}
	for _, sent := range pings {
		_ = sent.Wait(ctx, nil)
	}
}

// MaxBody is the largest response body that Chrome keeps for us.
const MaxBody = 32 << 20

// NetworkBuffers bounds the bodies that Chrome keeps, and those that it puts in its events.
func NetworkBuffers() network.EnableParams {
	return network.EnableParams{
		MaxTotalBufferSize: new(int64(2 * MaxBody)), MaxResourceBufferSize: new(int64(MaxBody)), MaxPostDataSize: new(int64(64 << 10)),
		// The network process keeps the bodies too, so that they outlast their page.
		EnableDurableMessages: new(true),
	}
}

// Origin returns the origin of an http or https URL, or "".
func Origin(url string) string {
	u, err := whatwg.Parse(url)
	if err != nil || u.Scheme() != "http" && u.Scheme() != "https" {
		return ""
	}
	return u.Scheme() + "://" + u.Host()
}
