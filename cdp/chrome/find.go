// Package chrome finds a Chromium-based browser, launches it, and locates one that is running.
package chrome

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Error is a failure to find, start or reach a browser, with what to do about it.
type Error struct {
	Problem string
	Remedy  string
	Reason  Reason // set when an attach failed
}

func (e *Error) Error() string { return e.Problem }

// Choose returns the executable that a session launches: path if it is given, or else what Install
// put in the folder, or else what Find finds.
func Choose(path, folder string) (string, error) { return Find(cmp.Or(path, Installed(folder))) }

// HasDisplay reports whether a window could be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// NoDisplay is the error for a window that cannot be shown.
func NoDisplay() error {
	return &Error{Problem: "there is no display to show a browser on", Remedy: "set DISPLAY or WAYLAND_DISPLAY, or pass --headless"}
}

// Find returns the executable to launch: path if it is given, or else the first of Chrome,
// Chromium, Edge and Brave that is installed.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", &Error{
				Problem: fmt.Sprintf("cannot run the browser: %v", err),
				Remedy:  "give --chrome the path of a Chrome, Chromium, Edge or Brave executable, or run `tabrepl install`",
			}
		}
		return found, nil
	}
	for _, candidate := range candidates() {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", &Error{
		Problem: "found no Chrome, Chromium, Edge or Brave",
		Remedy:  "install one, run `tabrepl install`, or pass --chrome PATH",
	}
}

func candidates() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				paths = append(paths, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, exe := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, root := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
				paths = append(paths, filepath.Join(os.Getenv(root), exe))
			}
		}
	}
	return append(paths, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser",
		"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave")
}
