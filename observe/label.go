package observe

import (
	"fmt"
	"strconv"
	"strings"
)

const shownOptions = 30

// label writes the bracket that stands for a control or region: [button "Pay" e7 disabled].
func label(n *Node, name string, extra ...string) string {
	parts := []string{n.Role}
	if name != "" {
		parts = append(parts, quote(name))
	}
	parts = append(parts, n.Ref())
	if n.Value != nil && *n.Value != "" {
		parts = append(parts, "=", quote(*n.Value))
	}
	return "[" + strings.Join(append(append(parts, details(n)...), extra...), " ") + "]"
}

// linkLabel writes a link as Markdown would: [Orders](e3 current).
func linkLabel(n *Node, text string, extra ...string) string {
	if text == "" || opensLikeOurs(text) {
		return label(n, text, extra...)
	}
	parts := append(append([]string{n.Ref()}, details(n)...), extra...)
	return "[" + escape(text) + "](" + strings.Join(parts, " ") + ")"
}

// imageLabel writes a picture as Markdown would: ![A red kite].
func imageLabel(n *Node) string {
	if opensLikeOurs(n.Name) {
		return "[img " + quote(n.Name) + "]"
	}
	return "![" + escape(n.Name) + "]"
}

// itemMarker writes the bullet or the number of a list item, as the page does.
func itemMarker(n *Node) string {
	if n.Ordinal == nil {
		return "- "
	}
	number, marker := *n.Ordinal, ""
	switch {
	case n.Type == "" || number < 1 || number > 3999:
		marker = strconv.Itoa(number)
	case strings.HasSuffix(n.Type, "roman"):
		numerals := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			marker, number = marker+strings.Repeat(numerals[i], number/value), number%value
		}
	default:
		for ; number > 0; number = (number - 1) / 26 {
			marker = string(rune('a'+(number-1)%26)) + marker
		}
	}
	if strings.HasPrefix(n.Type, "upper") {
		marker = strings.ToUpper(marker)
	}
	return marker + ". "
}

// details are what follows the ref and the value.
func details(n *Node) (parts []string) {
	add := func(when bool, words ...string) {
		if when {
			parts = append(parts, words...)
		}
	}
	add(n.Type != "" && n.Role != "listitem", "type="+n.Type)
	add(n.Modal, "modal")
	add(n.Affordance != "", n.Affordance)
	if n.States != nil {
		parts = append(parts, n.States.words()...)
	}
	if n.Placeholder != "" {
		parts = append(parts, "placeholder", quote(n.Placeholder))
	}
	if n.Error != "" {
		parts = append(parts, "error", quote(n.Error))
	}
	if len(n.Hint) == 2 && !n.hintShown {
		parts = append(parts, n.Hint[0], quote(n.Hint[1]))
	}
	if n.needsItem {
		parts = append(parts, "in", quote(shorten(n.Item, 60)))
	}
	if n.optionsAs != nil {
		parts = append(parts, "options as", n.optionsAs.Ref())
	} else if len(n.Options) > 0 {
		parts = append(parts, optionList(n))
	}
	if beyond := n.Extent.String(); beyond != "" {
		parts = append(parts, "scrolls: "+beyond)
	}
	add(n.folded != "", n.folded)
	add(n.URL != "", escapeURL(n.URL))
	if n.Box != nil {
		parts = append(parts, n.Box.String())
	}
	return parts
}

func (b *Box) String() string {
	return fmt.Sprintf("@%.0f,%.0f %.0fx%.0f", b.X, b.Y, b.Width, b.Height)
}

func (s *States) words() (words []string) {
	for _, state := range []struct {
		holds bool
		word  string
	}{
		{s.Checked == true, "checked"},
		{s.Checked == "mixed" || s.Pressed == "mixed", "mixed"},
		{s.Pressed == true, "pressed"},
		{s.Expanded != nil && *s.Expanded, "expanded"},
		{s.Expanded != nil && !*s.Expanded, "collapsed"},
		{s.Selected, "selected"},
		{s.Current, "current"},
		{s.Sorted != "", strings.TrimSuffix("sorted "+s.Sorted, " other")},
		{s.Disabled, "disabled"},
		{s.Readonly, "readonly"},
		{s.Required, "required"},
		{s.Invalid, "invalid"},
		{s.Busy, "busy"},
		{s.Haspopup, "haspopup"},
		{s.Focused, "focused"},
	} {
		if state.holds {
			words = append(words, state.word)
		}
	}
	return words
}

func optionList(n *Node) string {
	var list []string
	for _, option := range n.Options[:min(len(n.Options), shownOptions)] {
		if option.Disabled {
			list = append(list, quote(option.Label)+" (disabled)")
		} else {
			list = append(list, quote(option.Label))
		}
	}
	if more := n.OptionCount - len(list); more > 0 {
		list = append(list, fmt.Sprintf("and %d more", more))
	}
	return "options " + strings.Join(list, " ")
}

// String says how much lies beyond, such as "2.4 screens below", or "" if nothing does.
func (e *Extent) String() string {
	if e == nil {
		return ""
	}
	unit := strings.TrimSuffix(e.Unit, "s")
	var parts []string
	for _, side := range []struct {
		amount      float64
		unit, where string
	}{{e.Above, unit, "above"}, {e.Below, unit, "below"}, {e.Left, "screen", "left"}, {e.Right, "screen", "right"}} {
		if side.amount > 0 {
			parts = append(parts, counted(side.amount, side.unit)+" "+side.where)
		}
	}
	return strings.Join(parts, ", ")
}

// Note writes a line that comes from us and not from the page.
func Note(format string, args ...any) string {
	return "[note: " + fmt.Sprintf(format, args...) + "]"
}
