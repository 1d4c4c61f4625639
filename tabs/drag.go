package tabs

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// dragThreshold is past the distance at which Chrome and most libraries take a press for a drag.
	dragThreshold = 12
	dragSteps     = 6
	// maxChases is how often a drag follows a destination that the page moves from under the pointer.
	maxChases = 3
	// goalPatience is how long a destination that is put away is awaited before the drag is begun without it.
	goalPatience = time.Second
)

// goal is where a drag is to end.
type goal struct {
	*prepared
	at, local point // in the page's viewport, and in its own document's
	isPoint   bool  // it was given as one, and stays where it is
}

// drag presses the target, moves to the destination and lets go. The page decides whether that is
// a native drag or one that its scripts follow.
func (r *run) drag(ctx context.Context) error {
	t := r.tab
	if r.To.Target == nil {
		return invalid("give a target, or {x, y}", "a scroll position is no place to drag to")
	}
	// The destination is found first: once the drag is on, items make way and a ghost covers it.
	g, err := r.findGoal(ctx)
	if err != nil {
		return err
	}
	isLate := g == nil
	source, _, err := r.clickOn(ctx, r.Target, prepareRequest{Step: "click"}, 0)
	if err != nil {
		return err
	}
	if !isLate && g.doc != source.doc {
		if err := g.doc.callBrief(ctx, "beginDrag", nil); err != nil {
			return err
		}
	}
	if err := cmp.Or(source.doc.callBrief(ctx, "notePressed", nil), t.sleep(ctx, r.DelayMs.Or(0))); err != nil {
		return err
	}
	if isLate {
		g, err = r.pullForGoal(ctx, source)
	} else if err = r.pullAway(ctx, source, g.at); err != nil {
		return err
	} else if source.Scrolled && !g.isPoint { // the way to the source has scrolled the destination away
		g, err = r.aimAtGoal(ctx, r.ownTarget(g.doc, g.Subject.ID), time.Until(r.deadline))
	} else {
		_, err = g.follow(ctx, true)
	}
	if err != nil {
		return err
	}
	r.guards = []*Document{g.doc}
	if err := g.doc.callBrief(ctx, "watchDrop", nil, g.Subject.ID); err != nil {
		return err
	}
	if err := r.carry(ctx, source, g); err != nil {
		return err
	}
	return r.drop(ctx, source, g)
}

// findGoal returns nil for a destination that is in the page but put away, as a bin is until something is dragged.
// One that is not there at all may be a slip, for which no drag must begin.
func (r *run) findGoal(ctx context.Context) (*goal, error) {
	to := r.To.Target
	g, err := r.aimAtGoal(ctx, to, min(goalPatience, time.Until(r.deadline)/2))
	isAway := protocol.HasCode(err, protocol.CodeNotFound) || protocol.HasCode(err, protocol.CodeCovered) && protocol.AsError(err).Details == nil
	if isAway && to.X == nil {
		if matches, err := r.tab.Find(ctx, *to); err != nil || len(matches) > 0 {
			return nil, err
		}
	}
	if err != nil && time.Now().Before(r.deadline) {
		return r.aimAtGoal(ctx, to, time.Until(r.deadline))
	}
	return g, err
}

// pullForGoal begins the drag, and then waits for its destination. If none comes, the source is taken back.
func (r *run) pullForGoal(ctx context.Context, source *prepared) (*goal, error) {
	home := source.Points[0]
	if err := r.pullAway(ctx, source, point{home.X + 2*dragThreshold, home.Y}); err != nil {
		return nil, err
	}
	g, err := r.aimAtGoal(ctx, r.To.Target, time.Until(r.deadline))
	if err != nil {
		return nil, cmp.Or(err, r.tab.glide(ctx, source.doc, home, 1))
	}
	if g.doc != source.doc {
		err = g.doc.callBrief(ctx, "beginDrag", nil)
	}
	return g, err
}

func (r *run) aimAtGoal(ctx context.Context, target *Target, limit time.Duration) (*goal, error) {
	g := &goal{isPoint: target.X != nil}
	if err := r.tab.retry(ctx, limit, func(waited time.Duration) (err error) {
		r.standDown()
		g.prepared, g.local, err = r.aimNow(ctx, target, prepareRequest{Step: "hover"}, waited)
		return err
	}); err != nil {
		return nil, err
	}
	g.at = g.Points[0]
	return g, g.doc.callBrief(ctx, "markGoal", nil, g.Subject.ID, g.local)
}

// follow reports whether the page has moved the destination, and keeps to it.
func (g *goal) follow(ctx context.Context, starting bool) (bool, error) {
	if g.isPoint {
		return false, g.doc.callBrief(ctx, "afterFrames", nil)
	}
	var moved *point
	if err := g.doc.callBrief(ctx, "followGoal", &moved, starting); err != nil || moved == nil {
		return false, err
	}
	toPage, err := g.doc.matricesToPage(ctx)
	from, to := toPage.point(g.local), toPage.point(*moved)
	g.at, g.local = point{g.at.X + to.X - from.X, g.at.Y + to.Y - from.Y}, *moved
	return true, err
}

// pullAway moves just far enough for the page to begin its drag.
func (r *run) pullAway(ctx context.Context, source *prepared, to point) error {
	from := source.Points[0]
	nudge := point{from.X + dragThreshold, from.Y}
	if distance := math.Hypot(to.X-from.X, to.Y-from.Y); distance > dragThreshold {
		nudge = point{from.X + (to.X-from.X)*dragThreshold/distance, from.Y + (to.Y-from.Y)*dragThreshold/distance}
	} else if !source.Scrolled {
		return nil
	}
	return r.tab.glide(ctx, source.doc, nudge, 2)
}

// carry moves to the destination, and on after it if the drag's passing has shifted it.
func (r *run) carry(ctx context.Context, source *prepared, g *goal) error {
	t := r.tab
	for chases := 0; chases <= maxChases; chases++ {
		if err := t.glide(ctx, source.doc, g.at, dragSteps); err != nil {
			return err
		}
		// Libraries find the place to drop in the frames after a move, and some only on a further move.
		for range 2 {
			t.input.forgetPosition()
			if err := cmp.Or(g.doc.callBrief(ctx, "afterFrames", nil), t.glide(ctx, source.doc, g.at, 1)); err != nil {
				return err
			}
		}
		if moved, err := g.follow(ctx, false); err != nil || !moved {
			return err
		}
	}
	return fail(protocol.CodeTimeout, "drag to a point, or use tab.mouse", "%s keeps moving away from the drag of %s", g.name(), source.name())
}

// dragEnding is the argument of noteEnding in page/dragged.js.
type dragEnding struct {
	GoalID    int   `json:"goalId"`
	Point     point `json:"point"`
	Native    bool  `json:"native"`
	Accepted  bool  `json:"accepted"`
	FromPoint bool  `json:"fromPoint"`
	ToPoint   bool  `json:"toPoint"`
}

func (r *run) drop(ctx context.Context, source *prepared, g *goal) error {
	t := r.tab
	ending := dragEnding{Point: g.local, Native: t.input.drag.Load() != nil, FromPoint: r.Target.X != nil, ToPoint: g.isPoint}
	if ending.Native {
		var veil *described
		var state dropState
		if err := cmp.Or(g.doc.callBrief(ctx, "veilOverGoal", &veil), g.doc.callBrief(ctx, "readDrop", &state)); err != nil {
			return err
		}
		if ending.Accepted = state.Accepts; veil != nil && !g.isPoint && r.Until == nil {
			cover := g.doc.candidate(*veil)
			return fail(protocol.CodeCovered, "if that is where the page takes drops, pass until",
				"%s was not dropped: during the drag, %s is covered by %s", source.name(), g.name(), cover).WithDetails(map[string]any{"cover": cover})
		}
	}
	documents := slices.Compact([]*Document{g.doc, source.doc})
	for i, d := range documents {
		if ending.GoalID = 0; i == 0 {
			ending.GoalID = g.Subject.ID
		}
		if err := d.callBrief(ctx, "noteEnding", nil, ending); err != nil {
			return err
		}
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	if err := t.awaitAll(ctx, t.sendButton("left", false, 1)); unlessEffect(err) != nil {
		return err
	}
	refused := fail(protocol.CodeValueMismatch, "drag by the item's handle, or to the element that takes drops; if the effect comes late or does not show, pass until",
		"%s was dragged to %s, but nothing on the page changed", source.name(), g.name())
	if ending.Native {
		refused.Message = source.name() + " was dragged, but " + g.name() + " did not take the drop"
		if dropped, err := r.awaitDrop(ctx, g.prepared); err != nil || !dropped {
			return cmp.Or(err, error(refused))
		}
	}
	switch outcome, err := r.dragOutcome(ctx, documents...); {
	case err != nil || outcome == "done":
		return err
	case outcome == "strayed":
		return fail(protocol.CodeValueMismatch, "look at the page: the item may have to be dragged back",
			"%s did not take %s, which has stayed in a place that the drag passed", g.name(), source.name())
	}
	return refused
}

// dragOutcome says what came of a drop (page/dragged.js). With until, the caller says what must.
func (r *run) dragOutcome(ctx context.Context, documents ...*Document) (string, error) {
	outcome := "ignored"
	for _, d := range documents {
		if outcome != "ignored" || r.Until != nil || r.setOff() {
			break
		}
		if read, err := r.askWithListeners(ctx, d, "dragOutcome", &outcome); err != nil || !read {
			return "done", err
		}
	}
	if r.Until != nil || r.setOff() {
		return "done", nil
	}
	return outcome, nil
}
