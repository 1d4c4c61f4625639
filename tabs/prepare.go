package tabs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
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

// problem is why an element cannot take an action.
type problem struct {
	Reason string     `json:"reason"`
	Other  *described `json:"other"`
	Detail string     `json:"detail"`
	Labels []string   `json:"labels"`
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

// explain turns a problem that document d reported into an error, which is notYet if it may pass.
func (r *run) explain(d *Document, trouble *problem, target *Target, p *prepared) error {
	switch {
	case trouble.Reason == "changed":
		now := r.tab.refs().ref(d, p.Change.ID)
		return fail(protocol.CodeRefChanged, fmt.Sprintf("if that is what you mean, use %s, or pass allowChanged: true", now),
			"%s was %s, and is now %s, as %s", target.Ref, observe.Sanitize(clip(p.Change.Was, 200)), observe.Sanitize(clip(p.Change.Now, 200)), now).
			WithDetails(map[string]string{"was": p.Change.Was, "now": p.Change.Now, "ref": now})
	case trouble.Reason != "stale" && trouble.Reason != "replaced":
		return r.refusal(d, trouble, p)
	case target.Ref != "":
		return staleError(target.Ref, removed)
	}
	return later(fail(protocol.CodeTimeout, "wait for the page to settle, then try again", "the element for %s keeps being replaced", target))
}

func (r *run) refusal(d *Document, trouble *problem, p *prepared) error {
	// Refs for a cover or a thief are made only if the error is reported.
	withOther := func(code protocol.Code, detail, hint, format string) error {
		return notYet(func() error {
			if trouble.Other == nil {
				return fail(code, hint, format, p.name(), "something else")
			}
			other := d.candidate(*trouble.Other)
			return fail(code, hint, format, p.name(), other).WithDetails(map[string]any{detail: other})
		})
	}
	refuse := func(code protocol.Code, hint, state string) *protocol.Error {
		return fail(code, hint, "%s %s", p.name(), state)
	}
	switch trouble.Reason {
	case "covered":
		return withOther(protocol.CodeCovered, "cover", "close or answer what covers it, or wait for that to go", "%s is covered by %s")
	case "focusTaken":
		return withOther(protocol.CodeValueMismatch, "focused", "the page sends input elsewhere: act on that element, or close what holds the focus",
			"%s lost the focus to %s, so no keys were sent")
	case "inert":
		return later(refuse(protocol.CodeCovered, "close the dialog or drawer that is open", "is inert: the page has switched that part off"))
	case "noPointer":
		return later(refuse(protocol.CodeCovered, "the page has switched it off: complete what it needs first", "takes no clicks: it has pointer-events: none"))
	case "clipped":
		return later(refuse(protocol.CodeCovered, hiddenHint, "is cut off by an element around it, such as a collapsed section"))
	case "hidden":
		return later(refuse(protocol.CodeNotFound, hiddenHint, "is in the page, but hidden"))
	case "offscreen":
		return later(refuse(protocol.CodeCovered, hiddenHint, "is outside the viewport, and scrolling does not bring it in"))
	case "moving":
		return later(refuse(protocol.CodeTimeout, "wait for its animation to end, or raise timeoutMs", "keeps moving"))
	case "disabled":
		return later(refuse(protocol.CodeDisabled, "complete what the page needs first, such as a required field", "is disabled"))
	case "readonly":
		return later(refuse(protocol.CodeNotEditable, "click it: it may open a picker, or there may be an Edit button", "is read-only"))
	case "unfocusable":
		return later(refuse(protocol.CodeNotEditable, "click it, then use tab.press(key) with no target", "cannot take the focus"))
	case "notEditable":
		return refuse(protocol.CodeNotEditable, editHint(p.Subject.Role), "is not a text field")
	case "notCheckable":
		return refuse(protocol.CodeInvalidArgument, "use click", "is not a checkbox, radio button or switch")
	case "radio":
		return refuse(protocol.CodeInvalidArgument, "check another in its group", "is a radio button, which cannot be unchecked")
	case "option":
		return refuse(protocol.CodeInvalidArgument, "use tab.select(target, label) on its <select>", "is an option in a closed <select>")
	case "notChooser":
		return refuse(protocol.CodeInvalidArgument, "click it, then click the option", "is not a select, combobox or listbox")
	case "submits":
		return refuse(protocol.CodeInvalidArgument, "upload to the file input, then click this", "sends its form, and takes no files")
	case "single":
		return refuse(protocol.CodeInvalidArgument, "give one value", "takes exactly one option")
	}
	index, _ := strconv.Atoi(trouble.Detail)
	return r.optionError(trouble.Reason, p, index, trouble.Labels)
}

func editHint(role string) string {
	switch {
	case role == "combobox" || role == "listbox":
		return "use select"
	case role == "iframe":
		return "name the editor inside it, as in {role: 'textbox', frame}"
	case role == "slider":
		return "move it with tab.press(target, 'ArrowRight'), or with tab.drag"
	case role == "checkbox" || role == "radio" || role == "switch":
		return "use check or uncheck"
	}
	return "name the field itself; for a file use upload; to send keys regardless, use tab.keyboard.type(text)"
}
