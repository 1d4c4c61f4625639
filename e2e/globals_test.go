package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// The tables hold what Node answered; testdata/node/record.mjs asks it again.
func TestGlobalsAnswerAsNodeDoes(t *testing.T) {
	t.Parallel()
	folder, _ := filepath.Abs("testdata/node")
	tables, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(tables) == 0 {
		t.Fatal("no tables in", folder)
	}
	u := testbin.NewUser(t)
	u.Env = []string{"TZ=America/New_York"}
	for _, table := range tables {
		recorded, err := os.ReadFile(table)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Split(u.OK("--allow-path", folder, "--max-output", "0", "-t", "2m", "-e", fmt.Sprintf(
			`(await import(%q)).answer(require('fs').readFileSync(%q, 'utf8'), require)`, filepath.Join(folder, "answer.mjs"), table)), "\n")
		want := strings.Split(strings.TrimSpace(string(recorded)), "\n")
		if len(got) < len(want) {
			t.Fatalf("%s: %d lines came back, of %d", table, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s:%d: %s\n got %s\nwant %s", filepath.Base(table), i, want[i-1], got[i], want[i])
			}
		}
	}
}
