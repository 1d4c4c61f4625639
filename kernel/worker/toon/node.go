package toon

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

type kind int

const (
	primitive kind = iota
	array
	object
)

// A node is a JSON value whose keys and primitives are already spelled as TOON.
type node struct {
	kind  kind
	text  string
	keys  []string
	items []*node
	byKey map[string]*node
}

// field finds a key, which is usually at the same position as in the row above.
func (n *node) field(key string, position int) *node {
	if n.keys[position] == key {
		return n.items[position]
	}
	if n.byKey == nil {
		n.byKey = make(map[string]*node, len(n.keys))
		for i, k := range n.keys {
			n.byKey[k] = n.items[i]
		}
	}
	return n.byKey[key]
}

func read(d *jsontext.Decoder) (*node, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &node{kind: array}
	switch token.Kind() {
	case '"':
		return &node{text: spellString(token.String())}, nil
	case '{':
		n.kind = object
	case '[':
	default:
		return &node{text: token.String()}, nil
	}
	for d.PeekKind() != ']' && d.PeekKind() != '}' {
		if n.kind == object {
			if token, err = d.ReadToken(); err != nil {
				return nil, err
			}
			n.keys = append(n.keys, spellKey(token.String()))
		}
		item, err := read(d)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	_, err = d.ReadToken()
	return n, err
}

var (
	bareKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w.]*$`) })
	literal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(true|false|null|[+-]?\d+(\.\d+)?([eE][+-]?\d+)?)$`)
	})
)

func spellKey(key string) string {
	if bareKey().MatchString(key) {
		return key
	}
	return quote(key)
}

func spellString(s string) string {
	if s == "" || strings.ContainsAny(s[:1], "-# ") || strings.HasSuffix(s, " ") || strings.ContainsAny(s, `,:"\[]{}`) ||
		strings.ContainsFunc(s, unicode.IsControl) || literal().MatchString(s) {
		return quote(s)
	}
	return s
}

func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		if i := strings.IndexRune("\\\"\n\r\t", r); i >= 0 {
			b.Write([]byte{'\\', `\"nrt`[i]})
		} else if unicode.IsControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
