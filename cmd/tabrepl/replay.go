package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
	"github.com/tabrepl/tabrepl/repl/notebook"
)

type exportCommand struct {
	Output string `short:"o" required:"" placeholder:"FILE" help:"The file to write. Its name says the format: .ipynb, .js or .html."`
	From   string `placeholder:"MARK" help:"Write only what follows session.mark(MARK)."`
	Verify bool   `help:"Replay the export in a fresh session, which does its actions again."`
}

func (c *exportCommand) run(a *app) int {
	isReport := notebook.IsReport(c.Output)
	if err := notebook.CheckOutput(c.Output); err != nil {
		return a.finish(err)
	}
	if isReport && c.Verify {
		return a.finish(protocol.Errorf(protocol.CodeUsage, "--verify replays the export, and a report does not run").WithHint("export an .ipynb or .js file"))
	}
	export, err := journal.Read(a.Session, c.From)
	if err == nil && !isReport {
		err = export.Unreplayable
	}
	if err == nil {
		err = notebook.FromSteps("Session "+a.Session.Name, export.Steps).Write(c.Output)
	}
	if err != nil {
		return a.finish(err)
	}
	warnings := export.Warnings
	if failed := slices.DeleteFunc(slices.Clone(export.Steps), func(step protocol.Step) bool { return step.Rest == "" }); len(failed) > 0 {
		warnings = append(warnings, protocol.Counted(len(failed), "cell")+" failed in the session: what did not complete is a note, and will not run")
	}
	if isReport {
		warnings = nil
		if export.Unreplayable != nil {
			warnings = []string{"the report's code keeps refs that would not replay:\n" + export.Unreplayable.Error()}
		}
	}
	for _, warning := range warnings {
		a.Show(protocol.Event{Kind: protocol.EventNotice, Text: warning + "\n"})
	}
	if !a.JSON {
		fmt.Fprintf(a.Stdout, "wrote %s (cells: %d)\n", display.Plain(c.Output), len(export.Steps))
	}
	if c.Verify {
		return a.replay(&notebook.Replay{}, c.Output)
	}
	return a.finish(nil)
}

type replayCommand struct {
	Files     []string       `arg:"" name:"file" help:"Notebooks (.ipynb), scripts split by // %% (.js, .ts), or folders of them."`
	Jobs      *int           `short:"j" placeholder:"N" help:"Run this many files at once (default: 1)."`
	Shard     notebook.Shard `placeholder:"I/N" help:"Run only part I, from 1, of the files split in N."`
	JUnit     string         `name:"junit" placeholder:"FILE" help:"Write a JUnit XML report."`
	Artifacts string         `placeholder:"DIR" help:"Save the screenshot, observation and console of each failure."`
	Output    string         `short:"o" placeholder:"FILE" help:"Write the executed notebook (.ipynb), or a report of it (.html)."`
	Until     *int           `placeholder:"N" help:"Stop after cell N, and leave the session open."`
}

func (c *replayCommand) run(a *app) int {
	jobs, jobsErr := positive("--jobs", c.Jobs)
	until, untilErr := positive("--until", c.Until)
	if err := cmp.Or(jobsErr, untilErr); err != nil {
		return a.finish(err)
	}
	replay := &notebook.Replay{Jobs: jobs, Until: until, Shard: c.Shard, JUnit: c.JUnit, Artifacts: c.Artifacts, Output: c.Output}
	replay.Session.Name = a.flags.SessionName
	return a.replay(replay, c.Files...)
}

// positive is the value of a flag that counts from 1, or 0 if it was left out.
func positive(flag string, given *int) (int, error) {
	switch {
	case given == nil:
		return 0, nil
	case *given < 1:
		return 0, protocol.Errorf(protocol.CodeUsage, "%s must be 1 or more, not %d", flag, *given)
	}
	return *given, nil
}

func (a *app) replay(replay *notebook.Replay, files ...string) int {
	replay.Printer, replay.JSON, replay.Session.Home = a.Printer, a.JSON, a.Session.Home
	replay.Cell = a.flags.cell("replay", defaultTimeout, defaultMaxOutput)
	if a.wantsAllOutput() {
		replay.Cell.MaxOutput = 0
	}
	replay.Scrub = journal.Scrub
	replay.Syntax = notebook.Syntax{Incomplete: cell.Incomplete, Check: func(name, source string) error {
		_, err := cell.Compile(name, source)
		return err
	}}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends this process
	exit, err := replay.Run(ctx, files)
	if err != nil {
		return a.finish(err)
	}
	return exit
}
