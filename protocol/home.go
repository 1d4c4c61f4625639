package protocol

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	maxSessionName = 200
	maxSocketPath  = 103 // the least of what the platforms allow
)

// Home is the folder that holds all state: TABREPL_HOME, or .tabrepl in the user's home.
func Home() (string, error) {
	if home := os.Getenv("TABREPL_HOME"); home != "" {
		return filepath.Abs(home)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".tabrepl"), err
}

// Session says where a named session keeps its things.
type Session struct{ Home, Name string }

// NewSession checks a session's name. It creates nothing.
func NewSession(home, name string) (Session, error) {
	unsafe := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) }
	if name == "" || len(name) > maxSessionName || name[0] == '.' || strings.ContainsFunc(name, unsafe) {
		return Session{}, Errorf(CodeUsage, "%q cannot name a session", name).
			WithHint(`use at most %d bytes, with no leading dot and none of / \ : * ? " < > |`, maxSessionName)
	}
	return Session{Home: home, Name: name}, nil
}

// Path is a file or folder of the session's own.
func (s Session) Path(parts ...string) string {
	return filepath.Join(s.Home, "sessions", s.Name, filepath.Join(parts...))
}

// Files is a path among the session's files, the only part of its folder that cells may touch.
func (s Session) Files(parts ...string) string {
	return s.Path("files", filepath.Join(parts...))
}

// Socket is where the supervisor listens: in the session's folder, unless that path is too long.
func (s Session) Socket() (string, error) {
	path := s.Path("socket")
	if len(path) <= maxSocketPath {
		return path, nil
	}
	folder, err := shortFolder()
	digest := sha256.Sum256([]byte(path))
	return filepath.Join(folder, hex.EncodeToString(digest[:12])), err
}

// Profile is the profile of the browser that the session launches.
func (s Session) Profile() string { return s.Path("profile") }

// OwnProfile is the profile of the browser that "tabrepl chrome" starts. All sessions share it.
func (s Session) OwnProfile() string { return filepath.Join(s.Home, "chrome-profile") }

// Browsers is the folder of the browsers that "tabrepl install" downloads.
func (s Session) Browsers() string { return filepath.Join(s.Home, "browsers") }

// Sessions lists the sessions that have a folder in a home, by name.
func Sessions(home string) (sessions []Session, err error) {
	entries, err := os.ReadDir(filepath.Join(home, "sessions"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if session, err := NewSession(home, entry.Name()); err == nil && !entry.Type().IsRegular() {
			sessions = append(sessions, session)
		}
	}
	return sessions, err
}
