//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// The script gets a PATH with no browser, on which the package managers only note their arguments.
func TestEnsureChrome(t *testing.T) {
	t.Parallel()
	const installs = `case "$*" in *install*) printf '#!/bin/sh\n' >"$PATH/chromium"; chmod +x "$PATH/chromium" ;; esac`
	for name, c := range map[string]struct {
		uid, manager, env string
		sudo              bool
		exit              int
		want              string
	}{
		"as root":                {uid: "0", manager: installs, want: " chromium\n"},
		"through sudo":           {uid: "1000", sudo: true, manager: installs, want: "sudo "},
		"with no sudo":           {uid: "1000", manager: installs, exit: 1, want: "tabrepl install"},
		"the package is missing": {uid: "0", manager: "exit 100", exit: 1, want: "tabrepl install"},
		"it gives no browser":    {uid: "0", exit: 1, want: "tabrepl install"},
		"a wrong TABREPL_CHROME": {uid: "0", manager: "echo installed; exit 9", env: "TABREPL_CHROME=/no/such/chrome", exit: 1, want: "/no/such/chrome"},
	} {
		u := testbin.NewUser(t)
		mock := func(name, body string) { _ = os.Chmod(u.Write(name, "#!/bin/sh\n"+body+"\n"), 0o700) }
		for _, tool := range []string{"grep", "env", "chmod"} {
			path, _ := exec.LookPath(tool)
			_ = os.Symlink(path, filepath.Join(u.Dir, tool))
		}
		mock("id", "echo "+c.uid)
		mock("apt-get", `echo "apt-get $*"; `+c.manager)
		mock("dnf", `echo "dnf $*"; `+c.manager)
		if c.sudo {
			mock("sudo", `echo "sudo $*"; exec "$@"`)
		}
		run := func() testbin.Outcome {
			script := exec.Command("../scripts/ensure-chrome.sh", testbin.Path)
			script.Env = strings.Fields(c.env)
			script.Env = append(script.Env, "PATH="+u.Dir, "TABREPL_HOME="+u.Home)
			return u.Start(script)()
		}
		outcome := run()
		if outcome.Exit != c.exit || !strings.Contains(outcome.Stdout+outcome.Stderr, c.want) || strings.Contains(outcome.Stdout, "installed") {
			t.Errorf("%s: %v", name, outcome)
		}
		if again := run(); c.exit == 0 && again != (testbin.Outcome{}) {
			t.Errorf("%s, and again: %v", name, again)
		}
	}
}
