package jupyter

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Install registers the kernel for this user, and returns the folder that it wrote.
// Jupyter will run command with the path of a connection file added.
func Install(command []string) (string, error) {
	data, err := dataFolder()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(data, "kernels", "tabrepl")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	spec, err := json.Marshal(object{
		"argv": append(command, "{connection_file}"), "display_name": "tabrepl", "language": "javascript", "interrupt_mode": "message",
	}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, "kernel.json"), append(spec, '\n'), 0o600)
}

// dataFolder is where Jupyter looks for a user's kernels.
func dataFolder() (string, error) {
	if chosen := os.Getenv("JUPYTER_DATA_DIR"); chosen != "" {
		return chosen, nil
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		return filepath.Join(os.Getenv("APPDATA"), "jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}
