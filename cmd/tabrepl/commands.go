package main

import (
	"os"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/cli"
	"github.com/tabrepl/tabrepl/repl/terminal"
)

// app is what every command starts from.
type app struct {
	cli.CLI
	flags flags
}

// runCell runs code as the process's one cell.
func (a *app) runCell(code, file string) int {
	request := a.flags.cell("cli", defaultTimeout, defaultMaxOutput)
	request.Code, request.File, request.Style.Data = code, file, a.JSON
	if a.wantsAllOutput() {
		request.MaxOutput = 0
	}
	return a.Run(request)
}

// wantsAllOutput reports whether a program or a file takes the output, which is then never cut.
func (a *app) wantsAllOutput() bool {
	stdout, err := os.Stdout.Stat()
	return a.JSON || err == nil && stdout.Mode().IsRegular()
}

// finish reports a command that has no result but its error.
func (a *app) finish(err error) int { return a.Report(&protocol.Result{OK: true}, err) }

func (a *app) help(topic string) (string, error) { return api.Help(a.Session.Home, ".", topic) }

type replCommand struct {
	Eval *code `short:"e" placeholder:"CODE" help:"Run one cell."`
}

func (c *replCommand) run(a *app) int {
	if c.Eval != nil {
		return a.runCell(string(*c.Eval), "")
	}
	if isTerminal(os.Stdin) {
		return a.finish(a.terminal().Run())
	}
	text, err := protocol.ReadText(os.Stdin)
	if err != nil {
		return a.Report(nil, err)
	}
	return a.runCell(text, "")
}

func (a *app) terminal() *terminal.Terminal {
	template := a.flags.cell("terminal", 0, defaultMaxOutput)
	template.Style.Inspect, template.Style.Color = true, wantsColor(os.Stdout)
	return &terminal.Terminal{Printer: a.Printer, Session: a.Session, Cell: template, Incomplete: cell.Incomplete, Help: a.help, Scrub: journal.Scrub}
}

type runCommand struct {
	File string `arg:"" type:"path" help:"The script."`
}

func (c *runCommand) run(a *app) int {
	text, err := protocol.ReadFile(c.File)
	if err != nil {
		return a.Report(nil, protocol.Errorf(protocol.CodeUsage, "cannot read the script: %v", err))
	}
	return a.runCell(text, c.File)
}

type (
	statusCommand    struct{}
	interruptCommand struct{}
	resetCommand     struct{}
)

func (*statusCommand) run(a *app) int    { return a.Status() }
func (*interruptCommand) run(a *app) int { return a.Control(protocol.OpInterrupt) }
func (*resetCommand) run(a *app) int     { return a.Control(protocol.OpReset) }
