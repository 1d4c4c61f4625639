package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/protocol"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range files() {
		got, err := protocol.ReadFile(filepath.Join("..", "..", path))
		if err != nil || strings.ReplaceAll(got, "\r\n", "\n") != want {
			t.Errorf("%s differs from the method table (%v): run go generate ./internal/reference", path, err)
		}
	}
}
