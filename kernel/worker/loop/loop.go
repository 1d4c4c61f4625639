// Package loop is the worker's event loop.
//
// Work happens in turns: one task, such as a cell's start, a timer or a reply, and then every promise
// job that follows from it. Each turn and each continuation belongs to an [Owner], the cell that
// caused it. That tells a running cell's output from an earlier cell's timer, and lets a cancelled
// cell be stopped for good: its continuations are never run, whoever resolves what it awaited.
//
// Post and Interrupt may be called from any goroutine, and the rest only from the one in Run.
package loop

import (
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// An Owner is a cell, as the cause of work.
type Owner struct {
	// Data is for the package's user.
	Data any
	// Finished says that the cell has ended, so what it still runs is in the background.
	Finished bool

	cancelled bool
}

// Cancelled reports whether the owner has been stopped for good.
func (o *Owner) Cancelled() bool { return o.cancelled }

// Hooks are how a Loop reports to its user. They run no JavaScript.
type Hooks struct {
	// Threw gets an exception that nothing caught.
	Threw func(owner *Owner, thrown *sobek.Exception)
	// Halted gets where an interrupt stopped the VM, if that is known. The VM has been reset.
	Halted func(owner *Owner, frames []sobek.StackFrame)
	// Faulted gets a panic in Go, with Go's stack. The VM has been reset.
	Faulted func(owner *Owner, value any, stack []byte)
	// AfterTask is called after each task, timer and interrupt.
	AfterTask func()
}

// A Loop runs everything that touches one VM.
type Loop struct {
	realm   *engine.Realm
	machine *engine.Machine
	hooks   Hooks
	timers  timers

	turn, current *Owner // of the task, and of the code that is running
	handOver, ran bool
	rejections    rejections

	mu         sync.Mutex
	tasks      []func()
	interrupts []func()
	stopping   atomic.Bool   // an interrupt is waiting
	stop       chan struct{} // closed while stopping
	halting    atomic.Bool   // and the VM has been told
	wake       chan struct{}
	closed     bool
}

// New takes over the VM's promise jobs, and defines the timer globals.
func New(realm *engine.Realm, hooks Hooks) *Loop {
	nobody := &Owner{Finished: true}
	l := &Loop{
		realm: realm, machine: engine.TakeOver(realm), hooks: hooks, turn: nobody, current: nobody,
		wake: make(chan struct{}, 1), stop: make(chan struct{}),
	}
	realm.SetAsyncContextTracker(tracker{l})
	realm.SetPromiseRejectionTracker(l.trackRejection)
	l.defineTimers()
	return l
}

// Current returns the owner of the code that is running.
func (l *Loop) Current() *Owner { return l.current }

// Post queues a task. To run JavaScript, the task calls Turn.
func (l *Loop) Post(task func()) {
	l.mu.Lock()
	l.tasks = append(l.tasks, task)
	l.mu.Unlock()
	l.signal()
}

// RanSince reports whether any turn has run since it was last asked.
func (l *Loop) RanSince() bool {
	ran := l.ran
	l.ran = false
	return ran
}

// Close makes Run return after the tasks posted so far.
func (l *Loop) Close() { l.Post(func() { l.closed = true }) }

func (l *Loop) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Run serves interrupts, tasks and timers until Close.
func (l *Loop) Run() {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for timerFirst := false; !l.closed; timerFirst = !timerFirst {
		// Tasks and timers alternate, so that neither starves the other.
		if l.serveInterrupts() || timerFirst && l.fireTimer() || l.runTask() || l.fireTimer() {
			l.hooks.AfterTask()
			continue
		}
		l.machine.Release()
		if alarm.Stop(); len(l.timers.queue) > 0 {
			alarm.Reset(time.Until(l.timers.queue[0].due))
		}
		select {
		case <-l.wake:
		case <-alarm.C:
		}
	}
}

func (l *Loop) runTask() bool {
	l.mu.Lock()
	if len(l.tasks) == 0 || l.stopping.Load() {
		l.mu.Unlock()
		return false
	}
	task := l.tasks[0]
	l.tasks[0], l.tasks = nil, l.tasks[1:]
	l.mu.Unlock()
	task()
	return true
}

// Turn runs f on behalf of owner, and then the promise jobs. It reports whether f returned.
func (l *Loop) Turn(owner *Owner, f func()) (returned bool) {
	l.turn, l.ran = owner, true
	escapedAt := l.machine.Run(func() {
		returned = l.step(f)
		l.runJobs(math.MaxInt)
	})
	if escapedAt != nil {
		l.halted(escapedAt)
	}
	return returned
}

func (l *Loop) runJobs(limit int) {
	for ; limit > 0 && !l.halting.Load(); limit-- {
		job := l.machine.NextJob()
		if job == nil {
			return
		}
		if l.step(job); l.halting.Load() && !l.current.cancelled {
			// A chain of promises can go on for ever with the VM between instructions each time we look.
			l.halted(nil)
		}
	}
}

func (l *Loop) halted(frames []sobek.StackFrame) {
	l.machine.Reset()
	l.hooks.Halted(l.current, frames)
}

// skipped is the panic that unwinds the job of a cancelled owner before it begins.
type skipped struct{}

func (l *Loop) step(f func()) (returned bool) {
	defer func() {
		switch x := recover().(type) {
		case nil, skipped:
		case *sobek.InterruptedError:
			l.halted(x.Stack())
		default:
			l.machine.Reset()
			l.hooks.Faulted(l.current, x, debug.Stack())
		}
	}()
	l.current = l.turn
	thrown := l.realm.Try(f)
	if thrown != nil {
		l.hooks.Threw(l.current, thrown)
	}
	return thrown == nil
}

// Cancel stops owner for good: its timers go, and nothing that it awaits will resume it.
func (l *Loop) Cancel(owner *Owner) {
	owner.cancelled = true
	l.timers.clearOwned(owner)
	l.TakeRejections(func(o *Owner) bool { return o == owner })
}

// HandOver makes the next await resume on behalf of whichever owner wakes it, as a generator's must.
func (l *Loop) HandOver() { l.handOver = true }

// tracker carries the owner from where a continuation is registered to where it runs.
type tracker struct{ *Loop }

func (t tracker) Grab() any {
	if t.handOver {
		t.handOver = false
		return nil
	}
	return t.current
}

func (t tracker) Resumed(grabbed any) {
	owner, ok := grabbed.(*Owner)
	if ok && owner.cancelled {
		panic(skipped{})
	}
	// What a running cell wakes is its own doing, even if an earlier cell left it waiting.
	if ok && (!owner.Finished || t.turn.Finished || t.turn.cancelled) {
		t.current = owner
	}
}

// Exited keeps the owner, because the job has yet to reject its promise.
func (tracker) Exited() {}
