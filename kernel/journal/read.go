package journal

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
)

// recorded is a cell with all that the journal says of it.
type recorded struct {
	number int
	begin
	// end is nil for a cell that is running, or that its supervisor did not outlive.
	end     *end
	events  []protocol.Event
	actions []string
	tabs    []Tab
	marks   []mark
	url     string
	// uses are those of the cell's supervisor, by ref.
	uses map[string]*usesOfRef
	// afterLoss says that records are missing in or just before it.
	afterLoss bool
}

func decode(line []byte) (r record, ok bool) {
	return r, json.Unmarshal(line, &r, protocol.JSONOptions()) == nil
}

// read gives the session's cells in order. A line that cannot be read is one that a crash tore.
func read(session protocol.Session) ([]*recorded, error) {
	file, err := os.Open(Path(session))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, protocol.Errorf(protocol.CodeNotFound, "session %q has run no cell, so there is nothing to export", session.Name).
			WithHint("name the session with -s; tabrepl sessions lists them")
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := reader{session: session}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if next, ok := decode(line); ok {
			if err := r.take(next); err != nil {
				return nil, err
			}
		}
		if errors.Is(err, io.EOF) {
			return r.cells, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

type reader struct {
	session  protocol.Session
	cells    []*recorded
	byNumber map[int]*recorded
	uses     map[string]*usesOfRef
}

func (r *reader) take(next record) error {
	c := r.byNumber[next.Cell]
	switch {
	case next.Start != nil && (next.Start.Version < 1 || next.Start.Version > Version):
		return protocol.Errorf(protocol.CodeFailed, "%s is of version %d, and this tabrepl reads up to version %d", Path(r.session), next.Start.Version, Version)
	case next.Start != nil:
		r.byNumber, r.uses = map[int]*recorded{}, map[string]*usesOfRef{}
	case r.byNumber == nil:
		return protocol.Errorf(protocol.CodeFailed, "%s does not start as a journal does", Path(r.session))
	case next.Lost > 0 && len(r.cells) > 0:
		r.cells[len(r.cells)-1].afterLoss = true
	case next.Begin != nil:
		c = &recorded{number: next.Cell, begin: *next.Begin, uses: r.uses}
		r.cells, r.byNumber[next.Cell] = append(r.cells, c), c
	case c == nil:
	case next.Output != nil:
		if image := next.Output.Image; image != nil {
			image.Path = r.session.Path(folder, image.Path)
		}
		c.events = append(c.events, protocol.Event{Kind: next.Output.Kind, Text: next.Output.Text, Image: next.Output.Image})
	case next.Action != "":
		c.actions = append(c.actions, next.Action)
	case next.Use != nil:
		if r.uses[next.Use.Ref] == nil {
			r.uses[next.Use.Ref] = &usesOfRef{}
		}
		r.uses[next.Use.Ref].add(next.Cell, next.Use)
		c.url = cmp.Or(next.Use.URL, c.url)
	case next.Tab != nil:
		c.tabs = append(c.tabs, *next.Tab)
	case next.Mark != nil:
		c.marks = append(c.marks, *next.Mark)
	case next.End != nil:
		c.end, c.Source = next.End, cmp.Or(next.End.Source, c.Source)
	}
	return nil
}
