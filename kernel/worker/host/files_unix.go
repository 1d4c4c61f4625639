//go:build unix

package host

import "golang.org/x/sys/unix"

func access(path string, mode uint32) error { return unix.Access(path, mode) }

func stat(path string, link bool) (map[string]any, error) {
	read := unix.Stat
	if link {
		read = unix.Lstat
	}
	var s unix.Stat_t
	err := read(path, &s)
	milliseconds := func(t unix.Timespec) float64 { return float64(t.Sec)*1e3 + float64(t.Nsec)/1e6 }
	return map[string]any{
		"mode": s.Mode, "size": s.Size, "ino": s.Ino, "dev": s.Dev, "nlink": s.Nlink, "uid": s.Uid, "gid": s.Gid,
		"atimeMs": milliseconds(s.Atim), "mtimeMs": milliseconds(s.Mtim), "ctimeMs": milliseconds(s.Ctim),
		"birthtimeMs": milliseconds(s.Ctim), // as Node has it where the system does not say
	}, err
}
