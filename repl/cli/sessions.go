package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Sessions lists every session in the home, running or not.
func (c CLI) Sessions() int {
	sessions, err := protocol.Sessions(c.Session.Home)
	if err != nil {
		return c.Report(nil, err)
	}
	type row struct {
		*protocol.Status
		Problem string `json:"problem,omitzero"`
	}
	rows := make([]row, len(sessions))
	var asking sync.WaitGroup
	for i, session := range sessions {
		asking.Go(func() {
			if status, err := session.Status(context.Background()); err != nil {
				rows[i] = row{&protocol.Status{Session: session.Name, Running: true}, err.Error()}
			} else {
				rows[i].Status = status
			}
		})
	}
	asking.Wait()
	if c.JSON {
		c.PrintJSON(rows)
		return display.ExitOK
	}
	c.table("no sessions", "SESSION\tSTATE\tTABS\tBROWSER", len(rows), func(i int) string {
		if rows[i].Problem != "" {
			return rows[i].Session + "\t" + rows[i].Problem
		}
		return fmt.Sprintf("%s\t%s\t%d\t%s", rows[i].Session, state(rows[i].Status), len(rows[i].Tabs), rows[i].Browser)
	})
	return display.ExitOK
}

// Tabs lists the session's tabs, and starts nothing.
func (c CLI) Tabs() int {
	status, err := c.Session.Status(context.Background())
	switch {
	case err != nil:
		return c.Report(nil, err)
	case c.JSON:
		c.PrintJSON(status.Tabs)
	default:
		c.table("no tabs", "TAB\tURL\tTITLE", len(status.Tabs), func(i int) string {
			tab := status.Tabs[i]
			return fmt.Sprintf("%s\t%.300s\t%.200q%s", tab.Name, tab.URL, tab.Title, marks(tab))
		})
	}
	return display.ExitOK
}

func marks(tab protocol.TabInfo) (text string) {
	if tab.Claimed {
		text += " (claimed)"
	}
	if tab.Stuck {
		text += " (stuck)"
	}
	return text
}

func (c CLI) table(empty, header string, rows int, row func(int) string) {
	if rows == 0 {
		fmt.Fprintln(c.Stderr, empty)
		return
	}
	table := tabwriter.NewWriter(c.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	for i := range rows {
		_, _ = io.WriteString(table, display.Plain(row(i))+"\n")
	}
	_ = table.Flush()
}

// Stop ends the session, or all of them. force also ends one that a person consented to, and one
// whose supervisor cannot be spoken to. awaitRelease waits for a browser that outlived its supervisor.
func (c CLI) Stop(all, force bool, awaitRelease func(ctx context.Context, profile string)) int {
	sessions := []protocol.Session{c.Session}
	var err error
	if all {
		sessions, err = protocol.Sessions(c.Session.Home)
	}
	failures := make([]error, len(sessions))
	var stopping sync.WaitGroup
	var asking sync.Mutex
	for i, session := range sessions {
		stopping.Go(func() {
			if failures[i] = c.stop(session, force, &asking); failures[i] == nil {
				awaitRelease(context.Background(), session.Profile())
			}
		})
	}
	stopping.Wait()
	if joined := errors.Join(append(failures, err)...); joined != nil {
		failure := *protocol.AsError(joined)
		failure.Message = joined.Error()
		return c.Report(nil, &failure)
	}
	return c.Report(&protocol.Result{OK: true}, nil)
}

func (c CLI) stop(session protocol.Session, force bool, asking *sync.Mutex) error {
	status, err := session.Status(context.Background())
	switch {
	case err != nil && force:
		return session.Kill()
	case err != nil:
		return err
	case status.Browser.Consented && !force:
		warning := fmt.Sprintf("session %q holds a connection to %s that a person allowed, and another would need their consent again",
			session.Name, status.Browser.Endpoint)
		asking.Lock()
		answer, _ := c.ask(warning+". Stop it? [y/N]", false)
		asking.Unlock()
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return protocol.Errorf(protocol.CodeDenied, "not stopped: %s", warning).
				WithHint("tabrepl stop --force stops it; tabrepl reset discards the bindings and keeps the connection")
		}
	}
	_, err = request(session, protocol.OpStop)
	return err
}
