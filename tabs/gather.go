package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	defaultScrolls    = 1000
	defaultGatherTime = 20 * time.Second
	// How long to wait for content where a scroller looks unfinished, and at its end.
	blankWait = 250 * time.Millisecond
	endWait   = time.Second
	// maxBlankWaits bounds the waits at one position, where a clock keeps ending them.
	maxBlankWaits = 8
)

// Scrolling says whether and how far to scroll for content that is not rendered yet.
type Scrolling struct {
	Scroll     *bool   `json:"scroll,omitzero" doc:"scroll through lazy and virtualised content, then back"`
	MaxScrolls uint    `json:"maxScrolls,omitzero" doc:"with scroll: stop after this many screens (1000)"`
	TimeoutMs  *Millis `json:"timeoutMs,omitzero" doc:"with scroll: stop after this long (20 s)"`
}

func (s Scrolling) isOn() bool { return s.Scroll != nil && *s.Scroll }

// wantsPart reports whether the caller has asked for no more than some of the content.
func (s Scrolling) wantsPart() bool { return s.MaxScrolls > 0 || s.Scroll != nil && !*s.Scroll }

// gathering is one pass through the scrollers of a document.
type gathering struct {
	root     localID
	request  captureRequest
	merged   *observe.Capture
	left     uint // scrolls
	deadline time.Time
}

// scrollState is the answer of scrollOnward in page/gather.js.
type scrollState struct {
	observe.Band `json:",embed"`
	Changed      bool `json:"changed"`
	AtEnd        bool `json:"atEnd"`
	Serial       int  `json:"serial"`
}

// gather captures at each screen of each scroller, and merges the captures.
func (t *Tab) gather(ctx context.Context, root localID, request captureRequest, bounds Scrolling) (*observe.Capture, error) {
	request.Spots = true
	scrolls, limit := cmp.Or(bounds.MaxScrolls, defaultScrolls), bounds.TimeoutMs.Or(defaultGatherTime)
	g := &gathering{root: root, request: request, left: scrolls, deadline: time.Now().Add(limit)}
	if err := root.doc.adoptClosedRoots(ctx); err != nil {
		return nil, err
	}
	if err := root.doc.Call(ctx, "startScrolling", nil, root.id); err != nil {
		return nil, err
	}
	defer root.doc.undo("restoreScrollers")
	finished, err := g.run(ctx)
	if errors.Is(err, ErrDocumentGone) {
		err = fail(protocol.CodeFailed, "read the new page, or read without scroll", "the page navigated while it was being scrolled")
	}
	if err != nil {
		return nil, touched(err)
	}
	if !finished {
		g.merged.Omitted = append(g.merged.Omitted, fmt.Sprintf(
			"scrolling stopped short of the end after %d screens; its bounds are maxScrolls: %d and timeoutMs: %d", scrolls-g.left, scrolls, limit.Milliseconds()))
	}
	return g.merged, nil
}

func (g *gathering) run(ctx context.Context) (finished bool, err error) {
	for {
		var another bool
		if err := g.root.doc.Call(ctx, "nextScroller", &another); err != nil {
			return false, err
		}
		if err := g.capture(ctx); err != nil || !another {
			return true, err
		}
		if finished, err := g.scrollThrough(ctx); err != nil || !finished {
			return false, err
		}
	}
}

func (g *gathering) scrollThrough(ctx context.Context) (finished bool, err error) {
	for move := false; ; move = true {
		state, err := g.step(ctx, move, 0)
		if err == nil {
			state, err = g.awaitContent(ctx, state)
		}
		if err != nil || state.AtEnd {
			return true, err
		}
		if g.left == 0 || time.Now().After(g.deadline) {
			return false, nil
		}
		g.left--
	}
}

// awaitContent gives the page time to fill a blank, or to add more at the end.
func (g *gathering) awaitContent(ctx context.Context, state scrollState) (_ scrollState, err error) {
	t, since := g.root.doc.tab, time.Now()
	for waits := 0; time.Now().Before(g.deadline); waits++ {
		blank, loading := g.merged.Awaits(state.Serial, state.Band)
		switch {
		case t.isLoading() && (blank || loading || state.AtEnd) && time.Since(since) < 5*endWait:
			waits = 0
		case loading && time.Since(since) < 3*endWait:
		case state.AtEnd && time.Since(since) < endWait && (state.Top != 0 || waits == 0):
		case blank && !state.AtEnd && waits < maxBlankWaits && (waits == 0 || state.Changed):
		default:
			return state, nil
		}
		if state, err = g.step(ctx, false, blankWait); err != nil {
			return state, err
		}
	}
	return state, nil
}

func (g *gathering) step(ctx context.Context, move bool, patience time.Duration) (state scrollState, err error) {
	if err := g.root.doc.callBrief(ctx, "scrollOnward", &state, move, patience.Milliseconds()); err != nil || !state.Changed {
		return state, err
	}
	return state, g.capture(ctx)
}

func (g *gathering) capture(ctx context.Context) error {
	c, err := g.root.doc.tab.captureAt(ctx, g.root, g.request)
	if err != nil {
		return err
	}
	if g.merged != nil {
		observe.Merge(g.merged, c)
	}
	g.merged = c
	return nil
}
