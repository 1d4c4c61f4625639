package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/help"
	"github.com/tabrepl/tabrepl/repl/display"
	"github.com/tabrepl/tabrepl/repl/mcp"
	"github.com/tabrepl/tabrepl/repl/skill"
)

const mcpMaxOutput = 20_000

type mcpCommand struct {
	Tools string `enum:"default,all" default:"default" help:"With all, add typed tools for clients that write no code."`
}

func (c *mcpCommand) run(a *app) int {
	a.JSON = false // stdout is the protocol's
	options := mcp.Options{
		Version: versionText(), Fresh: a.flags.SessionName == "", Cell: a.flags.cell("mcp", defaultTimeout, mcpMaxOutput),
		Help: a.help, Doctor: a.doctorReport,
	}
	if options.Fresh {
		session, claim, err := protocol.Claim(a.Session.Home, "mcp")
		if err != nil {
			return a.Report(nil, err)
		}
		defer claim.Close()
		a.Session = session
	}
	options.Session = a.Session
	if c.Tools == "all" {
		options.Table = api.Table()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A client that dies closes stdout. That must fail the write, not end us before the session.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return a.finish(mcp.Serve(ctx, options))
}

type helpCommand struct {
	Topic []string `arg:"" optional:""`
	Types bool     `help:"Print tabrepl.d.ts, for an editor."`
}

func (c *helpCommand) run(a *app) int {
	text, err := a.help(strings.Join(c.Topic, " "))
	switch {
	case err != nil:
		return a.Report(nil, protocol.Errorf(protocol.CodeUsage, "%v", err).WithHint("%s", protocol.AsError(err).Hint))
	case c.Types:
		text = help.New(api.Table()).Declarations()
	}
	return a.print(display.Plain(text))
}

// print gives a command's text as a cell's value would come, so also as JSON.
func (a *app) print(text string) int {
	a.Show(protocol.Event{Kind: protocol.EventValue, Text: strings.TrimSuffix(text, "\n") + "\n"})
	return a.finish(nil)
}

type installSkillCommand struct {
	Claude  bool `help:"For Claude Code, in ~/.claude/skills."`
	Codex   bool `help:"For Codex, in ~/.codex/skills."`
	Agents  bool `help:"For every agent that reads ~/.agents/skills. With no flag: for each of the three whose folder exists, or else this one."`
	Project bool `help:"Write under the current folder, not the home folder."`
}

func (c *installSkillCommand) run(a *app) int {
	installed, err := skill.Install(map[skill.Agent]bool{skill.Claude: c.Claude, skill.Codex: c.Codex, skill.Agents: c.Agents}, c.Project)
	var text strings.Builder
	for _, file := range installed {
		fmt.Fprintln(&text, "The skill is in", file.Path)
		if file.Backup != "" {
			fmt.Fprintln(&text, "What that file held before is in", file.Backup)
		}
	}
	if err != nil {
		fmt.Fprint(a.Stderr, text.String())
		return a.Report(nil, err)
	}
	return a.print(text.String())
}
