//go:build unix

package protocol

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// detached puts a process out of reach of its caller's terminal and signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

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
