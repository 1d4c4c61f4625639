package tabs

import (
	"cmp"
	"context"
	"time"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Offset is a distance or a position in CSS pixels: a number for y alone, or {x, y}.
type Offset struct{ Axes }

// Axes is a distance or a position along one axis, or both.
type Axes struct {
	X *float64 `json:"x,omitzero"`
	Y *float64 `json:"y,omitzero"`
}

// Forms implements schema.Custom.
func (*Offset) Forms() []any { return []any{0, Axes{}} }

// Decode implements schema.Custom.
func (o *Offset) Decode(v schema.Value) error {
	if v.IsNumber() {
		return v.Into(&o.Y)
	}
	if !v.IsObject() {
		return v.Expected("a number of pixels, or {x, y}")
	}
	if err := v.Into(&o.Axes); err != nil {
		return err
	}
	if o.X == nil && o.Y == nil {
		return v.Invalid("needs x or y")
	}
	return nil
}

// Destination is a target to drag to, or a position to scroll to: an Offset, or "top", "bottom",
// "left" or "right". {x, y} is both.
type Destination struct {
	Target   *Target
	Position *Axes
}

// Forms implements schema.Custom.
func (*Destination) Forms() []any { return []any{Target{}, Offset{}} }

// Decode implements schema.Custom.
func (d *Destination) Decode(v schema.Value) error {
	const far = 1e9
	var edge string
	_ = v.Into(&edge) // it may be any of the other forms
	d.Position = map[string]*Axes{"top": {Y: new(-far)}, "bottom": {Y: new(far)}, "left": {X: new(-far)}, "right": {X: new(far)}}[edge]
	var offset Offset
	if d.Position == nil && offset.Decode(v) == nil {
		d.Position = &offset.Axes
	}
	var target Target
	err := target.Decode(v)
	if err == nil {
		d.Target = &target
	} else if d.Position != nil {
		return nil
	}
	return err
}

// ScrollPosition is where a pane stands after a scroll.
type ScrollPosition struct {
	X     int  `json:"x"`
	Y     int  `json:"y"`
	MaxX  int  `json:"maxX"`
	MaxY  int  `json:"maxY"`
	Moved bool `json:"moved" doc:"false if it was there already, or at its end"`
}

type scrollRequest struct {
	By *Axes `json:"by,omitzero"`
	To *Axes `json:"to,omitzero"`
}

// scroll moves a pane at once, as a wheel would leave it moving. What has no pane, such as a map,
// gets the wheel.
func (r *run) scroll(ctx context.Context) error {
	const hint = "write {by: 500}, {to: 'bottom'} or {to: {x, y}}; with a target alone, it is brought into view"
	var request scrollRequest
	switch {
	case r.By != nil && r.To != nil, r.By == nil && r.To == nil && r.Target == nil:
		return invalid(hint, "scroll needs one of by and to, or a target")
	case r.By != nil:
		request.By = &r.By.Axes
	case r.To != nil && r.To.Position == nil:
		return invalid(hint, "scroll cannot go to %s: a position is top, bottom, left, right, a number or {x, y}", r.To.Target)
	case r.To != nil:
		request.To = r.To.Position
	}
	target := cmp.Or(r.Target, &Target{Locator{root: true}})
	p, err := r.prepare(ctx, target, prepareRequest{Step: "scroll", Scroll: &request})
	for err == nil && p.Kind == "frame" {
		target = &Target{Locator{Selector: ":root", Nth: new(0), Frame: &FrameTarget{element: r.ownTarget(p.doc, p.Frame)}}}
		p, err = r.prepare(ctx, target, prepareRequest{Step: "scroll", Scroll: &request})
	}
	if err != nil {
		return err
	}
	if p.Kind == "wheel" && target == r.Target {
		return r.turnWheel(ctx, point{*cmp.Or(request.By.X, new(0.0)), *cmp.Or(request.By.Y, new(0.0))})
	}
	if err := r.tab.Ready(ctx); err != nil {
		return err
	}
	r.touched = true
	out, err := r.finish(ctx, p, nil, "scrollNow", request)
	r.result.Scroll = out.Scroll
	return err
}

func (r *run) turnWheel(ctx context.Context, by point) error {
	return r.retry(ctx, func(waited time.Duration) error {
		p, _, err := r.aimNow(ctx, r.Target, prepareRequest{Step: "hover"}, waited)
		if err != nil {
			return err
		}
		if err := cmp.Or(r.tab.awaitAll(ctx, r.tab.sendMove(p.Points[0])), r.tab.Ready(ctx)); err != nil {
			return err
		}
		r.touched = true
		_, err = r.finish(ctx, p, r.tab.wheel(ctx, p.doc, by), "afterFrames")
		return err
	})
}
