package worker

import (
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// batchDelay is how long output waits for more, once a line has just been sent.
	batchDelay = 2 * time.Millisecond
	batchSize  = 32 << 10
	maxPiece   = 1 << 20
)

// An outbox sends messages in order, and gathers the lines of a cell that prints quickly into fewer of them.
type outbox struct {
	conn *protocol.Conn

	mu       sync.Mutex
	cell     int
	kind     protocol.EventKind
	text     strings.Builder
	batching bool
}

// trySend fails only for a message that is too large, or once the supervisor is gone, which the reader sees too.
func (o *outbox) trySend(message protocol.FromWorker) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushLocked()
	return o.conn.Send(&message)
}

func (o *outbox) send(message protocol.FromWorker) { _ = o.trySend(message) }

func (o *outbox) print(cell int, kind protocol.EventKind, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if cell != o.cell || kind != o.kind {
		o.flushLocked()
	}
	o.cell, o.kind = cell, kind
	o.text.WriteString(text)
	if !o.batching || o.text.Len() >= batchSize {
		o.flushLocked()
	}
	if !o.batching {
		o.batching = true
		time.AfterFunc(batchDelay, o.flush)
	}
}

func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.batching = false
	o.flushLocked()
}

func (o *outbox) flushLocked() {
	text := o.text.String()
	o.text.Reset()
	for text != "" {
		end := min(len(text), maxPiece)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		event := protocol.Event{Kind: o.kind, Text: text[:end]}
		_ = o.conn.Send(&protocol.FromWorker{Output: &protocol.Output{Cell: o.cell, Event: event}}) // see trySend
		text = text[end:]
	}
}
