package observe

import (
	"maps"
	"slices"
	"strings"
)

// Entry is one node of an observation, as data. One with a ref is a target.
type Entry struct {
	Ref   string  `json:"ref,omitzero"`
	Role  string  `json:"role" doc:"an ARIA role, or text, clickable, draggable or pane"`
	Name  string  `json:"name"`
	Value *string `json:"value,omitzero"`
	States
	Level       int               `json:"level,omitzero" doc:"of a heading"`
	Modal       bool              `json:"modal,omitzero"`
	Type        string            `json:"type,omitzero" doc:"of an input"`
	Placeholder string            `json:"placeholder,omitzero"`
	Error       string            `json:"error,omitzero" doc:"why the browser refuses the value"`
	Hint        string            `json:"hint,omitzero" doc:"for a control with no name"`
	Item        string            `json:"item,omitzero" doc:"the text that identifies its row, list item or card"`
	Options     []Option          `json:"options,omitzero"`
	Scrolls     string            `json:"scrolls,omitzero"`
	URL         string            `json:"url,omitzero"`
	Box         *Box              `json:"box,omitzero"`
	Tag         string            `json:"tag,omitzero"`
	Attrs       map[string]string `json:"attrs,omitzero"`
}

// Entries lists the nodes of a capture in order. Rows, cells and list items are there through their
// content, unless they can be acted on.
func Entries(c *Capture) []Entry { return appendEntries([]Entry{}, c.Nodes) }

func appendEntries(list []Entry, nodes Nodes) []Entry {
	for _, n := range nodes {
		children := n.Children
		switch {
		case n.Kind == kindText:
			for text := range strings.FieldsFuncSeq(n.Text, func(r rune) bool { return r == '\n' || r == '\t' }) {
				if text = strings.TrimSpace(text); text != "" {
					list = append(list, Entry{Role: "text", Name: text})
				}
			}
		case n.ID != 0 || n.Kind == kindImage || n.Kind == kindHeading:
			entry := entryOf(n)
			list = append(list, entry)
			if n.Kind != kindRegion && strings.Contains(gist(entry.Name), gist(children.text())) {
				children = withoutText(children)
			}
		}
		list = appendEntries(list, children)
	}
	return list
}

func withoutText(nodes Nodes) Nodes {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n.Kind == kindText })
}

func entryOf(n *Node) Entry {
	entry := Entry{
		Ref: n.Ref(), Role: n.Role, Name: n.Name, Value: n.Value, Modal: n.Modal, Type: n.Type, Placeholder: n.Placeholder,
		Hint: strings.Join(n.Hint, ": "), Item: n.Item, Options: n.Options, Scrolls: n.Extent.String(), URL: n.URL,
		Error: n.Error, Box: n.Box, Tag: n.Tag, Attrs: n.Attrs,
	}
	if n.States != nil {
		entry.States = *n.States
	}
	if n.Kind == kindHeading {
		entry.Level = n.Level
		if n.ID == 0 {
			entry.Name = spoken(n.Children)
		}
	}
	return entry
}

// spoken is the text of the nodes on one line, with the names of the controls among them.
func spoken(nodes Nodes) string {
	var text strings.Builder
	for n := range nodes.All() {
		text.WriteString(n.Text)
		if len(n.Children) == 0 {
			text.WriteString(n.Name)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// RenderDOM writes each control as its tag with its live attributes: <input e6 name="q" value="ada">.
func RenderDOM(c *Capture) *Document { return newDocument(c, appendTags(nil, c.Nodes, 0)) }

func appendTags(lines []Line, nodes Nodes, indent int) []Line {
	for _, n := range nodes {
		if n.Kind == kindNote {
			lines = append(lines, Line{Text: Note("%s", n.Text), Indent: indent})
		}
		if n.ID == 0 {
			continue
		}
		parts := []string{escape(n.Tag), n.Ref()}
		for _, name := range slices.Sorted(maps.Keys(n.Attrs)) {
			parts = append(parts, strings.TrimSuffix(name+"="+quote(shorten(n.Attrs[name], 300)), `=""`))
		}
		if n.Box != nil {
			parts = append(parts, n.Box.String())
		}
		text := "<" + strings.Join(parts, " ") + ">"
		if n.Name != "" {
			text += " " + quote(n.Name)
		}
		lines = appendTags(append(lines, Line{Text: text, Indent: indent}), n.Children, min(indent+1, maxIndent))
	}
	return lines
}
