package tabs

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// dragThreshold is past the distance at which Chrome and most libraries take a press for a drag.
	dragThreshold = 12
	dragSteps     = 6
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

// drag presses the target, moves to the destination and lets go. The page decides whether that is
// a native drag or one that its scripts follow.
func (r *run) drag(ctx context.Context) error {
	t, destination := r.tab, r.To.Target
	if destination == nil {
		return invalid("give a target, or {x, y}", "a scroll position is no place to drag to")
	}
	// The destination is found first: once the drag is on, items make way and a ghost covers it.
	var goal *prepared
	if err := r.retry(ctx, func(waited time.Duration) (err error) {
		goal, _, err = r.aimNow(ctx, destination, prepareRequest{Step: "hover"}, waited)
		return err
	}); err != nil {
		return err
	}
	if r.comparesDrag() {
		if err := goal.doc.callBrief(ctx, "watchDrag", nil, goal.Subject.ID); err != nil {
			return err
		}
	}
	source, _, err := r.clickOn(ctx, r.Target, prepareRequest{Step: "click"}, 0)
	if err != nil {
		return err
	}
	if err := t.sleep(ctx, r.DelayMs.Or(0)); err != nil {
		return err
	}
	from, to := source.Points[0], goal.Points[0]
	if distance := math.Hypot(to.X-from.X, to.Y-from.Y); distance > dragThreshold || source.Scrolled {
		nudge := point{from.X + dragThreshold, from.Y}
		if distance > dragThreshold {
			nudge = point{from.X + (to.X-from.X)*dragThreshold/distance, from.Y + (to.Y-from.Y)*dragThreshold/distance}
		}
		if err := t.glide(ctx, source.doc, nudge, 2); err != nil {
			return err
		}
	}
	if source.Scrolled && destination.X == nil {
		if to, err = r.scrollToGoal(ctx, goal); err != nil {
			return err
		}
	}
	r.guards = []*Document{goal.doc}
	if err := goal.doc.callBrief(ctx, "watchDrop", nil, goal.Subject.ID); err != nil {
		return err
	}
	if err := t.glide(ctx, source.doc, to, dragSteps); err != nil {
		return err
	}
	return r.drop(ctx, source, goal)
}

// comparesDrag reports whether a scripted drag must change the page. One to a point may rightly not, and with until
// the caller says what must change.
func (r *run) comparesDrag() bool { return r.To.Target.X == nil && r.Until == nil }

// scrollToGoal finds the destination again, after the way to the source has scrolled it away.
func (r *run) scrollToGoal(ctx context.Context, goal *prepared) (to point, err error) {
	err = r.retry(ctx, func(waited time.Duration) error {
		p, _, err := r.aimNow(ctx, r.ownTarget(goal.doc, goal.Subject.ID), prepareRequest{Step: "hover"}, waited)
		if err == nil {
			to = p.Points[0]
		}
		return err
	})
	return to, err
}

// dropState is what readDrop in page/outcome.js gives.
type dropState struct {
	Accepts bool `json:"accepts"`
	Dropped bool `json:"dropped"`
}

func (r *run) drop(ctx context.Context, source, goal *prepared) error {
	t := r.tab
	// Libraries find the place to drop in the frames after a move, and some only on a further move.
	for range 2 {
		t.input.forgetPosition()
		if err := cmp.Or(goal.doc.callBrief(ctx, "afterFrames", nil), t.glide(ctx, source.doc, t.input.at, 1)); err != nil {
			return err
		}
	}
	if err := cmp.Or(goal.doc.callBrief(ctx, "afterFrames", nil), t.Ready(ctx)); err != nil {
		return err
	}
	native := t.input.drag.Load() != nil
	if !native && r.comparesDrag() {
		if err := goal.doc.callBrief(ctx, "noteDragShown", nil); err != nil {
			return err
		}
	}
	if err := t.awaitAll(ctx, t.sendButton("left", false, 1)); unlessEffect(err) != nil {
		return err
	}
	if !native {
		return r.confirmScriptedDrop(ctx, source, goal)
	}
	if dropped, err := r.awaitDrop(ctx, goal); err != nil || dropped {
		return err
	}
	return fail(protocol.CodeValueMismatch, "drag to the element that takes drops, such as the list around it",
		"%s was dragged, but %s did not take the drop", source.name(), goal.name())
}

// confirmScriptedDrop fails a drag that left the page as it was.
func (r *run) confirmScriptedDrop(ctx context.Context, source, goal *prepared) error {
	if !r.comparesDrag() {
		return nil
	}
	var ignored, unseen bool
	read, err := r.tab.askAfter(ctx, r.activity, goal.doc, "dragWasIgnored", &ignored)
	if err != nil || !read || !ignored {
		return err
	}
	r.tab.mu.Lock()
	answered := r.activity.dialog != nil || r.activity.download != nil || len(r.activity.popupURLs) > 0
	r.tab.mu.Unlock()
	if answered {
		return nil
	}
	if err := goal.doc.searchForListeners(ctx)(ctx); err != nil {
		return err
	}
	if err := goal.doc.callBrief(ctx, "dragMayBeUnseen", &unseen); err != nil || unseen {
		return err
	}
	return fail(protocol.CodeValueMismatch, "drag by the item's handle, or to the element that takes drops; if the effect comes late or does not show, pass until",
		"%s was dragged to %s, but nothing on the page changed", source.name(), goal.name())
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
