package engine

import (
	"reflect"
	"runtime/debug"

	"github.com/grafana/sobek"
)

// A Machine is the running state of a VM: its stacks and its queue of promise jobs.
//
// Left to itself the engine runs all jobs whenever the outermost call returns, and drops them on an
// interrupt. A Machine keeps one idle frame on the call stack, so that no call is ever the outermost
// and the jobs wait for NextJob.
type Machine struct {
	runtime, vm reflect.Value
	jobs        *[]func()
	topLevel    reflect.Value
	calls       reflect.Value
	guard       *sobek.Object

	canEscape bool // inside Run
	escapedAt []sobek.StackFrame
}

// TakeOver makes the Machine of an idle VM.
func TakeOver(realm *Realm) *Machine {
	m := &Machine{runtime: reflect.ValueOf(realm.Runtime).Elem()}
	m.vm = field(m.runtime, "vm").Elem()
	m.jobs = fieldAt[[]func()](m.runtime, "jobQueue")
	m.topLevel = field(field(m.runtime, "global"), "stash").Addr()
	m.calls, m.guard = field(m.vm, "callStack"), realm.NewDynamicObject(depthGuard{m, realm})
	realm.SetMaxCallStackSize(maxCallDepth)
	m.Reset()
	return m
}

// Reset puts the stacks back as they are when nothing runs. It is for after an interrupt,
// which leaks frames when it lands in an async function before its first await.
func (m *Machine) Reset() {
	for _, name := range []string{"prg", "pc", "args", "privEnv", "iterStack", "refStack", "tryStack", "newTarget", "result", "curAsyncRunner"} {
		field(m.vm, name).SetZero()
	}
	field(m.runtime, "toStringStack").SetZero()
	field(m.vm, "sb").SetInt(-1)
	field(m.vm, "stash").Set(m.topLevel)
	m.calls.Set(reflect.MakeSlice(m.calls.Type(), 1, 16))
	field(m.calls.Index(0), "sb").SetInt(1) // its function is the first value on the stack
	field(m.vm, "sp").SetInt(1)
	m.Release()
}

// Release lets go of the values that finished calls left on the stack.
func (m *Machine) Release() {
	stack := field(m.vm, "stack")
	stack.Set(reflect.ValueOf([]sobek.Value{m.guard}).Convert(stack.Type()))
}

// NextJob takes the oldest promise job off the queue, or returns nil.
func (m *Machine) NextJob() func() {
	if len(*m.jobs) == 0 {
		return nil
	}
	job := (*m.jobs)[0]
	(*m.jobs)[0], *m.jobs = nil, (*m.jobs)[1:]
	return job
}

// AddJob queues a job.
func (m *Machine) AddJob(job func()) { *m.jobs = append(*m.jobs, job) }

// DropJobs empties the queue.
func (m *Machine) DropJobs() { *m.jobs = nil }

// BulkAllocation spaces out garbage collection until done is called. It is for work that keeps nearly
// all that it allocates, where collecting would only be slow. The memory limit still holds.
func BulkAllocation() (done func()) {
	const growthPercent = 800
	usual := debug.SetGCPercent(growthPercent)
	return func() { debug.SetGCPercent(usual) }
}
