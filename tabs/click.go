package tabs

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

func (r *run) click(ctx context.Context) error {
	clicks := 1
	if r.Action.Action == "dblclick" {
		clicks = 2
	}
	p, out, err := r.clickOn(ctx, r.Target, prepareRequest{Step: "click"}, clicks)
	if err != nil || out.Unclicked == "" || r.Until != nil || r.setOff() {
		return err
	}
	return unclickedError(p, out)
}

func unclickedError(p *prepared, out outcome) error {
	why := out.Unclicked
	const hint = "look at the page before trying again: it may have acted on the press; if it always does, pass until"
	const lead = "%s was pressed, but got no click: "
	switch {
	case why == "disabled":
		return fail(protocol.CodeDisabled, hint, lead+"the page disabled it before the release", p.name())
	case why == "removed" || why == "replaced":
		return fail(protocol.CodeCovered, hint, lead+"the page %s it before the release", p.name(), why)
	case out.Other == nil:
		return fail(protocol.CodeCovered, hint, lead+"the page changed it before the release", p.name())
	}
	other := p.doc.candidate(*out.Other)
	return fail(protocol.CodeCovered, hint, lead+"the release landed on %s", p.name(), other).WithDetails(map[string]any{"cover": other})
}

// clickOn clicks a target until the press reaches it. No clicks means a press that is not released.
// What came of a press that made no click is for the caller to read.
func (r *run) clickOn(ctx context.Context, target *Target, request prepareRequest, clicks int) (p *prepared, out outcome, err error) {
	t := r.tab
	if request.Clicks = clicks; clicks == 1 {
		request.LastEvent = "click"
	}
	again := false
	err = r.retry(ctx, func(waited time.Duration) error {
		var local point
		if p, local, err = r.aimNow(ctx, target, request, waited); err != nil || p.Kind == "done" {
			return err
		}
		// A guard sees only its own document. Where input could land in another,
		// the pointer goes first and the point is tested again before the press.
		if len(t.main.Children()) > 0 {
			if err := r.arriveAt(ctx, target, p, local); err != nil {
				return err
			}
		}
		outerToken := tokens.Add(1)
		if err := p.doc.eachOwner(ctx, func(parent *Document, owner Handle) error {
			r.guards = append(r.guards, parent)
			return parent.callBrief(ctx, "guardOwner", nil, owner, outerToken)
		}); err != nil {
			return err
		}
		if err := t.Ready(ctx); err != nil {
			return err
		}
		sendErr := t.click(ctx, p.Points[0], r.Button, clicks, r.modifiers, r.DelayMs.Or(0))
		if out, err = r.finish(ctx, p, sendErr, "finish"); err != nil {
			return err
		}
		if r.judge(ctx, p, &out); out.Verdict == "" && r.missedInOuterFrame(ctx, outerToken) {
			out.Verdict = "miss"
		}
		if out.Verdict == "miss" && clicks == 0 {
			t.releaseButtons()
		}
		if out.Verdict == "unclicked" {
			r.touched = true
			if _, err := r.askWithListeners(ctx, p.doc, "whyUnclicked", &out.Unclicked); err != nil {
				return err
			}
			if out.Unclicked == "thwarted" && clicks == 1 && !again && !r.setOff() {
				again = true // as a person would, once
				return later(unclickedError(p, out))
			}
		}
		return r.judgeClick(ctx, p, out)
	})
	return p, out, err
}

// arriveAt moves the pointer to the prepared point, and checks that the element is still on top there.
func (r *run) arriveAt(ctx context.Context, target *Target, p *prepared, local point) error {
	at := p.Points[0]
	if err := r.tab.awaitAll(ctx, r.tab.sendMove(at)); err != nil {
		return err
	}
	var trouble *problem
	if err := p.doc.callBrief(ctx, "confirmPoint", &trouble, local); err != nil {
		return err
	}
	if trouble != nil && target.X == nil {
		return r.explain(p.doc, trouble, target, p)
	}
	p.Points, p.Scrolled = []point{local}, false
	_, err := r.aimThroughFrames(ctx, target, p, 0)
	return err
}

func (r *run) missedInOuterFrame(ctx context.Context, token int64) bool {
	for _, d := range r.guards {
		_, _ = r.tab.askAfter(ctx, r.activity, d, "standDown", nil) // its reply follows its signal
	}
	r.tab.mu.Lock()
	defer r.tab.mu.Unlock()
	return r.activity.signals[token].Verdict == "miss"
}

func (r *run) judgeClick(ctx context.Context, p *prepared, out outcome) error {
	switch {
	case out.Verdict == "miss":
		return r.refusal(p.doc, &problem{Reason: "covered", Other: out.Other}, p)
	case out.Verdict == "strayed":
		r.touched = true
		other := p.doc.candidate(*out.Other)
		return fail(protocol.CodeCovered, "look at the page before trying again: it has had one click",
			"%s was clicked, but the page changed under the pointer, and the rest of the double click met %s", p.name(), other).
			WithDetails(map[string]any{"cover": other})
	case out.Verdict == "" && p.Kind != "frame":
		return r.lost(ctx, p)
	}
	r.touched = true
	return nil
}

func (r *run) hover(ctx context.Context) error {
	t := r.tab
	var p *prepared
	err := r.retry(ctx, func(waited time.Duration) (err error) {
		var local point
		if p, local, err = r.aimNow(ctx, r.Target, prepareRequest{Step: "hover"}, waited); err != nil {
			return err
		}
		t.sendKeysDown(r.modifiers)
		t.input.forgetPosition() // hovering again is a move again
		if err := t.awaitAll(ctx, t.sendMove(p.Points[0])); err != nil {
			r.touched = true
			return unlessEffect(err)
		}
		// What the hover brings up may cover the element, so the test is whether the pointer entered it.
		// Of that, only the inside of a frame hears.
		var entered bool
		if read, err := t.askAfter(ctx, r.activity, p.doc, "wasEntered", &entered); err != nil || !read || entered || p.Subject.Tag == "iframe" {
			r.touched = true
			return err
		}
		if err := r.arriveAt(ctx, r.Target, p, local); err != nil {
			return err
		}
		return r.refusal(p.doc, &problem{Reason: "covered"}, p)
	})
	if err == nil {
		r.touched = true
		_, err = r.finish(ctx, p, nil, "finish")
	}
	return err
}

func (r *run) check(ctx context.Context) error {
	wanted := r.Action.Action == "check"
	// A box that is half checked may pass through the other state first.
	for clicks := 0; ; clicks++ {
		p, out, err := r.clickOn(ctx, r.Target, prepareRequest{Step: "check", Checked: &wanted}, 1)
		if err != nil {
			return err
		}
		is := func(state bool) bool { return slices.Contains(out.Checked, strconv.FormatBool(state)) }
		passing := func() bool { return clicks == 0 && p.Value == "mixed" && is(!wanted) }
		holds, err := r.readUntil(ctx, p, &out, time.Until(r.deadline), func() bool { return p.Kind == "done" || is(wanted) || passing() })
		switch {
		case err != nil:
			return err
		case !holds && out.Unclicked != "":
			return unclickedError(p, out)
		case !holds:
			return fail(protocol.CodeValueMismatch, "the page refused the change: look for its message with tab.observe()",
				"%s was clicked, but is not %sed", p.name(), r.Action.Action)
		case out.unread:
			return nil
		case !passing():
			r.result.Checked = &wanted
			return nil
		}
	}
}
