package api

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	scratchFolder = "scratch"
	scratchAge    = 7 * 24 * time.Hour
	scratchSize   = 1 << 30
	sweepEvery    = 2 * time.Second
)

// Scratch makes a file that the user did not name, such as a screenshot or spilled output; pattern
// is that of os.CreateTemp. Such files go after a week, or sooner, oldest first, past 1 GiB.
func (s *Session) Scratch(pattern string) (*os.File, error) {
	folder := s.Files(scratchFolder)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	s.mu.Lock()
	if time.Since(s.swept) > sweepEvery {
		s.swept = time.Now()
		go sweep(folder)
	}
	s.mu.Unlock()
	return os.CreateTemp(folder, pattern)
}

// sweep does what it can: a file that stays is tried again next time.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, file := range files {
		total += file.Size()
		if time.Since(file.ModTime()) > scratchAge || total > scratchSize && i > 0 {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
