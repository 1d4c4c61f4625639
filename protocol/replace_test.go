//go:build unix

package protocol

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	folder := t.TempDir()
	path, link := filepath.Join(folder, "new", "file"), filepath.Join(folder, "link")
	writing := func(text string, failure error) func(io.Writer) error {
		return func(w io.Writer) error {
			_, _ = io.WriteString(w, text)
			return failure
		}
	}
	holds := func(files int, text string, mode fs.FileMode) {
		t.Helper()
		entries, _ := os.ReadDir(filepath.Dir(path))
		got, _ := os.ReadFile(path)
		if info, _ := os.Stat(path); len(entries) != files || string(got) != text || files > 0 && info.Mode() != mode {
			t.Errorf("the folder holds %v, and the file %q (%v)", entries, got, info)
		}
	}
	failure := Errorf(CodeTimeout, "stopped half way")
	if err := ReplaceFile(path, 0o666, writing("half", failure)); !HasCode(err, CodeTimeout) {
		t.Errorf("got %v", err)
	}
	holds(0, "", 0)
	_ = ReplaceFile(path, 0o666, writing("first", nil))
	_ = ReplaceFile(path, 0o666, writing("half", failure))
	holds(1, "first", 0o644)
	_ = os.Symlink(path, link)
	_ = ReplaceFile(link, 0o600, writing("second", nil))
	holds(1, "second", 0o644)

	pipe := filepath.Join(folder, "pipe")
	_ = syscall.Mkfifo(pipe, 0o600)
	if err := ReplaceFile(pipe, 0o666, writing("", nil)); err == nil {
		t.Error("a pipe was replaced by a file")
	}
}
