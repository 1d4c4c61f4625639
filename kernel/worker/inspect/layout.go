package inspect

import (
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mattn/go-runewidth"
)

// layOut joins the entries of an object: on one line if they are few and shallow enough, else one to a line.
func (p *printer) layOut(entries []string, s shape, opening, closing string, level int) string {
	if s.base != "" {
		opening = s.base + " " + opening
	}
	lines := entries
	const fewest = 7
	if s.list && p.Compact > 0 && p.Compact != Unlimited && len(entries) >= fewest {
		lines = p.columns(entries, s.numbers)
	}
	if len(lines) == len(entries) && p.deepest-level < p.Compact && p.fits(entries, opening) {
		return opening + " " + strings.Join(entries, ", ") + " " + closing
	}
	margin := "\n" + strings.Repeat(" ", p.indent)
	return opening + margin + "  " + strings.Join(lines, ","+margin+"  ") + margin + closing
}

func (p *printer) fits(entries []string, opening string) bool {
	const slack = 10
	length := 2*len(entries) + p.indent + len(withoutColor(opening)) + slack
	for _, entry := range entries {
		if length > p.BreakLength || strings.Contains(entry, "\n") {
			return false
		}
		for _, r := range withoutColor(entry) {
			length += utf16.RuneLen(r)
		}
	}
	return length <= p.BreakLength && !strings.Contains(opening, "\n")
}

// columns sets many short entries in rows, so that a long list makes a block about as wide as it is high.
func (p *printer) columns(entries []string, alignRight bool) []string {
	const separator, maxColumns, characterAspect = len(", "), 15, 2.5
	items, trailer := entries, []string(nil)
	if last := len(entries) - 1; len(entries) > p.MaxArrayLength {
		items, trailer = entries[:last], entries[last:]
	}
	if len(items) == 0 {
		return entries
	}
	widths, total := make([]int, len(items)), 0
	for i, item := range items {
		widths[i] = width(item)
		total += widths[i] + separator
	}
	widest := slices.Max(widths) + separator
	if 3*widest+p.indent >= p.BreakLength || total <= 5*widest && widest > 6+separator {
		return entries
	}
	unevenness := math.Sqrt(float64(widest) - float64(total)/float64(len(entries)))
	typical := max(float64(widest)-3-unevenness, 1)
	square := int(math.Round(math.Sqrt(characterAspect*typical*float64(len(items))) / typical))
	perRow := min(square, (p.BreakLength-p.indent)/widest, 4*p.Compact, maxColumns)
	if perRow <= 1 {
		return entries
	}
	columnWidths := make([]int, perRow)
	for i, w := range widths {
		columnWidths[i%perRow] = max(columnWidths[i%perRow], w)
	}
	var rows []string
	for start := 0; start < len(items); start += perRow {
		var row strings.Builder
		cells := items[start:min(start+perRow, len(items))]
		for i, item := range cells {
			padding := strings.Repeat(" ", columnWidths[i]-widths[start+i])
			if alignRight {
				item, padding = padding+item, ""
			}
			if row.WriteString(item); i < len(cells)-1 {
				row.WriteString(", " + padding)
			}
		}
		rows = append(rows, row.String())
	}
	return append(rows, trailer...)
}

// width is the number of terminal cells that text takes.
func width(text string) int { return runewidth.StringWidth(withoutColor(text)) }

func withoutColor(text string) string {
	plain, rest, found := strings.Cut(text, "\x1b[")
	if !found {
		return text
	}
	var out strings.Builder
	for out.WriteString(plain); found; out.WriteString(plain) {
		_, rest, _ = strings.Cut(rest, "m")
		plain, rest, found = strings.Cut(rest, "\x1b[")
	}
	return out.String()
}
