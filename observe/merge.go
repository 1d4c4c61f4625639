package observe

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Band is a stretch of a scroller's content, in CSS pixels from its top.
type Band struct {
	Top    float64 `json:"top"`
	Bottom float64 `json:"bottom"`
}

func (b Band) overlap(other Band) float64 { return min(b.Bottom, other.Bottom) - max(b.Top, other.Top) }

// Spot says which element a node of a reading is, and where it lies in its scroller.
type Spot struct {
	Band   `json:",embed"`
	Serial int     `json:"serial"`
	Index  string  `json:"index"` // its place in a list, if the page states one
	Left   float64 `json:"left"`
	Pinned bool    `json:"pinned"`
	// View is what shows of its own content, if it scrolls.
	View *Band `json:"view"`

	text string // all that was under it when it was captured
	kept bool   // it has left the page, or holds something that has
	gone bool   // it has left the page
}

// Merge adds what an earlier capture had, and the page has since scrolled away and dropped, to a later one.
//
// A virtualised list removes its rows or fills them with other text, and two rows may read the same.
// So neither the element nor the text says which row is which; its place in the scroller does.
func Merge(earlier, later *Capture) {
	later.Nodes = mergeSiblings(earlier.Nodes, later.Nodes, later.View)
}

func mergeSiblings(old, fresh Nodes, view Band) Nodes {
	matches, unmatched := match(old, fresh)
	for _, n := range fresh {
		was := matches[n]
		if was == nil || !was.Spot.kept && was.spotText() == n.spotText() {
			continue
		}
		n.spotText()
		n.Children = mergeSiblings(was.Children, n.Children, *cmp.Or(n.Spot.View, &view))
		for _, child := range n.Children {
			n.Spot.kept = n.Spot.kept || child.Spot != nil && child.Spot.kept
		}
	}
	// What should be in sight and is not has really gone: a "Loading" line, say. But a list that
	// does not reckon with its header drops each row early, and leaves a blank above those that remain.
	first := slices.IndexFunc(fresh, func(n *Node) bool { return n.Spot != nil && !n.Spot.Pinned && !n.isBlank() })
	kept := slices.DeleteFunc(unmatched, func(n *Node) bool {
		passed := first >= 0 && n.Tag == fresh[first].Tag && n.Spot.Bottom <= fresh[first].Spot.Top+2
		return !n.Spot.kept && (n.Spot.Pinned || n.Spot.overlap(view) > 2 && !passed || n.isBlank())
	})
	if len(kept) == 0 {
		return fresh
	}
	for _, n := range kept {
		n.Spot.kept, n.Spot.gone = true, true
	}
	return inPlaceOrder(append(kept, fresh...))
}

func (n *Node) isBlank() bool { return strings.TrimSpace(n.spotText()) == "" }

// spotText returns what the node said when it was captured, before anything was merged into it.
func (n *Node) spotText() string {
	if n.Spot.text == "" {
		n.Spot.text = " " + plainText(Nodes{n})
	}
	return n.Spot.text
}

// match pairs each fresh element with the old one that stood for the same thing, by the surest sign that they share.
func match(old, fresh Nodes) (matches map[*Node]*Node, unmatched Nodes) {
	type sign struct {
		text   string
		number int
	}
	signs := []func(*Node) (sign, bool){
		func(n *Node) (sign, bool) { return sign{n.Spot.Index, 0}, n.Spot.Index != "" },
		func(n *Node) (sign, bool) { return sign{n.spotText(), int(math.Round(n.Spot.Top))}, n.Spot.Index == "" },
		func(n *Node) (sign, bool) {
			return sign{n.spotText(), n.Spot.Serial}, n.Spot.Index == "" && !n.Spot.gone
		},
		func(n *Node) (sign, bool) { // what does not move with the content
			return sign{"", n.Spot.Serial}, n.Spot.Pinned || n.Spot.View != nil || n.Spot.Top == n.Spot.Bottom
		},
	}
	noSpot := func(n *Node) bool { return n.Spot == nil }
	unmatched, waiting := slices.DeleteFunc(slices.Clone(old), noSpot), slices.DeleteFunc(slices.Clone(fresh), noSpot)
	matches = map[*Node]*Node{}
	for _, signOf := range signs {
		bySign := map[sign]Nodes{}
		for _, n := range waiting {
			if s, ok := signOf(n); ok {
				bySign[s] = append(bySign[s], n)
			}
		}
		if len(bySign) == 0 {
			continue
		}
		unmatched = slices.DeleteFunc(unmatched, func(was *Node) bool {
			s, ok := signOf(was)
			if !ok || len(bySign[s]) == 0 {
				return false
			}
			matches[bySign[s][0]], bySign[s] = was, bySign[s][1:]
			return true
		})
		waiting = slices.DeleteFunc(waiting, func(n *Node) bool { return matches[n] != nil })
	}
	for _, n := range waiting {
		if i := slices.IndexFunc(unmatched, func(was *Node) bool { return sharePlace(was, n) }); i >= 0 {
			matches[n] = unmatched[i]
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
	return matches, unmatched
}

// sharePlace is true of a row whose text has loaded, and of a wrapper that has moved along with its rows.
func sharePlace(was, now *Node) bool {
	a, b := was.Spot, now.Spot
	if now.isBlank() && !was.isBlank() && a.Serial != b.Serial { // a spacer, where the row used to be
		return false
	}
	if a.overlap(b.Band) <= 2 || was.Tag != now.Tag || a.Index != b.Index || math.Abs(a.Left-b.Left) > 2 {
		return false
	}
	return math.Abs(a.Top-b.Top) <= 2 || a.Serial == b.Serial || len(now.Children) > 3
}

// inPlaceOrder sorts siblings from top to bottom. Text stays after the element that it followed.
func inPlaceOrder(nodes Nodes) Nodes {
	type placed struct {
		*Node
		top float64
	}
	list := make([]placed, len(nodes))
	top := math.Inf(-1)
	for i, n := range nodes {
		if n.Spot != nil && n.Spot.Pinned {
			top = math.Inf(-1)
		} else if n.Spot != nil {
			top = math.Round(n.Spot.Top)
		}
		list[i] = placed{n, top}
	}
	slices.SortStableFunc(list, func(a, b placed) int { return cmp.Compare(a.top, b.top) })
	for i, item := range list {
		nodes[i] = item.Node
	}
	return nodes
}

// Awaits reports whether the band of a scroller looks as if its content has yet to come: its
// lower part is blank, or it says that it is loading. The document's serial is 0.
func (c *Capture) Awaits(serial int, view Band) (blank, loading bool) {
	nodes := c.Nodes
	for n := range c.Nodes.All() {
		if n.Spot != nil && n.Spot.Serial == serial {
			nodes = n.Children
			break
		}
	}
	lower := Band{view.Bottom - (view.Bottom-view.Top)/4, view.Bottom}
	filled := false
	var look func(Nodes)
	look = func(nodes Nodes) {
		for _, n := range nodes {
			if n.Spot == nil || n.Spot.gone || n.Spot.Pinned {
				continue
			}
			if n.Spot.View != nil || n.Tag == "img" {
				filled = filled || n.Spot.overlap(lower) > 0
				continue
			}
			for _, child := range n.Children {
				if text := gist(shorten(child.Text, 20)); text != "" && n.Spot.overlap(view) > 0 {
					filled, loading = filled || n.Spot.overlap(lower) > 0, loading || text == "loading" || text == "loadingmore"
				}
			}
			look(n.Children)
		}
	}
	look(nodes)
	return !filled, loading
}
