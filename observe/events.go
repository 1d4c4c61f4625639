package observe

import (
	"errors"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errBadEvent = errors.New("the capture is not well formed")

// UnmarshalJSONFrom builds the tree from the flat events of page/walker.js.
func (nodes *Nodes) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	open := Nodes{{}}
	for in.PeekKind() != ']' {
		node, err := readEvent(in)
		parent := open[len(open)-1]
		switch {
		case err != nil:
			return err
		case node == nil && len(open) == 1:
			return errBadEvent
		case node == nil:
			open = open[:len(open)-1]
		case node.Kind == kindText:
			parent.Children = append(parent.Children, node)
		default:
			parent.Children, open = append(parent.Children, node), append(open, node)
		}
	}
	*nodes = open[0].Children
	_, err := in.ReadToken()
	return err
}

// readEvent returns a text, a node that opens, or nil where one closes. page/shorthand.js has the short forms.
func readEvent(in *jsontext.Decoder) (*Node, error) {
	if in.PeekKind() == '{' {
		return readNode(in)
	}
	token, err := in.ReadToken()
	switch {
	case err != nil:
		return nil, err
	case token.Kind() == '"':
		return textNode(Sanitize(token.String())), nil
	case token.Kind() == '[':
		return readLink(in)
	}
	switch token.String() {
	case "0":
		return nil, nil
	case "1":
		return &Node{Kind: kindItem, Role: "listitem"}, nil
	case "2":
		return &Node{Kind: kindRow, Role: "row"}, nil
	case "3":
		return &Node{Kind: kindCell, Role: "cell"}, nil
	}
	return nil, errBadEvent
}

func readNode(in *jsontext.Decoder) (*Node, error) {
	node := &Node{}
	if err := json.UnmarshalDecode(in, node); err != nil {
		return nil, err
	}
	node.rewrite(Sanitize)
	node.Tag = Sanitize(node.Tag)
	maps.DeleteFunc(node.Attrs, func(name, _ string) bool { return !isPlainName(name) })
	return node, nil
}

func readLink(in *jsontext.Decoder) (*Node, error) {
	link := &Node{Kind: kindControl, Role: "link"}
	if err := errors.Join(json.UnmarshalDecode(in, &link.ID), json.UnmarshalDecode(in, &link.Name)); err != nil {
		return nil, err
	}
	link.Name = Sanitize(link.Name)
	_, err := in.ReadToken()
	return link, err
}
