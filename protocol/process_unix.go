//go:build unix

package protocol

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
)

// Detach puts a command out of reach of its caller's terminal and signals, and keeps from it the
// descriptors that this process inherited: a shell waits for as long as its pipe is held.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if descriptor, _ := strconv.Atoi(entry.Name()); descriptor > 2 {
			syscall.CloseOnExec(descriptor)
		}
	}
}

// Stdin is a worker's input, which Go then polls. A blocking read would keep a thread, and cost
// each message a switch to another.
func Stdin() *os.File {
	_ = syscall.SetNonblock(syscall.Stdin, true) // a blocking one works too
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}

// runningImage names this very program, even after an upgrade has replaced the file at path.
func runningImage(path string) string {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe"
	}
	return path
}

// shortFolder is a private folder with a short path. It does not follow TMPDIR, which may be long,
// or differ between two clients of one session.
func shortFolder() (string, error) {
	folder := fmt.Sprintf("/tmp/tabrepl-%d", os.Getuid())
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", Errorf(CodeDenied, "%s is not a private folder of yours", folder).WithHint("remove it, or choose a shorter TABREPL_HOME")
	}
	return folder, nil
}
