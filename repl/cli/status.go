package cli

import (
	"context"
	"fmt"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Status describes the session, and starts nothing.
func (c CLI) Status() int {
	status, err := c.Session.Status(context.Background())
	if err != nil {
		return c.Report(nil, err)
	}
	if c.JSON {
		c.PrintJSON(status)
		return display.ExitOK
	}
	fmt.Fprintf(c.Stdout, "session %s: %s\n", status.Session, state(status))
	if status.Running {
		browser := status.Browser.String()
		if status.BrowserPid != 0 {
			browser = fmt.Sprintf("%s (%s)", pid(status.BrowserPid), browser)
		}
		fmt.Fprintf(c.Stdout, "supervisor %s, worker %s, browser %s\n", pid(status.SupervisorPid), pid(status.WorkerPid), browser)
	}
	for _, tab := range status.Tabs {
		fmt.Fprintf(c.Stdout, "tab %s%s\n", display.Tab(tab), marks(tab))
	}
	return display.ExitOK
}

func state(status *protocol.Status) string {
	switch {
	case !status.Running:
		return "not running"
	case status.Busy:
		return fmt.Sprintf("running cell %d, with %d queued", status.Cells, status.Queued)
	}
	return fmt.Sprintf("idle after cell %d", status.Cells)
}

func pid(id int) string {
	if id == 0 {
		return "none"
	}
	return fmt.Sprintf("pid %d", id)
}
