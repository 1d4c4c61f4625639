package worker

import (
	"log"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/checkpoint"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// A checkpoint below smallSave is taken as soon as a cell ends. A larger one waits for
	// saveDelay, since it would only have to give way to a cell that follows at once.
	smallSave = 256 << 10
	saveDelay = 50 * time.Millisecond
	// A timer may run often, so saving what it changed gets one part in backgroundShare of the time.
	backgroundDelay = 200 * time.Millisecond
	backgroundShare = 10
)

// saver keeps the supervisor's checkpoint fresh.
type saver struct {
	codec *checkpoint.Codec
	ours  map[string]bool // the names of the globals that the VM started with

	lost []protocol.Loss // by the restore that this worker began with

	cell, savedCell int
	dirty           bool
	large           bool          // going by the last attempt
	cost            time.Duration // of the last attempt
	alarm           *time.Timer   // set while a save is scheduled
	due             time.Time
	sent            chan struct{} // closed once the last checkpoint has gone
}

func (w *worker) prepareSaving() {
	s := &w.saver
	s.ours, s.sent = map[string]bool{}, make(chan struct{})
	close(s.sent)
	for _, name := range w.realm.GlobalObject().GetOwnPropertyNames() {
		s.ours[name] = true
	}
	named := map[string]*sobek.Object{}
	var add func(path string, v sobek.Value)
	add = func(path string, v sobek.Value) {
		o, ok := v.(*sobek.Object)
		if !ok || w.realm.Builtin(path) != nil {
			return
		}
		if named[path] = o; engine.KindOf(o) == engine.Plain {
			for p := range engine.Properties(o) {
				add(path+"."+p.Name, p.Value)
			}
		}
	}
	for p := range engine.Assigned(w.realm.GlobalObject()) {
		add(p.Name, p.Value)
	}
	for name, o := range w.realm.Builtins() {
		w.realm.Watch(name, o)
	}
	for name, o := range named {
		w.realm.Watch(name, o)
	}
	s.codec = checkpoint.New(w.realm, named, externals{w})
}

// changedBuiltins are only reported: a replacement restored without the original that it calls would break the built-in.
func (w *worker) changedBuiltins() (changed []checkpoint.Binding) {
	for _, name := range w.realm.Changes() {
		changed = append(changed, checkpoint.Binding{Name: name, Lost: "it is a change to a built-in"})
	}
	return changed
}

// scheduleSave is called after each task.
func (w *worker) scheduleSave() {
	s := &w.saver
	s.dirty = w.loop.RanSince() || s.dirty || s.cell != s.savedCell
	if !s.dirty || w.running != nil {
		return
	}
	switch afterCell := s.cell != s.savedCell; {
	case afterCell && !s.large && w.save(w.isWanted):
	case afterCell:
		w.saveAfter(saveDelay)
	case s.alarm == nil:
		w.saveAfter(max(backgroundDelay, backgroundShare*s.cost))
	}
}

// saveAfter replaces a later save that is scheduled, and never puts off an earlier one.
func (w *worker) saveAfter(delay time.Duration) {
	s := &w.saver
	if due := time.Now().Add(delay); s.alarm == nil || due.Before(s.due) {
		s.stopAlarm()
		s.due, s.alarm = due, time.AfterFunc(delay, func() {
			w.loop.Post(func() {
				if s.stopAlarm(); s.dirty && !w.isWanted() {
					w.save(w.isWanted)
				}
			})
		})
	}
}

func (s *saver) stopAlarm() {
	if s.alarm != nil {
		s.alarm.Stop()
		s.alarm = nil
	}
}

// isWanted reports whether somebody is waiting for the VM.
func (w *worker) isWanted() bool {
	return w.accepted.Load() != nil || w.completing.Load() || w.loop.Stopped()
}

// save takes a checkpoint unless it has to give way, and sends it while the loop goes on.
func (w *worker) save(giveWay func() bool) (saved bool) {
	s := &w.saver
	earlier := s.sent
	if s.large {
		select {
		case <-earlier:
		default:
			return false // large checkpoints must not pile up
		}
		defer engine.BulkAllocation()() // helping the collector is a step that cannot give way
	}
	var snapshot *checkpoint.Snapshot
	taken := &protocol.Checkpoint{Cell: s.cell}
	started := time.Now()
	completed := w.aside(func() {
		bindings := w.bindings()
		for _, b := range bindings {
			taken.Names = append(taken.Names, b.Name)
		}
		snapshot = s.codec.Save(append(bindings, w.changedBuiltins()...), spareMemory(), giveWay)
	})
	w.loop.RanSince()
	if cost := time.Since(started); snapshot != nil || cost > s.cost {
		s.cost = cost
	}
	s.large = snapshot == nil || snapshot.Size() >= smallSave
	if snapshot == nil && (completed || w.loop.Stopped()) {
		return false
	}
	s.stopAlarm()
	s.dirty, s.savedCell = false, s.cell
	if snapshot == nil {
		return true // a fault, which has been reported: trying again would only repeat it
	}
	sent := make(chan struct{})
	s.sent = sent
	go func() {
		defer close(sent)
		<-earlier
		w.sendCheckpoint(snapshot, taken)
	}()
	return true
}

func (w *worker) sendCheckpoint(snapshot *checkpoint.Snapshot, taken *protocol.Checkpoint) {
	parts, err := snapshot.Parts()
	if err != nil {
		log.Printf("saving the bindings: %v", err)
		return
	}
	for _, part := range parts {
		w.out.send(protocol.FromWorker{CheckpointPart: part})
	}
	w.out.send(protocol.FromWorker{Checkpoint: taken})
}

// saveNow answers Save.
func (w *worker) saveNow() {
	if <-w.saver.sent; w.saver.dirty {
		w.save(func() bool { return false })
		<-w.saver.sent
	}
	w.out.send(protocol.FromWorker{Saved: true})
}

func (w *worker) restore(saved *protocol.Checkpoint) *protocol.Restored {
	const everything = "all bindings"
	result := &protocol.Restored{}
	w.saver.large = len(saved.Data) > 1
	defer engine.BulkAllocation()()
	completed := w.aside(func() {
		bindings, lost, err := w.saver.codec.Restore(saved.Data)
		if result.Lost = lost; err != nil {
			result.Lost = []protocol.Loss{{Name: everything, Reason: err.Error()}}
		}
		for _, b := range bindings {
			if err := w.scope.Declare(b.Name, b.Kind, b.Value); err != nil {
				result.Lost = append(result.Lost, protocol.Loss{Name: b.Name, Reason: err.Error()})
			} else {
				result.Names = append(result.Names, b.Name)
			}
		}
	})
	if !completed {
		result.Lost = []protocol.Loss{{Name: everything, Reason: "restoring them failed"}}
	}
	w.loop.RanSince()
	w.saver.lost = result.Lost
	w.saver.cell, w.saver.savedCell = saved.Cell, saved.Cell
	return result
}
