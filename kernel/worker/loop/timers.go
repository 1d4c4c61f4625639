package loop

import (
	"container/heap"
	"math"
	"slices"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// maxDelay is Node's: about 25 days.
const maxDelay = math.MaxInt32 * time.Millisecond

type timer struct {
	id      int64
	owner   *Owner
	delay   time.Duration
	repeats bool
	run     func()
	frames  []sobek.StackFrame // of a sleep, which the cell is likely waiting on

	due   time.Time
	order int64
	index int // in the queue, or -1
}

// timers is a heap by due time, and then by the order of scheduling.
type timers struct {
	queue   []*timer
	byID    map[int64]*timer
	counter int64

	prototype *sobek.Object
}

func (t *timers) Len() int { return len(t.queue) }

func (t *timers) Less(i, j int) bool {
	a, b := t.queue[i], t.queue[j]
	return a.due.Before(b.due) || a.due.Equal(b.due) && a.order < b.order
}

func (t *timers) Swap(i, j int) {
	t.queue[i], t.queue[j] = t.queue[j], t.queue[i]
	t.queue[i].index, t.queue[j].index = i, j
}

func (t *timers) Push(x any) {
	added := x.(*timer)
	added.index = len(t.queue)
	t.queue = append(t.queue, added)
	t.byID[added.id] = added
}

func (t *timers) Pop() any {
	last := len(t.queue) - 1
	removed := t.queue[last]
	t.queue[last], t.queue, removed.index = nil, t.queue[:last], -1
	delete(t.byID, removed.id)
	return removed
}

func (t *timers) schedule(added *timer) {
	t.clear(added.id)
	if t.counter++; added.id == 0 {
		added.id = t.counter
	}
	added.due, added.order = time.Now().Add(added.delay), t.counter
	if !added.owner.cancelled {
		heap.Push(t, added)
	}
}

func (t *timers) clear(id int64) {
	if scheduled := t.byID[id]; scheduled != nil {
		heap.Remove(t, scheduled.index)
	}
}

func (t *timers) clearOwned(owner *Owner) {
	for _, scheduled := range slices.Clone(t.queue) {
		if scheduled.owner == owner {
			t.clear(scheduled.id)
		}
	}
}

func (l *Loop) fireTimer() bool {
	if len(l.timers.queue) == 0 || time.Now().Before(l.timers.queue[0].due) {
		return false
	}
	fired := heap.Pop(&l.timers).(*timer)
	if fired.repeats {
		l.timers.schedule(fired)
	}
	l.Turn(fired.owner, fired.run)
	return true
}

// TimerOwners returns the owner of each timer.
func (l *Loop) TimerOwners() []*Owner {
	owners := make([]*Owner, len(l.timers.queue))
	for i, scheduled := range l.timers.queue {
		owners[i] = scheduled.owner
	}
	return owners
}

// TimeoutPrototype returns the prototype of what setTimeout returns.
func (l *Loop) TimeoutPrototype() *sobek.Object { return l.timers.prototype }

// HasTimers reports whether any timer is set.
func (l *Loop) HasTimers() bool { return len(l.timers.queue) > 0 }

// Sleep returns a promise that is fulfilled after a while.
func (l *Loop) Sleep(d time.Duration) sobek.Value {
	promise, resolve, _ := l.realm.NewPromise()
	l.timers.schedule(&timer{
		owner: l.current, delay: min(d, maxDelay), frames: l.realm.CaptureCallStack(0, nil),
		run: func() { engine.Must(resolve(sobek.Undefined())) },
	})
	return l.realm.ToValue(promise)
}

// Sleeping returns the stack on which owner began a Sleep that has not ended, if any.
func (l *Loop) Sleeping(owner *Owner) []sobek.StackFrame {
	for _, scheduled := range l.timers.queue {
		if scheduled.owner == owner && scheduled.frames != nil {
			return scheduled.frames
		}
	}
	return nil
}

func (l *Loop) defineTimers() {
	l.timers.byID = map[int64]*timer{}
	global := l.realm.GlobalObject()
	timeouts := newTimeoutClass(l)
	l.timers.prototype = timeouts.prototype
	set := func(call sobek.FunctionCall, t *timer, firstArgument int) sobek.Value {
		callback, handle := l.callback(call), l.realm.CreateObject(timeouts.prototype)
		arguments := slices.Clone(call.Arguments[min(firstArgument, len(call.Arguments)):])
		t.owner, t.run = l.current, func() { engine.Call(callback, handle, arguments...) }
		l.timers.schedule(t)
		timeouts.attach(handle, t)
		return handle
	}
	engine.DefineMethod(global, "setTimeout", func(call sobek.FunctionCall) sobek.Value {
		return set(call, &timer{delay: delayOf(call.Argument(1))}, 2)
	})
	engine.DefineMethod(global, "setInterval", func(call sobek.FunctionCall) sobek.Value {
		return set(call, &timer{delay: delayOf(call.Argument(1)), repeats: true}, 2)
	})
	engine.DefineMethod(global, "setImmediate", func(call sobek.FunctionCall) sobek.Value { return set(call, &timer{}, 1) })
	for _, name := range []string{"clearTimeout", "clearInterval", "clearImmediate"} {
		engine.DefineMethod(global, name, func(call sobek.FunctionCall) sobek.Value {
			timeouts.clear(call.Argument(0))
			return sobek.Undefined()
		})
	}
	engine.DefineMethod(global, "queueMicrotask", func(call sobek.FunctionCall) sobek.Value {
		callback, owner := l.callback(call), l.current
		l.machine.AddJob(func() {
			tracker{l}.Resumed(owner)
			engine.Call(callback, nil)
		})
		return sobek.Undefined()
	})
}

func (l *Loop) callback(call sobek.FunctionCall) sobek.Value {
	if _, ok := sobek.AssertFunction(call.Argument(0)); !ok {
		panic(l.realm.NewTypeError(`The "callback" argument must be of type function`))
	}
	return call.Argument(0)
}

// delayOf follows Node: what is not between 1 ms and the maximum means 1 ms.
func delayOf(ms sobek.Value) time.Duration {
	if f := ms.ToFloat(); f >= 1 && f <= math.MaxInt32 {
		return time.Duration(f) * time.Millisecond
	}
	return time.Millisecond
}
