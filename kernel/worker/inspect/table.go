package inspect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

const valuesColumn = "Values"

// A table is rows of printed cells under their headings.
type table struct {
	headings []string
	rows     []map[int]string // by column
}

// Table prints data as console.table does. Unless only is nil, it names the columns to show.
func (in *Inspector) Table(data *sobek.Object, only []string, options Options) string {
	cell := func(v sobek.Value) string {
		options.Depth, options.MaxArrayLength, options.BreakLength = 0, 3, Unlimited
		if o, ok := v.(*sobek.Object); ok && engine.KindOf(o) == engine.Plain && len(o.Keys()) > 2 {
			options.Depth = -1
		}
		return in.Inspect(v, options)
	}
	if kind := engine.KindOf(data); kind == engine.Map || kind == engine.Set {
		t := table{headings: []string{"(iteration index)", valuesColumn}}
		if kind == engine.Map {
			t.headings = slices.Insert(t.headings, 1, "Key")
		}
		for key, value := range engine.Entries(data) {
			t.rows = append(t.rows, map[int]string{0: strconv.Itoa(len(t.rows)), 1: cell(key), 2: cell(value)})
		}
		return t.draw()
	}
	t := table{headings: append([]string{"(index)"}, only...)}
	columns := map[string]int{}
	for i, name := range only {
		columns[name] = i + 1
	}
	primitives := map[int]string{}
	for index, item := range members(data) {
		in.poll()
		row := map[int]string{0: index}
		o, ok := item.(*sobek.Object)
		if !ok {
			primitives[len(t.rows)] = cell(item)
		}
		for name, value := range members(o) {
			if columns[name] == 0 && only == nil {
				columns[name], t.headings = len(t.headings), append(t.headings, name)
			}
			if columns[name] > 0 {
				row[columns[name]] = cell(value)
			}
		}
		t.rows = append(t.rows, row)
	}
	for i, text := range primitives {
		t.rows[i][len(t.headings)] = text
	}
	if len(primitives) > 0 {
		t.headings = append(t.headings, valuesColumn)
	}
	return t.draw()
}

// members yields the enumerable elements and named properties of o, which may be nil.
func members(o *sobek.Object) func(yield func(string, sobek.Value) bool) {
	return func(yield func(string, sobek.Value) bool) {
		if o == nil {
			return
		}
		for _, name := range o.Keys() {
			if !yield(name, o.Get(name)) {
				return
			}
		}
	}
}

func (t *table) draw() string {
	heading := map[int]string{}
	widths := make([]int, len(t.headings))
	rules := make([]string, len(t.headings))
	for column, name := range t.headings {
		heading[column] = escape(name, 0)
		widths[column] = width(heading[column])
		for _, row := range t.rows {
			widths[column] = max(widths[column], width(row[column]))
		}
		rules[column] = strings.Repeat("─", widths[column]+2)
	}
	line := func(row map[int]string) string {
		cells := make([]string, len(widths))
		for column, w := range widths {
			cells[column] = row[column] + strings.Repeat(" ", w-width(row[column]))
		}
		return "│ " + strings.Join(cells, " │ ") + " │"
	}
	lines := []string{"┌" + strings.Join(rules, "┬") + "┐", line(heading), "├" + strings.Join(rules, "┼") + "┤"}
	for _, row := range t.rows {
		lines = append(lines, line(row))
	}
	return strings.Join(append(lines, "└"+strings.Join(rules, "┴")+"┘"), "\n")
}
