// Package testbin runs the built tabrepl binary as a user would, for tests and benchmarks.
package testbin

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/protocol"
)

// patience is a limit that only a hang reaches, even on a machine under load.
const patience = 90 * time.Second

// Path is the binary that Main built.
var Path string

// Main is a package's TestMain: it builds the binary once. TABREPL_TEST_BINARY names one to use instead.
func Main(m *testing.M) int {
	if Path = os.Getenv("TABREPL_TEST_BINARY"); Path != "" {
		return m.Run()
	}
	folder, err := os.MkdirTemp("", "tabrepl-bin-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	Path = filepath.Join(folder, "tabrepl")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", Path, "github.com/tabrepl/tabrepl/cmd/tabrepl").CombinedOutput(); err != nil {
		log.Printf("building tabrepl: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// User is someone with a home, a working folder and variables of their own.
type User struct {
	t         testing.TB
	Home, Dir string
	// Env is added to the environment of each command.
	Env []string
}

// NewUser makes a user whose sessions are stopped when the test ends.
func NewUser(t testing.TB) *User {
	t.Helper()
	u := &User{t: t, Home: filepath.Join(t.TempDir(), "home"), Dir: t.TempDir()}
	t.Cleanup(func() { StopAll(u.Home) })
	return u
}

// StopAll ends every session in a home.
func StopAll(home string) {
	command := exec.Command(Path, "stop", "--all", "--force")
	command.Env = []string{"TABREPL_HOME=" + home}
	_ = command.Run() // what it leaves running, the removal of the home reports
}

// With is the same user, reporting to a subtest.
func (u *User) With(t testing.TB) *User {
	same := *u
	same.t = t
	return &same
}

// Command is tabrepl with these arguments, not yet started. It is killed if it hangs.
func (u *User) Command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	u.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, Path, args...)
	command.Dir = u.Dir
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TABREPL_") && !strings.HasPrefix(entry, "TABREPL_CHROME=") || strings.Contains(entry, "DISPLAY=")
	})
	command.Env = slices.Concat(inherited, []string{"TABREPL_HOME=" + u.Home}, u.Env)
	return command
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Exit           int
}

func (o Outcome) String() string {
	return fmt.Sprintf("exit %d\nstdout: %.4000s\nstderr: %.4000s", o.Exit, o.Stdout, o.Stderr)
}

// Start starts a command from Command, and returns the function that waits for it.
func (u *User) Start(command *exec.Cmd) (wait func() Outcome) {
	u.t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Start(); err != nil {
		u.t.Fatal(err)
	}
	return func() Outcome {
		_ = command.Wait() // the exit code tells
		return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
	}
}

// Run runs tabrepl to its end.
func (u *User) Run(args ...string) Outcome {
	u.t.Helper()
	return u.Start(u.Command(args...))()
}

// OK runs tabrepl, which must succeed, and returns its stdout without the last newline.
func (u *User) OK(args ...string) string {
	u.t.Helper()
	outcome := u.Run(args...)
	if outcome.Exit != 0 {
		u.t.Fatalf("tabrepl %.2000q: %v", args, outcome)
	}
	return strings.TrimSuffix(outcome.Stdout, "\n")
}

// Eval is OK for one cell.
func (u *User) Eval(code string) string {
	u.t.Helper()
	return u.OK("-e", code)
}

// Want checks all that a cell prints.
func (u *User) Want(code, want string) {
	u.t.Helper()
	if got := u.Eval(code); got != want {
		u.t.Errorf("%s\n got: %.4000s\nwant: %.4000s", code, got, want)
	}
}

// Fails runs tabrepl, which must end with this exit code, and returns its stderr.
func (u *User) Fails(exit int, args ...string) string {
	u.t.Helper()
	outcome := u.Run(args...)
	if outcome.Exit != exit {
		u.t.Fatalf("tabrepl %.2000q: want exit %d, got %v", args, exit, outcome)
	}
	return outcome.Stderr
}

// Status is what status --json says, given these further flags.
func (u *User) Status(flags ...string) (status protocol.Status) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.OK(append(flags, "status", "--json")...)), &status); err != nil {
		u.t.Fatal(err)
	}
	return status
}

// Write saves a file in the user's folder, and returns its path.
func (u *User) Write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.Dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // WriteFile reports
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// Contains checks that text has every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Alive reports whether a process runs. One that has ended and awaits its parent does not.
func Alive(pid int) bool {
	states, err := (&process.Process{Pid: int32(pid)}).Status()
	return err == nil && !slices.Contains(states, process.Zombie)
}

// Kill is kill -9 for a process of a session that the test started.
func Kill(t testing.TB, pid int) {
	t.Helper()
	if pid <= 0 {
		t.Fatal("there is no process to kill")
	}
	if err := (&process.Process{Pid: int32(pid)}).Kill(); err != nil {
		t.Fatal(err)
	}
	Eventually(t, "the process has gone", func() bool { return !Alive(pid) })
}
