package supervisor

import (
	"sync"
	"time"
)

// deadline is a clock that stands still while a cell waits for a person or for Chrome's launch.
type deadline struct {
	mu sync.Mutex
	// timer is nil when there is no deadline, or no longer one.
	timer  *time.Timer
	left   time.Duration
	since  time.Time
	pauses int
}

func newDeadline(limit time.Duration, expire func()) *deadline {
	d := &deadline{left: limit, since: time.Now()}
	if limit > 0 {
		d.timer = time.AfterFunc(limit, expire)
	}
	return d
}

func (d *deadline) pause() (resume func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pauses++; d.pauses == 1 && d.timer != nil {
		d.timer.Stop()
		d.left -= time.Since(d.since)
	}
	return sync.OnceFunc(func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.pauses--; d.pauses == 0 && d.timer != nil {
			d.since = time.Now()
			d.timer.Reset(d.left)
		}
	})
}

func (d *deadline) cancel() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
}
