package api

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	eventTimeout = 30 * time.Second
	// maxFailureNotices keeps a callback that always throws from filling the output.
	maxFailureNotices = 5
)

func cdpMethods() []method {
	return []method{
		{
			Name: "Tab.cdp.send", Params: "method, params?", Handler: sendToTab, Verbatim: true,
			Doc:     "Sends any DevTools Protocol command to the page. Raw CDP is outside the file fence.",
			Example: `await tab.cdp.send('Page.getLayoutMetrics')`,
		},
		{
			Name: "Tab.cdp.waitFor", Params: "event, options?", Handler: waitForEvent[*tabs.Tab], Outlives: true, Callbacks: true, Verbatim: true,
			Doc:     "Gives the parameters of the page's next CDP event of this name. Call it before what causes the event, and await it after.",
			Example: `const loaded = tab.cdp.waitFor('Page.loadEventFired'); await tab.reload(); await loaded`,
		},
		{
			Name: "Tab.cdp.on", Params: "event, fn", Handler: onEvent[*tabs.Tab], Callbacks: true,
			Doc:     "Calls fn with the parameters of each CDP event of this name, until the subscription's off().",
			Example: `const loads = await tab.cdp.on('Page.loadEventFired', e => console.log(e)); await loads.off()`,
		},
		{
			Name: "browser.cdp.send", Params: "method, params?, sessionId?", Handler: sendToBrowser, Verbatim: true,
			Doc:     "Sends any DevTools Protocol command to the browser, or to the session with this id.",
			Example: `await browser.cdp.send('Browser.getVersion')`,
		},
		{
			Name: "browser.cdp.waitFor", Params: "event, options?", Handler: waitForEvent[*tabs.Browser], Outlives: true, Callbacks: true, Verbatim: true,
			Doc:     "Gives the parameters of the browser's next CDP event of this name.",
			Example: `const attached = browser.cdp.waitFor('Target.attachedToTarget'); await browser.tabs.new(); await attached`,
		},
		{
			Name: "browser.cdp.on", Params: "event, fn", Handler: onEvent[*tabs.Browser], Callbacks: true,
			Doc:     "Calls fn with the parameters of each of the browser's CDP events of this name, until the subscription's off().",
			Example: `const tabs = await browser.cdp.on('Target.attachedToTarget', e => console.log(e.targetInfo.url)); await tabs.off()`,
		},
		{
			Name: "Subscription.off", Handler: unsubscribe,
			Doc:     "Ends a subscription.",
			Example: `await (await tab.cdp.on('Page.loadEventFired', () => {})).off()`,
		},
	}
}

func sendToTab(ctx context.Context, c *Call, t *tabs.Tab, method string, params schema.JSON) (jsontext.Value, error) {
	result, err := t.Send(ctx, method, jsontext.Value(params))
	if strings.HasPrefix(method, "Input.") {
		err = c.did(method, err)
	}
	return result, err
}

func sendToBrowser(ctx context.Context, b *tabs.Browser, method string, params schema.JSON, session target.SessionID) (jsontext.Value, error) {
	return b.Send(ctx, method, jsontext.Value(params), session)
}

// eventName is a CDP event, such as Page.loadEventFired. Any is allowed, as Chrome may be newer than we are.
type eventName string

func (*eventName) Forms() []any { return []any{""} }

func (e *eventName) Decode(v schema.Value) error {
	if err := v.Into((*string)(e)); err != nil {
		return err
	}
	if !strings.Contains(string(*e), ".") {
		return v.Invalid("must name a domain and an event, such as Page.loadEventFired, not %q", *e)
	}
	return nil
}

type eventSource interface{ Session() *cdp.Session }

type waitForOptions struct {
	Predicate *schema.Function `json:"predicate,omitzero" doc:"skips the events for which it gives false"`
	TimeoutMs *tabs.Millis     `json:"timeoutMs,omitzero" doc:"default 30000"`
}

func waitForEvent[S eventSource](ctx context.Context, c *Call, source S, name eventName, o waitForOptions) (jsontext.Value, error) {
	queue := c.Session.queueEvents(source.Session(), name)
	defer queue.close()
	if o.Predicate != nil {
		defer o.Predicate.Release()
	}
	c.Yield()
	limit := o.TimeoutMs.Or(eventTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, protocol.Errorf(protocol.CodeTimeout, "no %s event came within %s", name, limit).
		WithHint("enable its domain with cdp.send first, and start waiting before what causes it"))
	defer cancel()
	for {
		event, err := queue.next(ctx)
		if err != nil || o.Predicate == nil {
			return event, err
		}
		if wanted, err := o.Predicate.Invoke(ctx, event); err != nil || tabs.IsTruthy(wanted) {
			return event, err
		}
	}
}

func sessionEnded(s *cdp.Session) error {
	if errors.Is(s.Err(), cdp.ErrClosed) {
		return protocol.Errorf(protocol.CodeBrowserGone, "%v", s.Err()).WithHint("browser.tabs.new(url) starts a browser again")
	}
	return protocol.Errorf(protocol.CodeTabClosed, "the tab closed before the event came").WithHint("see browser.tabs.list()")
}

// Subscription is a cell's handle to a callback that goes on until it is turned off.
type Subscription struct{ id, name string }

// Handle implements schema.Handled.
func (s Subscription) Handle() protocol.Handle {
	return protocol.Handle{Class: "Subscription", ID: s.id, Name: s.name}
}

// listeners holds the function that ends each Subscription, by its id.
type listeners struct {
	last atomic.Int64
	offs sync.Map
}

// subscribe gives a Subscription, and a context that ends with it or with the worker.
func (s *Session) subscribe(name string) (Subscription, context.Context, context.CancelFunc) {
	return s.subscribeWithin(s.Subscriptions(), name)
}

// subscribeWithin is subscribe for what ends with parent.
func (s *Session) subscribeWithin(parent context.Context, name string) (Subscription, context.Context, context.CancelFunc) {
	ctx, off := context.WithCancel(parent)
	id := "subscription-" + strconv.FormatInt(s.listeners.last.Add(1), 10)
	s.listeners.offs.Store(id, off)
	context.AfterFunc(ctx, func() { s.listeners.offs.Delete(id) })
	return Subscription{id, name}, ctx, off
}

// Reset ends every Subscription, also those that have no callback and so outlast a worker.
func (s *Session) Reset() {
	for _, off := range s.listeners.offs.Range {
		off.(context.CancelFunc)()
	}
}

func unsubscribe(c *Call) {
	if off, ok := c.Session.listeners.offs.Load(c.This); ok {
		off.(context.CancelFunc)()
	}
}

func onEvent[S eventSource](c *Call, source S, name eventName, fn schema.Function) Subscription {
	subscription, ctx, off := c.Session.subscribe(string(name))
	queue := c.Session.queueEvents(source.Session(), name)
	go func() {
		defer fn.Release()
		defer off()
		defer queue.close()
		for failures := 0; ; {
			event, err := queue.next(ctx)
			if err != nil {
				return
			}
			done := c.Session.turns.handling()
			_, err = fn.Invoke(ctx, event)
			if done(); err != nil && ctx.Err() == nil {
				if failures++; failures <= maxFailureNotices {
					c.Session.Notify("the listener for %s threw: %v", name, err)
				}
			}
		}
	}()
	return subscription
}
