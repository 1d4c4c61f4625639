package journal

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/mask"
	"github.com/tabrepl/tabrepl/protocol"
)

// A value shorter than these turns up by chance, in output and in code, so masking it there would
// both wreck the text and give the value away. It is still replaced where it is a whole literal.
const (
	leastInText = 4
	leastInCode = 6
)

// scrubber takes passwords and secrets out of records.
type scrubber struct {
	// names gives the secret that stands for each value.
	names          map[string]string
	inText, inCode mask.Set
}

// Scrub is the protocol.Scrubber, for what is kept outside the journal.
func Scrub(passwords map[string]string) (source func(file, source string) string, text func(string) string) {
	var s scrubber
	for name, value := range passwords {
		s.add(name, value)
	}
	return s.source, s.text
}

func (s *scrubber) knows(value string) bool { return s.names[value] != "" }

func (s *scrubber) add(name, value string) {
	if value == "" || s.knows(value) {
		return
	}
	if s.names == nil {
		s.names = map[string]string{}
	}
	s.names[value] = name
	length := utf8.RuneCountInString(value)
	if length >= leastInText {
		s.inText.Add(name, value)
	}
	// These are also how code speaks of a sign-in form.
	if length >= leastInCode && !slices.Contains([]string{"password", "secret"}, strings.ToLower(value)) {
		s.inCode.Add(name, value)
	}
}

// freeName is the first of PASSWORD, PASSWORD_2, ... that neither we nor the journal have used.
func (s *scrubber) freeName(journal []byte) string {
	taken := slices.Collect(maps.Values(s.names))
	name := "PASSWORD"
	for next := 2; slices.Contains(taken, name) || bytes.Contains(journal, []byte(secretCall(name))); next++ {
		name = fmt.Sprintf("PASSWORD_%d", next)
	}
	return name
}

func secretCall(name string) string { return "secret(" + protocol.Quote(name) + ")" }

func (s *scrubber) text(text string) string { return s.inText.Text(text) }

// source writes secret('NAME') for each literal that is a password, and masks any other mention.
func (s *scrubber) source(file, source string) string {
	if !s.mayBeIn(source) {
		return source
	}
	outline := cell.OutlineOf(file, source)
	if outline == nil {
		return s.unparsed(source)
	}
	var edits []edit
	for _, literal := range outline.Literals {
		if name := s.names[literal.Value]; name != "" && mayBeTyped(literal) {
			edits = append(edits, edit{literal.Start, literal.End, secretCall(name)})
		} else if masked := s.inCode.Text(literal.Value); masked != literal.Value && !literal.IsNumber {
			edits = append(edits, edit{literal.Start, literal.End, protocol.Quote(masked)})
		}
	}
	if len(edits) > 0 {
		source = applyEdits(outline.Source, edits)
	}
	return s.inCode.Text(source)
}

// mayBeIn spares most cells the parser. An escape can spell any value.
func (s *scrubber) mayBeIn(source string) bool {
	for value := range s.names {
		if strings.Contains(source, value) || strings.Contains(source, `\`) {
			return true
		}
	}
	return s.inCode.Text(source) != source
}

func (s *scrubber) unparsed(source string) string {
	for value, name := range s.names {
		for _, literal := range []string{protocol.Quote(value), `"` + value + `"`, "`" + value + "`"} {
			source = strings.ReplaceAll(source, literal, secretCall(name))
		}
	}
	return s.text(source)
}

// mayBeTyped is false for a literal that only happens to read like a password, as it describes a page.
func mayBeTyped(literal cell.Literal) bool {
	describes := namesElement(literal.Key) || oneOf(literal.Key, "text notText title url")
	if literal.Callee == "secret" || describes && !literal.Compared || placeOf(literal) == targetPlace {
		return false
	}
	return !literal.IsNumber || literal.Callee == "fill" || literal.Callee == "type" || literal.Key == "value" ||
		literal.Call < 0 && len(literal.Value) >= leastInText
}

// opening is the start of a cell, as far as it cannot hold a password.
func opening(source string) string {
	if literal := strings.IndexAny(source, "'\"`0123456789"); literal >= 0 {
		return source[:literal] + "…"
	}
	return source
}

var passwordFill = sync.OnceValue(func() *regexp.Regexp {
	const literal = `('(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|` + "`[^`$]*`" + `|\d+)`
	return regexp.MustCompile(`(?i)\.(?:(?:fill|type|act)\([^();]*passw[^();]*?(?:,|\bvalue:)|authenticate\([^();]*\bpassword:)\s*` + literal)
})

// meantAsPasswords finds the literals that code which never ran would have put in a password field,
// by the words of their target. It goes by the text, which need not compile.
func meantAsPasswords(source string) (values []string) {
	for _, match := range passwordFill().FindAllStringSubmatch(source, -1) {
		if outline := cell.OutlineOf("", match[1]); outline != nil && len(outline.Literals) == 1 {
			values = append(values, outline.Literals[0].Value)
		}
	}
	return values
}

// record returns a copy without passwords. What r points to may be in use, and is not changed.
func (s *scrubber) record(r record) record {
	if len(s.names) == 0 {
		return r
	}
	r.Action = s.text(r.Action)
	switch {
	case r.Begin != nil:
		r.Begin = new(*r.Begin)
		r.Begin.Source = s.source(r.Begin.File, r.Begin.Source)
	case r.Output != nil:
		r.Output = &output{Kind: r.Output.Kind, Text: s.text(r.Output.Text), Image: r.Output.Image}
	case r.Use != nil:
		r.Use = new(*r.Use)
		r.Use.URL, r.Use.Problem = s.text(r.Use.URL), s.text(r.Use.Problem)
		if r.Use.Target != nil && s.tellsIn(r.Use.Target) {
			r.Use.Target, r.Use.Problem = nil, "the text that identifies it holds a secret"
		}
	case r.Tab != nil:
		r.Tab = &Tab{Method: r.Tab.Method, ID: r.Tab.ID, Name: s.inCode.Text(r.Tab.Name), URL: s.text(r.Tab.URL)}
	case r.Mark != nil:
		r.Mark = &mark{Name: s.inCode.Text(r.Mark.Name), Site: r.Mark.Site}
	case r.End != nil:
		r.End = new(*r.End)
		r.End.Source = s.source(r.End.File, r.End.Source)
		r.End.Error, r.End.Tabs = s.inText.Error(r.End.Error), s.inText.Tabs(slices.Clone(r.End.Tabs))
	}
	return r
}

func (s *scrubber) tellsIn(target *protocol.Durable) bool {
	if target == nil {
		return false
	}
	texts := []string{target.TestID, target.Name, target.Label, target.Text, target.Selector}
	all := strings.Join(slices.Concat(texts, target.Item, target.Section), "\x00")
	return s.inCode.Text(all) != all || s.tellsIn(target.Has) || s.tellsIn(target.Frame)
}

// edit replaces a span of a cell's source.
type edit struct {
	start, end int
	text       string
}

func applyEdits(source string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		if e.start >= copied {
			out.WriteString(source[copied:e.start])
			out.WriteString(e.text)
			copied = e.end
		}
	}
	return out.String() + source[copied:]
}
