package tabs

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

// maxBaselines is how many sets of options a tab remembers its last observation for.
const maxBaselines = 16

// ObserveOptions say what to observe.
type ObserveOptions struct {
	Viewport    *bool   `json:"viewport,omitzero" doc:"false for the whole document; true by default, unless there is a target"`
	Interactive bool    `json:"interactive,omitzero" doc:"only the controls"`
	Target      *Target `json:"target,omitzero" doc:"only this element"`
	Depth       uint    `json:"depth,omitzero" doc:"fold the regions at this depth; 1 gives an outline"`
	Boxes       bool    `json:"boxes,omitzero" doc:"add each box, in CSS pixels of the viewport"`
	URLs        bool    `json:"urls,omitzero" doc:"add each link's address"`
	Diff        bool    `json:"diff,omitzero" doc:"only what changed since the last observation with these options, once the page has settled"`
	Format      string  `json:"format,omitzero" enum:"text,nodes,dom"`
	Paging
}

// Observation is a page as a reader meets it.
type Observation struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Excerpt
	Nodes   []observe.Entry `json:"nodes,omitzero" doc:"with the nodes and dom formats"`
	Changed *bool           `json:"changed,omitzero" doc:"with diff"`
	Settled *bool           `json:"settled,omitzero" doc:"with diff: false if the page was still changing after 2 s"`
}

// looks is what a tab remembers of its observations and readings.
type looks struct {
	sync.Mutex
	baselines map[string]*view
	texts     []*pagedText
	lastText  int
}

// view is one rendered capture.
type view struct {
	doc      *Document
	rendered *observe.Document
	at       time.Time
}

// Observe describes the page, or continues an earlier description.
func (t *Tab) Observe(ctx context.Context, options ObserveOptions) (Observation, error) {
	if options.Cursor != "" {
		text, excerpt, err := t.continueText("observe", options.Paging)
		if err != nil {
			return Observation{}, err
		}
		return Observation{URL: text.url, Title: text.title, Excerpt: excerpt}, nil
	}
	if options.Diff && options.Format == "nodes" {
		return Observation{}, invalid("leave out one of them", "diff compares text, and cannot be combined with format 'nodes'")
	}
	if options.Diff {
		return t.diff(ctx, options)
	}
	c, now, err := t.look(ctx, options)
	if err != nil {
		return Observation{}, err
	}
	t.swapBaseline(options, now)
	return t.observation(c, now.rendered.String(), options), nil
}

func (o ObserveOptions) inViewport() bool {
	if o.Viewport != nil {
		return *o.Viewport
	}
	return o.Target == nil
}

func (t *Tab) look(ctx context.Context, options ObserveOptions) (c *observe.Capture, now *view, err error) {
	asDOM := options.Format == "dom"
	request := captureRequest{Boxes: options.Boxes, URLs: options.URLs, Items: options.Interactive || options.Format == "nodes", Attributes: asDOM}
	if options.inViewport() {
		request.View = wholeViewport()
	}
	now = &view{at: time.Now()}
	err = t.atRoot(ctx, options.Target, func(root localID) (err error) {
		now.doc = root.doc
		c, err = t.captureAt(ctx, root, request)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if !options.inViewport() || options.Target != nil {
		c.Extent = nil
	}
	observe.Shape{Interactive: options.Interactive || asDOM, Depth: int(min(options.Depth, 1000))}.Apply(c)
	if asDOM {
		now.rendered = observe.RenderDOM(c)
	} else {
		now.rendered = observe.Render(c)
	}
	return c, now, nil
}

func (t *Tab) observation(c *observe.Capture, text string, options ObserveOptions) Observation {
	result := Observation{URL: c.URL, Title: observe.Sanitize(c.Title)}
	if options.Format == "nodes" || options.Format == "dom" {
		result.Nodes = observe.Entries(c)
	}
	if options.Format == "nodes" {
		result.Complete, result.Omitted = len(c.Omitted) == 0, c.Omissions()
		return result
	}
	paged := &pagedText{method: "observe", text: text, url: result.URL, title: result.Title, omitted: c.Omissions()}
	result.Excerpt = t.firstPage(paged, options.Paging)
	return result
}

// baselineKey is the same for options that ask for the same view.
func (o ObserveOptions) baselineKey() string {
	o.Viewport, o.Diff, o.Paging = new(o.inViewport()), false, Paging{}
	if o.Format != "dom" {
		o.Format = ""
	}
	key, _ := json.Marshal(o, protocol.JSONOptions()) // it came as JSON
	return string(key)
}

func (t *Tab) baseline(options ObserveOptions) *view {
	t.looks.Lock()
	defer t.looks.Unlock()
	return t.looks.baselines[options.baselineKey()]
}

// swapBaseline makes now what the next diff compares with, and forgets the oldest view if there are too many.
func (t *Tab) swapBaseline(options ObserveOptions, now *view) {
	t.looks.Lock()
	defer t.looks.Unlock()
	if t.looks.baselines == nil {
		t.looks.baselines = map[string]*view{}
	}
	oldest := options.baselineKey()
	t.looks.baselines[oldest] = now
	if len(t.looks.baselines) <= maxBaselines {
		return
	}
	for key, v := range t.looks.baselines {
		if v.at.Before(t.looks.baselines[oldest].at) {
			oldest = key
		}
	}
	delete(t.looks.baselines, oldest)
}

func (t *Tab) diff(ctx context.Context, options ObserveOptions) (Observation, error) {
	before := t.baseline(options)
	var c *observe.Capture
	var now *view
	settled, err := t.settleOn(ctx, func() (changed bool, err error) {
		c, now, err = t.look(ctx, options)
		return err == nil && (before == nil || before.doc != now.doc || observe.Differs(before.rendered, now.rendered)), err
	})
	if err != nil {
		return Observation{}, err
	}
	t.swapBaseline(options, now)
	text, changed := now.rendered.String(), true
	if before != nil && before.doc == now.doc {
		changes := observe.Diff(before.rendered, now.rendered)
		changed = changes != ""
		unchanged := "no change"
		if options.inViewport() && now.rendered.Beyond != "" {
			unchanged += " in the viewport"
		}
		// Where all of a page is new, the page itself is shorter and clearer.
		if len(changes) < max(len(text), 1000) {
			text = cmp.Or(changes, observe.Note("%s", unchanged))
		}
	}
	if !settled {
		text += "\n" + observe.Note("the page is still changing")
	}
	result := t.observation(c, text, options)
	result.Changed, result.Settled = &changed, &settled
	return result, nil
}
