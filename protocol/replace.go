package protocol

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// ReplaceFile puts what write gives at path, whole, or leaves the path as it was. A file that is
// there keeps its mode and the links to it, and a new one gets mode, less the umask.
func ReplaceFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New(path + " is a folder, a pipe or a device")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The library takes the mode from the file that it replaces, and otherwise gives 0600.
	made := false
	if mode != 0o600 {
		if empty, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, mode); err == nil {
			made = empty.Close() == nil
		}
	}
	source := &content{write: write}
	err := atomic.WriteFile(path, source)
	if err != nil && made {
		_ = os.Remove(path)
	}
	if source.err != nil {
		return source.err // the library keeps only its words
	}
	return err
}

// content is a reader for io.Copy, which asks only for WriteTo.
type content struct {
	io.Reader
	write func(io.Writer) error
	err   error
}

func (c *content) WriteTo(file io.Writer) (int64, error) {
	buffered := bufio.NewWriterSize(file, 256<<10)
	if c.err = c.write(buffered); c.err == nil {
		c.err = buffered.Flush()
	}
	return 0, c.err
}
