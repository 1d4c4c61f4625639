package observe

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// contextAtoms is how much of a long line stands at its start and on each side of a change.
	contextAtoms = 4
	shortLine    = 100
	// Past this many lines removed in one place, the rest are only counted.
	shownRemovals = 6
)

// Diff writes what changed between two observations of one document, or "" if nothing did.
// "+" is new, "-" is gone, "~" is a control in a new state, and "@" says where.
func Diff(before, after *Document) string {
	w := &diffWriter{}
	shifted := offset(before.Beyond, "left") != offset(after.Beyond, "left")
	if before.Page != after.Page || shifted || offset(before.Beyond, "above") != offset(after.Beyond, "above") {
		w.lines = append(w.lines, after.header())
	}
	all := changes(texts(before.Lines), texts(after.Lines))
	for _, change := range splitLabels(all, before.Lines, after.Lines) {
		removed, added := before.Lines[change.Start:change.End], after.Lines[change.ReplStart:change.ReplEnd]
		var previous, next Line
		if change.ReplStart > 0 {
			previous = after.Lines[change.ReplStart-1]
		}
		if change.ReplEnd < len(after.Lines) {
			next = after.Lines[change.ReplEnd]
		}
		shifted = shifted || len(removed) == 1 && len(added) == 1 && offset(removed[0].Text, "left") != offset(added[0].Text, "left")
		// What is pushed or scrolled over the edge is not gone from the page, for all we know.
		scrolledOff := len(added) == 0 && (shifted || next.Top || previous.Bottom)
		if len(w.lines)+len(all) > 1 && (scrolledOff || leftTheView(removed, added)) {
			w.lines = append(w.lines, Note("%s no longer in view", counted(float64(len(removed)), "line")))
			continue
		}
		if len(removed) > 0 && len(added) > 0 && !isBare(added[0].Text) {
			previous = Line{}
		}
		w.change(removed, added, previous.Text)
	}
	return strings.Join(w.lines, "\n")
}

type diffWriter struct {
	lines []string
	place string // the latest that was told
}

// change writes one run of changed lines. previous is the line before it, if that is needed to place it.
func (w *diffWriter) change(removed, added []Line, previous string) {
	gone, indent := 0, math.MaxInt
	// The place is told again where the run leaves a region. What lies in a new region is indented under it.
	write := func(at Line, lines ...string) {
		if at.Indent < indent {
			indent = at.Indent
			w.tellPlace(at, previous)
		}
		w.lines, previous = append(w.lines, lines...), ""
	}
	for len(removed) > 0 || len(added) > 0 {
		match := -1
		if len(removed) > 0 {
			match = slices.IndexFunc(added[:min(len(added), 8)], func(line Line) bool { return areAlike(removed[0].Text, line.Text) })
		}
		switch {
		case match == 0:
			if edit, byRef := describeEdit(removed[0].Text, added[0].Text); byRef {
				w.lines, previous, indent = append(w.lines, edit...), "", math.MaxInt
			} else {
				write(added[0], edit...)
			}
			removed, added = removed[1:], added[1:]
		case match < 0 && len(removed) > 0:
			if gone++; gone <= shownRemovals {
				write(removed[0], "- "+head(removed[0].Text, 20))
			}
			removed = removed[1:]
		default:
			write(added[0], "+ "+strings.Repeat(" ", max(0, added[0].Indent-indent))+added[0].Text)
			added = added[1:]
		}
	}
	if gone > shownRemovals {
		w.lines = append(w.lines, Note("%s gone", counted(float64(gone-shownRemovals), "more line")))
	}
}

func (w *diffWriter) tellPlace(at Line, previous string) {
	if place := placeOf(at); place != w.place {
		w.lines, w.place = append(w.lines, "@ "+cmp.Or(place, "page")), place
	}
	if !strings.HasSuffix(w.place, previous) && !strings.HasSuffix(previous, "]:") {
		w.lines = append(w.lines, "  "+head(previous, 2*contextAtoms))
	}
}

// splitLabels parts the new label of a region, which says how far it has scrolled, from the change to its first lines.
func splitLabels(all []lcs.Diff, before, after []Line) (split []lcs.Diff) {
	for _, d := range all {
		if d.Start < d.End && d.ReplStart < d.ReplEnd && d.End-d.Start+d.ReplEnd-d.ReplStart > 2 {
			was, now := before[d.Start].Text, after[d.ReplStart].Text
			if strings.HasSuffix(now, "]:") && firstRef(now) == firstRef(was) {
				split = append(split, lcs.Diff{Start: d.Start, End: d.Start + 1, ReplStart: d.ReplStart, ReplEnd: d.ReplStart + 1})
				d.Start, d.ReplStart = d.Start+1, d.ReplStart+1
			}
		}
		split = append(split, d)
	}
	return split
}

func leftTheView(removed, added []Line) bool {
	if len(removed) == 0 || len(added) > 1 {
		return false
	}
	first, last := removed[0], removed[len(removed)-1]
	if len(added) == 0 {
		return first.Top || last.Bottom
	}
	// The edge may also fall within a line, after one of its controls.
	rest, cut := strings.CutPrefix(first.Text, added[0].Text)
	return last.Bottom && cut && strings.HasPrefix(rest, " [")
}

// offset returns how far the page or a region is scrolled from one of its sides, and not how long it is.
func offset(extent, side string) string {
	for _, part := range offsetPattern().FindAllString(extent, -1) {
		if strings.HasSuffix(part, side) {
			return part
		}
	}
	return ""
}

var offsetPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\d.]+ (screen|row)s? (above|left)`) })

// isBare reports whether a line is too short to say what it is about, as a figure under its label is.
func isBare(line string) bool { return len(strings.Fields(line)) < 2 }

func texts(lines []Line) []string {
	list := make([]string, len(lines))
	for i, line := range lines {
		list[i] = line.Text
	}
	return list
}

// changes compares two lists. The library bounds its search, so first split them at the entries
// that each holds once, which keeps many scattered changes apart.
func changes(a, b []string) (all []lcs.Diff) {
	count := map[string][2]int{}
	position := map[string]int{}
	for _, text := range a {
		count[text] = [2]int{count[text][0] + 1, 0}
	}
	for j, text := range b {
		count[text], position[text] = [2]int{count[text][0], count[text][1] + 1}, j
	}
	for _, d := range lcs.DiffLines(a, b) {
		i0, j0 := d.Start, d.ReplStart
		for i := d.Start; i < d.End; i++ {
			if j := position[a[i]]; count[a[i]] == [2]int{1, 1} && j >= j0 && j < d.ReplEnd {
				all = append(all, lcs.Diff{Start: i0, End: i, ReplStart: j0, ReplEnd: j})
				i0, j0 = i+1, j+1
			}
		}
		all = append(all, lcs.Diff{Start: i0, End: d.End, ReplStart: j0, ReplEnd: d.ReplEnd})
	}
	return slices.DeleteFunc(all, func(d lcs.Diff) bool { return slices.Equal(a[d.Start:d.End], b[d.ReplStart:d.ReplEnd]) })
}

func placeOf(line Line) string {
	if line.Region == "" || line.Heading == "" {
		return line.Region + head(line.Heading, 2*contextAtoms)
	}
	return line.Region + " > " + head(line.Heading, 2*contextAtoms)
}

func head(line string, limit int) string {
	end := 0
	for atom := range atoms(line) {
		if limit--; limit < 0 || end > 0 && end+len(atom) > shortLine {
			return line[:end] + "…"
		}
		end += len(atom)
	}
	return line
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(:\d\d)+(\.\d+)?`) })

// Differs reports whether anything changed other than the reading of a clock.
func Differs(before, after *Document) bool {
	return before.Page != after.Page || !slices.EqualFunc(before.Lines, after.Lines, func(a, b Line) bool {
		bare := func(line Line) string {
			return clockPattern().ReplaceAllString(strings.Replace(line.Text, " focused", "", 1), "")
		}
		return a.Text == b.Text || bare(a) == bare(b)
	})
}
