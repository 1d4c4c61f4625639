package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// passPipes lets the browser inherit its pipes, and names their handles on its command line.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return nil
}

func kill(p *os.Process) { _ = p.Kill() }

// startedBy reports whether a process is a child of a browser, which may have exited.
func startedBy(pid, browser int) bool {
	parent, err := (&process.Process{Pid: int32(pid)}).Ppid()
	return err == nil && int(parent) == browser
}
