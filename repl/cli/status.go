package cli

import (
	"fmt"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Status describes the session, and starts nothing.
func (c CLI) Status() int {
	result, err := request(c.Session, protocol.OpStatus)
	if err != nil || result.Error != nil {
		return c.Report(result, err)
	}
	status := result.Status
	if c.JSON {
		c.printJSON(status)
		return display.ExitOK
	}
	fmt.Fprintf(c.Stdout, "session %s: %s\n", status.Session, state(status))
	if status.Running {
		fmt.Fprintf(c.Stdout, "supervisor %s, worker %s, browser %s\n", pid(status.SupervisorPid), pid(status.WorkerPid), pid(status.BrowserPid))
	}
	for _, tab := range status.Tabs {
		fmt.Fprintf(c.Stdout, "tab %s\n", display.Tab(tab))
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
