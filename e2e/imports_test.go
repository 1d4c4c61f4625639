package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The architecture: the folders that each folder's packages may reach, directly or not, and the
// parts of those that they may not.
var layers = []struct {
	folder      string
	may, except []string
}{
	{folder: "protocol"},
	{folder: "cdp"},
	{folder: "observe"},
	{folder: "tabs", may: []string{"cdp", "observe", "protocol"}},
	{folder: "repl", may: []string{"protocol"}},
	{folder: "kernel", may: []string{"tabs", "cdp", "observe", "protocol"}, except: []string{"kernel/supervisor", "kernel/worker"}},
	{folder: "kernel/worker", may: []string{"kernel", "protocol"}, except: []string{"kernel/api"}},
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/tabrepl/tabrepl/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	within := func(path string) func(string) bool {
		return func(folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") }
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := paths[0]
		for _, layer := range layers {
			for _, to := range paths[1:] {
				if !within(from)(layer.folder) || !strings.HasPrefix(to, module) {
					continue
				}
				allowed := slices.ContainsFunc(append(layer.may, layer.folder), within(to))
				excepted := slices.ContainsFunc(layer.except, func(folder string) bool { return within(to)(folder) && !within(from)(folder) })
				if !allowed || excepted {
					t.Errorf("%s must not reach %s", from, to)
				}
			}
		}
	}
}
