package notebook

import (
	"context"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	sessionPrefix = "replay-"
	// orphanWait is how long a fresh session outlives a replay that was killed.
	orphanWait = time.Second
	// disposableFile marks the folder of a session that no one will come back to.
	disposableFile = "disposable"
	keptFor        = 7 * 24 * time.Hour
)

// isDisposable reports whether the session ends with the file.
func (r *run) isDisposable() bool { return r.Session.Name == "" && r.Until == 0 }

// enter connects to the session that the file runs in.
func (r *run) enter() (leave func(), err error) {
	if r.session = r.Session; r.session.Name == "" {
		r.session.Name = sessionPrefix + r.name + "-" + strings.ToLower(rand.Text()[:6])
	}
	if r.client, err = protocol.Connect(r.session); err != nil {
		return nil, err
	}
	if !r.isDisposable() {
		return func() { _ = r.client.Close() }, nil
	}
	_ = os.WriteFile(r.session.Path(disposableFile), nil, 0o600) // without it the folder only stays longer
	return func() {
		_, _ = r.client.Stop(context.Background()) // an error means that it has ended already
		_ = r.client.Close()
		discard(r.session)
	}, nil
}

// discard removes a session's folder, but for the files that its cells made, whose paths have been printed.
func discard(session protocol.Session) {
	hasFiles := false
	_ = filepath.WalkDir(session.Files(), func(_ string, entry fs.DirEntry, err error) error {
		hasFiles = hasFiles || err == nil && !entry.IsDir()
		return nil
	})
	entries, _ := os.ReadDir(session.Path())
	for _, entry := range entries {
		if path := session.Path(entry.Name()); !hasFiles || path != session.Files() && entry.Name() != disposableFile {
			_ = os.RemoveAll(path) // sweep tries again
		}
	}
	_ = os.Remove(session.Path()) // only if it is empty
}

// sweep removes the screenshots and spilled output of old replays, as no supervisor of theirs will.
// Artifacts and downloads stay.
func sweep(home string) {
	sessions, _ := protocol.Sessions(home) // the next replay tries again
	for _, session := range sessions {
		marked, err := os.Stat(session.Path(disposableFile))
		if err != nil || time.Since(marked.ModTime()) < keptFor {
			continue
		}
		if client, err := protocol.Dial(session); err == nil {
			_ = client.Close()
			continue
		}
		_ = os.RemoveAll(session.Files("scratch"))
		discard(session)
	}
}
