package observe

import "math"

// slack is how many pixels two edges may differ by, and be the same edge.
const slack = 2

// Band is a stretch of a scroller's content, in CSS pixels from its start.
type Band struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

func (b Band) size() float64 { return b.End - b.Start }

func (b Band) overlap(other Band) float64 { return min(b.End, other.End) - max(b.Start, other.Start) }

func (b Band) startsWith(other Band) bool { return math.Abs(b.Start-other.Start) <= slack }

// isMostly reports whether two bands are the same but for the drift of estimated sizes.
func (b Band) isMostly(other Band) bool { return b.overlap(other) > 0.6*max(b.size(), other.size()) }

// Spot says which element a node of a reading is, and where it lies in its scrollers. See page/spots.js.
type Spot struct {
	Down   Band   `json:"down"`
	Across Band   `json:"across"`
	Serial int    `json:"serial"`
	Index  string `json:"index"` // its place in a list or a row, if the page states one
	// Pinned stays put as its scroller moves down, and Frozen as it moves across.
	Pinned bool `json:"pinned"`
	Frozen bool `json:"frozen"`
	// View is what shows of its own content, if it scrolls down.
	View *Band `json:"view"`

	text  string // all that was under it when it was captured
	kept  bool   // it has left the page, or holds something that has
	gone  bool   // it has left the page
	aside bool   // it left to one side
}

// Direction is the way that a scroller is being moved.
type Direction string

// A scroller is taken up to its start, and then read on the way down and across.
const (
	Up     Direction = "up"
	Down   Direction = "down"
	Across Direction = "across"
)

// Stop is where a scroller stands.
type Stop struct {
	Band      `json:",embed"` // the part of it that is in sight
	Serial    int             `json:"serial"` // 0 if it lies around the capture
	Direction Direction       `json:"direction"`
}

func (s Stop) sideways() bool { return s.Direction == Across }

// along returns where a node lies in the direction of scrolling.
func (s Stop) along(n *Node) Band {
	if s.sideways() {
		return n.Spot.Across
	}
	return n.Spot.Down
}

// holds reports whether a node stays put in the direction of scrolling.
func (s Stop) holds(n *Node) bool {
	if s.sideways() {
		return n.Spot.Frozen
	}
	return n.Spot.Pinned
}

func (c *Capture) withSerial(serial int) *Node {
	for n := range c.Nodes.All() {
		if n.Spot != nil && n.Spot.Serial == serial {
			return n
		}
	}
	return nil
}

// Awaits reports whether a scroller looks as if its content has yet to come: the far part of what
// is in sight is blank, or it says that it is loading.
func (c *Capture) Awaits(s Stop) (blank, loading bool) {
	nodes := c.Nodes
	if scroller := c.withSerial(s.Serial); scroller != nil {
		nodes = scroller.Children
	}
	far := Band{s.End - s.size()/4, s.End}
	filled := false
	var look func(Nodes)
	look = func(nodes Nodes) {
		for _, n := range nodes {
			if n.Spot == nil || n.Spot.gone || s.holds(n) {
				continue
			}
			band := s.along(n)
			if n.Spot.View != nil && !s.sideways() || n.Tag == "img" {
				filled = filled || band.overlap(far) > 0
				continue
			}
			for _, child := range n.Children {
				if text := gist(shorten(child.Text, 20)); text != "" && band.overlap(s.Band) > 0 {
					filled, loading = filled || band.overlap(far) > 0, loading || text == "loading" || text == "loadingmore"
				}
			}
			look(n.Children)
		}
	}
	look(nodes)
	return !filled, loading
}
