package api

import (
	"context"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	maxQueuedEvents = 20_000
	maxQueuedBytes  = 64 << 20
)

// eventQueue holds the CDP events that a cell's function has yet to see. A page can send them
// faster than any function takes them, so past a limit they are dropped, and the user is told.
type eventQueue struct {
	session        *cdp.Session
	events         chan jsontext.Value
	bytes, dropped atomic.Int64
	unlisten       func()
	report         func(dropped int64)
}

func (s *Session) queueEvents(from *cdp.Session, name eventName) *eventQueue {
	q := &eventQueue{session: from, events: make(chan jsontext.Value, maxQueuedEvents)}
	q.report = func(dropped int64) {
		s.Notify("%d %s events were dropped: they came faster than their listener took them", dropped, name)
	}
	q.unlisten = from.Handle(string(name), func(event jsontext.Value) {
		if len(q.events) == maxQueuedEvents || q.bytes.Load() > maxQueuedBytes {
			q.dropped.Add(1)
			return
		}
		q.bytes.Add(int64(len(event)))
		q.events <- event // only this goroutine sends, so there is room
	})
	return q
}

// next fails once ctx has ended, or the session has and its events are all taken.
func (q *eventQueue) next(ctx context.Context) (jsontext.Value, error) {
	if len(q.events) == 0 {
		q.reportDropped()
	}
	var event jsontext.Value
	select {
	case event = <-q.events:
	case <-q.session.Done():
		if len(q.events) == 0 {
			return nil, sessionEnded(q.session)
		}
		event = <-q.events
	case <-ctx.Done():
	}
	q.bytes.Add(-int64(len(event)))
	return event, context.Cause(ctx)
}

func (q *eventQueue) reportDropped() {
	if dropped := q.dropped.Swap(0); dropped > 0 {
		q.report(dropped)
	}
}

func (q *eventQueue) close() {
	q.unlisten()
	q.reportDropped()
}
