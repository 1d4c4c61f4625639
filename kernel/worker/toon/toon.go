// Package toon writes JSON as TOON (Token-Oriented Object Notation, version 4),
// with commas and two-space indentation. Objects become indented lines, and
// objects of one shape become rows under a header that names their fields once.
package toon

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Encode converts one JSON value, as JSON.stringify writes it, to TOON.
func Encode(jsonText []byte) (string, error) {
	root, err := read(jsontext.NewDecoder(bytes.NewReader(jsonText), jsontext.AllowInvalidUTF8(true)))
	if err != nil {
		return "", fmt.Errorf("toon: %w", err)
	}
	var w writer
	switch {
	case root.kind == primitive:
		return root.text, nil
	case root.kind == array && len(root.items) == 0:
		return "[]", nil
	case root.kind == array:
		w.array("", root, 0)
	case !w.keyedTable("", root, 0):
		w.fields(root, 0)
	}
	return strings.TrimSuffix(w.String(), "\n"), nil
}

type writer struct {
	strings.Builder
	// hyphen is set while a list item waits for its first line, whose last level
	// of indentation the hyphen replaces.
	hyphen bool
}

func (w *writer) line(depth int, text string) {
	if w.hyphen {
		w.hyphen = false
		depth, text = depth-1, "- "+text
	}
	w.WriteString(strings.Repeat("  ", depth))
	w.WriteString(text)
	w.WriteByte('\n')
}

func (w *writer) fields(n *node, depth int) {
	for i, value := range n.items {
		key := n.keys[i]
		switch {
		case value.kind == primitive:
			w.line(depth, key+": "+value.text)
		case value.kind == array && len(value.items) == 0:
			w.line(depth, key+": []")
		case value.kind == array:
			w.array(key, value, depth)
		case !w.keyedTable(key, value, depth):
			w.line(depth, key+":")
			w.fields(value, depth+1)
		}
	}
}

func (w *writer) array(key string, n *node, depth int) {
	header := fmt.Sprintf("%s[%d]", key, len(n.items))
	names, rows := table(n.items)
	if rows == nil {
		w.list(header, n, depth)
		return
	}
	w.line(depth, header+names+":")
	for _, row := range rows {
		w.line(depth+1, strings.Join(row, ","))
	}
}

// keyedTable writes an object of two or more like objects, if n is one.
func (w *writer) keyedTable(key string, n *node, depth int) bool {
	names, rows := table(n.items)
	if len(rows) < 2 {
		return false
	}
	w.line(depth, fmt.Sprintf("%s[%d:]%s:", key, len(rows), names))
	for i, row := range rows {
		w.line(depth+1, n.keys[i]+": "+strings.Join(row, ","))
	}
	return true
}

func (w *writer) list(header string, n *node, depth int) {
	if cells, ok := primitives(n.items); ok && len(cells) > 0 {
		w.line(depth, header+": "+strings.Join(cells, ","))
		return
	}
	w.line(depth, header+":")
	for _, item := range n.items {
		switch {
		case item.kind == primitive:
			w.line(depth+1, "- "+item.text)
		case item.kind == array:
			w.list(fmt.Sprintf("- [%d]", len(item.items)), item, depth+1)
		case len(item.items) == 0:
			w.line(depth+1, "-")
		default:
			w.hyphen = true
			w.fields(item, depth+2)
		}
	}
}

func primitives(nodes []*node) (cells []string, ok bool) {
	for _, n := range nodes {
		if n.kind != primitive {
			return nil, false
		}
		cells = append(cells, n.text)
	}
	return cells, true
}

// table lays out objects that have the same keys and hold only primitives or,
// column by column, such objects. Otherwise rows is nil.
func table(objects []*node) (names string, rows [][]string) {
	var header strings.Builder
	rows = make([][]string, len(objects))
	if len(objects) == 0 || !addColumns(objects, &header, rows) {
		return "", nil
	}
	return header.String(), rows
}

func addColumns(objects []*node, header *strings.Builder, rows [][]string) bool {
	keys := objects[0].keys
	for _, n := range objects {
		if len(n.keys) == 0 || len(n.keys) != len(keys) {
			return false
		}
	}
	column := make([]*node, len(objects))
	separator := "{"
	for position, key := range keys {
		for i, n := range objects {
			if column[i] = n.field(key, position); column[i] == nil {
				return false
			}
		}
		header.WriteString(separator + key)
		separator = ","
		cells, flat := primitives(column)
		if !flat && !addColumns(column, header, rows) {
			return false
		}
		for i, cell := range cells {
			rows[i] = append(rows[i], cell)
		}
	}
	header.WriteByte('}')
	return true
}
