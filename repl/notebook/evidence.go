package notebook

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

//go:embed evidence.js
var gatherSource string

const (
	gatherLimit = 20 * time.Second
	// shownLines is how much of the cell, the page and its console a failure prints.
	shownLines = 40
	shownWidth = 300
)

// failure is why a replay stopped, and what the page looked like then.
type failure struct {
	// cell is nil if the session did not start.
	cell   *Cell
	result protocol.Result

	Observation string          `json:"observation"`
	Screenshot  *protocol.Image `json:"screenshot"`
	Console     []struct {
		Level string `json:"level"`
		Text  string `json:"text"`
	} `json:"console"`
	// Missing says which of those could not be had.
	Missing []string `json:"missing"`
	folder  string
}

// gather looks at the page that a cell failed on.
func (r *run) gather(ctx context.Context, f *failure) {
	id := "null"
	if tabs := f.result.Tabs; len(tabs) > 0 {
		id = protocol.Quote(tabs[len(tabs)-1].ID)
	}
	request := r.request(fmt.Sprintf("(%s)(browser, %s)", gatherSource, id))
	request.Unrecorded, request.Timeout, request.MaxOutput, request.Style = true, gatherLimit, 0, protocol.Style{}
	var value string
	result, err := r.client.Run(ctx, request, func(event protocol.Event) {
		if event.Kind == protocol.EventValue {
			value = event.Text
		}
	})
	if err == nil && result.Error != nil {
		err = result.Error
	}
	if err == nil {
		err = json.Unmarshal([]byte(value), f, protocol.JSONOptions())
	}
	if err != nil {
		f.Missing = append(f.Missing, "the page could not be looked at: "+err.Error())
	}
	r.scrub(f)
	if r.Artifacts != "" {
		if err := r.saveArtifacts(f); err != nil {
			f.Missing = append(f.Missing, "the artifacts could not be saved: "+err.Error())
		}
	}
	if f.Screenshot != nil {
		f.cell.Run.Events = append(f.cell.Run.Events, protocol.Event{Kind: protocol.EventImage, Image: f.Screenshot})
	}
}

func (f *failure) console() string {
	var text strings.Builder
	for _, entry := range f.Console {
		fmt.Fprintf(&text, "[%s] %s\n", entry.Level, entry.Text)
	}
	return text.String()
}

func (r *run) saveArtifacts(f *failure) error {
	folder := filepath.Join(r.Artifacts, r.name)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	f.folder = folder
	var failures []error
	save := func(name string, data []byte) {
		failures = append(failures, os.WriteFile(filepath.Join(folder, name), data, 0o666))
	}
	screenshot := filepath.Join(folder, "screenshot.png")
	_ = os.Remove(screenshot) // an earlier run's would mislead
	if f.Screenshot != nil {
		data, err := os.ReadFile(f.Screenshot.Path)
		if failures = append(failures, err); err == nil {
			save("screenshot.png", data)
			_ = os.Remove(f.Screenshot.Path)
			f.Screenshot.Path = screenshot
		}
	}
	save("observation.txt", []byte(display.Plain(f.Observation)))
	save("console.txt", []byte(display.Plain(f.console())))
	save("output.txt", []byte(r.output()))
	save("failure.txt", []byte(r.account(f)))
	return errors.Join(failures...)
}

// output is all that the file's cells printed.
func (r *run) output() string {
	var text strings.Builder
	for _, cell := range r.cells[:r.ran] {
		text.WriteString(cell.printed())
	}
	return text.String()
}

// account tells a person where the replay stopped, what was expected, and what was there.
func (r *run) account(f *failure) string {
	var text strings.Builder
	part := func(title, body string) {
		if body = strings.TrimRight(body, "\n"); body != "" {
			text.WriteString(title + "\n" + excerpt(body))
		}
	}
	if f.cell == nil {
		fmt.Fprintf(&text, "%s did not start\n", r.path)
	} else {
		part(fmt.Sprintf("%s stopped at cell %d of %d%s:", r.path, r.ran, len(r.cells), lineOf(f.cell)), f.cell.Source)
		part("recorded:", strings.Join(f.cell.Recorded, "\n"))
	}
	text.WriteString(display.Failure(&f.result))
	part("the page now:", f.Observation)
	part("its console:", f.console())
	for _, missing := range f.Missing {
		text.WriteString(missing + "\n")
	}
	if f.Screenshot != nil {
		text.WriteString("screenshot: " + f.Screenshot.Path + "\n")
	}
	if f.folder != "" {
		text.WriteString("artifacts: " + f.folder + "\n")
	}
	return display.Plain(text.String())
}

func lineOf(cell *Cell) string {
	if cell.Line == 0 {
		return ""
	}
	return fmt.Sprintf(" (line %d)", cell.Line)
}

// excerpt sets text off from our own words, so that a page's lines cannot pass for them.
func excerpt(text string) string {
	var out strings.Builder
	lines := strings.Split(text, "\n")
	for _, line := range lines[:min(len(lines), shownLines)] {
		out.WriteString(strings.TrimRight("  | "+protocol.Clip(line, shownWidth), " ") + "\n")
	}
	if more := len(lines) - shownLines; more > 0 {
		fmt.Fprintf(&out, "  … %s more\n", protocol.Counted(more, "line"))
	}
	return out.String()
}
