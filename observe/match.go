package observe

import (
	"math"
	"slices"
)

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
	if i := slices.IndexFunc(fresh, func(n *Node) bool { return matches[n] != nil && !s.holds(n) }); i >= 0 {
		anchor = fresh[i]
	}
	pair(func(n *Node) (sign, bool) {
		return sign{text: n.spotText(), number: n.Spot.Serial}, n.Spot.Index == "" && !n.Spot.gone
	})
	pair(func(n *Node) (sign, bool) { // what does not move with the content
		return sign{number: n.Spot.Serial}, s.holds(n) || n.Spot.View != nil && n.Kind != kindCell || n.Spot.Down.size() == 0
	})
	pair(func(n *Node) (sign, bool) { return sign{text: n.spotText()}, s.holds(n) })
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
	return anchor != nil && !s.holds(now) && s.along(was).Start < s.along(anchor).Start != (s.along(now).Start < s.along(anchor).Start)
}

// sharePlace is true of a row whose text has loaded, and of a wrapper that has moved along with its rows.
func (s Stop) sharePlace(was, now *Node) bool {
	a, b := s.along(was), s.along(now)
	if a.overlap(b) <= slack || was.Tag != now.Tag || was.Spot.Index != now.Spot.Index || was.Spot.Pinned != now.Spot.Pinned {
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
