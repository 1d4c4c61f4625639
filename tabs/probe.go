package tabs

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// probe is a trivial command, whose reply shows that a page's thread is free.
type probe struct {
	*cdp.Pending
	since time.Time
}

func ping(s *cdp.Session) *cdp.Pending { return s.Send(runtime.CommandGetIsolateID, nil) }

// probe returns the unanswered probe of s, and sends one if there is none.
func (t *Tab) probe(s *cdp.Session) probe {
	t.mu.Lock()
	defer t.mu.Unlock()
	p, ok := t.probes[s]
	if !ok || isClosed(p.Done()) {
		p = probe{ping(s), time.Now()}
		t.probes[s] = p
	}
	return p
}

// awaitsServer reports whether Chrome is holding back the messages of s until a navigation commits.
func (t *Tab) awaitsServer(s *cdp.Session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if f.session == s && f.loading != "" && (f.parent == nil || f.parent.session != s) {
			return true
		}
	}
	return false
}

func (t *Tab) checkResponsive(ctx context.Context, s *cdp.Session) error {
	silence, patience := time.Since(t.probe(s).since), t.patience(ctx)
	switch {
	case silence < patience:
		return t.checkInputTaken(ctx, patience)
	case !t.awaitsServer(s):
		return t.unresponsive(silence)
	case silence < navigationTimeout:
		return nil
	}
	return fail(protocol.CodeTimeout, "wait for it, or leave with tab.goto(url)", "tab %s has been waiting %s for a page to load", t.Name(), silence.Round(time.Second))
}

// inputSentKey marks the context of a wait for input with the time at which that was sent.
type inputSentKey struct{}

// checkInputTaken ends a wait for input that a cross-site frame has taken, and spins on. The page's own session answers meanwhile.
func (t *Tab) checkInputTaken(ctx context.Context, patience time.Duration) error {
	sent, isInput := ctx.Value(inputSentKey{}).(time.Time)
	if !isInput {
		return nil
	}
	for _, a := range t.Sessions() {
		if a.Kind == "iframe" && time.Since(t.probe(a.Session).since) >= patience && time.Since(sent) >= patience && !t.awaitsServer(a.Session) {
			return fail(protocol.CodeTabUnresponsive, "a script is keeping it busy: wait, raise timeoutMs, or use tab.reload()",
				"a frame in tab %s has not answered the input for %s", t.Name(), time.Since(sent).Round(100*time.Millisecond))
		}
	}
	return nil
}

func (t *Tab) unresponsive(silence time.Duration) error {
	return fail(protocol.CodeTabUnresponsive, "a script is keeping it busy: wait, raise timeoutMs, or end the script with tab.reload(), tab.goto(url) or tab.close()",
		"the page in tab %s has answered nothing for %s", t.Name(), silence.Round(100*time.Millisecond))
}

// StuckReason returns the error code with which calls on the tab would fail, or "". It is quick.
func (t *Tab) StuckReason(ctx context.Context) protocol.Code {
	if err := t.Ready(ctx); err != nil {
		return protocol.AsError(err).Code
	}
	if !t.answersWithin(ctx, t.session, 2*probeInterval) && !t.awaitsServer(t.session) {
		return protocol.CodeTabUnresponsive
	}
	return ""
}

// answersWithin probes a session. One that has already been silent for that long is not waited for.
func (t *Tab) answersWithin(ctx context.Context, s *cdp.Session, limit time.Duration) bool {
	p := t.probe(s)
	select {
	case <-p.Done():
		return true
	case <-ctx.Done():
	case <-time.After(limit - time.Since(p.since)):
	}
	return false
}

// silence returns how long the page has left a probe unanswered.
func (t *Tab) silence() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p, ok := t.probes[t.session]; ok && !isClosed(p.Done()) {
		return time.Since(p.since)
	}
	return 0
}
