package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport is the architecture. A package may import its own folder's subpackages and parents up
// to the folder named here, and the folders listed. The longest matching key applies.
var mayImport = map[string][]string{
	"protocol":          {},
	"cdp":               {},
	"observe":           {},
	"tabs":              {"cdp", "observe", "protocol"},
	"repl":              {"protocol"},
	"kernel":            {"protocol"},
	"kernel/worker":     {"protocol", "kernel/cell", "kernel/fence"},
	"kernel/api":        {"protocol", "kernel", "tabs", "cdp", "observe"},
	"kernel/supervisor": {"protocol", "kernel/api", "kernel/fence", "kernel/journal", "kernel/mask"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/tabrepl/tabrepl/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, layer := strings.TrimPrefix(paths[0], module), ""
		for folder := range mayImport {
			if within(from, folder) && len(folder) > len(layer) {
				layer = folder
			}
		}
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, module)
			if !ours || layer == "" {
				continue
			}
			allowed := slices.ContainsFunc(append(mayImport[layer], layer), func(folder string) bool { return within(to, folder) })
			// The kernel's small packages serve these three, and never the other way round.
			top := slices.ContainsFunc([]string{"kernel/worker", "kernel/api", "kernel/supervisor"}, func(folder string) bool {
				return within(to, folder) && folder != layer && !slices.Contains(mayImport[layer], folder)
			})
			if !allowed || top {
				t.Errorf("%s must not import %s", from, to)
			}
		}
	}
}
