package notebook

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

const (
	// keptText is how much of a cell's output is held for the reports.
	keptText   = 1 << 20
	maxPadding = 2000
)

// run is the replay of one file.
type run struct {
	*Replay
	path string
	// name is unique in the suite. labelled says that the suite has other files.
	name     string
	labelled bool
	notebook *Notebook
	cells    []*Cell

	session protocol.Session
	client  *protocol.Client

	started time.Time
	taken   time.Duration
	// ran counts the cells that started. failure is the account of why the last of them, or the session, failed.
	ran      int
	failure  *failure
	refused  bool
	finished bool
	// passwords gathers those of every cell's Result.
	passwords map[string]string
}

func (r *run) run(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	r.started = time.Now()
	leave, err := r.enter()
	if err != nil {
		r.fail(&failure{result: protocol.Result{Error: protocol.AsError(err)}})
		return
	}
	defer leave()
	r.passwords = map[string]string{}
	defer r.scrub(nil)
	cells := r.cells
	if r.Until > 0 {
		cells = cells[:r.Until]
	}
	for _, cell := range cells {
		if ctx.Err() != nil {
			return
		}
		result := r.runCell(ctx, cell)
		r.taken = time.Since(r.started)
		if result.Error != nil {
			r.refused = display.ExitCode(result) == display.ExitUsage
			f := &failure{cell: cell, result: *result}
			if result.Cell != 0 && ctx.Err() == nil {
				r.gather(ctx, f)
			} else {
				r.scrub(f)
			}
			r.fail(f)
			return
		}
	}
	r.finished = true
}

func (r *run) runCell(ctx context.Context, cell *Cell) *protocol.Result {
	r.ran++
	// Blank lines make an error count lines as the script does. Past a limit, each cell would cost as much as the file.
	var padding string
	if 1 < cell.Line && cell.Line < maxPadding {
		padding = strings.Repeat("\n", cell.Line-1)
	}
	request := r.request(padding + cell.Source)
	request.File, _ = filepath.Abs(r.path) // with no working folder, imports are relative to none
	step := &protocol.Step{Code: cell.Source, Started: time.Now()}
	cell.Run = step
	kept := 0
	result, err := r.client.Run(ctx, request, func(event protocol.Event) {
		if event.Kind == protocol.EventStarted {
			return
		}
		r.event(event)
		if kept < keptText {
			step.Events = append(step.Events, event)
		}
		kept += len(event.Text)
	})
	if err != nil {
		result = &protocol.Result{Error: protocol.AsError(err)}
	}
	step.Result, step.Actions = *result, result.Actions
	cell.Source = cmp.Or(strings.TrimPrefix(result.Scrubbed, padding), cell.Source) // or a password would reach the log and the reports
	maps.Copy(r.passwords, result.Passwords)
	r.progress(cell, result)
	return result
}

// scrub keeps a password out of the reports wherever it stands: before the cell that filled it, in
// a cell that did not run, or in what was printed or found on the page.
func (r *run) scrub(f *failure) {
	source, text := r.Scrub(r.passwords)
	inPlace := func(texts ...*string) {
		for _, each := range texts {
			*each = text(*each)
		}
	}
	for _, cell := range r.cells {
		cell.Source = source(r.path, cell.Source)
		if step := cell.Run; step != nil {
			for i := range step.Events {
				inPlace(&step.Events[i].Text)
			}
		}
	}
	if f == nil {
		return
	}
	// The failed step's result shares this error and these tabs.
	inPlace(&f.Observation, &f.result.Error.Message, &f.result.Error.Hint, &f.result.Error.Stack)
	for i := range f.result.Tabs {
		inPlace(&f.result.Tabs[i].URL, &f.result.Tabs[i].Title)
	}
	for i := range f.Console {
		inPlace(&f.Console[i].Text)
	}
}

func (r *run) request(code string) protocol.Cell {
	request := r.Cell
	request.Code, request.Style.Data, request.Paced, request.Scrub = code, r.JSON, true, true
	if r.isDisposable() {
		request.Settings.IdleTimeout = orphanWait
	}
	return request
}
