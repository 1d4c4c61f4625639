package observe

import (
	"cmp"
	"math"
	"slices"
	"strconv"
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
		case s.holds(n) || n.isBlank() && !isColumn:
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
	return inStatedOrder(inPlaceOrder(append(kept, fresh...)))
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

// inStatedOrder sorts the siblings that have a number each. A list that estimates sizes moves its rows as it measures them,
// so two that were seen at different times may have swapped places.
func inStatedOrder(nodes Nodes) Nodes {
	var slots, numbers []int
	byNumber := map[int]*Node{}
	for i, n := range nodes {
		if n.Spot == nil || n.Spot.Pinned || n.Spot.Frozen {
			continue
		}
		first, _, _ := strings.Cut(n.Spot.Index, ",")
		if number, err := strconv.Atoi(first); err == nil {
			slots, numbers, byNumber[number] = append(slots, i), append(numbers, number), n
		}
	}
	if len(numbers) < 2 || len(byNumber) < len(numbers) {
		return nodes
	}
	countsDown := numbers[0] > numbers[len(numbers)-1]
	if slices.Sort(numbers); countsDown {
		slices.Reverse(numbers)
	}
	for i, slot := range slots {
		nodes[slot] = byNumber[numbers[i]]
	}
	return nodes
}

// placed is a sibling, with the text that follows it.
type placed struct {
	nodes        Nodes
	down, across Band
}

// inPlaceOrder sorts siblings from top to bottom, and along each line if some were gathered sideways.
func inPlaceOrder(nodes Nodes) Nodes {
	start, end := Band{math.Inf(-1), math.Inf(-1)}, Band{math.Inf(1), math.Inf(1)}
	wide := slices.ContainsFunc(nodes, isAside)
	pin := start // where a frozen column belongs
	list := []placed{{down: start, across: start}}
	for _, n := range nodes {
		if n.Spot != nil {
			item := placed{down: n.Spot.Down, across: n.Spot.Across}
			if n.Spot.Pinned && !wide {
				item.down = start
			}
			if n.Spot.Frozen {
				item.across = pin
			} else if !n.Spot.gone {
				pin = end
			}
			list = append(list, item)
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
