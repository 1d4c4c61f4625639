package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

type chromeCommand struct {
	URLs []string `arg:"" optional:"" name:"url" help:"Pages to open."`
	Path bool     `help:"Only print the browser that a session would launch."`
}

func (c *chromeCommand) run(a *app) int {
	settings := a.flags.settings()
	if c.Path {
		path, err := chrome.Choose(settings.Chrome, a.Session.Browsers())
		if err != nil {
			return a.browserFailure(err)
		}
		return a.print(path)
	}
	headless := settings.Headless != nil && *settings.Headless
	if !headless && !chrome.HasDisplay() {
		return a.browserFailure(chrome.NoDisplay())
	}
	// Here the person's own browser comes before Chrome for Testing.
	path, _ := chrome.Find(settings.Chrome)
	started, err := chrome.Start(context.Background(), chrome.Options{
		Path:       cmp.Or(path, settings.Chrome, chrome.Installed(a.Session.Browsers())),
		ProfileDir: a.Session.OwnProfile(), Headless: headless,
	}, protocol.Detach, c.URLs...)
	switch {
	case err != nil:
		return a.browserFailure(err)
	case a.JSON:
		a.PrintJSON(started)
		return display.ExitOK
	}
	state := "was already running"
	if started.Pid != 0 {
		state = fmt.Sprintf("is running (pid %d)", started.Pid)
	}
	return a.print(fmt.Sprintf("Chrome %s at %s, on the profile in %s.\nSign in there, and then run: tabrepl --connect", state, started.Endpoint, started.Profile))
}

type installCommand struct {
	From string `placeholder:"URL" env:"TABREPL_INSTALL_FROM" help:"A mirror's last-known-good-versions-with-downloads.json."`
}

func (c *installCommand) run(a *app) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	release, err := chrome.Stable(ctx, cmp.Or(c.From, chrome.ReleasesURL))
	var path string
	if err == nil {
		bar := progressBar{label: "Chrome for Testing " + release.Version, live: isTerminal(os.Stderr), shown: -1}
		path, err = release.Install(ctx, a.Session.Browsers(), bar.show)
		bar.end()
	}
	if ctx.Err() != nil {
		return a.Report(&protocol.Result{Stopped: protocol.CodeInterrupted, Error: protocol.Errorf(protocol.CodeInterrupted, "interrupted; nothing was installed")}, nil)
	}
	if err != nil {
		return a.browserFailure(err)
	}
	return a.print(path)
}

// progressBar redraws one line of stderr at a terminal, and elsewhere prints a line for each tenth.
type progressBar struct {
	label string
	live  bool
	shown int64
}

func (b *progressBar) show(done, total int64) {
	const width = 25
	step, gauge := done>>21, "" // with no total, 2 MiB count as one percent
	if total > 0 {
		step = done * 100 / total
		gauge = fmt.Sprintf("[%-*s] %3d%%  ", width, strings.Repeat("#", int(step)*width/100), step)
	}
	format := "\r%s  %s%s\x1b[K"
	if !b.live {
		step, format = step/10, "%s  %s%s\n"
	}
	if step != b.shown {
		b.shown = step
		fmt.Fprintf(os.Stderr, format, b.label, gauge, humanize.IBytes(uint64(done)))
	}
}

func (b *progressBar) end() {
	if b.live && b.shown >= 0 {
		fmt.Fprintln(os.Stderr)
	}
}

func (a *app) browserFailure(err error) int {
	if failure, ok := errors.AsType[*chrome.Error](err); ok {
		err = protocol.Errorf(protocol.CodeLaunchFailed, "%s", failure.Problem).WithHint("%s", failure.Remedy)
	}
	return a.Report(nil, err)
}
