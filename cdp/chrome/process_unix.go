//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives the browser its pipes as descriptors 3 and 4, and a process group of its own, so
// that a Ctrl-C meant for a cell does not reach it.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// startedBy reports whether a process is in the group of a browser, which may have exited.
func startedBy(pid, browser int) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == browser
}
