package observe

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"
)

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
				lines = append(lines, "~ "+strings.TrimSpace(withoutSameOptions(was, now))+lostStates(was, now))
			}
		}
	}
	return lines, true
}

var optionsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` options( "(\\.|[^"\\])*"( \(disabled\))?)+( and \d+ more)?\]`)
})

func withoutSameOptions(was, now string) string {
	if options := optionsPattern().FindString(now); options != "" && strings.Contains(was, options) {
		return strings.Replace(now, options, "]", 1)
	}
	return now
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
