package loop

import (
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// grace is how long the running turn has to end by itself: it may be an innocent timer of another cell.
const grace = 10 * time.Millisecond

// Interrupt runs then between turns, ahead of all tasks, and halts the VM if that is what it takes.
func (l *Loop) Interrupt(then func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.interrupts = append(l.interrupts, then)
	if !l.stopping.Swap(true) {
		close(l.stop)
		go l.halt(l.stop)
	}
	l.signal()
}

// halt keeps at it until the interrupt is served: a built-in may begin a new match after one was aborted.
func (l *Loop) halt(request chan struct{}) {
	for pending := true; pending; {
		time.Sleep(grace)
		l.mu.Lock()
		if pending = l.stop == request; pending {
			l.halting.Store(true)
			l.realm.Interrupt(nil)
			engine.AbortMatches()
		}
		l.mu.Unlock()
	}
}

func (l *Loop) serveInterrupts() bool {
	if !l.stopping.Load() {
		return false
	}
	l.mu.Lock()
	interrupts := l.interrupts
	l.interrupts, l.stop = nil, make(chan struct{})
	l.stopping.Store(false)
	l.halting.Store(false)
	l.realm.ClearInterrupt()
	l.mu.Unlock()
	for _, then := range interrupts {
		then()
	}
	return true
}

// Stopping is closed when an interrupt is waiting. Go code that blocks the VM selects on it, then calls Abandon.
func (l *Loop) Stopping() <-chan struct{} { return l.stop }

// Abandon ends the turn as an interrupt would.
func (l *Loop) Abandon() { panic(&sobek.InterruptedError{}) }

// Poll is for Go code that may run long inside a turn: it abandons the turn if the VM is being halted.
func (l *Loop) Poll() {
	if l.halting.Load() {
		l.Abandon()
	}
}

// maxLeftoverJobs bounds the jobs that run after an interrupt: an endless chain of thenables has no owner to skip it by.
const maxLeftoverJobs = 10_000

// Prove runs the jobs that an interrupt left in the queue, and reports whether await still works.
func (l *Loop) Prove() bool {
	l.turn = &Owner{Finished: true}
	l.runJobs(maxLeftoverJobs)
	l.machine.DropJobs()
	var canary sobek.Value
	l.Turn(l.turn, func() {
		var err error
		canary, err = l.realm.RunString("(async () => { await 0 })()")
		engine.Must(err)
	})
	return canary != nil && canary.Export().(*sobek.Promise).State() == sobek.PromiseStateFulfilled
}

// Stopped reports whether an interrupt is waiting, which a new turn would only run into.
func (l *Loop) Stopped() bool { return l.stopping.Load() }
