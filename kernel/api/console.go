package api

import (
	"context"
	"slices"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
)

func consoleMethods() []method {
	return []method{
		{
			Name: "Tab.console.read", Params: "options?", Handler: readConsole,
			Doc: "Gives the console messages, uncaught errors and browser warnings since the last read, from the page, its frames and its workers. " +
				"Messages of other levels stay for a later read.",
			Example: `await tab.evaluate(() => console.warn('low stock', {left: 2})); await tab.console.read({level: 'warning'})`,
		},
	}
}

func readConsole(ctx context.Context, t *tabs.Tab, o console.ReadOptions) console.Messages {
	t.Flush(ctx)
	return console.Of(t).Read(o)
}

// ReportPages ends the cell's output with the new errors and warnings of the tabs that it touched.
func (c *Cell) ReportPages(s *Session) {
	c.mu.Lock()
	touched := slices.Clone(c.touched)
	c.mu.Unlock()
	if report := console.Report(touched, s.maskText); report != "" && !c.QuietPage {
		c.Emit(protocol.Event{Kind: protocol.EventPage, Text: report})
	}
}
