package chrome

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Chrome's links in a profile that is in use.
const (
	lockFile   = "SingletonLock"   // to "HOST-PID"
	socketFile = "SingletonSocket" // into a folder of its own, in the temporary one
	cookieFile = "SingletonCookie" // in both folders
)

// AwaitRelease gives a browser that is quitting time to finish with its profile. Its helper
// processes outlive it, and may write there to the last.
func AwaitRelease(ctx context.Context, profile string) {
	if _, err := os.Stat(profile); err == nil {
		awaitUsers(ctx, profile, func(int) bool { return true })
		clearStaleLock(profile)
	}
}

// release is AwaitRelease once our own browser has exited. It ends the helpers that do not follow.
func (p *Process) release(profile string) {
	isHelper := func(pid int) bool { return startedBy(pid, p.Pid()) }
	if !awaitUsers(context.Background(), profile, isHelper) {
		for _, helper := range usersOf(profile, isHelper) {
			_ = (&process.Process{Pid: helper}).Kill() // it may just have gone
		}
		awaitUsers(context.Background(), profile, isHelper)
	}
	clearStaleLock(profile)
}

func awaitUsers(ctx context.Context, profile string, among func(pid int) bool) (gone bool) {
	for limit := time.Now().Add(closeLimit); ctx.Err() == nil && time.Now().Before(limit); time.Sleep(5 * time.Millisecond) {
		if len(usersOf(profile, among)) == 0 {
			return true
		}
	}
	return false
}

func usersOf(profile string, among func(pid int) bool) []int32 {
	pids, _ := process.Pids() // with no list there is nobody to wait for
	return slices.DeleteFunc(pids, func(pid int32) bool { return !among(int(pid)) || !uses(int(pid), profile) })
}

// uses goes by the command line, since Chrome passes its profile on to each helper.
func uses(pid int, profile string) bool {
	command, _ := (&process.Process{Pid: int32(pid)}).Cmdline() // empty once it has ended
	return strings.Contains(strings.ReplaceAll(command, `"`, "")+" ", profileFlag+profile+" ")
}

// clearStaleLock removes what a browser leaves when it is killed: a folder that nothing else would
// remove, and a lock that Chrome would honour for ever once the host's name has changed.
func clearStaleLock(profile string) {
	holder, err := os.Readlink(filepath.Join(profile, lockFile))
	if pid, _ := strconv.Atoi(holder[strings.LastIndex(holder, "-")+1:]); err != nil || uses(pid, profile) {
		return
	}
	stale := []string{filepath.Join(profile, lockFile), filepath.Join(profile, socketFile), filepath.Join(profile, cookieFile)}
	if socket, err := os.Readlink(filepath.Join(profile, socketFile)); err == nil && filepath.Base(socket) == socketFile {
		stale = append(stale, socket, filepath.Join(filepath.Dir(socket), cookieFile), filepath.Dir(socket))
	}
	for _, path := range stale {
		_ = os.Remove(path) // the folder goes only if it is empty
	}
}
