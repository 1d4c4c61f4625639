package supervisor

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// answerWait is how long an interrupted worker has to prove its VM sound.
	answerWait = time.Second
	fateSilent = "it did not answer an interrupt within 1 s"

	// A memory bomb grows by about a gigabyte a second, so a busy worker is watched closely.
	memoryCheckBusy = 20 * time.Millisecond
	memoryCheckIdle = 250 * time.Millisecond
)

// worker is one life of the worker process.
type worker struct {
	supervisor *supervisor
	command    *exec.Cmd
	pid        int
	conn       *protocol.Conn
	// exited closes when the process has gone and its calls are cancelled. Then fate says why.
	exited chan struct{}
	// busy wakes the memory watch when a cell starts.
	busy chan struct{}
	// parts is the checkpoint that is arriving. Only the reader uses it.
	parts [][]byte
	// started is the last cell that began to run. Others may read it once the worker has exited.
	started int

	mu       sync.Mutex
	fate     string
	awaited  func(*protocol.FromWorker) bool
	answer   chan *protocol.FromWorker
	hasCells bool
	calls
}

func (s *supervisor) startWorker() (*worker, error) {
	command, err := protocol.Self(protocol.WorkerArg)
	if err != nil {
		return nil, err
	}
	// Pipes fail only when descriptors run out, and then so does Start.
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	complaints, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot start a worker: %w", err)
	}
	w := &worker{
		supervisor: s, command: command, pid: command.Process.Pid, conn: protocol.NewConn(out, in),
		exited: make(chan struct{}), busy: make(chan struct{}, 1), calls: newCalls(),
	}
	go w.live(complaints)
	go w.watchMemory()
	return w, nil
}

// live reads the worker until it ends, and then clears up after it.
func (w *worker) live(complaints io.Reader) {
	lastWords := make(chan string, 1)
	go func() { lastWords <- causeOfCrash(complaints) }()
	for {
		message := new(protocol.FromWorker)
		if w.conn.Receive(message) != nil {
			break
		}
		w.receive(message)
	}
	// Whatever broke the link, the process is of no more use. One that is exiting may finish.
	straggler := time.AfterFunc(answerWait, func() { _ = w.command.Process.Kill() })
	crash := <-lastWords
	_ = w.command.Wait()
	straggler.Stop()

	switch state := w.command.ProcessState; {
	case crash != "":
		w.decideFate("it crashed (" + crash + ")")
	case state.Exited():
		w.decideFate(fmt.Sprintf("it exited with code %d", state.ExitCode()))
	default:
		w.decideFate("it was ended from outside (" + state.String() + ")")
	}
	w.cancelCalls(0, protocol.Errorf(protocol.CodeWorkerDied, "the worker has gone"))
	w.supervisor.session.EndSubscriptions()
	close(w.exited)
	w.supervisor.recoverIdle(w)
}

// causeOfCrash logs the start of a worker's stderr, and returns the Go runtime's verdict in it.
func causeOfCrash(complaints io.Reader) (cause string) {
	lines := bufio.NewScanner(io.LimitReader(complaints, 16<<10))
	for lines.Scan() {
		log.Printf("worker: %s", lines.Text())
		kind, rest, _ := strings.Cut(lines.Text(), ": ")
		if cause == "" && (kind == "fatal error" || kind == "panic") {
			cause = rest
		}
	}
	_, _ = io.Copy(io.Discard, complaints)
	return cause
}

func (w *worker) receive(message *protocol.FromWorker) {
	switch {
	case message.Output != nil:
		w.supervisor.emit(message.Output.Cell, message.Output.Event)
	case message.Call != nil:
		w.startCall(*message.Call)
	case message.Started != 0:
		w.started = message.Started
	case message.Abort != 0:
		w.abortCall(message.Abort)
	case message.Return != nil:
		w.returned(message.Return)
	case message.CheckpointPart != nil:
		w.parts = append(w.parts, message.CheckpointPart)
	case message.Checkpoint != nil:
		message.Checkpoint.Data, w.parts = w.parts, nil
		w.supervisor.keep(message.Checkpoint)
	default:
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.awaited != nil && w.awaited(message) {
			w.answer <- message
			w.awaited = nil
		}
	}
}

// send ignores a broken pipe: every caller also watches for the worker's end.
func (w *worker) send(message protocol.ToWorker) { _ = w.conn.Send(message) }

// expect listens for the answer to a message that is about to be sent. Only the holder of the
// turn asks the worker anything, so there is one question at a time.
func (w *worker) expect(isAnswer func(*protocol.FromWorker) bool) <-chan *protocol.FromWorker {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaited, w.answer = isAnswer, make(chan *protocol.FromWorker, 1)
	return w.answer
}

// await returns nil when the worker ends or the time runs out.
func (w *worker) await(answer <-chan *protocol.FromWorker, limit time.Duration) *protocol.FromWorker {
	select {
	case message := <-answer:
		return message
	case <-w.exited:
	case <-time.After(limit):
	}
	return nil
}

func (w *worker) ask(message protocol.ToWorker, limit time.Duration, isAnswer func(*protocol.FromWorker) bool) *protocol.FromWorker {
	answer := w.expect(isAnswer)
	go w.send(message)
	return w.await(answer, limit)
}

// demand is ask, for a message that a sound worker always answers.
func (w *worker) demand(message protocol.ToWorker, limit time.Duration, isAnswer func(*protocol.FromWorker) bool) *protocol.FromWorker {
	answer := w.ask(message, limit, isAnswer)
	if answer == nil {
		w.kill(fmt.Sprintf("it did not answer within %v", limit))
	}
	return answer
}

func (w *worker) alive() bool {
	select {
	case <-w.exited:
		return false
	default:
		return true
	}
}

// kill returns once the worker has gone.
func (w *worker) kill(fate string) {
	w.decideFate(fate)
	_ = w.command.Process.Kill() // it may have gone already
	<-w.exited
}

// decideFate keeps the first reason given.
func (w *worker) decideFate(fate string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fate == "" {
		w.fate = fate
	}
}

func (w *worker) watchMemory() {
	watched := process.Process{Pid: int32(w.pid)}
	for {
		interval := memoryCheckIdle
		if w.supervisor.currentCell() != nil {
			interval = memoryCheckBusy
		}
		select {
		case <-w.exited:
			return
		case <-w.busy:
			time.Sleep(memoryCheckBusy)
		case <-time.After(interval):
		}
		limit := uint64(w.supervisor.session.Settings().MaxMemory)
		if memory, err := watched.MemoryInfo(); err == nil && memory.RSS > limit {
			w.kill("it passed the memory limit of " + humanize.IBytes(limit) + " (--max-memory)")
		}
	}
}
