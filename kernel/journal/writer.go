package journal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/natefinch/atomic"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

// What the journal keeps of one cell, and in memory while the disk is full.
const (
	maxText    = 64 << 10
	maxImages  = 50
	maxActions = 1000
	maxWaiting = 16 << 20
)

// Writer appends to a session's journal. No failure of its own reaches a cell: it is reported, and
// the records wait in memory for the next write. It is safe for concurrent use.
type Writer struct {
	session protocol.Session
	notify  func(format string, args ...any)

	mu sync.Mutex
	// replaces is set until the journal of a session that was stopped has been put aside.
	replaces bool
	file     *os.File
	waiting  []byte
	lost     int
	reported bool
	scrubber scrubber
	// unscrubbed is set while the file may hold a password that is now known.
	unscrubbed bool
}

// NewWriter touches no file before the first cell. It must be made before the supervisor takes up
// what its predecessor left, by which it tells a session that goes on from one that was stopped.
func NewWriter(session protocol.Session, notify func(format string, args ...any)) *Writer {
	_, noPid := os.Stat(session.Path(protocol.PidFile))
	_, noBindings := os.Stat(session.Path(protocol.BindingsFile))
	w := &Writer{session: session, notify: notify, replaces: noPid != nil && noBindings != nil}
	w.waiting = encode(nil, record{Start: &start{Version: Version}})
	return w
}

// Close makes a last try at what is waiting.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.reported {
		_ = w.flush() // it has been reported
	}
	if w.file != nil {
		_ = w.file.Close()
		w.file = nil
	}
}

// Entry is one cell's part of the journal. A nil Entry records nothing.
type Entry struct {
	w       *Writer
	number  int
	request *protocol.Cell

	// The writer's mutex guards the rest.
	text, images int
	actions      []string
	noted        map[string]bool
	passwords    map[string]string
}

// Begin records that a cell starts.
func (w *Writer) Begin(number int, request *protocol.Cell) *Entry {
	if request.Unrecorded {
		return nil
	}
	e := &Entry{w: w, number: number, request: request, noted: map[string]bool{}, passwords: map[string]string{}}
	e.add(func() *record {
		for name, value := range request.Secrets {
			w.scrubber.add(name, value)
		}
		return &record{Begin: &begin{Time: time.Now(), Origin: request.Origin, File: request.File, Source: opening(request.Code)}}
	})
	return e
}

// Output records what the cell printed or showed, up to the limits.
func (e *Entry) Output(event protocol.Event) {
	e.add(func() *record {
		switch {
		case event.Image != nil:
			if e.images++; e.images > maxImages {
				return e.once("images", cut("%d images", maxImages))
			}
			return &record{Output: e.w.keepImage(*event.Image)}
		case event.Text == "":
			return nil
		case e.text >= maxText:
			return e.once("text", cut("%d KiB of output", maxText>>10))
		}
		text := event.Text
		if e.text += len(text); len(text) > maxText {
			// Masked first, or the cut could leave half of a password.
			if text = e.w.scrubber.text(text); len(text) > maxText {
				text = strings.ToValidUTF8(text[:maxText], "") + fmt.Sprintf("\n[… the journal keeps %d KiB of a cell's output …]\n", maxText>>10)
			}
		}
		return &record{Output: &output{Kind: event.Kind, Text: text}}
	})
}

func cut(format string, limit int) *record {
	return &record{Output: &output{Kind: protocol.EventNotice, Text: fmt.Sprintf("the journal keeps a cell's first "+format+"\n", limit)}}
}

// keepImage copies an image, as its file may be overwritten or swept away.
func (w *Writer) keepImage(image protocol.Image) *output {
	data, err := os.ReadFile(image.Path)
	var copied *os.File
	if err == nil {
		copied, err = os.CreateTemp(w.session.Path(folder), "image-*"+filepath.Ext(image.Path))
	}
	if err == nil {
		defer copied.Close()
		if _, err = copied.Write(data); err != nil {
			_ = os.Remove(copied.Name())
		}
	}
	if err != nil {
		return &output{Kind: protocol.EventNotice, Text: fmt.Sprintf("the journal could not keep %s: %v\n", image, err)}
	}
	image.Path = filepath.Base(copied.Name())
	return &output{Kind: protocol.EventImage, Image: &image}
}

// Action records an effect on a page.
func (e *Entry) Action(text string) {
	if last := strings.LastIndexByte(text, ' '); last > 0 && isRef(text[last+1:]) {
		text = text[:last] // it means nothing in another session
	}
	e.add(func() *record {
		if len(e.actions) == maxActions {
			return e.once("actions", cut("%d actions", maxActions))
		}
		e.actions = append(e.actions, text)
		return &record{Action: text}
	})
}

// Use records what a ref meant.
func (e *Entry) Use(use Use) {
	e.add(func() *record {
		return e.once(fmt.Sprint(use.Ref, use.Site, use.Target, use.Problem), &record{Use: &use})
	})
}

// Tab records that the cell was given a tab, or used one.
func (e *Entry) Tab(tab Tab) {
	e.add(func() *record { return e.once(tab.Method+" "+tab.ID, &record{Tab: &tab}) })
}

// Mark records a place from which the session can be exported.
func (e *Entry) Mark(name string, site Site) {
	e.add(func() *record { return &record{Mark: &mark{Name: name, Site: site}} })
}

// Password takes a value that went into a password field out of the journal, past and future.
func (e *Entry) Password(value string) {
	e.add(func() *record {
		e.learn(value)
		return nil
	})
}

func (e *Entry) learn(password string) {
	if password == "" || e.w.scrubber.knows(password) {
		return
	}
	written, _ := os.ReadFile(Path(e.w.session)) // only to avoid the names of an earlier supervisor
	name := e.w.scrubber.freeName(written)
	e.w.scrubber.add(name, password)
	e.passwords[name], e.w.unscrubbed = password, true
}

// Shown is an event as the cell's sender asked to see it.
func (e *Entry) Shown(event protocol.Event) protocol.Event {
	if e == nil || !e.request.Scrub {
		return event
	}
	return e.w.scrubber.inText.Event(event)
}

// End records how the cell ended, and tells result what it did and what was scrubbed from it. completed is the
// length of the statements that a failed cell ran to their end.
func (e *Entry) End(result *protocol.Result, completed int) {
	e.add(func() *record {
		code, file := e.request.Code, e.request.File
		if result.Error != nil {
			for _, password := range meantAsPasswords(code[min(completed, len(code)):]) {
				e.learn(password)
			}
		}
		if e.request.Scrub {
			result.Error, result.Tabs = e.w.scrubber.inText.Error(result.Error), e.w.scrubber.inText.Tabs(result.Tabs)
		}
		if scrubbed := e.w.scrubber.source(file, code); scrubbed != code {
			result.Scrubbed = scrubbed
		}
		for _, action := range e.actions {
			result.Actions = append(result.Actions, e.w.scrubber.text(action))
		}
		result.Passwords, e.passwords = e.passwords, map[string]string{}
		ended := &end{File: file, Source: code, DurationMs: result.DurationMs, Error: result.Error, Tabs: result.Tabs}
		// Statements are counted, not bytes, which scrubbing would move.
		if completed > 0 && completed <= len(code) {
			if outline := cell.OutlineOf(file, code[:completed]); outline != nil {
				ended.Completed = len(outline.Statements)
			}
		}
		return &record{End: ended}
	})
}

// once returns the record the first time that the cell has this key, and nil after that.
func (e *Entry) once(key string, r *record) *record {
	if e.noted[key] {
		return nil
	}
	e.noted[key] = true
	return r
}

// add writes the record, if any, that build makes under the lock.
func (e *Entry) add(build func() *record) {
	if e == nil {
		return
	}
	w := e.w
	w.mu.Lock()
	r := build()
	if r != nil {
		r.Cell = e.number
		w.queue(w.scrubber.record(*r))
	}
	var err error
	if r != nil || w.unscrubbed {
		err = w.flush()
		news := err != nil && !w.reported
		if w.reported = err != nil; !news {
			err = nil
		}
	}
	w.mu.Unlock()
	if err != nil {
		w.notify("the journal cannot be written: %v; cells go on, and are recorded once there is room", err)
	}
}

func (w *Writer) queue(r record) {
	if len(w.waiting) > maxWaiting {
		w.lost++
		return
	}
	w.waiting = encode(w.waiting, r)
}

func encode(lines []byte, r record) []byte {
	line, _ := json.Marshal(r, protocol.JSONOptions()) // plain data
	return append(append(lines, line...), '\n')
}

// flush writes what is waiting. What a full disk refuses stays waiting, from the first byte refused.
func (w *Writer) flush() error {
	if w.unscrubbed {
		if err := w.scrubAll(); err != nil {
			return fmt.Errorf("a password could not be taken out of it: %w", err)
		}
	}
	if err := w.open(); err != nil {
		return err
	}
	written, err := w.file.Write(w.waiting)
	if w.waiting = w.waiting[written:]; err == nil && w.lost > 0 {
		w.waiting, w.lost = encode(nil, record{Lost: w.lost}), 0
		return w.flush()
	}
	return err
}

func (w *Writer) open() error {
	if w.file != nil {
		return nil
	}
	if _, err := os.Stat(w.session.Path(folder)); err == nil && w.replaces {
		_ = os.RemoveAll(w.session.Path(previousFolder)) // Rename reports
		if err := os.Rename(w.session.Path(folder), w.session.Path(previousFolder)); err != nil {
			return err
		}
	}
	w.replaces = false
	if err := os.MkdirAll(w.session.Path(folder), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(Path(w.session), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// A line that a crash tore must not swallow the next one.
	last := []byte{'\n'}
	if _, err := file.Seek(-1, io.SeekEnd); err == nil {
		_, _ = file.Read(last)
	}
	if last[0] != '\n' {
		w.waiting = append([]byte{'\n'}, w.waiting...)
	}
	w.file = file
	return nil
}

// scrubAll writes the journal again, with what is waiting, and then puts it in place of the old one.
func (w *Writer) scrubAll() error {
	if err := w.open(); err != nil {
		return err
	}
	path := Path(w.session)
	written, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var lines []byte
	for line := range bytes.Lines(append(written, w.waiting...)) {
		if r, ok := decode(line); ok {
			lines = encode(lines, w.scrubber.record(r))
		}
	}
	_ = w.file.Close() // Windows does not replace an open file
	w.file = nil
	if err := atomic.WriteFile(path, bytes.NewReader(lines)); err != nil {
		return err
	}
	w.waiting, w.unscrubbed = nil, false
	return nil
}
