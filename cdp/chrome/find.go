// Package chrome finds a Chromium-based browser, launches it, and locates one that is running.
package chrome

import (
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
}

func (e *Error) Error() string { return e.Problem }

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
