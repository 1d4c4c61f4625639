package observe

import (
	"iter"
	"slices"
	"strings"
)

// Capture is one document, as page/capture.js or page/markup.js saw it.
type Capture struct {
	URL    string  `json:"url"`
	Title  string  `json:"title"`
	Extent *Extent `json:"extent"`
	// View is the part of the document, or of the scroller around the root, that is in sight, for a reading.
	View Band `json:"view"`
	// Huge is set for a document that is too large for the debugger to search.
	Huge bool `json:"huge"`
	// Unasked is set if a custom element may have a role that only the debugger can tell.
	Unasked bool `json:"unasked"`
	// Omitted says what the capture left out to stay within its bounds.
	Omitted []string `json:"omitted"`
	Nodes   Nodes    `json:"events"`
}

// Kind is how a node is laid out.
type Kind string

// The kinds of node in an observation. Those of a reading are text, or elements with a Tag.
const (
	kindText    Kind = "text"
	kindControl Kind = "control"
	kindRegion  Kind = "region"
	kindHeading Kind = "heading"
	kindItem    Kind = "item"
	kindRow     Kind = "row"
	kindCell    Kind = "cell"
	kindImage   Kind = "image"
	kindNote    Kind = "note"
)

// Node is a run of text or an element.
type Node struct {
	Kind Kind `json:"kind"`
	// Text has a newline between blocks, and a tab between blocks that lie side by side.
	Text     string `json:"-"`
	Children Nodes  `json:"-"`

	// ID is local to the node's document, and 0 for what needs no ref.
	ID          int      `json:"id"`
	Role        string   `json:"role"`
	Name        string   `json:"name"`
	Value       *string  `json:"value"`
	States      *States  `json:"states"`
	Hint        []string `json:"hint"` // its kind, then its text
	Affordance  string   `json:"affordance"`
	Type        string   `json:"type"`
	Placeholder string   `json:"placeholder"`
	Error       string   `json:"error"`
	Options     []Option `json:"options"`
	OptionCount int      `json:"optionCount"`
	Item        string   `json:"item"`
	URL         string   `json:"url"`
	Box         *Box     `json:"box"`
	Level       int      `json:"level"`   // of a heading
	Ordinal     *int     `json:"ordinal"` // the number of a list item
	Shift       string   `json:"shift"`   // ^ or _, if it starts with a raised or lowered number
	Modal       bool     `json:"modal"`
	Extent      *Extent  `json:"extent"`
	Frame       *Frame   `json:"frame"`

	// Columns and Rows are the spans of a cell, where they are not 1.
	Columns int `json:"columns"`
	Rows    int `json:"rows"`

	Tag   string            `json:"tag"`
	Attrs map[string]string `json:"attrs"`
	Block bool              `json:"block"`
	// Padded is an inline box, such as a button, that stands apart from the text around it.
	Padded bool  `json:"padded"`
	Spot   *Spot `json:"spot"`
	Struck bool  `json:"struck"`
	// Flat is set on a row of no height.
	Flat bool `json:"flat"`
	// Language is set on a block of code, and empty if the page states none.
	Language *string `json:"language"`
	// Spacer is set on a table that keeps room for rows or columns that are not rendered.
	Spacer bool `json:"spacer"`

	refOf     func(id int) string
	needsItem bool
	bracketed bool   // a link that the page puts between brackets
	optionsAs *Node  // an earlier select with the same options
	hintShown bool   // the text of its row has what its hint says
	folded    string // what a region holds, in place of its children
}

// States are those of page/states.js.
type States struct {
	Checked  any    `json:"checked,omitzero" doc:"true, false or 'mixed'"`
	Pressed  any    `json:"pressed,omitzero" doc:"true, false or 'mixed'"`
	Expanded *bool  `json:"expanded,omitzero"`
	Selected bool   `json:"selected,omitzero"`
	Current  bool   `json:"current,omitzero"`
	Sorted   string `json:"sorted,omitzero"`
	Disabled bool   `json:"disabled,omitzero"`
	Readonly bool   `json:"readonly,omitzero"`
	Required bool   `json:"required,omitzero"`
	Invalid  bool   `json:"invalid,omitzero"`
	Busy     bool   `json:"busy,omitzero"`
	Focused  bool   `json:"focused,omitzero"`
	Haspopup bool   `json:"haspopup,omitzero"`
}

// Option is one choice of a native select.
type Option struct {
	Label    string `json:"label"`
	Disabled bool   `json:"disabled,omitzero"`
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Rect is a rectangle by its edges.
type Rect struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Extent is how much of a scroller lies out of sight. Left and Right are always in screens.
type Extent struct {
	Unit  string  `json:"unit"`
	Above float64 `json:"above"`
	Below float64 `json:"below"`
	Left  float64 `json:"left"`
	Right float64 `json:"right"`
}

// Frame says where a child frame lies in the viewport of its parent.
type Frame struct {
	ID    string  `json:"id"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Scale float64 `json:"scale"`
	// View is the part of the frame's own viewport that shows, if the capture keeps to the viewport.
	View *Rect `json:"view"`
}

// Nodes are siblings, in order.
type Nodes []*Node

// rewrite changes each text of the node that comes from the page.
func (n *Node) rewrite(change func(string) string) {
	for _, field := range [...]*string{&n.Text, &n.Name, n.Value, &n.Placeholder, &n.Error, &n.Item, &n.URL} {
		if field != nil && *field != "" {
			*field = change(*field)
		}
	}
	for i := range n.Hint {
		n.Hint[i] = change(n.Hint[i])
	}
	for i := range n.Options {
		n.Options[i].Label = change(n.Options[i].Label)
	}
	for name, value := range n.Attrs {
		n.Attrs[name] = change(value)
	}
}

// Rewrite changes each text that comes from the page.
func (c *Capture) Rewrite(change func(string) string) {
	c.Title, c.URL = change(c.Title), change(c.URL)
	for n := range c.Nodes.All() {
		n.rewrite(change)
	}
}

func textNode(text string) *Node { return &Node{Kind: kindText, Text: text} }

// All visits the nodes and all under them, each before its children.
func (nodes Nodes) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { nodes.each(yield) }
}

func (nodes Nodes) each(yield func(*Node) bool) bool {
	for _, n := range nodes {
		if !yield(n) || !n.Children.each(yield) {
			return false
		}
	}
	return true
}

func (nodes Nodes) any(test func(*Node) bool) bool {
	return !nodes.each(func(n *Node) bool { return !test(n) })
}

// text joins all the text under the nodes.
func (nodes Nodes) text() string {
	var text strings.Builder
	for n := range nodes.All() {
		text.WriteString(n.Text)
	}
	return text.String()
}

// Bind says how the ids of this capture become refs. Call it before Graft.
func (c *Capture) Bind(refOf func(id int) string) {
	for n := range c.Nodes.All() {
		n.refOf = refOf
	}
}

// Ref returns the node's ref, or "" if it has none. A ref is made when first asked for.
func (n *Node) Ref() string {
	if n.ID == 0 {
		return ""
	}
	return n.refOf(n.ID)
}

// Frames returns the nodes that stand for child frames.
func (c *Capture) Frames() (frames Nodes) {
	for n := range c.Nodes.All() {
		if n.Frame != nil {
			frames = append(frames, n)
		}
	}
	return frames
}

// Outside returns where a box of the frame's viewport lies in the viewport around it.
func (f Frame) Outside(box Box) Box {
	return Box{f.X + box.X*f.Scale, f.Y + box.Y*f.Scale, box.Width * f.Scale, box.Height * f.Scale}
}

// Move takes the boxes of a frame's capture to the viewport around the frame.
func (c *Capture) Move(frame Frame) {
	for n := range c.Nodes.All() {
		if n.Box != nil {
			*n.Box = frame.Outside(*n.Box)
		}
	}
}

// Omissions returns each kind of thing that the capture left out, once.
func (c *Capture) Omissions() []string {
	return slices.Compact(slices.Sorted(slices.Values(c.Omitted)))
}

// Graft puts the capture of a child frame in its place.
func (c *Capture) Graft(frame *Node, child *Capture) {
	child.Move(*frame.Frame)
	frame.Children, frame.Extent = child.Nodes, child.Extent
	if frame.Spot != nil {
		frame.Spot.View = &child.View
	}
	if frame.Name == "" {
		frame.Name = Sanitize(child.Title)
	}
	c.Omitted = append(c.Omitted, child.Omitted...)
}

// Miss records that a child frame could not be captured.
func (c *Capture) Miss(frame *Node, why string) {
	frame.Children = Nodes{{Kind: kindNote, Text: "this frame " + why}}
	c.Omitted = append(c.Omitted, "a frame is left out: it "+why)
}
