package protocol

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach puts a command out of reach of its caller's console and Ctrl-C.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// Stdin is a worker's input.
func Stdin() *os.File { return os.Stdin }

// runningImage is path itself: Windows does not let a running program be replaced.
func runningImage(path string) string { return path }

// shortFolder is a private folder with a short path.
func shortFolder() (string, error) { return os.TempDir(), nil }
