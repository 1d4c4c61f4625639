package worker

import "github.com/tabrepl/tabrepl/protocol"

type saver struct{}

func (w *worker) scheduleSave() {}

func (w *worker) saveNow() { w.out.send(protocol.FromWorker{Saved: true}) }

func (w *worker) restore(*protocol.Checkpoint) *protocol.Restored { return &protocol.Restored{} }
