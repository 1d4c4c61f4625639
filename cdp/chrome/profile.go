package chrome

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// prepareProfile makes a profile ready for a launch.
func prepareProfile(ctx context.Context, dir string) error {
	if dir == "" {
		return errors.New("no folder was given")
	}
	path := filepath.Join(dir, "Default", "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Readlink(filepath.Join(dir, lockFile)); err == nil {
			// The browser of a supervisor that was killed may be saving. A new one would hand its work to that, and exit.
			AwaitRelease(ctx, dir)
		}
		// Of what --restore-last-session brings back, we want the session cookies and not the tabs.
		return errors.Join(err, os.RemoveAll(filepath.Join(dir, "Default", "Sessions")), os.RemoveAll(filepath.Join(dir, "Default", "Sessions_Encrypted")))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The password manager's dialogs swallow input. Without restore_on_startup, cookies that have no
	// expiry go when the last tab closes.
	const preferences = `{"credentials_enable_service":false,"profile":{"password_manager_leak_detection":false},` +
		`"autofill":{"profile_enabled":false,"credit_card_enabled":false},"session":{"restore_on_startup":1}}`
	return os.WriteFile(path, []byte(preferences), 0o600)
}
