package observe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tickTag stands for a checkbox, whose brackets the converter must not escape.
const tickTag = "tabrepl-tick"

// Markdown writes a reading as Markdown.
func Markdown(c *Capture) (string, error) {
	convert := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip), commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	))
	convert.Register.RendererFor(tickTag, converter.TagTypeInline, func(_ converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
		_, _ = w.WriteString(n.Attr[0].Val)
		return converter.RenderSuccess
	}, converter.PriorityStandard)
	root := element("body")
	simplify(root, c.Nodes, surroundings{})
	text, err := convert.ConvertNode(root)
	return string(text), err
}

type surroundings struct {
	// oneLine is set in a cell or a link, where Markdown has no blocks.
	oneLine, inCell bool
	// struck is set under a line that is already drawn.
	struck bool
	// link is the address of a card, which goes on its heading.
	link string
}

// simplify builds HTML whose tags say how the page is really laid out, in the few that Markdown has.
func simplify(parent *html.Node, nodes Nodes, in surroundings) {
	for _, n := range nodes {
		switch {
		case n.Kind == kindText:
			appendText(parent, n.Text)
		case n.Value != nil:
			appendText(parent, " "+*n.Value+" ")
		case isTable(n) && !in.oneLine:
			simplifyTable(parent, n)
		case n.Language != nil && !in.oneLine:
			code := element("pre", html.Attribute{Key: "class", Val: "language-" + *n.Language})
			code.AppendChild(rawText(plainText(Nodes{n})))
			parent.AppendChild(code)
		case n.Tag == "img" && n.Attrs["alt"] == "": // decoration
		default:
			simplifyElement(parent, n, in)
		}
	}
}

func simplifyElement(parent *html.Node, n *Node, in surroundings) {
	if tick := fieldText(n); tick != "" {
		box := element(tickTag, html.Attribute{Key: "text", Val: tick})
		appendText(box, "x") // keeps the spaces around it
		parent.AppendChild(box)
		appendText(parent, " ")
	}
	tag, attrs := markdownTag(n, in), attributes(n.Attrs, "href", "src", "alt", "start")
	if tag == "ol" {
		simplifyOrdered(parent, n, in)
		return
	}
	if tag == "a" && !in.oneLine && n.Children.any(func(inner *Node) bool { return inner.Level > 0 }) {
		tag, in.link = "div", n.Attrs["href"]
	}
	spaced := n.Padded || n.Block && in.oneLine
	if in.inCell && n.Role == "listitem" && parent.LastChild != nil && strings.TrimSpace(parent.LastChild.Data) != "" {
		parent.AppendChild(element("br"))
	} else if spaced {
		appendText(parent, " ")
	}
	holder := parent
	nest := func(tag string, attrs ...html.Attribute) {
		holder.AppendChild(element(tag, attrs...))
		holder = holder.LastChild
	}
	if n.Block && !in.oneLine && slices.Contains(inlineTags(), tag) {
		nest("div")
	}
	if tag != "" {
		nest(tag, attrs...)
	}
	if n.Level > 0 && in.link != "" {
		nest("a", html.Attribute{Key: "href", Val: in.link})
	}
	if n.Struck && !in.struck && !n.Children.any(func(inner *Node) bool { return inner.Block || inner.Padded && !inner.Struck }) {
		nest("del")
		in.struck = true
	}
	in.oneLine = in.oneLine || tag == "a"
	for _, child := range n.Children {
		if n.Struck && !in.struck && child.Kind == kindText && hasContent(child) {
			child = &Node{Struck: true, Children: Nodes{child}}
		}
		simplify(holder, Nodes{child}, in)
	}
	if spaced && (!in.inCell || n.Role != "listitem") {
		appendText(parent, " ")
	}
}

// simplifyOrdered starts a list wherever an item's number does not follow from the last, as Markdown only counts up.
func simplifyOrdered(parent *html.Node, n *Node, in surroundings) {
	list := element("ol", attributes(n.Attrs, "start")...)
	parent.AppendChild(list)
	var last *int
	for _, child := range n.Children {
		if number := child.Ordinal; number != nil {
			if last != nil && *number != *last+1 {
				list = element("ol")
				parent.AppendChild(list)
			}
			if last == nil || list.FirstChild == nil {
				list.Attr = []html.Attribute{{Key: "start", Val: strconv.Itoa(*number)}}
			}
			last = number
			// The converter may leave out an item with no text, so what follows one starts afresh.
			if !child.Children.any(hasContent) {
				last = new(*number - 1)
			}
		}
		simplify(list, Nodes{child}, in)
	}
}

func inlineTags() []string {
	return []string{"a", "img", "br", "b", "strong", "i", "em", "code", "kbd", "samp", "tt"}
}

// markdownTag returns the tag that stands for the node, or "" if only its content matters.
func markdownTag(n *Node, in surroundings) string {
	switch {
	case n.Tag == "a" && strings.HasPrefix(n.Attrs["href"], "javascript:"):
	case in.inCell && n.Tag != "a" && strings.Contains(n.Children.text(), "|"): // in code it would not be escaped
	case slices.Contains(inlineTags(), n.Tag):
		return n.Tag
	case in.oneLine:
	case n.Level > 0:
		return "h" + strconv.Itoa(n.Level)
	case slices.Contains([]string{"p", "ul", "ol", "li", "blockquote", "hr"}, n.Tag):
		return n.Tag
	case n.Role == "list":
		return "ul"
	case n.Role == "listitem":
		return "li"
	}
	if (n.Block || n.Frame != nil) && !in.oneLine {
		return "div"
	}
	return ""
}

// simplifyTable builds a table with one header row and no spans.
func simplifyTable(parent *html.Node, n *Node) {
	t := readTable(n)
	if len(t.head)+len(t.body) == 0 {
		simplifyElement(parent, n, surroundings{})
		return
	}
	simplify(parent, outsideRows(n.Children), surroundings{})
	out := element("table")
	for y, row := range slices.Concat(t.head, t.body) {
		line := element("tr")
		for x := range t.width {
			cell := element("td")
			if y == 0 && len(t.head) > 0 {
				cell = element("th")
			}
			// A span across is written once. One down is repeated, so that each row stands alone.
			if x < len(row) && row[x] != nil && (x == 0 || row[x] != row[x-1]) {
				simplify(cell, row[x].Children, surroundings{oneLine: true, inCell: true})
			}
			line.AppendChild(cell)
		}
		out.AppendChild(line)
	}
	parent.AppendChild(out)
}

// outsideRows returns what a table holds besides its rows, such as a caption.
func outsideRows(nodes Nodes) (rest Nodes) {
	for _, n := range nodes {
		if n.Children.any(func(inner *Node) bool { return inner.Kind == kindRow }) && n.Kind != kindRow {
			rest = append(rest, outsideRows(n.Children)...)
		} else if n.Kind != kindRow {
			rest = append(rest, n)
		}
	}
	return rest
}

func element(tag string, attrs ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag)), Attr: attrs}
}

func attributes(attrs map[string]string, names ...string) (list []html.Attribute) {
	for _, name := range names {
		if value, ok := attrs[name]; ok {
			list = append(list, html.Attribute{Key: name, Val: value})
		}
	}
	return list
}

func rawText(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// appendText adds text whose newlines are real ones.
func appendText(parent *html.Node, text string) {
	for line := range strings.Lines(text) {
		line, breaks := strings.CutSuffix(line, "\n")
		parent.AppendChild(rawText(line))
		if breaks {
			parent.AppendChild(element("br"))
		}
	}
}
