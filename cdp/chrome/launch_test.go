//go:build unix

package chrome

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLaunchFailuresGiveCauseAndRemedy(t *testing.T) {
	dying := filepath.Join(t.TempDir(), "chrome")
	script := "#!/bin/sh\nyes noise | head -n 5000 >&2\necho 'Missing X server' >&2\nexit 3\n"
	if err := os.WriteFile(dying, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]Error{
		dying:            {Problem: "noise\nMissing X server", Remedy: "--headless"},
		dying + "-other": {Problem: "no such file", Remedy: "--chrome"},
	} {
		_, err := Launch(t.Context(), Options{Path: path, ProfileDir: t.TempDir()})
		got, ok := errors.AsType[*Error](err)
		if !ok || !strings.Contains(got.Problem, want.Problem) || !strings.Contains(got.Remedy, want.Remedy) || len(got.Problem) > 2*tailSize {
			t.Errorf("%s: got %#v", path, err)
		}
	}
}
