package observe

import (
	"slices"
	"strings"
)

// A control that shows more text than this, other than its name, opens like a region.
const maxShown = 120

func (w *writer) control(n *Node) {
	shown := strings.Join(strings.Fields(n.Children.text()), " ")
	name, shownGist := partTildes(n.Name), gist(shown)
	named := shownGist == "" || strings.Contains(gist(name), shownGist) || n.Value != nil && gist(*n.Value) == shownGist
	holdsControls := n.Children.any(hasRef)
	if holdsControls || !named && len(shown) > maxShown {
		if len(n.Children) > 0 && trimLabel(n.Children[0], name, false) {
			w.region(n, name)
		} else {
			w.region(n, nameBeside(n))
		}
		return
	}
	var extra []string
	if !named && strings.Contains(shownGist, gist(name)) {
		name = shown
	} else if !named || losesSign(name, shown) {
		extra = []string{"shows", quote(shown)}
	}
	if pictures := picturesIn(n, name); len(pictures) > 0 {
		extra = append(append(extra, "img"), pictures...)
	}
	if n.Role == "link" {
		if n.bracketed {
			name = "[" + name + "]"
		}
		w.ours(linkLabel(n, name, extra...))
		return
	}
	w.space()
	w.ours(label(n, name, extra...))
	w.space()
}

// picturesIn quotes the pictures that a control shows and its name leaves out.
func picturesIn(n *Node, name string) (pictures []string) {
	for inner := range n.Children.All() {
		if inner.Kind == kindImage && gist(name) != gist(inner.Name) {
			pictures = append(pictures, quote(shorten(inner.Name, maxShown)))
		}
	}
	return pictures
}

// losesSign reports whether a name says the same as the text but for a number's sign, the mark of a raised one, or a line through it.
func losesSign(name, shown string) bool {
	if !strings.ContainsAny(shown, "-−^_~") || gist(name) != gist(shown) {
		return false
	}
	for word := range strings.FieldsSeq(shown) {
		signed := strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "-−^_")
		if (signed || strings.HasPrefix(word, "~~")) && !strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// nameBeside returns the name of a control that opens like a region, unless its content says as much.
func nameBeside(n *Node) string {
	name, text := gist(n.Name), gist(n.Children.text())
	content := spoken(n.Children)
	// The edge of the view may have cut the content short.
	if strings.Contains(gist(content), name) || text != "" && strings.HasPrefix(name, text) || hasWordsInOrder(content, n.Name) {
		return ""
	}
	return shorten(n.Name, maxShown)
}

// hasWordsInOrder reports whether text has the words of a name, whatever stands between them. A long name may end in half a word.
func hasWordsInOrder(text, name string) bool {
	words, wanted := strings.Fields(strings.ReplaceAll(text, "~~", "")), strings.Fields(name)
	if len(name) > maxShown && len(wanted) > 1 {
		wanted = wanted[:len(wanted)-1]
	}
	for _, word := range wanted {
		at := slices.Index(words, word)
		if at < 0 {
			return false
		}
		words = words[at+1:]
	}
	return true
}
