package observe

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML writes a reading as markup: what is rendered, with frames and shadow roots in place, and no scripts or styles.
func HTML(c *Capture) (string, error) {
	root := &html.Node{Type: html.DocumentNode}
	appendMarkup(root, c.Nodes, nil)
	var text strings.Builder
	err := html.Render(&text, root)
	return text.String(), err
}

// appendMarkup builds the nodes as they are. mark, if set, gives an attribute for each element and each piece of text.
func appendMarkup(parent *html.Node, nodes Nodes, mark func(*Node) html.Attribute) {
	for _, n := range nodes {
		if n.Tag == "" {
			holder := parent
			if mark != nil && hasContent(n) {
				holder = element("span", mark(n))
				parent.AppendChild(holder)
			}
			holder.AppendChild(rawText(n.Text))
			continue
		}
		tag := n.Tag
		// The content of these would be written raw, where page text could become markup.
		if slices.Contains([]string{"iframe", "frame", "xmp", "plaintext", "noembed", "noframes"}, tag) || n.Frame != nil {
			tag = "div"
		}
		child := element(tag, attributes(n.Attrs, slices.Sorted(maps.Keys(n.Attrs))...)...)
		if n.Value != nil && (tag == "textarea" || tag == "select") {
			child.AppendChild(rawText(*n.Value))
		}
		if mark != nil {
			child.Attr = slices.Insert(child.Attr, 0, mark(n))
		}
		parent.AppendChild(child)
		if !isVoid(tag) {
			appendMarkup(child, n.Children, mark)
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
	appendMarkup(page, c.Nodes, func(n *Node) html.Attribute {
		all = append(all, n)
		return html.Attribute{Key: mark, Val: strconv.Itoa(len(all) - 1)}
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
	c.Nodes = keepChosen(c.Nodes, chosen)
}

func keepChosen(nodes Nodes, chosen map[*Node]bool) Nodes {
	// Readability drops every field, though one among chosen text is part of it.
	amongText := slices.ContainsFunc(nodes, func(n *Node) bool { return n.Kind == kindText && chosen[n] })
	return slices.DeleteFunc(nodes, func(n *Node) bool {
		if n.Kind == kindText {
			return !chosen[n] && hasContent(n)
		}
		n.Children = keepChosen(n.Children, chosen)
		holds := slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Tag != "" || chosen[child] })
		return !chosen[n] && !holds && (!amongText || fieldText(n) == "")
	})
}
