package tabs

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	signalBinding = "tabreplSignal"

	// pollInterval catches the changes that raise no event, such as a property that a script sets.
	pollInterval = 100 * time.Millisecond
)

// notYet is a failure that waiting may mend. It makes the error to report if waiting does not, as
// that can take more questions to the page.
type notYet func() error

func (n notYet) Error() string { return n().Error() }

func later(err error) error { return notYet(func() error { return err }) }

func isNotYet(err error) bool {
	_, ok := errors.AsType[notYet](err)
	return ok
}

// retry runs attempt until it gives anything but notYet or ErrDocumentGone, or the time is up. It
// makes two tries at least, and each further one when the page changes. waited is 0 on the first.
func (t *Tab) retry(ctx context.Context, limit time.Duration, attempt func(waited time.Duration) error) error {
	start, waited := time.Now(), time.Duration(0)
	for {
		changed, began := locked(t, &t.changed), time.Now()
		err := t.tryOnce(ctx, waited, attempt)
		if errors.Is(err, ErrDocumentGone) {
			err = later(fail(protocol.CodeTimeout, "wait for it with tab.expect, then try again", "the page keeps being replaced"))
			limit = max(limit, leastPatience) // the attempt was cut short, and does not count
		}
		explain, again := errors.AsType[notYet](err)
		if !again {
			return err
		}
		if waited > 0 && time.Since(start) >= limit {
			return explain()
		}
		if waited > 0 {
			// On a page that never rests, we take half of its time at most.
			if err := t.sleep(ctx, min(time.Since(began), pollInterval)); err != nil {
				return err
			}
			if _, err := t.waitUpTo(ctx, min(pollInterval, limit-time.Since(start)), func() bool { return isClosed(changed) }); err != nil {
				return err
			}
		}
		waited = max(time.Since(start), time.Millisecond)
	}
}

func (t *Tab) tryOnce(ctx context.Context, waited time.Duration, attempt func(time.Duration) error) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	if t.awaitsServer(t.session) {
		return later(fail(protocol.CodeTimeout, "raise timeoutMs, or leave with tab.goto(url)", "tab %s is still waiting for its next page", t.Name()))
	}
	if waited > 0 {
		t.mu.Lock()
		documents := slices.Collect(maps.Values(t.documents))
		t.mu.Unlock()
		for _, d := range documents {
			d.post("watchForChange")
		}
	}
	return attempt(waited)
}

// signal is what a page tells us unasked (page/timing.js). An empty one means that it has changed.
type signal struct {
	Token   int64    `json:"token"`
	Verdict string   `json:"verdict"`
	Left    bool     `json:"left"` // the focus has gone to another frame
	Value   *string  `json:"value"`
	Outcome *outcome `json:"outcome"`
}

func (t *Tab) trackSignals(s *cdp.Session) {
	handle(t, s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		var received signal
		if e.Name == signalBinding && cdp.Unmarshal([]byte(e.Payload), &received) == nil && received.Token != 0 {
			t.eachActivity(func(a *activity) {
				if received.Outcome != nil {
					received.Verdict = received.Outcome.Verdict
				}
				a.signals[received.Token] = received
			})
		}
	})
	cdp.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: signalBinding, ExecutionContextName: worldName})
}
