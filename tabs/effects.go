package tabs

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

// startGrace is how long something that the page has announced may take to begin.
const startGrace = 2 * time.Second

// Effects is what an action set off.
type Effects struct {
	Navigated  bool               `json:"navigated,omitzero" doc:"the tab went to another page or URL"`
	URL        string             `json:"url,omitzero" doc:"where to"`
	Status     int                `json:"status,omitzero" doc:"the HTTP status of that page"`
	OpenedTabs []protocol.TabInfo `json:"openedTabs,omitzero" doc:"pass one to browser.tabs.get"`
	Download   *Download          `json:"download,omitzero"`
	Dialog     *Dialog            `json:"dialog,omitzero"`
	Closed     bool               `json:"closed,omitzero" doc:"the page closed its own tab"`
}

// leaving reports whether the page has begun something that keeps it from answering, or that
// replaces the frame's document. It needs t.mu held.
func (t *Tab) leaving(a *activity, f *Frame) bool {
	for ; f != nil; f = f.parent {
		if n := a.of(f); n.requested || n.loader != "" && !n.dropped || n.committed {
			return true
		}
	}
	return false
}

// askAfter calls a page function that reads the outcome of input. Chrome holds such a call back
// while a navigation waits for its server, so it gives up, with false, once the page is leaving.
//
// The reply is also a barrier: the page has announced whatever the input's handlers started.
func (t *Tab) askAfter(ctx context.Context, a *activity, d *Document, function string, result any, args ...any) (bool, error) {
	return t.askUnless(ctx, a, func() bool { return false }, d, function, result, args...)
}

// askUnless is askAfter, which also gives up once needless, run with t.mu held, is true.
func (t *Tab) askUnless(ctx context.Context, a *activity, needless func() bool, d *Document, function string, result any, args ...any) (bool, error) {
	err := t.Ready(ctx)
	if err == nil {
		err = t.ask(ctx, d, function, result, args, func() bool {
			return needless() || t.leaving(a, t.frames[d.frameID]) || t.leaving(a, t.main)
		})
	}
	if isEffect(err) {
		return false, nil
	}
	return err == nil, err
}

func (t *Tab) ask(ctx context.Context, d *Document, function string, result any, args []any, giveUp func() bool) error {
	sent, err := d.send(function, true, args)
	if err != nil {
		return err
	}
	ctx, cancel := t.boundOwnCall(ctx)
	defer cancel()
	err = t.block(ctx, d.session, func() bool { return isClosed(sent.Done()) || d.Gone() || giveUp() }, sent.Done())
	if err != nil {
		return err
	}
	if !isClosed(sent.Done()) {
		return ErrDocumentGone
	}
	return d.receive(ctx, function, sent, result)
}

// errLeaving is an effect, but unlike ErrDocumentGone it ends a retry.
var errLeaving = errors.New("the page is leaving, or shows a dialog")

// isEffect reports whether an error that came after input is the page's response to that input.
func isEffect(err error) bool {
	return errors.Is(err, ErrDocumentGone) || errors.Is(err, errLeaving) ||
		protocol.HasCode(err, protocol.CodeDialogOpen) || protocol.HasCode(err, protocol.CodeTabClosed)
}

// unlessEffect drops an error that is the page's response to the last input of an action.
func unlessEffect(err error) error {
	if isEffect(err) {
		return nil
	}
	return err
}

// effectsAfter is effects for input that has no outcome of its own to read.
func (t *Tab) effectsAfter(ctx context.Context, a *activity, f *Frame) (Effects, error) {
	t.mu.Lock()
	d := t.documents[f.id]
	t.mu.Unlock()
	var downloading bool
	if d != nil {
		if _, err := t.askAfter(ctx, a, d, "afterInput", &downloading); err != nil {
			return Effects{}, err
		}
	}
	return t.effects(ctx, a, f, downloading)
}

// effects waits for the navigation, popups and download that the page has announced since the
// activity began, and for nothing else.
func (t *Tab) effects(ctx context.Context, a *activity, f *Frame, downloading bool) (Effects, error) {
	err := t.followNavigation(ctx, a, f)
	if err == nil && f != t.main {
		err = t.followNavigation(ctx, a, t.main)
	}
	if err == nil {
		err = t.followOtherFrames(ctx, a, f)
	}
	if err == nil && downloading {
		_, err = t.waitUpTo(ctx, navigationTimeout, func() bool { return a.download != nil || a.of(t.main).committed })
	}
	var popups []protocol.TabInfo
	if err == nil || isEffect(err) {
		popups, err = t.followPopups(ctx, a)
	}
	if err != nil && !isEffect(err) {
		return Effects{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	n := a.of(t.main)
	effects := Effects{OpenedTabs: popups, Download: a.download, Dialog: a.dialog, Closed: t.session.Err() != nil}
	if n.committed || n.moved {
		effects.Navigated, effects.URL = true, t.main.url
	}
	if n.committed {
		effects.Status = t.traffic.statuses[t.main.loader]
	}
	if n.errorPage && n.status == 0 {
		return effects, t.loadError(t.main.url, t.main.url, n.failure)
	}
	return effects, nil
}

// followOtherFrames waits for a visible frame that a link or form targets. Any other may be an advert or
// a tracker, so it is waited for only if it is the site's own, and only to see whether it is a download.
func (t *Tab) followOtherFrames(ctx context.Context, a *activity, own *Frame) error {
	deadline := time.Now().Add(startGrace)
	for _, request := range locked(t, &a.requests) {
		f, n := request.frame, navigation{}
		if f == own || f == t.main {
			continue
		}
		isTargeted := request.isByLink && f.isShown(ctx)
		if !isTargeted {
			if !isSameOrigin(request.url, t.URL()) {
				continue
			}
			if _, err := t.waitUpTo(ctx, time.Until(deadline), func() bool {
				n = *a.of(f)
				return f.removed || n.committed || n.dropped || n.sameDocument
			}); err != nil {
				return err
			}
		}
		if isTargeted || n.dropped {
			if err := t.followNavigation(ctx, a, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func isSameOrigin(a, b string) bool {
	first, err := url.Parse(a)
	second, otherErr := url.Parse(b)
	return err == nil && otherErr == nil && first.Host != "" && first.Scheme == second.Scheme && first.Host == second.Host
}

// followNavigation waits for the end of the frame's navigation, if the page asked for one.
func (t *Tab) followNavigation(ctx context.Context, a *activity, f *Frame) error {
	var n navigation
	wait := func(limit time.Duration, done func() bool) (bool, error) {
		return t.waitUpTo(ctx, limit, func() bool { n = *a.of(f); return f.removed || done() })
	}
	t.mu.Lock()
	n = *a.of(f)
	t.mu.Unlock()
	if !n.requested && n.loader == "" && !n.committed {
		return nil
	}
	limit := max(navigationTimeout, t.patience(ctx))
	for deadline := time.Now().Add(limit); ; {
		if started, err := wait(startGrace, func() bool { return !n.requested }); !started {
			return err
		}
		over, err := wait(time.Until(deadline), func() bool {
			return n.requested || n.committed && f.reached["DOMContentLoaded"] || !n.committed && (n.dropped || n.stopped || n.loader == "")
		})
		switch {
		case err != nil:
			return err
		case !over && !n.committed:
			return fail(protocol.CodeTimeout, "wait with tab.expect({url}, {timeoutMs}), or leave with tab.goto(url)",
				"the action started a navigation, and the server has not answered in %s", limit)
		case n.requested && over: // the new page sends us on
			continue
		case n.committed || n.loader == "":
			return nil
		case !n.dropped:
			// The browser says that loading has stopped. If that was a commit, the page's report is on its way.
			if err := t.await(ctx, ping(locked(t, &f.session)), nil); err != nil && !errors.Is(err, ErrDocumentGone) {
				return err
			}
			if more, err := wait(retryInterval, func() bool { return n.committed || n.dropped }); !more {
				return err
			}
		case n.status == 0 || n.status == 204 || n.status == 205:
			return nil
		default: // a response that does not commit is being saved
			_, err := wait(startGrace, func() bool { return a.download != nil })
			return err
		}
		if locked(t, &f.removed) {
			return nil
		}
	}
}

// followPopups waits until the windows that the page asked for have opened and show their page.
func (t *Tab) followPopups(ctx context.Context, a *activity) ([]protocol.TabInfo, error) {
	urls := locked(t, &a.popupURLs)
	if len(urls) > 0 {
		if _, err := t.waitUpTo(ctx, startGrace, func() bool { return len(a.opened) >= len(urls) }); err != nil && !isEffect(err) {
			return nil, err
		}
	}
	var list []protocol.TabInfo
	for i, popup := range locked(t, &a.opened) {
		blank := i >= len(urls) || urls[i] == "" || strings.HasPrefix(urls[i], "about:") || strings.HasPrefix(urls[i], "javascript:")
		// Whatever keeps a popup from loading is for the calls on that tab to report.
		if blank { // its opener may have sent it on at once
			_ = popup.await(ctx, ping(popup.session), nil)
			blank = locked(popup, &popup.main.loading) == "" && popup.URL() == "about:blank"
		}
		_, _ = popup.waitUpTo(ctx, navigationTimeout, func() bool {
			return blank || popup.main.url != "about:blank" && popup.main.reached["DOMContentLoaded"] || popup.main.gaveUp
		})
		if locked(popup, &popup.main.gaveUp) && popup.URL() == "about:blank" {
			_, _ = t.waitUpTo(ctx, startGrace, func() bool { return a.download != nil })
			if locked(t, &a.download) != nil {
				continue // Chrome closes it
			}
		}
		if popup.session.Err() == nil {
			list = append(list, popup.Describe(ctx))
		}
	}
	return list, context.Cause(ctx)
}
