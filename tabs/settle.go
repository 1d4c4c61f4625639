package tabs

import (
	"context"
	"errors"
	"time"
)

const (
	settleLimit = 2 * time.Second
	settleStill = 50 * time.Millisecond
	// changeWait is how long a diff that finds nothing new waits for a late effect.
	changeWait = 600 * time.Millisecond
)

// Settlement says how a wait for the page ended.
type Settlement struct {
	Settled bool `json:"settled" doc:"false if the page was still changing after 2 s, or could not be asked"`
}

// Settle waits until no navigation or recent request is in flight and the page has stopped changing.
// It fails only when ctx ends.
func (t *Tab) Settle(ctx context.Context) (Settlement, error) {
	settled, _, err := t.settleBy(ctx, time.Now().Add(settleLimit))
	return Settlement{settled && err == nil}, context.Cause(ctx)
}

// SettleIfLoading is Settle, but costs nothing when nothing is in flight.
func (t *Tab) SettleIfLoading(ctx context.Context) {
	if t.isLoading() {
		_, _ = t.Settle(ctx) // the caller sees for itself that ctx has ended
	}
}

// settleOn calls look once the page has settled, and again after each late change while it finds nothing new.
func (t *Tab) settleOn(ctx context.Context, look func() (changed bool, err error)) (bool, error) {
	start := time.Now()
	for {
		settled, ticking, err := t.settleBy(ctx, start.Add(settleLimit))
		if err != nil {
			return false, err
		}
		patience := time.Until(start.Add(changeWait))
		// Listen from before the look, so that nothing falls between the two.
		listening, cancel := context.WithCancel(ctx)
		stirred := make(chan bool, 1)
		go func() { stirred <- patience > 0 && t.stirs(listening, patience) }()
		changed, err := look()
		again := err == nil && (!changed || ticking) && <-stirred
		cancel()
		if !again {
			return settled, err
		}
	}
}

var errSettleOver = errors.New("the wait for the page to settle is over")

// settleBy also reports whether it saw a clock or a spinner.
func (t *Tab) settleBy(ctx context.Context, deadline time.Time) (settled, ticking bool, err error) {
	for time.Now().Before(deadline) {
		idle, err := t.waitUpTo(ctx, time.Until(deadline), func() bool { return !t.loading() })
		if err != nil || !idle {
			return false, ticking, err
		}
		type answer struct {
			Settled bool `json:"settled"`
			Ticking bool `json:"ticking"`
		}
		left := time.Until(deadline)
		limited, cancel := context.WithTimeoutCause(ctx, left+settleStill, errSettleOver)
		settled = true
		answers, count := askDocuments[answer](limited, t, "quiet", settleStill.Milliseconds(), left.Milliseconds())
		for range count {
			a := <-answers
			settled, ticking = settled && a.Settled, ticking || a.Ticking
		}
		cancel()
		if err := t.Ready(ctx); err != nil {
			return false, ticking, err
		}
		if settled && !t.isLoading() {
			return true, ticking, nil
		}
		if err := t.sleep(ctx, time.Millisecond); err != nil {
			return false, ticking, err
		}
	}
	return false, ticking, nil
}

func (t *Tab) isLoading() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.loading()
}

// stirs reports whether a document changes or a request starts within the limit.
func (t *Tab) stirs(ctx context.Context, limit time.Duration) bool {
	answers, _ := askDocuments[bool](ctx, t, "stirred", limit.Milliseconds())
	requested := make(chan bool, 1)
	go func() {
		started, _ := t.waitUpTo(ctx, limit, t.loading)
		requested <- started
	}()
	for {
		select {
		case changed := <-answers:
			if changed {
				return true
			}
		case started := <-requested:
			return started
		}
	}
}

// askDocuments calls a function in every document at once, and returns how many will answer.
// One that fails answers with the zero value.
func askDocuments[T any](ctx context.Context, t *Tab, function string, args ...any) (<-chan T, int) {
	var documents []*Document
	for _, attached := range t.Sessions() {
		documents = append(documents, t.documentsIn(attached.Session)...)
	}
	answers := make(chan T, len(documents))
	for _, d := range documents {
		go func() {
			var answer T
			_ = d.callBrief(ctx, function, &answer, args...)
			answers <- answer
		}()
	}
	return answers, len(documents)
}
