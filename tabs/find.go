package tabs

import (
	"context"
	"math"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// Found is an element that find matched. It is a target too.
type Found struct {
	Ref     string            `json:"ref"`
	Role    string            `json:"role" doc:"empty if it has none"`
	Name    string            `json:"name"`
	Tag     string            `json:"tag"`
	Text    string            `json:"text" doc:"its first 500 characters"`
	Attrs   map[string]string `json:"attrs"`
	Visible bool              `json:"visible"`
	Enabled bool              `json:"enabled"`
	Box     Rect              `json:"box" doc:"in CSS pixels of the page's viewport"`
}

// Rect is a rectangle.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Find returns all that a target matches now, hidden elements too.
func (t *Tab) Find(ctx context.Context, target Target) (list []Found, err error) {
	type detailed struct {
		Found `json:",embed"`
		ID    int `json:"id"`
	}
	err = t.retry(ctx, actionTimeout, func(time.Duration) error {
		matches, err := t.search(ctx, target, false)
		if isNotYet(err) { // its frame or scope is not there
			return nil
		} else if err != nil {
			return err
		}
		if target.Ref != "" && len(matches) == 0 {
			return staleError(target.Ref, removed)
		}
		toPage := map[*Document]matrices{}
		for _, m := range matches {
			if _, known := toPage[m.doc]; !known {
				if toPage[m.doc], err = m.doc.matricesToPage(ctx); err != nil {
					return err
				}
			}
		}
		list, err = describeMatches(ctx, matches, true, func(d *Document, e detailed) Found {
			e.Ref = t.refs().ref(d, e.ID)
			e.Box = toPage[d].bounds(e.Box).rounded()
			return e.Found
		})
		return err
	})
	return list, err
}

// matrix is a 2D transform, as in CSS.
type matrix [6]float64

func (m matrix) bounds(r Rect) Rect {
	x, y := m[0]*r.X+m[2]*r.Y+m[4], m[1]*r.X+m[3]*r.Y+m[5]
	ax, ay, bx, by := m[0]*r.Width, m[1]*r.Width, m[2]*r.Height, m[3]*r.Height
	return Rect{x + min(ax, 0) + min(bx, 0), y + min(ay, 0) + min(by, 0), math.Abs(ax) + math.Abs(bx), math.Abs(ay) + math.Abs(by)}
}

// matrices are transforms that apply in turn.
type matrices []matrix

func (list matrices) bounds(r Rect) Rect {
	for _, m := range list {
		r = m.bounds(r)
	}
	return r
}

func (list matrices) point(p point) point {
	r := list.bounds(Rect{X: p.X, Y: p.Y})
	return point{r.X, r.Y}
}

func (r Rect) rounded() Rect {
	round := func(n float64) float64 { return math.Round(n*10)/10 + 0 } // adding 0 turns -0 into 0
	return Rect{round(r.X), round(r.Y), round(r.Width), round(r.Height)}
}

// matricesToPage returns the transforms from the document's viewport to the page's, innermost first.
func (d *Document) matricesToPage(ctx context.Context) (matrices, error) {
	var list matrices
	err := d.eachOwner(ctx, func(parent *Document, owner Handle) error {
		list = append(list, matrix{})
		return parent.callBrief(ctx, "ownerMatrix", &list[len(list)-1], owner)
	})
	return list, err
}

// Node is how raw CDP names an element.
type Node struct {
	BackendNodeID proto.BackendNodeID `json:"backendNodeId"`
	SessionID     string              `json:"sessionId,omitzero" doc:"set if it is in a cross-site frame: pass it to browser.cdp.send"`
}

// Node returns the backend id of a target's element.
func (t *Tab) Node(ctx context.Context, target Target) (node Node, err error) {
	err = t.retry(ctx, actionTimeout, func(time.Duration) error {
		element, _, err := t.resolveNow(ctx, target)
		if err != nil {
			return err
		}
		if element.doc.session != t.session {
			node.SessionID = string(element.doc.session.ID())
		}
		node.BackendNodeID, err = element.backendID(ctx)
		return err
	})
	return node, err
}

func (e localID) backendID(ctx context.Context) (proto.BackendNodeID, error) {
	id, err := e.doc.backendID(ctx, "elementOf", e.id)
	if err == nil && id == 0 {
		err = ErrDocumentGone // to the caller it is the same: resolve again
	}
	return id, err
}

// backendID returns the id of the node that a page function gives, or 0 for null.
func (d *Document) backendID(ctx context.Context, function string, args ...any) (proto.BackendNodeID, error) {
	h, err := d.Handle(ctx, function, args...)
	if err != nil || h == "" {
		return 0, err
	}
	defer d.Release(h)
	res, err := call(ctx, d.tab, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: runtime.RemoteObjectID(h)})
	if err != nil {
		return 0, err
	}
	return res.Node.BackendNodeID, nil
}
