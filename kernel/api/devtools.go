package api

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
	"github.com/tabrepl/tabrepl/tabs/download"
	"github.com/tabrepl/tabrepl/tabs/emulation"
	"github.com/tabrepl/tabrepl/tabs/network"
	"github.com/tabrepl/tabrepl/tabs/pagetools"
	"github.com/tabrepl/tabrepl/tabs/storage"
)

// devtoolsMethods is what a developer would open DevTools for.
func devtoolsMethods() []method {
	return slices.Concat(consoleMethods(), networkMethods(), downloadMethods(), emulationMethods(), heapMethods(), performanceMethods(), pageToolMethods(), extensionMethods())
}

// hooks are what listens to every tab from its first script.
func (s *Session) hooks() []tabs.Hook {
	return []tabs.Hook{console.Hook, network.Hook, storage.Hook, emulation.Hook, pagetools.Hook, download.Hook(s.keepDownload)}
}

// memberOrSelf lets an entry of a listing stand for its id, or a saved file for its path.
func memberOrSelf(v schema.Value, name string) schema.Value {
	if v.IsObject() {
		return v.Member(name)
	}
	return v
}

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
func (c *Call) saveStream(path schema.Path, pattern string, write func(io.Writer) error) (SavedFile, error) {
	file, err := c.createBeside(string(path), pattern)
	if err != nil {
		return SavedFile{}, protocol.Errorf(protocol.CodeFailed, "%s cannot make its file: %v", c.Method, err)
	}
	saved, buffered := SavedFile{Path: file.Name()}, bufio.NewWriterSize(file, 256<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	saved.Bytes, _ = file.Seek(0, io.SeekCurrent)
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil && path != "" {
		saved.Path, err = string(path), os.Rename(file.Name(), string(path))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return saved, err
}

func (c *Call) createBeside(path, pattern string) (*os.File, error) {
	if path == "" {
		return c.Session.Scratch(pattern)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New(path + " is a folder")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Dir(path), ".partial-"+pattern)
}
