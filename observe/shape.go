package observe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Shape says which part of a capture to show.
type Shape struct {
	// Interactive keeps the controls, and the regions around them.
	Interactive bool
	// Depth folds the regions at this depth of nesting. 0 folds none.
	Depth int
}

// Apply changes the capture to the shape, and puts open modals first.
func (s Shape) Apply(c *Capture) {
	nodes := prune(c.Nodes)
	var modals Nodes
	nodes = takeModals(nodes, &modals)
	if s.Interactive {
		modals, nodes = controlsOf(modals), controlsOf(nodes)
	}
	if len(modals) > 0 && nodes.any(hasContent) {
		modals = append(modals, &Node{Kind: kindNote, Text: "the rest is behind the modal"})
	}
	c.Nodes = slices.Concat(modals, nodes)
	if s.Interactive {
		markNeededItems(c.Nodes)
	}
	if s.Depth > 0 {
		fold(c.Nodes, s.Depth)
	}
}

// prune drops the structure that holds nothing, and wrappers that only listen. Empty cells stay, to keep the columns.
func prune(nodes Nodes) Nodes {
	kept := make(Nodes, 0, len(nodes))
	for _, n := range nodes {
		n.Children = prune(n.Children)
		switch {
		case n.Role == "clickable" && onlyWraps(n):
			kept = append(kept, n.Children...)
		case n.Kind == kindText || n.Kind == kindCell || hasContent(n), n.Children.any(func(n *Node) bool { return hasContent(n) || n.ID != 0 }):
			kept = append(kept, n)
		}
	}
	return joinTexts(kept)
}

// joinTexts makes one node of each run of text nodes.
func joinTexts(nodes Nodes) Nodes {
	joined := nodes[:0]
	for i := 0; i < len(nodes); i++ {
		n, first := nodes[i], i
		for n.Kind == kindText && i+1 < len(nodes) && nodes[i+1].Kind == kindText {
			i++
		}
		if i > first {
			var text strings.Builder
			for _, part := range nodes[first : i+1] {
				text.WriteString(part.Text)
			}
			n = textNode(text.String())
		}
		joined = append(joined, n)
	}
	return joined
}

// onlyWraps reports whether the node holds nothing but controls or rows, which are what it listens for, and a field's label.
func onlyWraps(n *Node) bool {
	controls, words, label := 0, "", ""
	for _, child := range n.Children {
		switch child.Kind {
		case kindControl, kindRow:
			if controls++; child.Value != nil || child.hasPopup() {
				label = child.Name
			}
		case kindText:
			if hasContent(child) && words != "" {
				return false
			}
			words += strings.TrimSpace(child.Text)
		default:
			return false
		}
	}
	return controls > 0 && (words == "" || words == label)
}

func hasRef(n *Node) bool { return n.ID != 0 }

func (n *Node) hasPopup() bool { return n.States != nil && n.States.Haspopup }

func isWords(n *Node) bool { return n.Kind == kindText && hasContent(n) }

// hasContent reports whether the node says something even with no children.
func hasContent(n *Node) bool {
	switch n.Kind {
	case kindText:
		return strings.TrimSpace(n.Text) != ""
	case kindRegion:
		return n.Modal || n.Frame != nil || n.Extent != nil || n.States != nil && n.States.Busy
	}
	return n.Kind == kindControl || n.Kind == kindImage || n.Kind == kindNote
}

// takeModals moves modals to the list, the last opened first. One inside a frame blocks only that frame.
func takeModals(nodes Nodes, modals *Nodes) Nodes {
	return slices.DeleteFunc(nodes, func(n *Node) bool {
		if n.Modal {
			*modals = slices.Insert(*modals, 0, n)
		}
		if n.Frame == nil {
			n.Children = takeModals(n.Children, modals)
			return n.Modal
		}
		var own Nodes
		rest := takeModals(n.Children, &own)
		n.Children = append(own, rest...)
		return false
	})
}

// controlsOf keeps the controls, each on a line of its own, inside their regions.
func controlsOf(nodes Nodes) (kept Nodes) {
	for _, n := range nodes {
		inner := controlsOf(n.Children)
		switch {
		case n.Kind == kindNote:
			kept = append(kept, n)
		case n.ID == 0:
			kept = append(kept, inner...)
		case n.Kind != kindRegion:
			n.Kind, n.Children = kindControl, nil
			kept = append(append(kept, n, textNode("\n")), inner...)
		case len(inner) > 0 || n.Modal || n.Extent != nil && n.Frame == nil:
			n.Children = inner
			kept = append(kept, n)
		}
	}
	return kept
}

// markNeededItems marks the controls that only the text of their row tells from others.
func markNeededItems(nodes Nodes) {
	count := map[[2]string]int{}
	for n := range nodes.All() {
		count[[2]string{n.Role, n.Name}]++
	}
	for n := range nodes.All() {
		n.needsItem = (count[[2]string{n.Role, n.Name}] > 1 || n.Name == "") && n.Kind == kindControl && n.Item != "" && n.Item != n.Name
	}
}

func fold(nodes Nodes, depth int) {
	for _, n := range nodes {
		switch {
		case n.Kind != kindRegion:
			fold(n.Children, depth)
		case depth > 1:
			fold(n.Children, depth-1)
		default:
			n.folded, n.Children = summarize(n.Children), nil
		}
	}
}

func summarize(nodes Nodes) string {
	controls, words := 0, 0
	for n := range nodes.All() {
		words += len(strings.Fields(n.Text))
		if n.Kind == kindControl {
			controls++
		}
	}
	if words == 0 {
		return "folded: " + counted(float64(controls), "control")
	}
	return "folded: " + counted(float64(controls), "control") + ", " + counted(float64(words), "word")
}

// counted writes a number and its noun, which is given in the singular.
func counted(number float64, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%.10g %ss", number, noun)
}

// gist is text without its spacing, punctuation or letter case, for telling whether one says what another does.
func gist(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
