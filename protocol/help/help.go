// Package help words the method table: as help text, as TypeScript declarations and as the reference.
//
// A topic is a guide (topics/*.md), a method, a group of methods, a type or an error code. In a
// guide, each js block is a cell that runs given a tab on the demo shop, as a method's example is.
package help

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// mostFound is how many methods a search by word lists.
const mostFound = 12

//go:embed topics
var topics embed.FS

// Manual answers questions about one method table.
type Manual struct {
	methods []protocol.Method
	types   *types
}

// New makes the manual of a table. Hidden methods are left out.
func New(table []protocol.Method) *Manual {
	methods := slices.DeleteFunc(slices.Clone(table), func(m protocol.Method) bool { return m.Hidden })
	return &Manual{methods: methods, types: collectTypes(methods)}
}

// Guides names the topics that are written by hand, in the order to read them.
func Guides() []string {
	return []string{"workflow", "cells", "targets", "waiting", "forms", "reading", "errors", "attaching", "replay", "sites"}
}

// Guide is the text of one of Guides, or "".
func Guide(name string) string {
	text, _ := topics.ReadFile("topics/" + name + ".md")
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// Examples lists the cells in a guide.
func Examples(guide string) (cells []string) {
	for _, block := range regexp.MustCompile("(?s)```js\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		cells = append(cells, block[1])
	}
	return cells
}

// Text is the help on a topic, with no newline at its end; "" gives the index. Letter case, an
// "await" before a method and arguments after it do not matter. An unknown topic is CodeNotFound.
func (m *Manual) Text(topic string) (string, error) {
	topic, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(topic), "await "), "(")
	key := strings.ToLower(strings.Trim(topic, ". "))
	if key == "" {
		return m.index(), nil
	}
	for _, answer := range []func(string) string{guide, m.method, m.group, m.typeNamed, errorCode, m.search} {
		if text := answer(key); text != "" {
			return strings.TrimSpace(text), nil
		}
	}
	hint := "help() lists the topics"
	if nearest := protocol.Nearest(key, m.Topics()); nearest != "" {
		hint = fmt.Sprintf("did you mean help('%s')? %s", nearest, hint)
	}
	return "", protocol.Errorf(protocol.CodeNotFound, "there is no help on %.100q", topic).WithHint("%s", hint)
}

// Topics names every guide and method.
func (m *Manual) Topics() []string {
	names := Guides()
	for _, method := range m.methods {
		names = append(names, method.Name)
	}
	return names
}

func (m *Manual) index() string {
	var text strings.Builder
	text.WriteString("Open a tab, observe it, act on a ref, then check the result:\n" +
		"  let tab = await browser.tabs.new(url); await tab.observe()\n" +
		"  await tab.click('e12'); await tab.observe({diff: true})\n\n")
	fmt.Fprintf(&text, "Guides, as help('workflow'): %s\n\nMethods, as help('Tab.act'):\n", strings.Join(Guides(), " "))
	for _, section := range m.sections() {
		var names []string
		for _, method := range section.methods {
			names = append(names, strings.TrimPrefix(method.Name, section.name+"."))
		}
		fmt.Fprintf(&text, "  %s: %s\n", section.name, strings.Join(names, " "))
	}
	return strings.TrimSpace(text.String())
}

// section is the methods whose names start with the same word.
type section struct {
	name    string
	methods []protocol.Method
}

func (m *Manual) sections() (sections []section) {
	for _, method := range m.methods {
		name, _, nested := strings.Cut(method.Name, ".")
		if !nested {
			name = "globals"
		}
		at := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if at < 0 {
			at, sections = len(sections), append(sections, section{name: name})
		}
		sections[at].methods = append(sections[at].methods, method)
	}
	return sections
}

// guide also takes the singular, and the stem of a name in -ing that no method has.
func guide(key string) string {
	for _, name := range Guides() {
		if key == name || key+"s" == name || key+"ing" == name && key != "read" {
			return Guide(name)
		}
	}
	return ""
}

// method finds a method by its name or, as "click" or "page.click", by the end of it.
func (m *Manual) method(key string) string {
	named := func(name string) []protocol.Method {
		return m.where(func(method protocol.Method) bool { return strings.EqualFold(method.Name, name) })
	}
	short := strings.TrimPrefix(key, "page.")
	found := slices.Concat(named(key), named("tab."+short))
	if len(found) > 0 {
		return m.describe(found[0])
	}
	found = m.where(func(method protocol.Method) bool { return strings.HasSuffix(strings.ToLower(method.Name), "."+short) })
	if len(found) == 1 {
		return m.describe(found[0])
	}
	return m.list(found)
}

func (m *Manual) group(key string) string {
	return m.list(m.where(func(method protocol.Method) bool {
		path := "." + strings.ToLower(method.Name)
		return strings.Contains(path, "."+key+".") || key == "globals" && !strings.Contains(method.Name, ".")
	}))
}

func (m *Manual) typeNamed(key string) string {
	for _, t := range m.types.order {
		if strings.EqualFold(m.types.names[t], key) {
			return m.types.names[t] + ": " + m.types.printer().expanded(t, "")
		}
	}
	return ""
}

// errorCode gives the line of the errors guide that is about one code.
func errorCode(key string) string {
	for line := range strings.Lines(Guide("errors")) {
		if codes, _, _ := strings.Cut(line, ":"); strings.HasPrefix(codes, "- ") && strings.Contains(codes, "`"+key+"`") {
			return line[len("- "):]
		}
	}
	return ""
}

// search lists the methods whose name or text has every word.
func (m *Manual) search(key string) string {
	found := m.where(func(method protocol.Method) bool {
		text := strings.ToLower(method.Name + " " + method.Doc)
		return !slices.ContainsFunc(strings.Fields(key), func(word string) bool { return !strings.Contains(text, word) })
	})
	return m.list(found[:min(len(found), mostFound)])
}

func (m *Manual) where(matches func(protocol.Method) bool) []protocol.Method {
	return slices.DeleteFunc(slices.Clone(m.methods), func(method protocol.Method) bool { return !matches(method) })
}
