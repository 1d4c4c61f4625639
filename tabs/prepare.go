package tabs

import (
	"context"
	"errors"
	"slices"
	"time"
)

// prepareRequest and prepared are the argument and the result of prepare in page/prepare.js.
type prepareRequest struct {
	Spec          *spec          `json:"spec"`
	Step          string         `json:"step"`
	Token         int64          `json:"token"`
	Waited        int64          `json:"waited"`
	CheckIdentity bool           `json:"checkIdentity,omitzero"`
	Durable       bool           `json:"durable,omitzero"`
	Point         *point         `json:"point,omitzero"`
	Align         int            `json:"align,omitzero"`
	Framed        bool           `json:"framed,omitzero"`
	Highlight     bool           `json:"highlight,omitzero"`
	Clicks        int            `json:"clicks,omitzero"`
	LastEvent     string         `json:"lastEvent,omitzero"`
	Checked       *bool          `json:"checked,omitzero"`
	Value         string         `json:"value,omitzero"`
	Choices       []OptionChoice `json:"choices,omitzero"`
	Scroll        *scrollRequest `json:"scroll,omitzero"`
}

type prepared struct {
	Problem *problem `json:"problem"`
	Subject *Subject `json:"subject"`
	Change  struct {
		Was string `json:"was"`
		Now string `json:"now"`
		ID  int    `json:"id"`
	} `json:"change"`
	Kind     string  `json:"kind"`
	Points   []point `json:"points"`
	Origin   point   `json:"origin"` // of the visual viewport
	Scrolled bool    `json:"scrolled"`
	Value    string  `json:"value"`
	Selected bool    `json:"selected"`
	KeysOnly bool    `json:"keysOnly"` // the field of an editor that draws its own text
	Multiple bool    `json:"multiple"`
	Frame    int     `json:"frame"` // the iframe that a scroll is for

	doc   *Document
	token int64
}

func (p *prepared) name() string { return p.doc.candidate(p.Subject.described).String() }

// prepareNow is one try at finding the target and readying it for a step.
func (r *run) prepareNow(ctx context.Context, target *Target, request prepareRequest, waited time.Duration) (*prepared, error) {
	t := r.tab
	request.Waited, request.Highlight = waited.Milliseconds(), t.browser.options.Highlight
	ask := func(d *Document, s *spec) (*prepared, error) {
		p := &prepared{doc: d, token: tokens.Add(1)}
		request.Spec, request.Token, request.Framed = s, p.token, d.frameID != t.main.id
		r.doc, r.guards = d, []*Document{d}
		if err := d.refreshInternals(ctx, s.ID); err != nil {
			return p, err
		}
		r.forgetArrivals()
		// The first search of a document may have to lay it out, which is slow but no fault of the page.
		if s.ID != 0 || d.searched.Swap(true) {
			return p, d.callBrief(ctx, "prepare", p, request)
		}
		return p, d.Call(ctx, "prepare", p, request)
	}

	// A ref, or a plain target on a page with no frames, takes one round trip.
	var p *prepared
	var err error
	switch {
	case target.Ref != "":
		var element localID
		if element, err = t.lookUp(target.Ref); err == nil {
			request.CheckIdentity = !target.AllowChanged && !r.AllowChanged
			noting := element.doc.describeRef(ctx, target.Ref, true)
			request.Durable = noting != nil
			if p, err = ask(element.doc, &spec{ID: element.id}); err == nil && p.Subject != nil {
				noting.finish(ctx, p.Subject.Durable)
			}
		}
	case len(t.main.Children()) == 0 && target.isPlain(), target.root:
		var d *Document
		if d, err = t.main.Document(ctx); err == nil {
			p, err = ask(d, t.specFor(d, target))
		}
	}
	if err == nil && (p == nil || p.Problem != nil && p.Problem.Reason == "unresolved") {
		var element localID
		if element, request.Point, err = t.resolveNow(ctx, *target); err == nil {
			p, err = ask(element.doc, &spec{ID: element.id})
		}
	}
	if err != nil {
		return nil, err
	}
	r.note(target, p)
	if p.Problem != nil {
		return p, r.explain(p.doc, p.Problem, target, p)
	}
	if request.Framed && slices.Contains([]string{"fill", "type", "focus", "select"}, request.Step) {
		return p, r.checkFrames(ctx, target, p)
	}
	return p, nil
}

// checkFrames refuses keys for an element whose frame is hidden or inert. A pointer finds that out as it aims.
func (r *run) checkFrames(ctx context.Context, target *Target, p *prepared) error {
	return p.doc.eachOwner(ctx, func(parent *Document, owner Handle) error {
		var trouble *problem
		if err := parent.callBrief(ctx, "frameProblem", &trouble, owner); err != nil || trouble == nil {
			return err
		}
		return r.explain(parent, trouble, target, p)
	})
}

// ownTarget names an element that this action has found, and may itself have renamed.
func (r *run) ownTarget(d *Document, id int) *Target {
	return &Target{Locator{Ref: r.tab.refs().ref(d, id), AllowChanged: true}}
}

// isPlain reports whether one document can resolve the target by itself.
func (t *Target) isPlain() bool {
	return t == nil || t.Frame == nil && t.X == nil && t.Within.isPlain() && t.Has.isPlain()
}

// note keeps what the action's own targets resolved to.
func (r *run) note(target *Target, p *prepared) {
	switch {
	case p.Subject == nil:
	case target == r.Target:
		c := p.doc.candidate(p.Subject.described)
		if r.result.Target = p.Subject; !target.focused || p.Subject.Tag != "body" {
			r.result.Ref, r.result.Role, r.result.Name = c.Ref, p.Subject.Role, c.Name
		}
	case r.To != nil && target == r.To.Target:
		r.result.To = p.Subject
	}
}

// prepare waits until the target is ready for a step.
func (r *run) prepare(ctx context.Context, target *Target, request prepareRequest) (p *prepared, err error) {
	err = r.retry(ctx, func(waited time.Duration) (err error) {
		p, err = r.prepareNow(ctx, target, request, waited)
		return err
	})
	return p, err
}

// aimNow is prepareNow for a pointer. It leaves in Points[0] the point in the page's viewport, and
// returns the same point in the element's own.
func (r *run) aimNow(ctx context.Context, target *Target, request prepareRequest, waited time.Duration) (*prepared, point, error) {
	const alignments = 3
	for ; ; request.Align++ {
		p, err := r.prepareNow(ctx, target, request, waited)
		if p != nil && p.Problem != nil && p.Problem.Reason == "covered" && waited > parkAfter {
			r.parkPointer()
		}
		if err != nil || len(p.Points) == 0 {
			return p, point{}, err
		}
		local := p.Points
		index, err := r.aimThroughFrames(ctx, target, p, waited)
		// An outer frame may be scrolled away, or hide the element behind its own sticky header.
		if err == nil {
			return p, local[index], nil
		} else if !errors.Is(err, errOutOfReach) || request.Align == alignments {
			return p, point{}, err
		}
	}
}

// parkAfter is how long a target stays covered before the pointer is suspected.
const parkAfter = 200 * time.Millisecond

// parkPointer moves a resting pointer to the corner: the cover may be a tooltip or a menu that it keeps open.
func (r *run) parkPointer() {
	if input := &r.tab.input; input.at != (point{}) && len(input.buttons) == 0 && !r.parked {
		r.parked = true
		r.tab.sendMove(point{})
	}
}

var errOutOfReach = errors.New("out of reach in an outer frame")

// aimThroughFrames carries p.Points out to the page, and returns which of them is the first left.
func (r *run) aimThroughFrames(ctx context.Context, target *Target, p *prepared, waited time.Duration) (int, error) {
	indexes := make([]int, len(p.Points))
	for i := range indexes {
		indexes[i] = i
	}
	err := p.doc.eachOwner(ctx, func(parent *Document, owner Handle) error {
		var reply struct {
			Points  []*point `json:"points"`
			Origin  point    `json:"origin"`
			Problem *problem `json:"problem"`
		}
		if err := parent.callBrief(ctx, "aimThrough", &reply, owner, p.Points, waited.Milliseconds(), p.Scrolled); err != nil {
			return err
		}
		if trouble := reply.Problem; trouble != nil {
			err := r.explain(parent, trouble, target, p)
			if trouble.Reason != "hidden" && trouble.Reason != "moving" {
				return errors.Join(err, errOutOfReach)
			}
			return err
		}
		var kept []int
		p.Points = nil
		for i, open := range reply.Points {
			if open != nil {
				kept, p.Points = append(kept, indexes[i]), append(p.Points, *open)
			}
		}
		indexes, p.Origin = kept, reply.Origin
		return nil
	})
	if err != nil {
		return 0, err
	}
	if target.X == nil {
		p.Points = []point{{p.Points[0].X - p.Origin.X, p.Points[0].Y - p.Origin.Y}}
	}
	return indexes[0], nil
}
