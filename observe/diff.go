package observe

import (
	"cmp"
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
	var out []string
	shifted := sidewaysPart(before.Beyond) != sidewaysPart(after.Beyond)
	if before.Page != after.Page || scrolledPart(before.Beyond) != scrolledPart(after.Beyond) || shifted {
		out = append(out, after.header())
	}
	lastPlace := ""
	all := changes(texts(before.Lines), texts(after.Lines))
	for _, change := range splitLabels(all, before.Lines, after.Lines) {
		removed, added := before.Lines[change.Start:change.End], after.Lines[change.ReplStart:change.ReplEnd]
		// What is pushed or scrolled over the edge is not gone from the page, for all we know.
		shifted = shifted || len(removed) == 1 && len(added) == 1 && sidewaysPart(removed[0].Text) != sidewaysPart(added[0].Text)
		scrolledOff := len(added) == 0 && (shifted || change.ReplStart < len(after.Lines) && after.Lines[change.ReplStart].Top)
		if len(out)+len(all) > 1 && (scrolledOff || leftTheView(removed, added)) {
			out = append(out, Note("%s no longer in view", counted(float64(len(removed)), "line")))
			continue
		}
		lines, placed := describeChange(removed, added)
		if place := placeOf(slices.Concat(added, removed)[0]); !placed && place != lastPlace {
			out, lastPlace = append(out, "@ "+cmp.Or(place, "page")), place
		}
		if !placed && change.ReplStart > 0 && (len(removed) == 0 || len(added) == 0 || isBare(added[0].Text)) {
			if previous := after.Lines[change.ReplStart-1].Text; !strings.HasSuffix(lastPlace, previous) && !strings.HasSuffix(previous, "]:") {
				out = append(out, "  "+head(previous, 2*contextAtoms))
			}
		}
		out = append(out, lines...)
	}
	return strings.Join(out, "\n")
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

// scrolledPart keeps how far the page is scrolled, and drops how long it is.
func scrolledPart(beyond string) string {
	above, _, found := strings.Cut(beyond, "above")
	if !found {
		return ""
	}
	return above
}

// sidewaysPart is how far the page or a region is scrolled from its left edge.
func sidewaysPart(text string) string { return leftPattern().FindString(text) }

var leftPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\d.]+ screens? left`) })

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

// describeChange writes one run of changed lines. It is placed if its refs alone say where it is.
func describeChange(removed, added []Line) (lines []string, placed bool) {
	placed = true
	gone, indent := 0, maxIndent
	for len(removed) > 0 || len(added) > 0 {
		match := -1
		if len(removed) > 0 {
			match = slices.IndexFunc(added[:min(len(added), 8)], func(line Line) bool { return areAlike(removed[0].Text, line.Text) })
		}
		switch {
		case match == 0:
			edit, states := describeEdit(removed[0].Text, added[0].Text)
			lines, placed = append(lines, edit...), placed && states
			removed, added = removed[1:], added[1:]
		case match < 0 && len(removed) > 0:
			if gone++; gone <= shownRemovals {
				lines = append(lines, "- "+head(removed[0].Text, 20))
			}
			removed, placed = removed[1:], false
		default:
			indent = min(indent, added[0].Indent)
			lines, added, placed = append(lines, "+ "+strings.Repeat(" ", added[0].Indent-indent)+added[0].Text), added[1:], false
		}
	}
	if gone > shownRemovals {
		lines = append(lines, Note("%s gone", counted(float64(gone-shownRemovals), "more line")))
	}
	return lines, placed
}

// areAlike reports whether b is an edit of a: they share their first ref, or all but their refs, or a quarter of their ends.
func areAlike(a, b string) bool {
	if refA, refB := firstRef(a), firstRef(b); refA != "" && refB != "" {
		return refA == refB || withoutRefs(a) == withoutRefs(b) || slices.Contains(refsOf(b), refA) || slices.Contains(refsOf(a), refB)
	}
	shorter := min(len(a), len(b))
	same := 0
	for same < shorter && a[same] == b[same] {
		same++
	}
	for end := 1; same < shorter && a[len(a)-end] == b[len(b)-end]; end++ {
		same++
	}
	return same*4 >= shorter
}

var refPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ (\[]e\d+\b`) })

func firstRef(text string) string { return refPattern().FindString(text) }

func refsOf(text string) []string { return refPattern().FindAllString(text, -1) }

// withoutRefs also drops the focus, which an element loses when it is rendered again.
func withoutRefs(text string) string {
	return refPattern().ReplaceAllString(strings.Replace(text, " focused", "", 1), "")
}

// describeEdit writes the change within a line. If only controls changed state, it gives just those.
func describeEdit(before, after string) (lines []string, states bool) {
	if withoutRefs(before) == withoutRefs(after) && !slices.Equal(refsOf(before), refsOf(after)) { // it was rendered again
		return []string{"~ " + after}, true
	}
	a, b := slices.Collect(atoms(before+" ")), slices.Collect(atoms(after+" "))
	edits := changes(a, b)
	if lines, ok := stateChanges(a, b, edits); ok {
		return lines, true
	}
	if len(before)+len(after) <= shortLine {
		return []string{"- " + before, "+ " + after}, false
	}
	keepA, keepB := make([]bool, len(a)), make([]bool, len(b))
	for _, edit := range append(edits, lcs.Diff{}) {
		keepAround(keepA, edit.Start, edit.End)
		keepAround(keepB, edit.ReplStart, edit.ReplEnd)
	}
	return []string{"- " + excerpt(a, keepA), "+ " + excerpt(b, keepB)}, false
}

func stateChanges(a, b []string, edits []lcs.Diff) (lines []string, ok bool) {
	for _, edit := range edits {
		if edit.End-edit.Start != edit.ReplEnd-edit.ReplStart {
			return nil, false
		}
		for i, now := range b[edit.ReplStart:edit.ReplEnd] {
			was := a[edit.Start+i]
			if now[0] != '[' || firstRef(now) == "" || firstRef(now)[0] == '[' || firstRef(now) != firstRef(was) {
				return nil, false
			}
			// Focus that moves is told once, where it arrives.
			if strings.Replace(was, " focused", "", 1) != now {
				lines = append(lines, "~ "+strings.TrimSpace(now)+lostStates(was, now))
			}
		}
	}
	return lines, true
}

// lostStates names the states that a control no longer shows, which would else be told only by absence.
func lostStates(was, now string) string {
	states := func(atom string) []string {
		atom = atom[strings.Index(atom, firstRef(atom)):]
		return strings.FieldsFunc(quotedPattern().ReplaceAllString(atom, ""), func(r rune) bool { return strings.ContainsRune(" ])", r) })
	}
	had, has := states(was), states(now)
	var lost []string
	for _, state := range []string{"checked", "pressed", "selected", "current", "sorted", "disabled", "readonly", "required", "invalid", "busy"} {
		if slices.Contains(had, state) && !slices.Contains(has, state) {
			lost = append(lost, state)
		}
	}
	if slices.Contains(had, "=") && !slices.Contains(has, "=") {
		lost = append(lost, "filled")
	}
	if lost == nil {
		return ""
	}
	return " no longer " + strings.Join(lost, ", ")
}

var quotedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\\.|[^"\\])*"`) })

func keepAround(keep []bool, start, end int) {
	for i := max(0, start-contextAtoms); i < min(len(keep), end+contextAtoms); i++ {
		keep[i] = true
	}
}

func excerpt(atoms []string, keep []bool) string {
	var text strings.Builder
	for i, atom := range atoms {
		if keep[i] {
			text.WriteString(atom)
		} else if i == 0 || keep[i-1] {
			text.WriteString("… ")
		}
	}
	return strings.TrimSpace(text.String())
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
