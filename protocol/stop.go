package protocol

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	// PredecessorWait is how long a supervisor that is ending may take to close its browser.
	PredecessorWait = 30 * time.Second
	// termWait is how long one that is told to end gets, before it is killed.
	termWait = 3 * time.Second
)

// Lock is the lock that a session's supervisor holds for as long as it lives.
func (s Session) Lock() *flock.Flock { return flock.New(s.Path("lock")) }

// Forget discards the bindings that a session that is not running would give its next cell.
func (s Session) Forget() error { return s.discard(PredecessorWait, BindingsFile, PidFile) }

// Clear leaves a session that is not running as a stop would: with no bindings and no flags.
func (s Session) Clear() error { return s.discard(PredecessorWait, BindingsFile, PidFile, FlagsFile) }

// discard waits for a supervisor that is on its way out, which may yet write the files.
func (s Session) discard(patience time.Duration, files ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := s.Lock()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("session %q is still running: %w", s.Name, err)
	}
	defer lock.Close()
	for _, name := range files {
		err = errors.Join(err, os.RemoveAll(s.Path(name)))
	}
	return err
}

// Kill stops a supervisor that cannot be asked to: one of another version, or one that hangs.
// Its worker and its browser end with it.
func (s Session) Kill() error {
	// Only while the lock is held is the pid on file that of a supervisor.
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		if s.discard(time.Millisecond) == nil {
			break
		}
		written, _ := os.ReadFile(s.Path(PidFile))
		if pid, _ := strconv.Atoi(strings.TrimSpace(string(written))); pid > 1 {
			if process, err := os.FindProcess(pid); err == nil && process.Signal(signal) == nil {
				_ = s.discard(termWait)
			}
		}
	}
	return s.Clear()
}
