package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	maxReportLines = 20
	maxReportText  = 300
	// maxAlike is how many lines may differ only in their URLs, as those for blocked images do.
	maxAlike = 3
)

// Report returns, in at most 20 lines, the errors and warnings of these tabs that have been neither
// reported nor read. Errors come first. Each line starts with words of ours, so that a page cannot
// pass its text off as a notice. Secrets are masked before a line is cut, which could split one.
func Report(touched []*tabs.Tab, mask func(string) string) string {
	var (
		lines   []string
		repeats map[string]int
		alike   map[string]int
		total   int
	)
	for _, at := range []level{levelError, levelWarning} {
		for _, t := range touched {
			entries, dropped := Of(t).unreported(at)
			total += len(entries) + dropped
			for _, e := range entries {
				line := fmt.Sprintf("[page %s] %s: %s", t.Name(), e.Level, oneLine(mask(e.Text)))
				if e.Location != "" {
					line += " (" + oneLine(mask(e.Location)) + ")"
				}
				if repeats == nil {
					repeats, alike = map[string]int{}, map[string]int{}
				}
				if repeats[line]++; repeats[line] > 1 {
					continue
				}
				kind := kindOf(e.Text)
				if alike[kind]++; alike[kind] <= maxAlike {
					lines = append(lines, line)
				}
			}
		}
	}
	var text strings.Builder
	for i, line := range lines {
		if i == maxReportLines-1 && total > repeats[line] {
			break
		}
		text.WriteString(line)
		if repeats[line] > 1 {
			fmt.Fprintf(&text, " ×%d", repeats[line])
		}
		text.WriteByte('\n')
		total -= repeats[line]
	}
	if total > 0 {
		fmt.Fprintf(&text, "[page] %d more: see tab.console.read({level: 'warning'})\n", total)
	}
	return text.String()
}

func kindOf(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.Contains(word, "://") }), " ")
}

func oneLine(text string) string {
	return protocol.Clip(strings.Join(strings.Fields(text), " "), maxReportText)
}

func (l *Log) unreported(at level) (entries []ConsoleEntry, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	buffer := &l.levels[at]
	seen := max(buffer.read, buffer.reported)
	buffer.reported = buffer.Last()
	for e := range buffer.After(seen) {
		// The browser asks every site for this file; the page did not.
		if e.Source != "network" || !strings.HasSuffix(e.Location, "/favicon.ico") {
			entries = append(entries, e)
		}
	}
	return entries, buffer.Dropped(seen)
}
