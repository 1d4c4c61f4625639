package host

import (
	"io/fs"
	"os"
	"syscall"
)

func access(path string, mode uint32) error {
	const writable = 2
	info, err := os.Stat(path)
	if err == nil && mode&writable != 0 && info.Mode().Perm()&0o200 == 0 {
		return syscall.EPERM
	}
	return err
}

func stat(path string, link bool) (map[string]any, error) {
	read := os.Stat
	if link {
		read = os.Lstat
	}
	info, err := read(path)
	if err != nil {
		return nil, err
	}
	kind := map[fs.FileMode]uint32{0: syscall.S_IFREG, fs.ModeDir: syscall.S_IFDIR, fs.ModeSymlink: syscall.S_IFLNK}[info.Mode().Type()]
	times := info.Sys().(*syscall.Win32FileAttributeData)
	milliseconds := func(t syscall.Filetime) float64 { return float64(t.Nanoseconds()) / 1e6 }
	return map[string]any{
		"mode": kind | uint32(info.Mode().Perm()), "size": info.Size(),
		"atimeMs": milliseconds(times.LastAccessTime), "mtimeMs": milliseconds(times.LastWriteTime),
		"ctimeMs": milliseconds(times.LastWriteTime), "birthtimeMs": milliseconds(times.CreationTime),
	}, nil
}
