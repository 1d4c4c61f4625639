package observe

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// dropRepeats takes out what the text of an observation would say twice.
func dropRepeats(nodes Nodes) {
	firstWith := map[string]*Node{}
	var visit func(Nodes, func() string)
	visit = func(nodes Nodes, rowGist func() string) {
		for i, n := range nodes {
			if n.Kind == kindRow {
				visit(n.Children, sync.OnceValue(func() string { return gist(n.Children.text()) }))
			} else {
				visit(n.Children, rowGist)
			}
			if n.ID == 0 {
				continue
			}
			if len(n.Options) > 2 {
				list := fmt.Sprintf("%d %#v", n.OptionCount, n.Options)
				if n.optionsAs = firstWith[list]; n.optionsAs == nil {
					firstWith[list] = n
				}
			}
			if len(n.Hint) == 2 && n.Hint[0] == "near" {
				near := gist(n.Hint[1])
				n.hintShown = rowGist != nil && strings.Contains(rowGist(), near) ||
					n.needsItem && (strings.HasPrefix(gist(n.Item), near) || strings.HasPrefix(near, gist(n.Item)))
			}
			dropLabel(nodes, i)
		}
	}
	visit(nodes, nil)
}

// dropLabel removes the text that only repeats the name of the control or region at i.
func dropLabel(nodes Nodes, i int) {
	n, hasBefore, hasAfter := nodes[i], i > 0, i+1 < len(nodes)
	switch {
	case n.Name == "":
	case n.Kind == kindRegion && len(n.Children) > 0:
		trimLabel(n.Children[0], n.Name, false)
	case n.Role == "link":
		// [[edit]](e4) needs none of the escapes of \[[edit](e4)\].
		if hasBefore && hasAfter && strings.HasSuffix(nodes[i-1].Text, "[") && strings.HasPrefix(nodes[i+1].Text, "]") && !n.Children.any(hasRef) {
			n.bracketed, nodes[i-1].Text, nodes[i+1].Text = true, strings.TrimSuffix(nodes[i-1].Text, "["), nodes[i+1].Text[1:]
		}
	case n.Kind != kindControl || n.Role == "button" && n.Type == "" && !n.hasPopup() || n.Affordance != "":
	case hasBefore && trimLabel(nodes[i-1], n.Name, true):
	case hasAfter && (n.Value != nil || n.States != nil && n.States.Checked != nil):
		trimLabel(nodes[i+1], n.Name, false)
	}
}

// joinLinkItems returns the nodes with each run of list items that are bare links as one item, as a menu reads.
func joinLinkItems(nodes Nodes) (joined Nodes) {
	isBlank := func(n *Node) bool { return n.Kind == kindText && !hasContent(n) }
	var run *Node
	for _, n := range nodes {
		content := n.Children
		if n.Kind == kindItem {
			content = slices.DeleteFunc(slices.Clone(content), isBlank)
		}
		switch isLink := n.Kind == kindItem && n.Ordinal == nil && n.ID == 0 && len(content) == 1 && content[0].Role == "link"; {
		case isLink && run != nil:
			run.Children = append(run.Children, textNode(" "), content[0])
		case isLink:
			n.Children, run = content, n
			joined = append(joined, n)
		case run == nil || !isBlank(n):
			n.Children, run = joinLinkItems(n.Children), nil
			joined = append(joined, n)
		}
	}
	return joined
}

// trimLabel removes the label if it is all of the first or last lines of a text node.
func trimLabel(n *Node, label string, last bool) bool {
	const breaks = "\n\t"
	rest, words := n.Text, strings.Fields(label)
	for i := range words {
		var found bool
		if last {
			rest, found = strings.CutSuffix(strings.TrimRight(rest, breaks+" "), words[len(words)-1-i])
		} else {
			rest, found = strings.CutPrefix(strings.TrimLeft(rest, breaks+" "), words[i])
		}
		if !found {
			return false
		}
	}
	// The label must end its line.
	if bare := strings.Trim(rest, " "); bare != "" {
		edge := bare[0]
		if last {
			edge = bare[len(bare)-1]
		}
		if strings.IndexByte(breaks, edge) < 0 {
			return false
		}
	}
	if n.Text = rest; last && rest == "" {
		n.Text = " "
	}
	return len(words) > 0
}
