package observe

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Merge adds what an earlier capture had, and the page has since scrolled away and dropped, to a later one.
//
// A virtualised list removes its rows or fills them with other text, and two rows may read the same.
// So neither the element nor the text says which row is which; its place in the scroller does.
// The same goes for columns. Between the two captures only the scroller of the stop may have moved.
func Merge(earlier, later *Capture, stop Stop) {
	view := &later.View
	switch {
	case stop.Direction == Up && stop.Serial == 0:
		return
	case stop.Direction == Up: // its content will be met on the way down, and may have moved by then
		if scroller := earlier.withSerial(stop.Serial); scroller != nil {
			scroller.Children = nil
		}
	case stop.sideways() && stop.Serial == 0:
		view = &stop.Band
	case stop.sideways():
		view = nil
	}
	later.Nodes = stop.mergeSiblings(earlier.Nodes, later.Nodes, view)
}

// mergeSiblings takes the part of their scroller that is in sight, or nil if they lie outside the one that moved.
func (s Stop) mergeSiblings(old, fresh Nodes, view *Band) Nodes {
	wide := slices.ContainsFunc(old, isAside)
	matches, unmatched := s.match(old, fresh, wide)
	first := slices.IndexFunc(fresh, isContent)
	for i, n := range fresh {
		was := matches[n]
		// Other columns may well read the same.
		if was == nil || !s.sideways() && !was.Spot.kept && was.spotText() == n.spotText() {
			continue
		}
		n.spotText()
		if i < first && !s.sideways() && isRunningHead(was, *view) {
			n.Children, n.Spot.kept = was.Children, true
			continue
		}
		n.Children = s.mergeSiblings(was.Children, n.Children, cmp.Or(s.viewIn(n), view))
		n.Spot.kept = slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Spot != nil && child.Spot.kept })
	}
	kept := slices.DeleteFunc(unmatched, func(n *Node) bool {
		// An empty cell holds its column.
		isColumn := n.Kind == kindCell && (s.sideways() || wide)
		switch {
		case n.Spot.Pinned || n.isBlank() && !isColumn:
			return !n.Spot.kept
		case n.Spot.kept || n.Spot.Index != "" || isColumn && !s.sideways():
			return false
		case view == nil: // only a header follows the scroller
			return n.Role != "columnheader"
		}
		// What should be in sight and is not has really gone: a "Loading" line, say. But a list that
		// does not reckon with its header drops each row early, and leaves a blank above those that remain.
		passed := first >= 0 && n.Tag == fresh[first].Tag && s.along(n).End <= s.along(fresh[first]).Start+slack
		return s.along(n).overlap(*view) > slack && !passed
	})
	if len(kept) == 0 {
		return fresh
	}
	for _, n := range kept {
		n.Spot.aside = n.Spot.aside || s.sideways() && !n.Spot.gone
		n.Spot.kept, n.Spot.gone = true, true
	}
	return inPlaceOrder(append(kept, fresh...))
}

func (s Stop) viewIn(n *Node) *Band {
	if !s.sideways() {
		return n.Spot.View
	}
	if n.Spot.Serial == s.Serial {
		return &s.Band
	}
	return nil
}

// isRunningHead is true of a pinned title that names whichever group of rows is in sight. It stands before the first.
func isRunningHead(n *Node, view Band) bool {
	return n.Spot.Pinned && n.Spot.Down.size() < view.size()/3 &&
		n.Children.any(func(inner *Node) bool { return inner.Spot != nil && inner.Spot.Index != "" })
}

func isContent(n *Node) bool { return n.Spot != nil && !n.Spot.Pinned && !n.isBlank() }

func isAside(n *Node) bool { return n.Spot != nil && n.Spot.aside }

func (n *Node) isBlank() bool { return strings.TrimSpace(n.spotText()) == "" }

// spotText returns what the node said when it was captured, before anything was merged into it.
func (n *Node) spotText() string {
	if n.Spot.text == "" {
		n.Spot.text = " " + plainText(Nodes{n})
	}
	return n.Spot.text
}

// sign is something that an element has in common with what stood for it in an earlier capture.
type sign struct {
	text         string
	number, left int
}

// match pairs each fresh element with the old one that stood for the same thing, by the surest sign that they share.
func (s Stop) match(old, fresh Nodes, wide bool) (matches map[*Node]*Node, unmatched Nodes) {
	noSpot := func(n *Node) bool { return n.Spot == nil }
	unmatched, waiting := slices.DeleteFunc(slices.Clone(old), noSpot), slices.DeleteFunc(slices.Clone(fresh), noSpot)
	if len(unmatched) == 0 || len(waiting) == 0 {
		return nil, unmatched
	}
	matches = map[*Node]*Node{}
	var anchor *Node // one that is known to have stayed in its place
	pair := func(signOf func(*Node) (sign, bool)) {
		bySign := map[sign]Nodes{}
		for _, n := range waiting {
			if key, ok := signOf(n); ok {
				bySign[key] = append(bySign[key], n)
			}
		}
		if len(bySign) == 0 {
			return
		}
		unmatched = slices.DeleteFunc(unmatched, func(was *Node) bool {
			key, ok := signOf(was)
			if !ok || len(bySign[key]) == 0 || s.jumps(was, bySign[key][0], anchor) {
				return false
			}
			matches[bySign[key][0]], bySign[key] = was, bySign[key][1:]
			return true
		})
		waiting = slices.DeleteFunc(waiting, func(n *Node) bool { return matches[n] != nil })
	}
	pair(func(n *Node) (sign, bool) { return sign{text: n.Spot.Index}, n.Spot.Index != "" })
	pair(func(n *Node) (sign, bool) {
		place := sign{text: n.spotText(), number: int(math.Round(n.Spot.Down.Start))}
		if s.sideways() || wide {
			place.left = int(math.Round(n.Spot.Across.Start))
		}
		return place, n.Spot.Index == ""
	})
	if i := slices.IndexFunc(fresh, func(n *Node) bool { return matches[n] != nil && !n.Spot.Pinned }); i >= 0 {
		anchor = fresh[i]
	}
	pair(func(n *Node) (sign, bool) {
		return sign{text: n.spotText(), number: n.Spot.Serial}, n.Spot.Index == "" && !n.Spot.gone
	})
	pair(func(n *Node) (sign, bool) { // what does not move with the content
		return sign{number: n.Spot.Serial}, n.Spot.Pinned || n.Spot.View != nil || n.Spot.Down.size() == 0
	})
	pair(func(n *Node) (sign, bool) { return sign{text: n.spotText()}, n.Spot.Pinned })
	if was, now := soleWrapper(old), soleWrapper(fresh); was != nil && now != nil { // however far it has moved
		anchor = nil
		pair(func(n *Node) (sign, bool) { return sign{number: n.Spot.Serial}, n == was || n == now })
	}
	for _, n := range waiting {
		if i := slices.IndexFunc(unmatched, func(was *Node) bool { return s.sharePlace(was, n) }); i >= 0 {
			matches[n] = unmatched[i]
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
	return matches, unmatched
}

// soleWrapper returns the one sibling that has content, if that is all in its children.
func soleWrapper(nodes Nodes) *Node {
	at := slices.IndexFunc(nodes, isContent)
	if at < 0 || slices.ContainsFunc(nodes[at+1:], isContent) || slices.ContainsFunc(nodes[at].Children, isWords) {
		return nil
	}
	return nodes[at]
}

// jumps reports whether an element has passed the anchor. A recycled one does; one that was only pushed along does not.
func (s Stop) jumps(was, now, anchor *Node) bool {
	return anchor != nil && !now.Spot.Pinned && s.along(was).Start < s.along(anchor).Start != (s.along(now).Start < s.along(anchor).Start)
}

// sharePlace is true of a row whose text has loaded, and of a wrapper that has moved along with its rows.
func (s Stop) sharePlace(was, now *Node) bool {
	a, b := s.along(was), s.along(now)
	if a.overlap(b) <= slack || was.Tag != now.Tag || was.Spot.Index != now.Spot.Index {
		return false
	}
	same := was.Spot.Serial == now.Spot.Serial && (!s.sideways() || len(now.Children) > 0 && now.Kind != kindCell)
	if now.isBlank() && !was.isBlank() && !same && len(now.Children) <= 3 { // a spacer, where the row used to be
		return false
	}
	if s.sideways() {
		wrappers := now.Kind != kindCell && min(a.size(), b.size()) > s.size()*0.9
		return same || was.Spot.Down.startsWith(now.Spot.Down) && (a.isMostly(b) || wrappers)
	}
	return was.Spot.Across.startsWith(now.Spot.Across) && (a.startsWith(b) || same || len(now.Children) > 3)
}

// placed is a sibling, with the text that follows it.
type placed struct {
	nodes        Nodes
	down, across Band
}

// inPlaceOrder sorts siblings from top to bottom, and along each line if some were gathered sideways.
func inPlaceOrder(nodes Nodes) Nodes {
	start, end := Band{math.Inf(-1), math.Inf(-1)}, Band{math.Inf(1), math.Inf(1)}
	wide, pin := slices.ContainsFunc(nodes, isAside), start
	list := []placed{{down: start, across: start}}
	for _, n := range nodes {
		switch {
		case n.Spot == nil:
		case !n.Spot.Pinned:
			list = append(list, placed{down: n.Spot.Down, across: n.Spot.Across})
			if !n.Spot.gone {
				pin = end
			}
		case wide && n.Spot.Down.size() > 0: // a frozen column
			list = append(list, placed{down: n.Spot.Down, across: pin})
		default:
			list = append(list, placed{down: start, across: start})
		}
		list[len(list)-1].nodes = append(list[len(list)-1].nodes, n)
	}
	slices.SortStableFunc(list, func(a, b placed) int { return cmp.Compare(math.Round(a.down.Start), math.Round(b.down.Start)) })
	nodes = nodes[:0]
	for len(list) > 0 {
		count := 1
		for wide && count < len(list) && (list[count].down.overlap(list[0].down) > slack || list[count].down.startsWith(list[0].down)) {
			count++
		}
		nodes, list = appendLine(nodes, list[:count]), list[count:]
	}
	return nodes
}

// appendLine puts siblings that lie side by side in order, without the empty ones that only kept room for others.
func appendLine(nodes Nodes, line []placed) Nodes {
	slices.SortStableFunc(line, func(a, b placed) int {
		return cmp.Or(cmp.Compare(math.Round(a.across.Start), math.Round(b.across.Start)), cmp.Compare(a.across.End, b.across.End))
	})
	for i, item := range line {
		covers := func(other placed) bool {
			return item.across.overlap(other.across) > other.across.size()/2 && (other.across.size() < item.across.size()*0.8 || !other.nodes[0].isBlank())
		}
		spacer := len(line) > 1 && item.nodes[0].isBlank() &&
			(item.across.size() <= slack || slices.ContainsFunc(line[max(0, i-3):min(len(line), i+3)], covers))
		if !spacer {
			nodes = append(nodes, item.nodes...)
		}
	}
	return nodes
}
