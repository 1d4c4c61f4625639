package main

import (
	"os"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/cli"
)

// app is what every command starts from.
type app struct {
	cli.CLI
	flags flags
}

// runCell runs code as the process's one cell.
func (a *app) runCell(code, file string) int {
	cell := a.flags.cell("cli", defaultTimeout, defaultMaxOutput)
	cell.Code, cell.File, cell.Style.Data = code, file, a.JSON
	if stdout, err := os.Stdout.Stat(); a.JSON || err == nil && stdout.Mode().IsRegular() {
		cell.MaxOutput = 0
	}
	return a.Run(cell)
}

type replCommand struct {
	Eval *code `short:"e" placeholder:"CODE" help:"Run one cell."`
}

func (c *replCommand) run(a *app) int {
	if c.Eval != nil {
		return a.runCell(string(*c.Eval), "")
	}
	text, err := protocol.ReadText(os.Stdin)
	if err != nil {
		return a.Report(nil, err)
	}
	return a.runCell(text, "")
}

type runCommand struct {
	File string `arg:"" type:"path" help:"The script."`
}

func (c *runCommand) run(a *app) int {
	text, err := readFile(c.File)
	if err != nil {
		return a.Report(nil, protocol.Errorf(protocol.CodeUsage, "cannot read the script: %v", err))
	}
	return a.runCell(text, c.File)
}

type (
	statusCommand    struct{}
	interruptCommand struct{}
	resetCommand     struct{}
	stopCommand      struct{}
)

func (*statusCommand) run(a *app) int    { return a.Status() }
func (*interruptCommand) run(a *app) int { return a.Control(protocol.OpInterrupt) }
func (*resetCommand) run(a *app) int     { return a.Control(protocol.OpReset) }
func (*stopCommand) run(a *app) int      { return a.Control(protocol.OpStop) }
