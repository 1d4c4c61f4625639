package supervisor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// checkpointWait bounds saving or restoring as many bindings as a frame can hold.
	checkpointWait = time.Minute
	shownNames     = 40

	suspensionVersion = 1
)

// suspension is what a supervisor that was not stopped leaves on disk for the next one.
type suspension struct {
	Version    int
	Why        string
	Cells      int
	Tabs       int
	Checkpoint *protocol.Checkpoint
}

func (s *supervisor) currentWorker() *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.worker
}

func (s *supervisor) currentCell() *cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running
}

// keep replaces the checkpoint. Nil is none.
func (s *supervisor) keep(checkpoint *protocol.Checkpoint) {
	s.inventory.note(checkpoint) // first, so that status never tells of a checkpoint that it lacks
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checkpoint = checkpoint
}

// readyWorker returns a live worker that has the session's bindings. The caller holds the turn.
func (s *supervisor) readyWorker() (*worker, error) {
	old := s.currentWorker()
	if old != nil && old.alive() {
		return old, nil
	}
	w, err := s.startWorker()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	loss, checkpoint, cells := s.loss, s.checkpoint, s.cells
	s.worker, s.loss = w, ""
	if s.running != nil && old != nil && old.started != cells {
		cells-- // the running cell has not begun, so nothing of it is lost
	}
	s.mu.Unlock()
	if old != nil {
		loss = "the worker was replaced, because " + old.fate + "; tabs and refs are kept"
	}
	if loss == "" {
		return w, nil
	}
	log.Print(loss)
	if checkpoint == nil {
		s.notify("%s\n  no bindings had been saved, so none came back", loss)
		return w, nil
	}
	answer := w.demand(protocol.ToWorker{Restore: checkpoint, MaxMemory: s.session.Settings().MaxMemory}, checkpointWait,
		func(answer *protocol.FromWorker) bool { return answer.Restored != nil })
	if answer == nil {
		s.notify("%s\n  all bindings are lost: while the next worker restored them, %s", loss, w.fate)
		s.keep(nil)
		s.discardWorker()
		return s.readyWorker()
	}
	s.notify("%s%s", loss, describeRestored(answer.Restored, checkpoint.Cell, cells))
	return w, nil
}

func listNames(all []string) string {
	names := strings.Join(all[:min(len(all), shownNames)], ", ")
	if more := len(all) - shownNames; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return names
}

func describeRestored(restored *protocol.Restored, asOf, cells int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n  restored as of cell %d: %s", asOf, cmp.Or(listNames(restored.Names), "nothing"))
	for _, loss := range restored.Lost {
		fmt.Fprintf(&text, "\n  lost: %s (%s)", loss.Name, loss.Reason)
	}
	switch {
	case cells == asOf+1:
		fmt.Fprintf(&text, "\n  lost: whatever cell %d declared or changed", cells)
	case cells > asOf:
		fmt.Fprintf(&text, "\n  lost: whatever cells %d to %d declared or changed", asOf+1, cells)
	}
	return text.String()
}

// recoverIdle replaces a worker that died between cells, so that the next cell need not wait.
// One that never ran a cell is left for that cell, or a broken binary would be started for ever.
func (s *supervisor) recoverIdle(w *worker) {
	w.mu.Lock()
	hasCells := w.hasCells
	w.mu.Unlock()
	if !hasCells || s.turn.Acquire(s.ending, 1) != nil {
		return
	}
	defer s.turn.Release(1)
	if s.currentWorker() == w {
		_, _ = s.readyWorker() // the next cell tries again, and reports
	}
}

// discardWorker ends the worker as no loss. The caller holds the turn.
func (s *supervisor) discardWorker() {
	s.mu.Lock()
	w := s.worker
	s.worker = nil
	s.mu.Unlock()
	if w != nil {
		w.kill("it was discarded")
	}
}

// suspend writes the bindings to disk. The caller holds the turn.
func (s *supervisor) suspend(why error) {
	if w := s.currentWorker(); w != nil {
		w.ask(protocol.ToWorker{Interrupt: &protocol.Interrupt{Cause: interrupted("")}}, answerWait,
			func(answer *protocol.FromWorker) bool { return answer.Sound })
		w.ask(protocol.ToWorker{Save: true}, checkpointWait, func(answer *protocol.FromWorker) bool { return answer.Saved })
	}
	saved := suspension{Version: suspensionVersion, Why: why.Error(), Tabs: len(s.session.Tabs())}
	s.mu.Lock()
	saved.Cells, saved.Checkpoint = s.cells, s.checkpoint
	s.mu.Unlock()
	if saved.Checkpoint == nil && saved.Tabs == 0 {
		return
	}
	data, err := msgpack.Marshal(saved)
	if err == nil {
		err = atomic.WriteFile(s.session.Path(protocol.BindingsFile), bytes.NewReader(data))
	}
	if err != nil {
		log.Printf("saving the bindings: %v", err)
	}
}

// resume takes up what the session's last supervisor left, before any client is served.
func (s *supervisor) resume() {
	s.inventory.path = s.session.Path(inventoryFile)
	lost := s.inventory.take()
	path := s.session.Path(protocol.BindingsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(s.session.Path(protocol.PidFile)); err == nil {
			text := "the session's last supervisor ended unexpectedly; its bindings and tabs are lost, and its profile is kept"
			if len(lost) > 0 {
				text += "\n  lost: " + listNames(lost)
			}
			s.notify("%s", text)
		}
		return
	}
	var saved suspension
	if err == nil {
		err = msgpack.Unmarshal(data, &saved)
	}
	if err == nil && saved.Version != suspensionVersion {
		err = fmt.Errorf("they are in format %d, and this tabrepl reads %d", saved.Version, suspensionVersion)
	}
	if err != nil {
		_ = os.Rename(path, path+".unread")
		s.notify("the saved bindings cannot be read (%v); the file is kept as %s.unread", err, path)
		return
	}
	_ = os.Remove(path)
	s.cells = saved.Cells
	s.keep(saved.Checkpoint)
	s.loss = "the session had ended because " + saved.Why
	if saved.Tabs > 0 {
		s.loss += "; its tabs closed"
	}
}
