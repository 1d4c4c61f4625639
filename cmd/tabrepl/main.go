// Command tabrepl is a persistent JavaScript REPL kernel for driving Chrome.
//
// The one binary is every process: a front end, and, run again, the supervisor and the worker.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/kernel/supervisor"
	"github.com/tabrepl/tabrepl/kernel/worker"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// version is set by the linker in a release.
var version string

// commandLine is the grammar. Each command is a type with a run method, in commands.go or beside it.
type commandLine struct {
	flags

	Repl         replCommand         `cmd:"" default:"withargs" help:"Open the terminal REPL, or run -e CODE or piped stdin as one cell (the default)."`
	Run          runCommand          `cmd:"" help:"Run a .js or .ts file as one cell."`
	Export       exportCommand       `cmd:"" help:"Write this session as a notebook (.ipynb), a script (.js) or a report (.html)."`
	Replay       replayCommand       `cmd:"" help:"Run notebooks and scripts, each in a fresh session."`
	Jupyter      jupyterCommand      `cmd:"" help:"Use tabrepl from Jupyter."`
	MCP          mcpCommand          `cmd:"" name:"mcp" help:"Serve a session to an agent, over MCP on stdin and stdout."`
	InstallSkill installSkillCommand `cmd:"" help:"Teach coding agents to use tabrepl from their shell."`
	Help         helpCommand         `cmd:"" help:"Explain a method, such as Tab.act, or a topic. With none, list them."`
	Completion   completionCommand   `cmd:"" help:"Print the script that completes tabrepl in a shell."`
	Status       statusCommand       `cmd:"" help:"Describe the session. Starts nothing."`
	Sessions     sessionsCommand     `cmd:"" help:"List the sessions."`
	Tabs         tabsCommand         `cmd:"" help:"List the session's tabs. Starts nothing."`
	Interrupt    interruptCommand    `cmd:"" help:"End the running cell, or else the timers that cells left."`
	Reset        resetCommand        `cmd:"" help:"Discard the bindings and subscriptions. Tabs stay."`
	Stop         stopCommand         `cmd:"" help:"End the session and the browser that it launched."`
	Doctor       doctorCommand       `cmd:"" help:"Check each link from here to a page, and name the remedy for a broken one."`
	Chrome       chromeCommand       `cmd:"" help:"Start your own Chrome, on a profile for signing in by hand. A bare --connect finds it."`
	Install      installCommand      `cmd:"" help:"Download Chrome for Testing, for sessions to launch."`
	Heap         heapCommand         `cmd:"" help:"Read heap snapshots. Needs no browser."`
}

// command returns the process's exit code.
type command interface{ run(*app) int }

func main() {
	protocol.Build = versionText()
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == protocol.WorkerArg:
		exitOn(os.Stderr, worker.Run(protocol.Stdin(), os.Stdout, api.Table()))
	case len(args) == 3 && args[0] == protocol.SupervisorArg:
		exitOn(os.Stdout, supervisor.Run(protocol.Session{Home: args[1], Name: args[2]}, os.Stdout))
	default:
		os.Exit(frontEnd(args))
	}
}

func exitOn(report *os.File, err error) {
	if err != nil {
		fmt.Fprintln(report, err)
		os.Exit(display.ExitFailed)
	}
}

func frontEnd(args []string) int {
	home, err := protocol.Home()
	if err != nil {
		return new(flags).printer(protocol.Session{}).Report(nil, err)
	}
	chosen, given, err := parse(home, args)
	if err != nil {
		given.JSON = given.JSON || slices.Contains(args, "--json")
		return given.printer(protocol.Session{}).Report(nil, protocol.Errorf(protocol.CodeUsage, "%v", err).WithHint("see tabrepl --help"))
	}
	session, err := protocol.NewSession(home, given.sessionName())
	if err != nil {
		return given.printer(session).Report(nil, err)
	}
	return chosen.run(&app{flags: *given, CLI: given.printer(session)})
}

// parse first tries the default command alone: building the whole grammar takes longer than most cells.
func parse(home string, args []string) (command, *flags, error) {
	var short struct {
		flags
		replCommand
	}
	if _, err := short.parser(&short, home, kong.NoDefaultHelp()).Parse(args); err == nil {
		return &short.replCommand, &short.flags, nil
	}
	var line commandLine
	parsed, err := line.parser(&line, home,
		kong.Description("A persistent JavaScript REPL for driving Chrome."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	).Parse(args)
	if err != nil {
		return nil, &line.flags, err
	}
	return parsed.Selected().Target.Addr().Interface().(command), &line.flags, nil
}

// parser reads a grammar that these flags are part of.
func (f *flags) parser(grammar any, home string, options ...kong.Option) *kong.Kong {
	return kong.Must(grammar, append(options,
		kong.Name("tabrepl"), kong.Vars{"version": "tabrepl " + protocol.Build}, kong.Resolvers(&defaults{home: home, used: &f.fromFile}))...)
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
