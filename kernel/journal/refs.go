package journal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

// place is what a literal's surroundings say of whether it is a ref.
type place int

const (
	// openPlace is a variable, a list or a function of the user's: it is a ref if it was used as one.
	openPlace place = iota
	targetPlace
	textPlace
)

func oneOf(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

func namesElement(key string) bool {
	return oneOf(key, "role name label placeholder testid selector xpath hasText item section")
}

func placeOf(literal cell.Literal) place {
	switch {
	case literal.Key == "ref", !literal.Compared && oneOf(literal.Key, "target within has frame"):
		return targetPlace
	case literal.Compared, namesElement(literal.Key), oneOf(literal.Key, "text notText value title url path arg"):
		return textPlace
	case literal.Callee == "drag" && literal.Argument < 2:
		return targetPlace
	case oneOf(literal.Callee, "click dblclick hover focus check uncheck upload scroll table node"):
		if literal.Argument == 0 {
			return targetPlace
		}
		return textPlace
	case oneOf(literal.Callee, "fill type press select") && literal.Argument > 0,
		oneOf(literal.Callee, "log error warn info includes startsWith endsWith indexOf split mark named goto insertText secret"):
		return textPlace
	case oneOf(literal.Callee, "fill select"):
		return targetPlace
	}
	return openPlace
}

func isRef(text string) bool {
	digits, ok := strings.CutPrefix(text, "e")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// mayHoldRef spares most cells the parser.
func mayHoldRef(source string) bool {
	for i := 1; i+1 < len(source); i++ {
		if source[i] == 'e' && strings.IndexByte("'\"`", source[i-1]) >= 0 && '0' <= source[i+1] && source[i+1] <= '9' {
			return true
		}
	}
	return false
}

// usesOfRef is the uses of one ref, in order. A refused one counts only for its own call.
type usesOfRef struct {
	// cells holds the cell that was running at each use.
	cells  []int
	all    []*Use
	bySite map[Site][]*Use
}

func (u *usesOfRef) add(cell int, use *Use) {
	if u.bySite == nil {
		u.bySite = map[Site][]*Use{}
	}
	if !use.Refused {
		u.cells, u.all = append(u.cells, cell), append(u.all, use)
	}
	u.bySite[use.Site] = append(u.bySite[use.Site], use)
}

// fedBy gives the uses that a literal stands for: those of its own call, or else all from its cell on,
// which a variable may have carried it to.
func (u *usesOfRef) fedBy(call Site, place place) []*Use {
	if u == nil {
		return nil
	}
	if own := u.bySite[call]; own != nil {
		return own
	}
	first, _ := slices.BinarySearch(u.cells, call.Cell)
	if place == openPlace || len(u.all) == 0 {
		return u.all[first:]
	}
	// A call that never ran, or that only checked that the element had gone, takes the nearest word on the ref.
	later, _ := slices.BinarySearch(u.cells, call.Cell+1)
	if first < later {
		return u.all[first:later]
	}
	nearest := max(first-1, 0)
	return u.all[nearest : nearest+1]
}

// targetOf is the one target that holds for all of the uses, or else why there is none.
func targetOf(uses []*Use) (target *protocol.Durable, problem string) {
	if len(uses) == 0 {
		return nil, "no call ever resolved it"
	}
	var merged protocol.Durable
	var names []string
	for i, use := range uses {
		if use.Target == nil {
			return nil, use.Problem
		}
		next := *use.Target
		if i > 0 && next.Name != "" && merged.Name != "" {
			next.Name = merged.Name
		}
		// Words beside a lone button that change as it is pressed, such as a count, do not name it.
		if i > 0 && use.Guessed && uses[0].Guessed {
			merged.Item, merged.Section = commonStart(merged.Item, next.Item), commonStart(merged.Section, next.Section)
			next.Item, next.Section = merged.Item, merged.Section
		}
		if i > 0 && next.String() != merged.String() {
			return nil, fmt.Sprintf("it was %v at one use and %v at another", uses[0].Target, use.Target)
		}
		merged = next
		if name := literalPattern(use.Target.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 1 { // a button that our own action renamed: Play, Pause
		merged.NameSource = "/^(" + strings.Join(names, "|") + ")$/"
	}
	return &merged, ""
}

func commonStart(a, b []string) []string {
	for i, text := range a {
		if i == len(b) || b[i] != text {
			return a[:i]
		}
	}
	return a
}

func literalPattern(text string) string {
	return strings.NewReplacer("/", `\/`, "\n", `\n`, "\r", `\r`, "\u2028", `\u2028`, "\u2029", `\u2029`).Replace(regexp.QuoteMeta(text))
}

// refEdit replaces a literal ref with its target. As the ref of an object, it becomes that object's members.
func refEdit(source string, literal cell.Literal, target *protocol.Durable) edit {
	text := target.String()
	if literal.Key == "ref" {
		before, isValue := strings.CutSuffix(strings.TrimRight(source[:literal.Start], " \t\n"), ":")
		for _, key := range []string{"ref", "'ref'", `"ref"`} {
			if head, ok := strings.CutSuffix(strings.TrimRight(before, " \t\n"), key); ok && isValue && opensMember(head) {
				return edit{len(head), literal.End, text[1 : len(text)-1]}
			}
		}
	}
	if strings.HasSuffix(strings.TrimRight(source[:literal.Start], " \t\n"), "=>") {
		text = "(" + text + ")"
	}
	return edit{literal.Start, literal.End, text}
}

func opensMember(head string) bool {
	head = strings.TrimRight(head, " \t\n")
	return strings.HasSuffix(head, "{") || strings.HasSuffix(head, ",")
}

// rewriteRefs gives the edits that take the refs out of a cell, and a line for each ref that must stay.
func (c *recorded) rewriteRefs(outline *cell.Outline, kept func(offset int) bool) (edits []edit, problems []string) {
	for _, literal := range outline.Literals {
		place := placeOf(literal)
		if !isRef(literal.Value) || place == textPlace || !kept(literal.Start) {
			continue
		}
		call := Site{Cell: c.number}
		if literal.Call >= 0 {
			call.Line, call.Column = outline.Position(literal.Call)
		}
		uses := c.uses[literal.Value].fedBy(call, place)
		if len(uses) == 0 && place == openPlace {
			continue
		}
		target, problem := targetOf(uses)
		if literal.Compared {
			target, problem = nil, "it is compared with a ref, and a fresh session gives out others"
		}
		if target != nil {
			edits = append(edits, refEdit(outline.Source, literal, target))
			continue
		}
		line, _ := outline.Position(literal.Start)
		problems = append(problems, fmt.Sprintf("cell %d, line %d: the ref %s has no durable target: %s", c.number, line, literal.Value, problem))
	}
	return edits, problems
}
