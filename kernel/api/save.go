package api

import (
	"bufio"
	"cmp"
	"io"
	"os"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

type pathOption struct {
	Path schema.Path `json:"path,omitzero" doc:"default: a new file of the session's"`
}

// SavedFile is a file that a method wrote.
type SavedFile struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// saveStream writes a file at path, or without one a scratch file named after pattern. A file that
// is already there is replaced only once all of the new one is written.
func (c *Call) saveStream(path schema.Path, pattern string, write func(io.Writer) error) (saved SavedFile, err error) {
	if saved.Path = string(path); path == "" {
		saved.Path, err = c.saveScratch(pattern, write)
	} else {
		err = protocol.ReplaceFile(saved.Path, 0o600, write)
	}
	if err != nil {
		return saved, err
	}
	info, err := os.Stat(saved.Path)
	if err == nil {
		saved.Bytes = info.Size()
	}
	return saved, err
}

func (c *Call) saveScratch(pattern string, write func(io.Writer) error) (path string, err error) {
	file, err := c.Session.Scratch(pattern)
	if err != nil {
		return "", err
	}
	buffered := bufio.NewWriterSize(file, 256<<10)
	if err = cmp.Or(write(buffered), buffered.Flush(), file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

// writing is the write function of content that is already whole.
func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}
