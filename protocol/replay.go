package protocol

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
)

// Step is a cell that ran, as a notebook or a report shows it.
type Step struct {
	// Code is what replays: refs are targets, and only the statements that completed are left.
	Code string
	// Rest is the statements of a failed cell that did not complete.
	Rest    string
	Started time.Time
	Events  []Event
	// Actions are its effects on pages, in words.
	Actions []string
	// URL is the page on which its last ref was resolved.
	URL    string
	Result Result
}

// Durable is a target that says which element it means by content alone, and so holds in another
// load of the page. Its fields are those of a target.
type Durable struct {
	TestID   string   `json:"testid,omitzero"`
	Role     string   `json:"role,omitzero"`
	Name     string   `json:"name,omitzero"`
	Label    string   `json:"label,omitzero"`
	Text     string   `json:"text,omitzero"`
	Selector string   `json:"selector,omitzero"`
	Has      *Durable `json:"has,omitzero"`
	Within   *Durable `json:"within,omitzero"`
	Item     []string `json:"item,omitempty"`
	Section  []string `json:"section,omitempty"`
	Frame    *Durable `json:"frame,omitzero"`
	// Top keeps the search out of the page's frames.
	Top bool `json:"top,omitzero"`
	// NameSource is JavaScript that is written in place of Name.
	NameSource string `json:"-"`
}

// String writes the target as it would stand in a cell.
func (d *Durable) String() string {
	var members []string
	add := func(key, source string) { members = append(members, key+": "+source) }
	for _, field := range [][2]string{
		{"testid", d.TestID}, {"role", d.Role}, {"name", d.Name}, {"label", d.Label},
		{"text", d.Text}, {"selector", d.Selector},
	} {
		if field[0] == "name" && d.NameSource != "" {
			add("name", d.NameSource)
		} else if field[1] != "" {
			add(field[0], Quote(field[1]))
		}
	}
	if d.Has != nil {
		add("has", d.Has.String())
	}
	if d.Within != nil {
		add("within", d.Within.String())
	}
	if len(d.Item) > 0 {
		add("item", QuoteList(d.Item, Quote))
	}
	if len(d.Section) > 0 {
		add("section", QuoteList(d.Section, Quote))
	}
	if d.Frame != nil {
		add("frame", d.Frame.String())
	} else if d.Top {
		add("frame", "false")
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// QuoteList writes a list of texts, or its only one.
func QuoteList(texts []string, quote func(string) string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	if len(quoted) == 1 {
		return quoted[0]
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Quote writes text as a JavaScript string, on one line and with nothing invisible in it.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for _, r := range text {
		switch {
		case r == '\'' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String() + "'"
}
