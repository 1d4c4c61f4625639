// Package notebook reads, writes and replays notebooks.
//
// A [Notebook] is the same whether it is a Jupyter file (ipynb.go) or a script split by "// %%"
// (script.go), and can also be written as a report for people (report.go). A [Replay] runs files
// cell by cell as an ordinary client of a session (replay.go, run.go), gathers what a failure left
// on the page (evidence.go), and reports to the terminal (progress.go) and to CI (junit.go).
package notebook

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Kind is Jupyter's type of a cell.
type Kind string

// Only Code runs.
const (
	Code     Kind = "code"
	Markdown Kind = "markdown"
	Raw      Kind = "raw"
)

// Notebook is a list of cells.
type Notebook struct {
	// Title names it in a report.
	Title string
	Cells []*Cell
	// metadata, as in a cell, is what Jupyter gave it, kept for when it is written again.
	metadata map[string]jsontext.Value
}

// Cell is code or a note.
type Cell struct {
	Kind   Kind
	Source string
	// Line is where the cell starts in a script, and 0 in a Jupyter file.
	Line int
	// Recorded is what the cell did when it was exported, in words.
	Recorded []string
	// Run is how the cell ran, if it did.
	Run *protocol.Step

	id          string
	metadata    map[string]jsontext.Value
	attachments jsontext.Value
}

// Syntax is what this package must be told of JavaScript.
type Syntax struct {
	// Incomplete reports whether source is not valid only because it ends too soon.
	Incomplete func(source string) bool
	// Check says why source does not compile. The name's extension tells TypeScript.
	Check func(name, source string) error
}

// FromSteps makes the notebook of a session.
func FromSteps(title string, steps []protocol.Step) *Notebook {
	n := &Notebook{Title: title}
	for i := range steps {
		step := &steps[i]
		cell := &Cell{Kind: Code, Source: step.Code, Run: step}
		if step.URL != "" && step.Code != "" {
			cell.Recorded = []string{describeActions(step.Actions) + "on " + step.URL}
		}
		n.Cells = append(n.Cells, cell)
	}
	return n
}

func describeActions(actions []string) string {
	const shown = 5
	switch {
	case len(actions) == 0:
		return ""
	case len(actions) > shown:
		return fmt.Sprintf("%s and %d more, ", strings.Join(actions[:shown], "; "), len(actions)-shown)
	}
	return strings.Join(actions, "; ") + " "
}

// leftOut introduces the statements of a failed cell that an export does not run.
func (c *Cell) leftOut() (why, source string) {
	if c.Run == nil || c.Run.Rest == "" {
		return "", ""
	}
	return fmt.Sprintf("Left out, because cell %d failed here: %s", c.Run.Result.Cell, headline(c.Run.Result.Error)), c.Run.Rest
}

// printed is the output of a cell that ran.
func (c *Cell) printed() string {
	var text strings.Builder
	for _, event := range c.Run.Events {
		text.WriteString(plain(event))
	}
	return text.String()
}

// headline is an error in one line.
func headline(failure *protocol.Error) string {
	line, _, _ := strings.Cut(display.Failure(&protocol.Result{Error: failure}), "\n")
	return line
}

// code lists the cells that run.
func (n *Notebook) code() []*Cell {
	return slices.DeleteFunc(slices.Clone(n.Cells), func(c *Cell) bool { return c.Kind != Code || strings.TrimSpace(c.Source) == "" })
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isScript(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, extension(path))
}

// Read reads a notebook or a script, and refuses one that has a cell that could not even start.
func Read(path string, syntax Syntax) (*Notebook, error) {
	text, err := protocol.ReadFile(path)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		err = unread.Err
	}
	var n *Notebook
	if err == nil {
		n, err = Parse(path, text, syntax)
	}
	if err != nil {
		return nil, protocol.Errorf(protocol.CodeUsage, "cannot replay %s: %v", path, err)
	}
	return n, nil
}

// Parse is Read for the text of a file with this name.
func Parse(name, text string, syntax Syntax) (n *Notebook, err error) {
	switch {
	case strings.TrimSpace(text) == "":
		err = errors.New("the file is empty")
	case extension(name) == ".ipynb":
		n, err = parseJupyter(text)
	case isScript(name) || extension(name) == "":
		n = parseScript(text, syntax)
	default:
		err = fmt.Errorf("a %s file is not a notebook; give an .ipynb, .js or .ts file", extension(name))
	}
	if err != nil {
		return nil, err
	}
	n.Title = filepath.Base(name)
	for i, cell := range n.code() {
		if syntax.Check(name, cell.Source) != nil {
			// Again, with the lines before it, so that the error counts lines as the editor does.
			return nil, fmt.Errorf("cell %d: %w", i+1, syntax.Check(name, strings.Repeat("\n", max(cell.Line-1, 0))+cell.Source))
		}
	}
	return n, nil
}

func writerFor(path string) func(*Notebook, *bufio.Writer) error {
	switch {
	case extension(path) == ".ipynb":
		return (*Notebook).writeJupyter
	case IsReport(path):
		return (*Notebook).writeReport
	case isScript(path):
		return (*Notebook).writeScript
	}
	return nil
}

// IsReport reports whether a file of this name is for reading, not for replay.
func IsReport(path string) bool { return extension(path) == ".html" || extension(path) == ".htm" }

// CheckOutput refuses a name that Write has no format for.
func CheckOutput(path string) error {
	if writerFor(path) == nil {
		return protocol.Errorf(protocol.CodeUsage, "cannot tell the format of %s", path).WithHint("end its name with .ipynb, .js or .html")
	}
	return nil
}

// Write saves the notebook in the format that the name says.
func (n *Notebook) Write(path string) error {
	if err := CheckOutput(path); err != nil {
		return err
	}
	return writeFile(path, func(out *bufio.Writer) error { return writerFor(path)(n, out) })
}

// writeFile replaces a file whole, or leaves it as it was.
func writeFile(path string, write func(*bufio.Writer) error) error {
	err := protocol.ReplaceFile(path, 0o666, func(file io.Writer) error {
		out := bufio.NewWriter(file)
		return errors.Join(write(out), out.Flush())
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

var colors = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// plain is an event's text without the colours that the terminal asked for.
func plain(event protocol.Event) string {
	text := display.Text(event)
	if strings.Contains(text, "\x1b") {
		text = colors().ReplaceAllString(text, "")
	}
	return display.Plain(text)
}
