// Package cli is the front end of one command: it sends one request, prints the answer, and
// returns the exit code.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// CLI speaks to one session.
type CLI struct {
	display.Printer
	Session protocol.Session
	// JSON prints each event as a line of JSON on Stdout, and nothing else.
	JSON bool
}

// Run runs one cell, starting the session if need be. Ctrl-C interrupts the cell.
func (c CLI) Run(cell protocol.Cell) int {
	client, err := protocol.Connect(c.Session)
	if err != nil {
		return c.Report(nil, err)
	}
	defer client.Close()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends this process. Without a first, the handler stays: removing it would only delay the exit.
	context.AfterFunc(ctx, stop)
	cell.CanAsk = c.canAsk()
	return c.Report(client.Run(ctx, cell, func(event protocol.Event) {
		if c.Show(event); event.Kind == protocol.EventAsk {
			answer, err := c.ask(event.Text, event.Secret)
			_ = client.Answer(answer, err != nil) // a broken link shows in Run
		}
	}))
}

// Control sends a request that has nothing to do in a session that is not running.
func (c CLI) Control(op protocol.Op) int {
	return c.Report(request(c.Session, op))
}

func request(session protocol.Session, op protocol.Op) (*protocol.Result, error) {
	client, err := protocol.Dial(session)
	if errors.Is(err, protocol.ErrNotRunning) {
		switch op {
		case protocol.OpStop:
			err = session.Clear()
		case protocol.OpReset:
			err = session.Forget()
		default:
			err = nil
		}
		return &protocol.Result{OK: true}, err
	}
	if err != nil {
		return nil, err
	}
	defer client.Close()
	if op == protocol.OpStop {
		return client.Stop(context.Background())
	}
	return client.Do(context.Background(), protocol.Request{Op: op}, nil)
}

// Report prints how a request ended, or the error that kept it from ending, and gives the exit code.
func (c CLI) Report(result *protocol.Result, err error) int {
	if err != nil {
		result = &protocol.Result{Error: protocol.AsError(err)}
	}
	switch {
	case c.JSON:
		c.PrintJSON(protocol.Event{Kind: protocol.EventDone, Result: result})
	case result.Error != nil && result.Cell == 0:
		c.Error(result.Error)
	default:
		c.Result(result)
	}
	return display.ExitCode(result)
}

// Show prints an event as text or as JSON.
func (c CLI) Show(event protocol.Event) {
	switch {
	case !c.JSON:
		c.Event(event)
	case event.Kind != protocol.EventStarted:
		c.PrintJSON(event)
	}
}

// PrintJSON prints one line of JSON.
func (c CLI) PrintJSON(value any) {
	line, err := json.Marshal(value, protocol.JSONOptions())
	if err != nil {
		c.Error(err)
		return
	}
	_, _ = c.Stdout.Write(append(line, '\n'))
}
