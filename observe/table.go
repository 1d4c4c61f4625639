package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Table is a table of a reading, with its spans resolved.
type Table struct {
	Node       *Node
	head, body []Nodes
	width      int
	joined     bool
	spaced     bool
}

// Tables returns the outermost tables of a reading. A table of headers alone is joined to the
// headerless one after it, as that is how pages keep headers in sight.
func Tables(c *Capture) (tables []*Table) {
	var visit func(Nodes)
	visit = func(nodes Nodes) {
		for _, n := range nodes {
			if !isTable(n) {
				visit(n.Children)
				continue
			}
			t := readTable(n)
			if t.width == 0 && n.Children.any(isTable) {
				visit(n.Children)
			} else if last := len(tables) - 1; last >= 0 && len(tables[last].body) == 0 && len(t.head) == 0 {
				tables[last].body, tables[last].width, tables[last].joined = t.body, max(t.width, tables[last].width), true
				tables[last].spaced = t.spaced
			} else {
				tables = append(tables, t)
			}
		}
	}
	visit(c.Nodes)
	return tables
}

func readTable(n *Node) *Table {
	t := &Table{Node: n, spaced: n.Spacer}
	rows := joinParts(rowsOf(n))
	if headers := looseHeaders(n.Children); len(headers) > 0 {
		rows = slices.Insert(rows, 0, &Node{Kind: kindRow, Children: headers})
	}
	for y, row := range layOut(rows) {
		if rows[y].Flat && !rows[y].Children.any(isWords) { // it measures the columns, or holds details that are folded away
			continue
		}
		t.width = max(t.width, len(row))
		if len(t.body) == 0 && isHeader(row) {
			t.head = append(t.head, row)
		} else if len(row) > 0 {
			t.body = append(t.body, row)
		}
	}
	return t
}

// looseHeaders returns the column headers that are in no row.
func looseHeaders(nodes Nodes) (found Nodes) {
	for _, n := range nodes {
		if n.Role == "columnheader" {
			found = append(found, n)
		} else if n.Kind != kindRow && !isTable(n) {
			found = append(found, looseHeaders(n.Children)...)
		}
	}
	return found
}

// joinParts puts a grid's rows in their stated order, and joins those that it draws in several
// parts, as it does for frozen columns.
func joinParts(rows Nodes) Nodes {
	if slices.ContainsFunc(rows, func(row *Node) bool { return row.number("aria-rowindex") == 0 }) {
		return rows
	}
	byIndex := func(attribute string) func(a, b *Node) int {
		return func(a, b *Node) int { return cmp.Compare(a.number(attribute), b.number(attribute)) }
	}
	var joined Nodes
	for _, row := range slices.SortedStableFunc(slices.Values(rows), byIndex("aria-rowindex")) {
		if len(joined) == 0 || byIndex("aria-rowindex")(joined[len(joined)-1], row) != 0 {
			joined = append(joined, &Node{Kind: kindRow, Attrs: row.Attrs})
		}
		last := joined[len(joined)-1]
		last.Children = append(last.Children, within(row.Children, kindCell)...)
		slices.SortStableFunc(last.Children, byIndex("aria-colindex"))
		last.Children = withoutCopies(last.Children)
	}
	return joined
}

// withoutCopies keeps, of the cells that state one column, the first that says something.
func withoutCopies(cells Nodes) (kept Nodes) {
	for _, cell := range cells {
		last, column := len(kept)-1, cell.number("aria-colindex")
		if last < 0 || column == 0 || kept[last].number("aria-colindex") != column {
			kept = append(kept, cell)
		} else if cellText(kept[last]) == "" {
			kept[last] = cell
		}
	}
	return kept
}

func isHeader(row Nodes) bool {
	header := func(cell *Node) bool { return cell != nil && cell.Role == "columnheader" }
	return slices.ContainsFunc(row, header) && !slices.ContainsFunc(row, func(cell *Node) bool { return !header(cell) && cellText(cell) != "" })
}

// cellText is the string that a cell shows. One that shows only pictures gives their alternative text, or the name of its icon.
func cellText(cell *Node) string {
	if cell == nil {
		return ""
	}
	if text := strings.TrimSpace(plainText(cell.Children)); text != "" {
		return text
	}
	var alts []string
	for n := range cell.Children.All() {
		if alt := n.Attrs["alt"]; alt != "" {
			alts = append(alts, alt)
		}
	}
	if alts == nil && len(cell.Hint) == 2 {
		return cell.Hint[1]
	}
	return strings.Join(alts, " ")
}

// headerText leaves out what has been put into a filter beside the column's name.
func headerText(cell *Node) string {
	if cell == nil {
		return ""
	}
	w := textWriter{skipsFields: true}
	w.nodes(cell.Children)
	return cmp.Or(strings.TrimSpace(w.text.String()), cellText(cell))
}

// Headers returns a distinct key for each column. Stacked headers are joined by " / ", an empty
// one is "column 3", and a repeated one is "Name 2".
func (t *Table) Headers() []string {
	headers := make([]string, t.width)
	taken := map[string]bool{}
	for x := range headers {
		var parts []string
		for y, row := range t.head {
			// A header across the whole table, above others, is its title.
			if x < len(row) && (y == len(t.head)-1 || t.width == 1 || len(row) < t.width || row[0] != row[t.width-1]) {
				parts = append(parts, strings.Join(strings.Fields(headerText(row[x])), " "))
			}
		}
		parts = slices.Compact(slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "[ ]" || part == "[x]" }))
		headers[x] = cmp.Or(strings.Join(parts, " / "), fmt.Sprintf("column %d", x+1))
	}
	own := slices.Clone(headers)
	for x, header := range own {
		for n := 2; taken[headers[x]] || headers[x] != header && slices.Contains(own, headers[x]); n++ {
			headers[x] = fmt.Sprintf("%s %d", header, n)
		}
		taken[headers[x]] = true
	}
	return headers
}

// Rows returns the body. Header rows that are repeated inside it are left out.
func (t *Table) Rows() []Row {
	headers, rows := t.Headers(), []Row{}
	texts := func(cells Nodes) []string {
		list := make([]string, t.width)
		for x, cell := range cells {
			list[x] = cellText(cell)
		}
		return list
	}
	for _, cells := range t.body {
		row := Row{headers, texts(cells)}
		repeats := isHeader(cells) && slices.ContainsFunc(t.head, func(head Nodes) bool { return slices.Equal(texts(head), row.cells) })
		// A virtualised table pads itself with rows of one empty cell.
		spacer := t.width > 1 && cells[0] == cells[len(cells)-1] && row.cells[0] == ""
		if !repeats && !spacer {
			rows = append(rows, row)
		}
	}
	return rows
}

// IsOnePiece reports whether Node holds all of the table.
func (t *Table) IsOnePiece() bool { return !t.joined }

// String describes the table in one line, by its ref and its headers.
func (t *Table) String() string {
	return label(t.Node, t.Node.Name) + " " + counted(float64(len(t.body)), "row") + " of " + quote(shorten(strings.Join(t.Headers(), ", "), 80))
}

// Missing returns how many more rows the table says that it has than the page has rendered.
func (t *Table) Missing() int {
	return max(0, t.Node.number("aria-rowcount")-len(t.head)-len(t.body))
}

// MissingColumns is Missing for columns.
func (t *Table) MissingColumns() int { return max(0, t.Node.number("aria-colcount")-t.width) }

// IsPartial reports whether the page has rendered only some of the table, by its own count or by the room kept for the rest.
func (t *Table) IsPartial() bool {
	return t.Missing() > 0 || t.MissingColumns() > 0 || t.spaced || t.Node.number("aria-rowcount") < 0
}

// Row is an object whose keys are the headers, in the order of the columns.
type Row struct{ headers, cells []string }

// MarshalJSONTo implements json.MarshalerTo.
func (r Row) MarshalJSONTo(out *jsontext.Encoder) error {
	tokens := []jsontext.Token{jsontext.BeginObject}
	for x, header := range r.headers {
		tokens = append(tokens, jsontext.String(header), jsontext.String(r.cells[x]))
	}
	for _, token := range append(tokens, jsontext.EndObject) {
		if err := out.WriteToken(token); err != nil {
			return err
		}
	}
	return nil
}
