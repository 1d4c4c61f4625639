package tabs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

// framePatience is how long a frame in another process may stay silent before we go on without it.
const framePatience = 2 * time.Second

const maxLayoutWaits = 4

// captureRequest is the options of observe/page/capture.js and markup.js.
type captureRequest struct {
	markup bool

	Root       int           `json:"root,omitzero"`
	View       *observe.Rect `json:"view,omitzero"`
	Boxes      bool          `json:"boxes,omitzero"`
	URLs       bool          `json:"urls,omitzero"`
	Items      bool          `json:"items,omitzero"`
	Attributes bool          `json:"attributes,omitzero"`
	Table      bool          `json:"table,omitzero"`
	Spots      bool          `json:"spots,omitzero"`
}

// wholeViewport is cut to size by the page.
func wholeViewport() *observe.Rect { return &observe.Rect{Right: 1e6, Bottom: 1e6} }

// atRoot calls look with the element that target names, or with the main document if it is nil,
// and again if a navigation replaces the document meanwhile.
func (t *Tab) atRoot(ctx context.Context, target *Target, look func(root localID) error) error {
	for layouts := 0; ; {
		var root localID
		var err error
		if target != nil {
			root, err = t.resolve(ctx, *target, actionTimeout)
		} else {
			root.doc, err = t.main.Document(ctx)
		}
		if err == nil {
			err = look(root)
		}
		switch {
		case errors.Is(err, ErrDocumentGone) && root.doc != nil:
			if _, err := t.waitUpTo(ctx, retryInterval, root.doc.Gone); err != nil {
				return err
			}
		case protocol.HasCode(err, protocol.CodeTabUnresponsive) && layouts < maxLayoutWaits && t.outlastLayout(ctx):
			layouts++
		default:
			return err
		}
	}
}

// outlastLayout waits for a page that is silent because Chrome is laying it out, which on a huge
// page takes long but does end. It reports false at once if a script is what keeps the page busy:
// Chrome interrupts a script to answer for its metrics, but not layout.
func (t *Tab) outlastLayout(ctx context.Context) bool {
	ctx = WithPatience(ctx, ownWorkPatience)
	for range maxLayoutWaits {
		asked := time.Now()
		if t.Call(ctx, t.session, "Performance.getMetrics", nil, nil) != nil {
			return false
		}
		wasLayout, idle := time.Since(asked) > probeInterval, t.probe(t.session)
		if free, _ := t.waitUpTo(ctx, probeInterval, func() bool { return isClosed(idle.Done()) }); free || !wasLayout {
			return free || isClosed(idle.Done())
		}
	}
	return false
}

// captureAt captures from root down, with boxes in the viewport of the tab.
func (t *Tab) captureAt(ctx context.Context, root localID, request captureRequest) (*observe.Capture, error) {
	request.Root = root.id
	c, err := root.doc.capture(ctx, request, true)
	if err != nil || root.doc.frameID == t.main.id {
		return c, err
	}
	if request.Boxes {
		origin, err := root.doc.origin(ctx)
		if err != nil {
			return nil, err
		}
		c.Move(origin)
	}
	c.URL = t.URL()
	return c, t.main.Call(ctx, "title", &c.Title)
}

// capture takes the document and, in parallel, its frames. first says that no document of its session was captured before it.
func (d *Document) capture(ctx context.Context, request captureRequest, first bool) (*observe.Capture, error) {
	frame := d.Frame()
	if frame == nil {
		return nil, ErrDocumentGone
	}
	children := frame.Children()
	d.markFrames(ctx, children)
	var c *observe.Capture
	err := d.withInternals(ctx, request.Root, func() (unasked bool, err error) {
		c, err = d.captureOwn(ctx, request, first)
		return err == nil && c.Unasked, err
	})
	if err != nil {
		return nil, err
	}
	if c.Huge {
		c.Omitted = append(c.Omitted, "the page is too large to search for closed shadow roots and for elements that only listen for clicks")
	}
	if mask := d.tab.browser.options.Mask; mask != nil {
		c.Rewrite(mask)
	}
	c.Bind(func(id int) string { return d.tab.refs().ref(d, id) })
	return c, d.captureFrames(ctx, c, children, request)
}

// captureOwn surveys the document and then captures it. While surveys find nothing new, it does
// both in one round trip, and captures again only if this one did find something.
func (d *Document) captureOwn(ctx context.Context, request captureRequest, first bool) (*observe.Capture, error) {
	function := "capture"
	if request.markup {
		function = "captureMarkup"
	}
	if err := d.tab.Ready(ctx); err != nil {
		return nil, err
	}
	steady := d.survey.steady.Load()
	if !steady {
		huge, err := d.isHuge(ctx)
		if err != nil {
			return nil, err
		}
		if c := new(observe.Capture); huge {
			return c, d.Call(ctx, function, c, request)
		}
	}
	found := d.survey.finds.Load()
	idle := ping(d.session)
	// The capture goes last. It forces a layout, and whatever waits behind it also waits for the paint.
	var steps []secondHalf
	if first {
		steps = append(steps, d.searchForRoots())
	}
	if !request.markup {
		steps = append(steps, d.searchForListeners(ctx))
	}
	var early observe.Capture
	if steady {
		sent, err := d.send(function, true, []any{request})
		if err != nil {
			return nil, err
		}
		steps = append(steps, func(ctx context.Context) error { return d.receive(ctx, function, sent, &early) })
	}
	// Our own work may keep the page busy for long: only a page that was busy before it is unresponsive.
	if err := d.tab.await(ctx, idle, nil); err != nil {
		return nil, err
	}
	patient := WithPatience(ctx, ownWorkPatience)
	for _, finish := range steps {
		if err := finish(patient); err != nil {
			return nil, err
		}
	}
	quiet := d.survey.finds.Load() == found
	d.survey.steady.Store(quiet && !early.Huge)
	if steady && quiet {
		return &early, nil
	}
	c := new(observe.Capture)
	return c, d.callBrief(patient, function, c, request)
}

func (d *Document) captureFrames(ctx context.Context, c *observe.Capture, children []*Frame, request captureRequest) error {
	nodes := c.Frames()
	captures, failures := make([]*observe.Capture, len(nodes)), make([]error, len(nodes))
	var group sync.WaitGroup
	for i, node := range nodes {
		at := slices.IndexFunc(children, func(child *Frame) bool { return string(child.id) == node.Frame.ID })
		if at < 0 {
			continue
		}
		request := request
		request.Root, request.View = 0, node.Frame.View
		group.Go(func() { captures[i], failures[i] = d.captureChild(ctx, children[at], request) })
	}
	group.Wait()
	if err := d.tab.Ready(ctx); err != nil {
		return err
	}
	for i, node := range nodes {
		switch {
		case captures[i] != nil && failures[i] == nil:
			c.Graft(node, captures[i])
		case protocol.HasCode(failures[i], protocol.CodeTabUnresponsive):
			c.Miss(node, "is not answering")
		default:
			c.Miss(node, "has not loaded")
		}
	}
	return nil
}

func (d *Document) captureChild(ctx context.Context, frame *Frame, request captureRequest) (*observe.Capture, error) {
	if session := locked(d.tab, &frame.session); session != d.session {
		select {
		case <-d.tab.probe(session).Done():
		case <-ctx.Done():
		case <-time.After(max(framePatience, d.tab.browser.options.MinPatience/5)):
			return nil, d.tab.unresponsive(framePatience)
		}
	}
	child, err := frame.Document(ctx)
	if err != nil {
		return nil, err
	}
	return child.capture(ctx, request, child.session != d.session)
}

// origin returns where the document's viewport lies in that of the tab.
func (d *Document) origin(ctx context.Context) (observe.Frame, error) {
	origin := observe.Frame{Scale: 1}
	frame := d.Frame()
	if frame == nil {
		return origin, ErrDocumentGone
	}
	for ; frame.Parent() != nil; frame = frame.Parent() {
		owner, err := frame.Owner(ctx)
		if err != nil {
			return origin, err
		}
		var outer observe.Frame
		if err := frame.Parent().Call(ctx, "frameOrigin", &outer, owner); err != nil {
			return origin, err
		}
		origin = observe.Frame{X: outer.X + origin.X*outer.Scale, Y: outer.Y + origin.Y*outer.Scale, Scale: origin.Scale * outer.Scale}
	}
	return origin, nil
}

// undo takes back something that a look did to the page, even if the look was interrupted. Later
// calls queue behind it, so nobody waits for it.
func (d *Document) undo(function string, args ...any) {
	_, _ = d.send(function, true, args) // it fails only once the document is gone
}
