package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/kernel/doctor"
	"github.com/tabrepl/tabrepl/repl/display"
)

type (
	sessionsCommand struct{}
	tabsCommand     struct{}
	doctorCommand   struct{}
)

func (*sessionsCommand) run(a *app) int { return a.Sessions() }
func (*tabsCommand) run(a *app) int     { return a.Tabs() }

type stopCommand struct {
	All   bool `help:"Stop every session."`
	Force bool `help:"Also give up a connection that a person allowed, or end a supervisor that does not answer."`
}

func (c *stopCommand) run(a *app) int { return a.Stop(c.All, c.Force, chrome.AwaitRelease) }

func (*doctorCommand) run(a *app) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	report := doctor.Run(ctx, a.Session, a.flags.settings())
	if a.JSON {
		a.PrintJSON(report)
	} else {
		fmt.Fprint(a.Stdout, display.Plain(report.String()))
	}
	if !report.OK {
		return display.ExitFailed
	}
	return display.ExitOK
}

func (a *app) doctorReport(ctx context.Context) (string, bool) {
	report := doctor.Run(ctx, a.Session, a.flags.settings())
	return report.String(), report.OK
}
