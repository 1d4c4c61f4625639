package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/coded"
	"github.com/tabrepl/tabrepl/protocol"
)

// A fileCall is one call of node:fs on a path as the user wrote it. Its methods throw Node's errors.
type fileCall struct {
	*Host
	syscall, given string
}

func (h *Host) fileNatives() natives {
	// on runs an operation on a path, or with link set on the link itself.
	on := func(syscall, given string, link bool, operation func(path string) error) {
		c := fileCall{h, syscall, given}
		c.check(operation(c.allowed(link)))
	}
	return natives{
		"readFile": func(given string) sobek.ArrayBuffer {
			var data []byte
			on("open", given, false, func(path string) (err error) { data, err = os.ReadFile(path); return err })
			return h.NewArrayBuffer(data)
		},
		"writeFile": func(given string, data []byte, appending, exclusive bool, mode uint32) {
			on("open", given, false, func(path string) error { return writeFile(path, data, appending, exclusive, fs.FileMode(mode)) })
		},
		"stat": func(given string, link bool) (fields map[string]any) {
			syscall := map[bool]string{false: "stat", true: "lstat"}[link]
			on(syscall, given, link, func(path string) (err error) { fields, err = stat(path, link); return err })
			return fields
		},
		"readdir": func(given string) (names []string) {
			on("scandir", given, false, func(path string) error {
				entries, err := os.ReadDir(path)
				names = make([]string, 0, len(entries))
				for _, entry := range entries {
					names = append(names, entry.Name())
				}
				return err
			})
			return names
		},
		"realpath": func(given string) (target string) {
			on("realpath", given, false, func(path string) (err error) { target, err = filepath.EvalSymlinks(path); return err })
			return target
		},
		"readlink": func(given string) (target string) {
			on("readlink", given, true, func(path string) (err error) { target, err = os.Readlink(path); return err })
			return target
		},
		"access": func(given string, mode uint32) {
			on("access", given, false, func(path string) error { return access(path, mode) })
		},
		"mkdir": func(given string, mode uint32) {
			on("mkdir", given, false, func(path string) error { return os.Mkdir(path, fs.FileMode(mode)) })
		},
		"chmod": func(given string, mode uint32) {
			on("chmod", given, false, func(path string) error { return os.Chmod(path, fs.FileMode(mode)) })
		},
		"utimes": func(given string, accessed, modified int64) {
			on("utime", given, false, func(path string) error { return os.Chtimes(path, time.UnixMilli(accessed), time.UnixMilli(modified)) })
		},
		"truncate": func(given string, size int64) {
			on("open", given, false, func(path string) error { return os.Truncate(path, size) })
		},
		"symlink": func(target, given string) {
			on("symlink", given, true, func(path string) error { return os.Symlink(target, path) })
		},
		"rename": func(from, to string) {
			on("rename", from, true, func(path string) error { return os.Rename(path, fileCall{h, "rename", to}.allowed(true)) })
		},
		"unlink":    func(given string) { on("unlink", given, true, syscall.Unlink) },
		"rmdir":     func(given string) { on("rmdir", given, true, syscall.Rmdir) },
		"removeAll": func(given string) { on("rm", given, true, os.RemoveAll) },
	}
}

// allowed passes the path through the fence. A link that is to be handled
// itself need only be in an allowed folder, wherever it points.
func (c fileCall) allowed(link bool) string {
	if c.given == "" {
		c.check(syscall.ENOENT)
	}
	path, err := c.worker.Allow(c.given)
	if err != nil && link {
		parent, name := filepath.Split(filepath.Clean(c.given))
		if dir, denied := c.worker.Allow(filepath.Clean(parent)); denied == nil && filepath.IsLocal(name) {
			return filepath.Join(dir, name)
		}
	}
	c.check(err)
	return path
}

func (c fileCall) check(err error) {
	if err == nil {
		return
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	code := errorCode(errno)
	if !ok || code == "" || protocol.HasCode(err, protocol.CodeDenied) {
		panic(coded.From(c.Realm, err, "Cannot %s '%s'", c.syscall, c.given))
	}
	failure := coded.Error(c.Realm, "Error", code, "%s: %v, %s '%s'", code, errno, c.syscall, c.given)
	engine.Must(errors.Join(failure.Set("errno", -int(errno)), failure.Set("syscall", c.syscall), failure.Set("path", c.given)))
	panic(failure)
}

func errorCode(errno syscall.Errno) string {
	code := map[syscall.Errno]string{
		syscall.EISDIR: "EISDIR", syscall.ENOTDIR: "ENOTDIR", syscall.ENOTEMPTY: "ENOTEMPTY", syscall.EPERM: "EPERM",
		syscall.EINVAL: "EINVAL", syscall.ELOOP: "ELOOP", syscall.ENAMETOOLONG: "ENAMETOOLONG", syscall.ENOSPC: "ENOSPC",
		syscall.EROFS: "EROFS", syscall.EXDEV: "EXDEV", syscall.EBUSY: "EBUSY",
	}[errno]
	switch {
	case code != "":
		return code
	case errno.Is(fs.ErrNotExist):
		return "ENOENT"
	case errno.Is(fs.ErrExist):
		return "EEXIST"
	case errno.Is(fs.ErrPermission):
		return "EACCES"
	}
	return ""
}

func writeFile(path string, data []byte, appending, exclusive bool, mode fs.FileMode) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if appending {
		flags ^= os.O_TRUNC | os.O_APPEND
	}
	if exclusive {
		flags |= os.O_EXCL
	}
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
