package api

import (
	"strings"
	"sync"
	"sync/atomic"
)

// turns keeps the calls on each handle in order, while different handles run in parallel.
type turns struct {
	mu   sync.Mutex
	last map[string]chan struct{}
	// handlers counts the listeners and routes' functions that are running.
	handlers atomic.Int64
}

// ordered reports whether a call waits for its turn. The call in whose turn an event comes may be
// waiting for its handler, as a navigation does for a paused request, so what a handler needs does not.
func (t *turns) ordered(m *method) bool {
	if m == nil || m.AtOnce {
		return false
	}
	serves := m.Name == "Tab.cdp.send" || m.Name == "Tab.url" || m.Name == "Tab.console.read" || strings.HasPrefix(m.Name, "Tab.network.")
	return !serves || t.handlers.Load() == 0
}

// handling notes that a handler runs, until done is called.
func (t *turns) handling() (done func()) {
	t.handlers.Add(1)
	return func() { t.handlers.Add(-1) }
}

// take returns a channel that closes when the earlier calls on the handle have yielded, and the
// function that yields this one's turn.
func (t *turns) take(handle string, ordered bool) (turn <-chan struct{}, yield func()) {
	now := make(chan struct{})
	close(now)
	if handle == "" || !ordered {
		return now, func() {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last == nil {
		t.last = map[string]chan struct{}{}
	}
	before, mine := t.last[handle], make(chan struct{})
	if before == nil {
		before = now
	}
	t.last[handle] = mine
	pass := func() {
		<-before // a cancelled call leaves early, but must not let later ones overtake
		t.mu.Lock()
		defer t.mu.Unlock()
		close(mine)
		if t.last[handle] == mine {
			delete(t.last, handle)
		}
	}
	return before, sync.OnceFunc(func() {
		select {
		case <-before:
			pass()
		default:
			go pass()
		}
	})
}
