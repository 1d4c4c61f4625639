package tabs

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// rawPatience allows for commands that keep a page busy themselves, such as a heap snapshot.
const rawPatience = 20 * time.Second

// Send runs any CDP command on the page, including those that cdproto does not know.
func (t *Tab) Send(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	switch method {
	case page.CommandDisable, runtime.CommandDisable, network.CommandDisable:
		return jsontext.Value("{}"), t.Ready(ctx) // the tab itself needs these domains
	case network.CommandEnable:
		if len(params) <= len("{}") { // it is on, and Chrome's defaults would replace our buffers
			return jsontext.Value("{}"), t.Ready(ctx)
		}
	case page.CommandHandleJavaScriptDialog:
		return t.browser.Send(ctx, method, params, t.session.ID())
	}
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	t.beforeRaw(method, params)
	var result jsontext.Value
	sent := t.session.Send(method, rawParams(params))
	err := t.await(WithPatience(ctx, rawPatience), sent, &result)
	if errors.Is(err, ErrDocumentGone) {
		err = sent.Result(nil) // Chrome's own words
	}
	return result, rawError(err)
}

// beforeRaw keeps our own state true to a command that bypasses it.
func (t *Tab) beforeRaw(method string, params jsontext.Value) {
	t.endRenaming()
	switch method {
	case page.CommandStartScreencast, page.CommandStopScreencast:
		t.stopDrawing(method == page.CommandStartScreencast)
	case input.CommandDispatchMouseEvent:
		var event input.DispatchMouseEventParams
		_ = cdp.Unmarshal(params, &event) // Chrome reports what is wrong with them
		t.input.forgetPosition()
		if event.Type == "mousePressed" {
			t.highlightAt(point{event.X, event.Y})
		}
	case page.CommandBringToFront:
		t.browser.front.Store(nil)
	}
}

// Send runs any CDP command on the browser, or on the session with this id.
func (b *Browser) Send(ctx context.Context, method string, params jsontext.Value, id target.SessionID) (jsontext.Value, error) {
	s := b.conn.Session(id)
	if s == nil {
		if err := b.Session().Err(); err != nil {
			return nil, browserError(err)
		}
		return nil, fail(protocol.CodeNotFound, "Target.attachToTarget with flatten: true gives one", "there is no CDP session %q", id)
	}
	if method == page.CommandBringToFront || method == target.CommandActivateTarget {
		b.front.Store(nil)
	}
	var result jsontext.Value
	err := s.Call(ctx, method, rawParams(params), &result)
	return result, rawError(err)
}

func rawParams(params jsontext.Value) any {
	if len(params) == 0 {
		return nil
	}
	return params
}

func rawError(err error) error {
	if refusal, ok := errors.AsType[*cdp.Error](err); ok && (refusal.Code == cdp.CodeUnknownMethod || refusal.Code == cdp.CodeInvalidParams) {
		return invalid("see https://chromedevtools.github.io/devtools-protocol/", "%v", err)
	}
	return touched(browserError(err))
}
