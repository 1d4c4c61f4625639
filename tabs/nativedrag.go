package tabs

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"github.com/tabrepl/tabrepl/cdp"
)

func (t *Tab) interceptDrags() {
	s := &t.input
	if s.stopIntercepting == nil {
		s.stopIntercepting = handle(t, t.session, input.DragIntercepted, func(e *input.EventDragIntercepted) { s.drag.Store(e.Data) })
		cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	}
}

func (t *Tab) endDrag() {
	s := &t.input
	if s.stopIntercepting != nil {
		s.stopIntercepting()
		cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	}
	s.stopIntercepting, s.dragEntered = nil, false
	s.drag.Store(nil)
	s.forgetPosition()
}

// catchDrag waits for Chrome to hand over a native drag, if the last move began one in d.
func (t *Tab) catchDrag(ctx context.Context, d *Document) error {
	s := &t.input
	if s.stopIntercepting == nil || s.drag.Load() != nil {
		return nil
	}
	var began bool
	if err := d.callBrief(ctx, "takeDragStart", &began); err != nil || !began {
		return err
	}
	_, err := t.waitUpTo(ctx, startGrace, func() bool { return s.drag.Load() != nil })
	return err
}

func (t *Tab) sendDrag(kind input.DispatchDragEventType) *cdp.Pending {
	s := &t.input
	event := input.DispatchDragEventParams{Type: "dragEnter", X: s.at.X, Y: s.at.Y, Data: s.drag.Load(), Modifiers: s.modifierBits()}
	if !s.dragEntered {
		s.dragEntered = true
		cdp.Send(t.session, input.DispatchDragEvent, event)
	}
	event.Type = kind
	return cdp.Send(t.session, input.DispatchDragEvent, event)
}

// dropState is what readDrop in page/drop.js gives.
type dropState struct {
	Accepts bool `json:"accepts"`
	Dropped bool `json:"dropped"`
}

// awaitDrop reports whether the page got the drop. Chrome replies to a drag event before the page sees it.
func (r *run) awaitDrop(ctx context.Context, goal *prepared) (bool, error) {
	for try := 0; ; try++ {
		var state dropState
		read, err := r.tab.askAfter(ctx, r.activity, goal.doc, "readDrop", &state)
		if err != nil || !read || state.Dropped {
			return err == nil, err
		}
		if try == 5 && !state.Accepts || try == 50 {
			return false, nil
		}
	}
}
