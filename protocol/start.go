package protocol

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// SupervisorArg, with the home and the session's name, makes the binary a supervisor. That
	// prints Ready once it listens, or else why it cannot.
	SupervisorArg = "__supervisor"
	// WorkerArg makes the binary a worker on its stdin and stdout.
	WorkerArg = "__worker"
	// Ready is a new supervisor's word to the client that started it.
	Ready = "ready\n"
	// PidFile exists in the session's folder from a supervisor's start to its orderly end.
	PidFile = "supervisor.pid"
	// BindingsFile holds the bindings of a session that ended without being stopped.
	BindingsFile = "bindings"
	// FlagsFile holds the flags of a session until it is stopped.
	FlagsFile = "flags"
)

// Connect dials a session, and first starts its supervisor if need be.
func Connect(session Session) (*Client, error) {
	if client, err := Dial(session); !errors.Is(err, ErrNotRunning) {
		return client, err
	}
	if err := os.MkdirAll(session.Files(), 0o700); err != nil {
		return nil, err
	}
	// Of many clients that arrive together, one starts the supervisor and the rest find it.
	starting := flock.New(session.Path("start.lock"))
	if err := starting.Lock(); err != nil {
		return nil, err
	}
	defer starting.Close()
	if client, err := Dial(session); !errors.Is(err, ErrNotRunning) {
		return client, err
	}
	if err := startSupervisor(session); err != nil {
		return nil, fmt.Errorf("cannot start session %q: %w", session.Name, err)
	}
	return Dial(session)
}

func startSupervisor(session Session) error {
	command, err := Self(SupervisorArg, session.Home, session.Name)
	if err != nil {
		return err
	}
	command.Dir = session.Path()
	command.Env = Machine()
	Detach(command)
	word, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	said, _ := io.ReadAll(word)
	go command.Wait() //nolint:errcheck // only reaps it, should this client outlive it
	if string(said) != Ready {
		return fmt.Errorf("the supervisor ended: %s (see %s)", strings.TrimSpace(string(said)), session.Path("log"))
	}
	return nil
}

// Self is a command that runs this binary again.
func Self(args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(path, args...)
	command.Path = runningImage(path)
	return command, nil
}
