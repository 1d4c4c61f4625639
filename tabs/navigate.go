package tabs

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

const errAborted = "net::ERR_ABORTED"

// NavigateOptions say when a navigation is over.
type NavigateOptions struct {
	WaitUntil string     `json:"waitUntil,omitzero" enum:"commit,domcontentloaded,load,networkidle" doc:"default domcontentloaded"`
	Ready     *Condition `json:"ready,omitzero" doc:"then wait for this, as expect does"`
	TimeoutMs *Millis    `json:"timeoutMs,omitzero" doc:"default 15000"`
}

// Navigation is where a tab is after a navigation.
type Navigation struct {
	URL      string    `json:"url"`
	Title    string    `json:"title"`
	Status   int       `json:"status,omitzero" doc:"the HTTP status, if the page came by HTTP"`
	Download *Download `json:"download,omitzero" doc:"the address was a file to save, and the tab stayed where it was"`
	Dialog   *Dialog   `json:"dialog,omitzero"`
}

// Goto loads an absolute URL. An HTTP error is a status; only a page that did not come is an error.
func (t *Tab) Goto(ctx context.Context, url string, o NavigateOptions) (Navigation, error) {
	return t.navigate(ctx, o, url, func(ctx context.Context, a *activity) error {
		var res page.NavigateResult
		if err := t.sendNavigation(ctx, page.CommandNavigate, page.NavigateParams{URL: url}, &res); err != nil {
			return err
		}
		t.update(func() {
			if n := a.of(t.main); res.LoaderID == "" && res.ErrorText == "" {
				n.sameDocument = n.sameDocument || t.main.url == url
			} else if res.ErrorText != "" && (n.loader == res.LoaderID || n.loader == "") {
				n.failure, n.dropped = res.ErrorText, res.ErrorText == errAborted
			}
		})
		if res.LoaderID == "" && res.ErrorText == "" {
			return t.awaitMove(ctx, a, url)
		}
		if !res.IsDownload {
			return nil
		}
		return t.waitFor(ctx, func() bool { return a.download != nil })
	})
}

// awaitMove fails if the page cancels a move within its document. Chrome then says only that
// loading has stopped, which it also does just before it reports a move.
func (t *Tab) awaitMove(ctx context.Context, a *activity, url string) error {
	moved := func() bool {
		for f, n := range a.navigations {
			if (f == t.main || a.traversing) && (n.sameDocument || n.dropped || t.leaving(a, f)) {
				return true
			}
		}
		return false
	}
	if err := t.waitFor(ctx, func() bool { return moved() || a.of(t.main).stopped }); err != nil {
		return err
	}
	if ok, err := t.waitUpTo(ctx, pollInterval, moved); ok || err != nil {
		return err
	}
	if _, err := t.Title(ctx); err != nil { // a busy page's report comes ahead of this reply
		return err
	}
	if ok, err := t.waitUpTo(ctx, retryInterval, moved); ok || err != nil {
		return err
	}
	return fail(protocol.CodeNavigationFailed, "look at the page: it may have unsaved changes", "cannot go to %s: the page cancelled the navigation", protocol.Clip(url, 200))
}

// Reload loads the page again. It also revives a crashed one.
func (t *Tab) Reload(ctx context.Context, o NavigateOptions) (Navigation, error) {
	return t.navigate(ctx, o, t.URL(), func(ctx context.Context, _ *activity) error {
		return t.sendNavigation(ctx, page.CommandReload, nil, nil)
	})
}

// Traverse goes back (-1) or forward (1) in the tab's history.
func (t *Tab) Traverse(ctx context.Context, step int, o NavigateOptions) (Navigation, error) {
	var history page.GetNavigationHistoryResult
	if err := t.sendNavigation(ctx, page.CommandGetNavigationHistory, proto.Empty{}, &history); err != nil {
		return Navigation{}, err
	}
	index := int(history.CurrentIndex) + step
	if index < 0 || index >= len(history.Entries) {
		direction := map[int]string{-1: "back", 1: "forward"}[step]
		return Navigation{}, fail(protocol.CodeNavigationFailed, "use tab.goto(url)", "tab %s has no page to go %s to", t.Name(), direction)
	}
	entry := history.Entries[index]
	return t.navigate(ctx, o, entry.URL, func(ctx context.Context, a *activity) error {
		t.update(func() { a.traversing = true })
		if err := t.sendNavigation(ctx, page.CommandNavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID}, nil); err != nil {
			return err
		}
		return t.awaitMove(ctx, a, entry.URL)
	})
}

// readyToLeave is Ready, except that a crashed page can still be navigated.
func (t *Tab) readyToLeave(ctx context.Context) error {
	if err := t.Ready(ctx); !protocol.HasCode(err, protocol.CodeTabCrashed) {
		return err
	}
	return nil
}

// sendNavigation sends a command that the browser handles, not the page.
func (t *Tab) sendNavigation(ctx context.Context, method string, params, result any) error {
	for {
		if err := t.readyToLeave(ctx); err != nil {
			return err
		}
		sent := t.session.Send(method, params)
		if !locked(t, &t.crashedAt).IsZero() {
			if err := sent.Wait(ctx, result); err != nil || method == page.CommandGetNavigationHistory {
				return browserError(err)
			}
			t.update(func() { t.crashedAt = time.Time{} })
			return nil
		}
		// Between two documents Chrome refuses these commands for a moment.
		if err := t.await(ctx, sent, result); !errors.Is(err, ErrDocumentGone) {
			return err
		}
		if err := t.sleep(ctx, retryInterval); err != nil {
			return err
		}
	}
}

var errNavigationTimeout = errors.New("navigation timeout")

func (t *Tab) navigate(ctx context.Context, o NavigateOptions, url string, start func(context.Context, *activity) error) (Navigation, error) {
	if err := t.readyToLeave(ctx); err != nil {
		return Navigation{}, err
	}
	limit := o.TimeoutMs.Or(max(navigationTimeout, t.browser.options.MinPatience))
	limited, cancel := context.WithTimeoutCause(WithPatience(ctx, o.TimeoutMs.Or(2*defaultPatience)), limit, errNavigationTimeout)
	defer cancel()
	deadline, _ := limited.Deadline()
	t.endSpinningScript(limited)
	// A navigation that overtakes the set-up is not reported. But a discarded tab needs one to answer at all.
	dormant := !isClosed(t.started.Done()) && !t.answersWithin(limited, t.session, leastPatience)
	t.forgetResponses()
	a := t.watch()
	defer t.unwatch(a)

	event := map[string]string{"commit": "", "load": "load", "networkidle": "networkIdle"}
	awaited, ok := event[o.WaitUntil]
	if !ok {
		awaited = "DOMContentLoaded"
	}
	err := start(limited, a)
	if err == nil {
		err = t.waitFor(limited, func() bool { return t.arrived(a, awaited) })
	}

	t.mu.Lock()
	n := *a.of(t.main)
	result := Navigation{URL: t.main.url, Status: cmp.Or(n.status, t.traffic.statuses[t.main.loader]), Download: a.download, Dialog: a.dialog}
	t.mu.Unlock()
	switch {
	case n.committed && protocol.HasCode(err, protocol.CodeDialogOpen):
		result.Title = t.Describe(ctx).Title
		return result, nil
	case err != nil:
		return Navigation{}, touched(t.abandon(err, n, url, awaited, limit))
	case n.errorPage && n.status == 0, n.dropped && result.Download == nil && n.status != 204 && n.status != 205:
		return Navigation{}, t.loadError(url, result.URL, n.failure)
	}
	if dormant || t.claimed.Load() {
		t.ensureSize(ctx)
	}
	if o.Ready != nil {
		if err := t.Expect(ctx, *o.Ready, time.Until(deadline)); err != nil {
			return Navigation{}, touched(err)
		}
		result.URL = t.URL()
	}
	if result.Title, err = t.Title(ctx); err != nil {
		result.Title = t.Describe(ctx).Title // we arrived, whatever the page did next
	}
	return result, touched(context.Cause(ctx))
}

// arrived needs t.mu held.
func (t *Tab) arrived(a *activity, awaited string) bool {
	n := a.of(t.main)
	switch {
	case n.committed:
		// A page that sends us on while it loads is not the end, unless nothing comes of that.
		return awaited == "" || t.main.reached[awaited] && t.main.loading == ""
	case n.loader != "" || n.dropped:
		return n.dropped
	}
	for f, other := range a.navigations { // a step in history may move only a frame
		if other.sameDocument && (f == t.main || a.traversing) || other.committed && a.traversing {
			return true
		}
	}
	return false
}

// abandon explains a navigation that did not end. One that has not committed is stopped, as the
// tab answers nothing until it is.
func (t *Tab) abandon(err error, n navigation, url, awaited string, limit time.Duration) error {
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return navigationError(url, refusal.Message)
	}
	if !n.committed && !protocol.HasCode(err, protocol.CodeDialogOpen) {
		t.session.Send(page.CommandStopLoading, nil)
	}
	switch {
	case !errors.Is(err, errNavigationTimeout):
		return err
	case !n.committed:
		return fail(protocol.CodeTimeout, "check the server, or raise timeoutMs", "%s did not answer within %s", protocol.Clip(url, 200), limit)
	case t.silence() > leastPatience && !t.awaitsServer(t.session):
		return t.unresponsive(t.silence())
	}
	return fail(protocol.CodeTimeout, "the page is there, and can be used; pass waitUntil: 'commit', or raise timeoutMs",
		"%s did not reach %s within %s", protocol.Clip(url, 200), awaited, limit)
}

// endSpinningScript frees the thread of a page that is stuck, so that it can be left.
func (t *Tab) endSpinningScript(ctx context.Context) {
	if t.Ready(ctx) != nil || !isClosed(t.started.Done()) || t.awaitsServer(t.session) {
		return
	}
	if !t.answersWithin(ctx, t.session, max(leastPatience, t.browser.options.MinPatience)) && ctx.Err() == nil {
		t.session.Send(runtime.CommandTerminateExecution, nil)
	}
}

// loadError explains a navigation to url that, after any redirects, failed at last.
func (t *Tab) loadError(url, last, reason string) error {
	if denial := t.browser.options.Denial; denial != nil && reason != errAborted {
		if err := denial(last); err != nil {
			return touched(err)
		}
	}
	return navigationError(url, reason)
}

func navigationError(url, reason string) error {
	hint := "check the address and the server"
	if strings.Contains(reason, "ERR_CERT") {
		hint = "to accept the certificate, start the session with --ignore-https-errors"
	}
	return fail(protocol.CodeNavigationFailed, hint, "cannot load %s: %s", protocol.Clip(url, 200), cmp.Or(reason, "the browser shows an error page")).WithDispatched(true)
}
