package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	defaultScrolls    = 1000
	defaultGatherTime = 20 * time.Second
	// How long to wait for content where a scroller is blank, says that it is loading, or has a request in flight.
	blankWait   = 250 * time.Millisecond
	loadingWait = 3 * time.Second
	requestWait = 5 * time.Second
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

// budget is what a call may still spend on scrolling.
type budget struct {
	left     uint // scrolls
	deadline time.Time
	cut      bool // it ran out too soon
}

func (b *budget) isSpent() bool { return b.left == 0 || time.Now().After(b.deadline) }

// gathering is one pass through the scrollers of a document.
type gathering struct {
	*budget
	root    localID
	request captureRequest
	merged  *observe.Capture
}

// scrollState is the answer of scrollOnward in page/gather.js.
type scrollState struct {
	observe.Stop `json:",embed"`
	Changed      bool `json:"changed"`
	AtEnd        bool `json:"atEnd"`
	// Plain is set where nothing is to be waited for.
	Plain bool `json:"plain"`
	// EndWait is how many milliseconds to wait there for more content.
	EndWait int `json:"endWait"`
}

// gather captures at each screen of each scroller, and merges the captures.
func (t *Tab) gather(ctx context.Context, root localID, request captureRequest, bounds Scrolling) (*observe.Capture, error) {
	request.Spots = true
	scrolls, limit := cmp.Or(bounds.MaxScrolls, defaultScrolls), bounds.TimeoutMs.Or(defaultGatherTime)
	spent := &budget{left: scrolls, deadline: time.Now().Add(limit)}
	c, err := gatherDocument(ctx, root, request, spent)
	if errors.Is(err, ErrDocumentGone) {
		err = fail(protocol.CodeFailed, "read the new page, or read without scroll", "the page navigated while it was being scrolled")
	}
	if err != nil {
		return nil, touched(err)
	}
	if spent.cut {
		c.Omitted = append(c.Omitted, fmt.Sprintf(
			"scrolling stopped short of the end after %d screens; its bounds are maxScrolls: %d and timeoutMs: %d", scrolls-spent.left, scrolls, limit.Milliseconds()))
	}
	return c, nil
}

func gatherDocument(ctx context.Context, root localID, request captureRequest, spent *budget) (*observe.Capture, error) {
	if err := root.doc.adoptClosedRoots(ctx); err != nil {
		return nil, err
	}
	if err := root.doc.Call(ctx, "startScrolling", nil, root.id); err != nil {
		return nil, err
	}
	defer root.doc.undo("restoreScrollers")
	g := &gathering{budget: spent, root: root, request: request}
	if err := g.run(ctx); err != nil {
		return nil, err
	}
	return g.merged, g.gatherFrames(ctx)
}

// gatherFrames gathers each frame that has shown some content. One that goes away meanwhile keeps what it showed.
func (g *gathering) gatherFrames(ctx context.Context) error {
	frame := g.root.doc.Frame()
	if frame == nil {
		return ErrDocumentGone
	}
	nodes := g.merged.Frames()
	for _, child := range frame.Children() {
		at := slices.IndexFunc(nodes, func(n *observe.Node) bool { return n.Frame.ID == string(child.id) })
		if at < 0 || observe.PlainText(&observe.Capture{Nodes: nodes[at].Children}) == "" {
			continue
		}
		var c *observe.Capture
		doc, err := child.Document(ctx)
		if err == nil {
			c, err = gatherDocument(ctx, localID{doc: doc}, g.request, g.budget)
		}
		if err == nil {
			g.merged.Graft(nodes[at], c)
		} else if !errors.Is(err, ErrDocumentGone) {
			return err
		}
	}
	return nil
}

func (g *gathering) run(ctx context.Context) error {
	for {
		var another bool
		if err := g.root.doc.Call(ctx, "nextScroller", &another); err != nil {
			return err
		}
		if !another || g.isSpent() && g.merged != nil {
			g.cut = g.cut || another
			return g.capture(ctx, observe.Stop{})
		}
		// An endless history must leave enough to read what it has loaded.
		spare, deadline := g.left-g.left/4, g.deadline
		g.left, g.deadline = g.left-spare, time.Now().Add(time.Until(deadline)/2)
		if err := g.scrollThrough(ctx, observe.Up); err != nil {
			return err
		}
		g.left, g.deadline = g.left+spare, deadline
		if err := g.scrollThrough(ctx, observe.Down); err != nil {
			return err
		}
	}
}

// scrollThrough steps to the end of a scroller. At each step down, it also steps through what scrolls sideways there.
func (g *gathering) scrollThrough(ctx context.Context, direction observe.Direction) error {
	for move := false; ; move = true {
		state, err := g.step(ctx, direction, move, 0)
		if err == nil {
			state, err = g.awaitContent(ctx, state)
		}
		if err == nil && direction == observe.Down {
			err = g.scrollAcross(ctx)
		}
		if err != nil || state.AtEnd {
			return err
		}
		if g.isSpent() {
			g.cut = true
			return nil
		}
		g.left--
	}
}

func (g *gathering) scrollAcross(ctx context.Context) error {
	for {
		var another bool
		if err := g.root.doc.Call(ctx, "nextSideways", &another); err != nil || !another {
			return err
		}
		if g.isSpent() {
			g.cut = true
			return nil
		}
		if err := g.scrollThrough(ctx, observe.Across); err != nil {
			return err
		}
	}
}

// awaitContent gives the page time to fill a blank, or to add more at the end.
func (g *gathering) awaitContent(ctx context.Context, state scrollState) (_ scrollState, err error) {
	t, since := g.root.doc.tab, time.Now()
	for waits := 0; !state.Plain && time.Now().Before(g.deadline); waits++ {
		blank, loading := g.merged.Awaits(state.Stop)
		switch {
		case t.isLoading() && (blank || loading || state.AtEnd) && time.Since(since) < requestWait:
			waits = 0
		case loading && time.Since(since) < loadingWait:
		case state.AtEnd && time.Since(since).Milliseconds() < int64(state.EndWait):
		case blank && (!state.AtEnd || state.Direction == observe.Across) && waits < maxBlankWaits && (waits == 0 || state.Changed):
		default:
			return state, nil
		}
		if state, err = g.step(ctx, state.Direction, false, blankWait); err != nil {
			return state, err
		}
	}
	return state, nil
}

func (g *gathering) step(ctx context.Context, direction observe.Direction, move bool, patience time.Duration) (state scrollState, err error) {
	if err := g.root.doc.callBrief(ctx, "scrollOnward", &state, direction, move, patience.Milliseconds()); err != nil || !state.Changed {
		return state, err
	}
	return state, g.capture(ctx, state.Stop)
}

func (g *gathering) capture(ctx context.Context, stop observe.Stop) error {
	c, err := g.root.doc.tab.captureAt(ctx, g.root, g.request)
	if err != nil {
		return err
	}
	if g.merged != nil {
		observe.Merge(g.merged, c, stop)
	}
	g.merged = c
	return nil
}
