// Package supervisor is the process that owns whatever a session must not lose.
//
// It serves clients on a Unix socket (client.go), runs their cells one at a time (cell.go) in a
// worker that it can kill and replace (worker.go, recovery.go), and carries out the worker's calls
// (calls.go). The browser lives in its api.Session, so tabs and refs outlast any worker.
//
// Goroutines: one reads each client, one writes to it, one reads the worker, and one runs each
// request and each call. Only the holder of the turn starts or replaces the worker. The mutex is
// never held across I/O, so status, interrupt and stop answer whatever a cell is doing.
package supervisor

import (
	"context"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
)

// starterWait keeps a short idle timeout from ending a session before its first client has come.
const starterWait = 5 * time.Second

const trimAfter = time.Second

// Why a supervisor ends. After any but errStopped and errEvicted, the next one gets the bindings back.
var (
	errStopped  = errors.New("it was stopped")
	errEvicted  = errors.New("its folder was deleted")
	errIdle     = errors.New("it was idle")
	errLeft     = errors.New("its MCP client left")
	errSignaled = errors.New("its supervisor was told to end")
)

type supervisor struct {
	session *api.Session
	journal *journal.Writer
	end     context.CancelCauseFunc
	ending  context.Context
	// ended closes when the worker and the browser have gone.
	ended chan struct{}

	// turn is held by a cell, a reset or a recovery. Waiters get it in the order that they came.
	turn   *semaphore.Weighted
	queued atomic.Int32
	// trim gives memory back to the system once cells pause. Go would take minutes to.
	trim *time.Timer

	inventory inventory

	mu         sync.Mutex
	worker     *worker
	checkpoint *protocol.Checkpoint
	// loss says why the last worker went, until the next one has been given the checkpoint.
	loss    string
	cells   int
	running *cell
	backlog backlog
	clients int
	idle    *time.Timer
	// used is when the last client left that did more than ask for the status.
	used time.Time
}

// Run serves a session until it is stopped or idle. It writes protocol.Ready to word and closes it
// once clients can connect.
func Run(session protocol.Session, word io.WriteCloser) error {
	log.SetOutput(&lumberjack.Logger{Filename: session.Path("log"), MaxSize: 1, MaxBackups: 1})
	if crashes, err := os.OpenFile(session.Path("log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
	lock, err := claim(session)
	if errors.Is(err, errServed) {
		_, err = io.WriteString(word, protocol.Ready)
		return err
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	listener, err := listen(session)
	if err != nil {
		return err
	}

	s := &supervisor{turn: semaphore.NewWeighted(1), ended: make(chan struct{}), trim: time.AfterFunc(trimAfter, debug.FreeOSMemory)}
	s.session = &api.Session{Session: session, Notify: s.notify}
	log.SetOutput(s.session.Secrets.Writer(log.Writer()))
	s.ending, s.end = context.WithCancelCause(context.Background())
	s.session.Resume()
	s.journal = journal.NewWriter(session, s.notify)
	s.resume()
	if err := os.WriteFile(session.Path(protocol.PidFile), []byte(strconv.Itoa(os.Getpid())+"\n"), 0o600); err != nil {
		return err
	}
	signaled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	context.AfterFunc(signaled, func() { s.end(errSignaled) })
	s.used = time.Now().Add(starterWait)
	s.countClient(0, false)
	_, _ = io.WriteString(word, protocol.Ready) // the session is of use even if its starter has gone
	_ = word.Close()

	s.keepListening(listener, lock)
	s.shutDown()
	return nil
}

// countClient runs the idle clock while no client is attached. It reports false, and turns the
// client away, once the session is ending.
func (s *supervisor) countClient(change int, isUse bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients += change
	if isUse {
		s.used = time.Now()
	}
	if s.idle != nil {
		s.idle.Stop()
	}
	if s.clients == 0 {
		s.idle = time.AfterFunc(min(s.session.Settings().IdleTimeout, math.MaxInt64/2)-time.Since(s.used), func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.clients == 0 {
				s.end(errIdle)
			}
		})
	}
	return s.ending.Err() == nil
}

func (s *supervisor) shutDown() {
	why := context.Cause(s.ending)
	if errors.Is(why, errEvicted) {
		log.SetOutput(io.Discard) // or the log would make the folder again
	}
	log.Printf("ending: %v", why)
	_ = s.turn.Acquire(context.Background(), 1) // cells end with s.ending
	if errors.Is(why, errStopped) {
		_ = os.Remove(s.session.Path(protocol.FlagsFile))
	} else if !errors.Is(why, errEvicted) {
		s.suspend(why)
	}
	s.discardWorker()
	s.session.Close()
	if !errors.Is(why, errEvicted) {
		_ = os.Remove(s.session.Path(protocol.PidFile))
		_ = os.Remove(s.inventory.path)
	}
	s.journal.Close()
	close(s.ended)

	// The clients that are waiting for an answer get a moment to be sent it.
	for range 200 {
		s.mu.Lock()
		clients := s.clients
		s.mu.Unlock()
		if clients == 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func (s *supervisor) status() *protocol.Status {
	status := &protocol.Status{
		Session: s.session.Name, Running: true, SupervisorPid: os.Getpid(), Goroutines: runtime.NumGoroutine(), Browser: s.session.BrowserStatus(),
		BrowserPid: s.session.BrowserPid(), Tabs: s.session.Tabs(), Queued: int(s.queued.Load()),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Busy, status.Cells = s.running != nil, s.cells
	if s.checkpoint != nil {
		status.CheckpointCell = s.checkpoint.Cell
	}
	if s.worker != nil && s.worker.alive() {
		status.WorkerPid = s.worker.pid
	}
	return status
}
