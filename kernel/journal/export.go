package journal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// slowCell is the time past which a cell is given a deadline of its own, as its front end may have had none.
	slowCell      = 15 * time.Second
	shownProblems = 20
)

// Export is a session, ready to be written as a notebook.
type Export struct {
	Steps []protocol.Step
	// Warnings name what a fresh session will lack, each with what to write instead.
	Warnings []string
	// Unreplayable names the refs that have no durable target, if there are any.
	Unreplayable error
}

// Read exports the session, which need not be running, from its last mark named from, or whole if that is empty.
func Read(session protocol.Session, from string) (*Export, error) {
	cells, err := read(session)
	if err != nil {
		return nil, err
	}
	x := exporter{known: map[string]bool{}, said: map[string]bool{}, earlier: map[string]Tab{}}
	var at *Site
	if from != "" {
		var first int
		if first, at, err = findMark(cells, from); err != nil {
			return nil, err
		}
		for _, c := range cells[:first] {
			for _, tab := range c.tabs {
				x.earlier[tab.ID] = tab
			}
		}
		cells = cells[first:]
	}
	for _, c := range cells {
		x.add(c, at)
		at = nil
	}
	if more := len(x.problems) - shownProblems; more > 0 {
		x.problems = append(x.problems[:shownProblems], fmt.Sprintf("and %d more", more))
	}
	if len(x.problems) > 0 {
		x.Unreplayable = protocol.Errorf(protocol.CodeFailed, "%s", strings.Join(x.problems, "\n")).WithHint(
			"call session.mark('NAME'), do the steps again with a target such as {role: 'button', name: 'Save'} or {selector: '...'} " +
				"(add nth if only its position tells it apart), and export --from NAME")
	}
	return &x.Export, nil
}

func findMark(cells []*recorded, name string) (index int, at *Site, err error) {
	var names []string
	for i, c := range slices.Backward(cells) {
		for _, m := range slices.Backward(c.marks) {
			if m.Name == name {
				return i, &m.Site, nil
			}
			names = append(names, m.Name)
		}
	}
	missing := protocol.Errorf(protocol.CodeUsage, "the session has no mark %q", name)
	if len(names) == 0 {
		return 0, nil, missing.WithHint("set one with session.mark(%s)", protocol.Quote(name))
	}
	return 0, nil, missing.WithHint("%s", protocol.Suggest(name, slices.Compact(slices.Sorted(slices.Values(names)))))
}

type exporter struct {
	Export
	problems []string
	// known holds the ids of the tabs that the export has got hold of, and the names that it gave.
	known map[string]bool
	// earlier holds the tabs of the cells before the mark.
	earlier map[string]Tab
	said    map[string]bool
}

func (x *exporter) warn(key, format string, args ...any) {
	if !x.said[key] {
		x.said[key] = true
		x.Warnings = append(x.Warnings, fmt.Sprintf(format, args...))
	}
}

// add exports a cell: all of it, or what follows the mark at from.
func (x *exporter) add(c *recorded, from *Site) {
	step := protocol.Step{Code: c.Source, Started: c.Time, Events: c.events, Actions: c.actions, URL: c.url}
	ended := c.end
	if ended == nil {
		ended = &end{Error: protocol.Errorf(protocol.CodeSessionLost, "the cell had not ended")}
	}
	step.Result = protocol.Result{OK: ended.Error == nil, Cell: c.number, DurationMs: ended.DurationMs, Error: ended.Error, Tabs: ended.Tabs}

	var outline *cell.Outline
	hasCursor := strings.Contains(c.Source, "cursor")
	if ended.Error != nil || from != nil || c.getsTab() || hasCursor || mayHoldRef(c.Source) || strings.HasPrefix(c.Source, "#!") {
		outline = cell.OutlineOf(c.File, c.Source)
	}
	switch {
	case outline != nil:
		step.Code, step.Rest = x.rewrite(c, outline, ended, from)
	case ended.Error != nil:
		step.Code, step.Rest = "", c.Source
	}
	step.Code, step.Rest = trim(step.Code), trim(step.Rest)
	if step.Code == "" && step.Rest == "" {
		return
	}
	if taken := time.Duration(ended.DurationMs) * time.Millisecond; taken > slowCell && step.Result.OK && !strings.Contains(step.Code, "@timeout") {
		step.Code = fmt.Sprintf("// @timeout %dm\n%s", 3*taken/time.Minute+1, step.Code)
	}
	x.checkTabs(c, outline, step.Code)
	x.checkSecrets(c, step.Code)
	if hasCursor && outline != nil && len(c.tabs) > 0 && slices.ContainsFunc(outline.Literals, isCursor) {
		x.warn(fmt.Sprint("cursor ", len(x.Steps)), "cell %d goes on from a cursor that a fresh session will lack; pass the result's next, or read all at once with maxChars: 0", c.number)
	}
	if step.Rest != "" && len(c.actions) > 0 && step.Code == "" {
		x.warn(fmt.Sprint("acted ", len(x.Steps)), "cell %d is left out because it failed, but it had acted (%s); add those steps if later cells need them",
			c.number, strings.Join(c.actions[:min(len(c.actions), 3)], "; "))
	}
	if c.afterLoss {
		x.problems = append(x.problems, fmt.Sprintf("cell %d: what followed it is missing from the journal, because the disk was full", c.number))
	}
	x.Steps = append(x.Steps, step)
}

func isCursor(literal cell.Literal) bool {
	return literal.Key == "cursor" && !literal.IsNumber && strings.ContainsAny(literal.Value, "0123456789")
}

func trim(source string) string {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	return strings.TrimRight(strings.TrimLeft(source, "\n"), " \t\n")
}

// rewrite parts a cell into the code that replays and the rest.
func (x *exporter) rewrite(c *recorded, outline *cell.Outline, ended *end, from *Site) (code, rest string) {
	first, last := 0, len(outline.Statements)
	if from != nil && from.Cell == c.number {
		first = statementsTo(outline, *from)
	}
	thrower := -1
	if ended.Error != nil {
		last = max(first, min(ended.Completed, last))
		thrower = statementsTo(outline, c.siteOf(ended.Error)) - 1
	}
	var edits []edit
	kept := make([]bool, len(outline.Statements))
	for i, statement := range outline.Statements {
		completed := i < last && (i != thrower || !statement.Unawaited)
		// A function is declared wherever it stands, and later cells may have used it.
		if kept[i] = first <= i && completed || statement.Hoisted; !kept[i] {
			edits = append(edits, edit{statement.Start, statement.End, ""})
			if !completed {
				rest += outline.Source[statement.Start:statement.End]
			}
		}
	}
	if len(edits) > 0 && !slices.Contains(kept, true) && !strings.Contains(outline.Source, "import") {
		return "", rest
	}
	refs, problems := c.rewriteRefs(outline, func(offset int) bool {
		after, _ := slices.BinarySearchFunc(outline.Statements, offset+1, func(s cell.Statement, offset int) int { return s.Start - offset })
		return kept[max(after-1, 0)]
	})
	x.problems = append(x.problems, problems...)
	return applyEdits(outline.Source, append(edits, refs...)), rest
}

// siteOf is the outermost place that an error's stack names, if that is in this cell.
func (c *recorded) siteOf(failure *protocol.Error) (site Site) {
	label := cmp.Or(c.File, fmt.Sprint("cell", c.number)) + ":"
	if at := strings.LastIndex(failure.Stack, label); at >= 0 {
		_, _ = fmt.Sscanf(failure.Stack[at+len(label):], "%d:%d", &site.Line, &site.Column) // else it is no place
	}
	return site
}

// statementsTo counts the statements that begin before a site.
func statementsTo(outline *cell.Outline, site Site) int {
	for i, statement := range outline.Statements {
		if line, column := outline.Position(statement.Start); line > site.Line || line == site.Line && column > site.Column {
			return i
		}
	}
	return len(outline.Statements)
}

func (c *recorded) getsTab() bool {
	return slices.ContainsFunc(c.tabs, func(tab Tab) bool { return tab.Method != "" })
}

// checkTabs warns of each tab that the exported code counts on, and a fresh session will not have.
func (x *exporter) checkTabs(c *recorded, outline *cell.Outline, code string) {
	for _, tab := range c.tabs {
		open := fmt.Sprintf("await browser.tabs.new(%s)", protocol.Quote(tab.URL))
		written := func(text string) bool {
			return outline != nil && strings.Contains(code, text) &&
				slices.ContainsFunc(outline.Literals, func(literal cell.Literal) bool { return literal.Value == text })
		}
		switch before, isEarlier := x.earlier[tab.ID]; {
		case code == "":
			continue
		case tab.Method == "browser.user.claimTab":
			x.warn(tab.ID, "cell %d claims your tab %s, which a fresh session will lack; write %s instead, or replay with --connect", c.number, tab.URL, open)
		case isEarlier && !x.known[tab.ID] && tab.Method != "browser.tabs.new":
			x.warn(tab.ID, "cell %d uses the tab %s, which was opened before the mark; begin with %s", c.number, before.Name, open)
		case tab.Method == "browser.tabs.get" && (written(tab.ID) || written(tab.Name) && !x.known[tab.Name]):
			x.warn(tab.ID, "cell %d gets the tab %s by an id or name that a fresh session will not give; name it with browser.tabs.new(url, {name}), "+
				"or write await browser.tabs.get((await browser.tabs.list()).find(t => t.url === %s))", c.number, tab.Name, protocol.Quote(tab.URL))
		case tab.Method != "" && written(tab.Name):
			x.known[tab.Name] = true
		}
		x.known[tab.ID] = true
	}
}

func (x *exporter) checkSecrets(c *recorded, code string) {
	if !strings.Contains(code, "secret") {
		return
	}
	for _, match := range secretMention().FindAllStringSubmatch(code, -1) {
		if name := match[1]; name != "" {
			x.warn("secret "+name, "cell %d needs secret('%s'): set TABREPL_SECRET_%s to replay it", c.number, name, name)
		} else {
			x.warn(fmt.Sprint("masked ", len(x.Steps)), "cell %d held a secret inside a longer text, which now reads %s; "+
				"pass secret('%s') as a whole value, or use params", c.number, match[0], match[2])
		}
	}
}

var secretMention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bsecret\(['"](\w+)['"]\)|\[secret (\w+)\]`)
})
