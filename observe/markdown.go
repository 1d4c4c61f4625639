package observe

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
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

type surroundings struct{ inCell, inPre bool }

// simplify builds HTML whose tags say how the page is really laid out, in the few that Markdown has.
func simplify(parent *html.Node, nodes Nodes, in surroundings) {
	for _, n := range nodes {
		switch {
		case n.Kind == kindText:
			appendText(parent, n.Text, in.inPre)
		case n.Value != nil:
			appendText(parent, " "+*n.Value+" ", in.inPre)
		case isTable(n) && !in.inCell:
			simplifyTable(parent, n)
		case n.Tag == "img" && n.Attrs["alt"] == "": // decoration
		default:
			simplifyElement(parent, n, in)
		}
	}
}

func simplifyElement(parent *html.Node, n *Node, in surroundings) {
	if tick := fieldText(n); tick != "" {
		box := element(tickTag, html.Attribute{Key: "text", Val: tick})
		appendText(box, "x", false) // keeps the spaces around it
		parent.AppendChild(box)
		appendText(parent, " ", false)
	}
	tag := markdownTag(n, in)
	spaced := n.Padded || n.Block && in.inCell
	if spaced {
		appendText(parent, " ", false)
	}
	holder := parent
	if n.Block && !in.inCell && slices.Contains(inlineTags(), tag) {
		holder = element("div")
		parent.AppendChild(holder)
	}
	if tag != "" {
		child := element(tag, attributes(n.Attrs, "href", "src", "alt", "start", "class")...)
		holder.AppendChild(child)
		holder = child
	}
	in.inPre = in.inPre || tag == "pre"
	simplify(holder, n.Children, in)
	if spaced {
		appendText(parent, " ", false)
	}
}

func inlineTags() []string {
	return []string{"a", "img", "br", "b", "strong", "i", "em", "code", "kbd", "samp", "tt", "s", "del", "strike"}
}

// markdownTag returns the tag that stands for the node, or "" if only its content matters.
func markdownTag(n *Node, in surroundings) string {
	switch {
	case n.Tag == "a" && strings.HasPrefix(n.Attrs["href"], "javascript:"):
	case slices.Contains(inlineTags(), n.Tag):
		return n.Tag
	case in.inCell:
		return ""
	case n.Level > 0:
		return "h" + strconv.Itoa(n.Level)
	case slices.Contains([]string{"p", "ul", "ol", "li", "pre", "blockquote", "hr"}, n.Tag):
		return n.Tag
	}
	if (n.Block || n.Frame != nil) && !in.inCell {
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
				simplify(cell, row[x].Children, surroundings{inCell: true})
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

// appendText adds text whose newlines are real ones.
func appendText(parent *html.Node, text string, inPre bool) {
	if inPre {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		return
	}
	for line := range strings.Lines(text) {
		line, breaks := strings.CutSuffix(line, "\n")
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: line})
		if breaks {
			parent.AppendChild(element("br"))
		}
	}
}

// HTML writes a reading as markup: what is rendered, with frames and shadow roots in place, and no scripts or styles.
func HTML(c *Capture) (string, error) {
	root := &html.Node{Type: html.DocumentNode}
	appendMarkup(root, c.Nodes, nil)
	var text strings.Builder
	err := html.Render(&text, root)
	return text.String(), err
}

// appendMarkup builds the nodes as they are. visit, if set, sees each element and what was built for it.
func appendMarkup(parent *html.Node, nodes Nodes, visit func(*Node, *html.Node)) {
	for _, n := range nodes {
		if n.Tag == "" {
			appendText(parent, n.Text, true)
			continue
		}
		tag := n.Tag
		// The content of these would be written raw, where page text could become markup.
		if slices.Contains([]string{"iframe", "frame", "xmp", "plaintext", "noembed", "noframes"}, tag) || n.Frame != nil {
			tag = "div"
		}
		child := element(tag, attributes(n.Attrs, slices.Sorted(maps.Keys(n.Attrs))...)...)
		if n.Value != nil && (tag == "textarea" || tag == "select") {
			appendText(child, *n.Value, true)
		}
		if visit != nil {
			visit(n, child)
		}
		parent.AppendChild(child)
		if !isVoid(tag) {
			appendMarkup(child, n.Children, visit)
		}
	}
}

func isVoid(tag string) bool {
	return slices.Contains(strings.Fields("area base br col embed hr img input keygen link meta param source track wbr"), tag)
}

// KeepArticle cuts a reading down to its main content, under its first heading. A page with none is left whole.
func KeepArticle(c *Capture) {
	const mark = "data-tabrepl"
	var all Nodes
	page := element("html")
	appendMarkup(page, c.Nodes, func(n *Node, built *html.Node) {
		built.Attr = append(built.Attr, html.Attribute{Key: mark, Val: strconv.Itoa(len(all))})
		all = append(all, n)
	})
	if page.FirstChild != nil {
		page.FirstChild.Data, page.FirstChild.DataAtom = "body", atom.Body
	}
	root := &html.Node{Type: html.DocumentNode}
	root.AppendChild(page)
	address, _ := url.Parse(c.URL)
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(root, address)
	if err != nil || article.Node == nil {
		return
	}
	// Readability only chooses. The nodes stay ours, with what we know of their layout and values.
	chosen := map[*Node]bool{}
	for built := range article.Node.Descendants() {
		if i := slices.IndexFunc(built.Attr, func(a html.Attribute) bool { return a.Key == mark }); i >= 0 {
			index, _ := strconv.Atoi(built.Attr[i].Val)
			chosen[all[index]] = true
		}
	}
	if len(chosen) == 0 {
		return
	}
	if i := slices.IndexFunc(all, func(n *Node) bool { return n.Level == 1 }); i >= 0 {
		for n := range all[i : i+1].All() {
			chosen[n] = true
		}
	}
	c.Nodes = keepChosen(c.Nodes, chosen, false)
}

func keepChosen(nodes Nodes, chosen map[*Node]bool, inChosen bool) (kept Nodes) {
	for _, n := range nodes {
		switch {
		case chosen[n]:
			n.Children = keepChosen(n.Children, chosen, true)
			kept = append(kept, n)
		case inChosen && !n.Block:
			kept = append(kept, n)
		default:
			if n.Children = keepChosen(n.Children, chosen, false); len(n.Children) > 0 {
				kept = append(kept, n)
			}
		}
	}
	return kept
}
