package tabs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// claimWait is how long a claim waits for its page. One that spins or was discarded never answers.
const claimWait = time.Second

// Join takes over a connection to a browser that was already running. Only the tabs that we open
// or claim there, and the popups that we cause, are ours.
func Join(ctx context.Context, conn *cdp.Conn, o Options) (*Browser, error) {
	go pageScript()
	b := newBrowser(conn, nil, o)
	cdp.On(b.Session(), target.TargetCreated, func(e *target.EventTargetCreated) {
		opener := b.openerOf(e.TargetInfo)
		if opener == nil {
			return
		}
		caused := len(locked(opener, &opener.activities)) > 0
		if caused {
			go b.restoreFronts(opener)
		}
		// What the user opens from a tab of theirs is theirs, even while we have a claim on that.
		if caused || !opener.claimed.Load() {
			cdp.Send(b.Session(), target.AttachToTarget, attachParams(e.TargetInfo.TargetID))
		}
	})
	return b.start(ctx, cdp.Send(b.Session(), target.SetDiscoverTargets, target.SetDiscoverTargetsParams{
		Discover: true, Filter: target.Filter{{Type: "page"}},
	}))
}

// Succeed makes b the session's browser after old. Tabs of old's that are in b too, as after a lost
// connection, are ours again. The handles of all others say browser_gone.
func (b *Browser) Succeed(ctx context.Context, old *Browser) {
	b.options.State.endAll(fail(protocol.CodeBrowserGone, "open another with browser.tabs.new(url)", "this tab's browser has gone, and the session has another"))
	if b.Launched() || old.Launched() {
		return
	}
	for _, was := range old.Tabs() {
		if t, err := b.Attach(ctx, was.id); err == nil {
			t.claimed.Store(was.claimed.Load())
			b.options.State.end(t.id, nil)
		}
	}
}

// OpenTab is any tab of the browser, ours or the user's.
type OpenTab struct {
	TabID string `json:"tabId"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Owner string `json:"owner" enum:"user,claimed,session" doc:"the user's, the user's and claimed by us, or opened by us"`
	Name  string `json:"name,omitzero" doc:"of a tab that we control"`
	Stuck bool   `json:"stuck,omitzero" doc:"known only of a tab that we control"`
}

// OpenTabs lists every tab, by URL. It touches none of the user's.
func (b *Browser) OpenTabs(ctx context.Context) ([]OpenTab, error) {
	found, err := cdp.Call(ctx, b.Session(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	if err != nil {
		return nil, browserError(err)
	}
	infos := slices.DeleteFunc(found.TargetInfos, func(info *target.Info) bool { return !isTab(info) })
	list := make([]OpenTab, len(infos))
	var probes sync.WaitGroup
	for i, info := range infos {
		list[i] = OpenTab{TabID: string(info.TargetID), URL: info.URL, Title: info.Title, Owner: "user"}
		if t := b.tab(info.TargetID); t != nil {
			list[i].Name, list[i].Owner = t.Name(), "session"
			if t.claimed.Load() {
				list[i].Owner = "claimed"
			}
			probes.Go(func() { list[i].Stuck = t.StuckReason(ctx) != "" })
		}
	}
	probes.Wait()
	slices.SortFunc(list, func(a, b OpenTab) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.TabID, b.TabID)) })
	return list, nil
}

// isTab leaves out prerendered pages and DevTools windows.
func isTab(info *target.Info) bool {
	return info.Type == "page" && info.Subtype == "" && !strings.HasPrefix(info.URL, "devtools://")
}

// Claim takes control of one of the user's tabs. answers is false if its page is stuck.
func (b *Browser) Claim(ctx context.Context, id string) (t *Tab, answers bool, err error) {
	b.naming.Lock()
	if t, err = b.Tab(id); err != nil {
		t, err = b.claim(ctx, target.ID(id))
	}
	b.naming.Unlock()
	if err != nil {
		return nil, false, err
	}
	select {
	case <-t.started.Done():
		t.ensureSize(ctx)
		return t, true, nil
	case <-time.After(max(claimWait, b.options.MinPatience)):
	case <-ctx.Done():
	}
	t.probe(t.session) // so that listings mark it
	return t, false, context.Cause(ctx)
}

func (b *Browser) claim(ctx context.Context, id target.ID) (*Tab, error) {
	found, err := cdp.Call(ctx, b.Session(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id})
	if _, refused := errors.AsType[*cdp.Error](err); refused || err == nil && !isTab(found.TargetInfo) {
		return nil, fail(protocol.CodeNotFound, "pass an item of browser.user.openTabs()", "the browser has no tab with the id %q", id)
	}
	if err != nil {
		return nil, browserError(err)
	}
	// Marked on the reading goroutine, before any event of the page, and even if ctx ends meanwhile.
	attached := cdp.SendThen(b.Session(), target.AttachToTarget, attachParams(id), func(*target.AttachToTargetResult) {
		if t := b.tab(id); t != nil {
			t.claimed.Store(true)
			b.options.State.end(id, nil)
		}
	})
	if err := attached.Wait(ctx, nil); err != nil {
		return nil, browserError(err)
	}
	return b.Tab(string(id))
}

// ensureSize gives a viewport to a tab that has not been shown since it was discarded or
// restored. Its page would seem empty. Chrome replaces the size when the user turns to the tab.
func (t *Tab) ensureSize(ctx context.Context) {
	metrics, err := call(ctx, t, t.session, page.GetLayoutMetrics, proto.Empty{})
	if err == nil && metrics.CSSLayoutViewport != nil && metrics.CSSLayoutViewport.ClientWidth == 0 {
		_ = t.Call(ctx, t.session, "Emulation.setVisibleSize", map[string]int{"width": 1280, "height": 720}, nil)
	}
}

// Release gives the tab to the user, open and as it is.
func (t *Tab) Release(ctx context.Context) error {
	t.browser.options.State.end(t.id, fail(protocol.CodeTabClosed, "take it again with browser.user.claimTab({tabId: tab.id})", "tab %s was released", t.Name()))
	_, err := cdp.Call(ctx, t.browser.Session(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: t.session.ID()})
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil // it has closed
	}
	return browserError(err)
}

// Finish closes the tabs that we opened, and releases those that we claimed.
func (b *Browser) Finish(ctx context.Context) (closed, released int, err error) {
	tabs := b.Tabs()
	failures := make([]error, len(tabs))
	var leaving sync.WaitGroup
	for i, t := range tabs {
		leave := t.Close
		if t.claimed.Load() {
			leave = t.Release
			released++
		}
		leaving.Go(func() { failures[i] = leave(ctx) })
	}
	leaving.Wait()
	return len(tabs) - released, released, cmp.Or(failures...)
}

// BringToFront shows the tab to the person at the screen. Nothing else of ours takes their focus.
func (t *Tab) BringToFront(ctx context.Context) error {
	_, err := t.browser.Send(ctx, page.CommandBringToFront, nil, t.session.ID())
	return err
}

// KnownStuck reports, without asking the page, whether a call has found it stuck and it still is.
func (t *Tab) KnownStuck() bool {
	t.mu.Lock()
	blocked := t.obstacle() != nil
	t.mu.Unlock()
	return blocked || t.silence() > 2*probeInterval && !t.awaitsServer(t.session)
}
