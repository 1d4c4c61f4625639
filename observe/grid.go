package observe

import (
	"maps"
	"slices"
	"strconv"
)

// maxSlots bounds what spans can make of a small table.
const maxSlots = 4_000_000

// rowsOf returns the rows of a table, and not those of the tables inside it.
func rowsOf(table *Node) (rows Nodes) { return within(table.Children, kindRow) }

// within returns the outermost nodes of a kind, looking into no other table.
func within(nodes Nodes, kind Kind) (found Nodes) {
	for _, n := range nodes {
		if n.Kind == kind {
			found = append(found, n)
		} else if !isTable(n) {
			found = append(found, within(n.Children, kind)...)
		}
	}
	return found
}

func isTable(n *Node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

// layOut resolves spans: it returns the cell that covers each slot of each row, or nil where none does.
func layOut(rows Nodes) []Nodes {
	grid := make([]Nodes, len(rows))
	slots, stated := 0, statedColumns(rows)
	for y, row := range rows {
		x := 0
		for _, cell := range within(row.Children, kindCell) {
			if rank, ok := slices.BinarySearch(stated, cell.number("aria-colindex")); ok {
				x = max(x, rank)
			}
			for x < len(grid[y]) && grid[y][x] != nil {
				x++
			}
			width, height := max(cell.Columns, 1), min(max(cell.Rows, 1), len(rows)-y)
			if slots+(x+width)*height > maxSlots {
				width, height = 1, 1
			}
			for dy := range height {
				line := grid[y+dy]
				if missing := x + width - len(line); missing > 0 {
					line, slots = append(line, make(Nodes, missing)...), slots+missing
				}
				for dx := range width {
					line[x+dx] = cell
				}
				grid[y+dy] = line
			}
			x += width
		}
	}
	return grid
}

// statedColumns returns the column numbers in use, in order, if every cell states its own. A row may then leave cells out.
func statedColumns(rows Nodes) []int {
	used := map[int]bool{}
	for _, row := range rows {
		for _, cell := range within(row.Children, kindCell) {
			column := cell.number("aria-colindex")
			if column == 0 {
				return nil
			}
			used[column] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// number is the value of an attribute, or 0 if that is no number.
func (n *Node) number(attribute string) int {
	number, _ := strconv.Atoi(n.Attrs[attribute])
	return number
}
