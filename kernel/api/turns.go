package api

import "sync"

// turns keeps the calls on each handle in order, while different handles run in parallel.
type turns struct {
	mu   sync.Mutex
	last map[string]chan struct{}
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
	return before, sync.OnceFunc(func() { go pass() })
}
