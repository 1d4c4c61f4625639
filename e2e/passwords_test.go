package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// A password is known to be one only once it is filled, which may be cells after it was written.
const (
	declarePassword = `const word = 'correct-horse'`
	fillPassword    = `const tab = await browser.tabs.new('data:text/html,<input type=password>'); await tab.fill('input', word); 6 * 7`
)

func wantScrubbed(t *testing.T, path ...string) {
	t.Helper()
	text := textOfFile(t, path...)
	testbin.Contains(t, text, "const word = secret(")
	if strings.Contains(text, "correct-horse") {
		t.Errorf("the password is in %v:\n%s", path, text)
	}
}

func TestHistoryLosesAPasswordTypedEarlier(t *testing.T) {
	user := testbin.NewUser(t)
	screen := openTerminal(t, user)
	screen.enter("'unrelated'")
	screen.enter(declarePassword)
	screen.enter(fillPassword, "42")
	screen.press("const w\x1b[A", "secret('PASSWORD')")
	wantScrubbed(t, user.Home, "history")
	testbin.Contains(t, textOfFile(t, user.Home, "history"), "'unrelated'", "tab.fill")
}

func TestReplayReportsLoseAPasswordInAnyCell(t *testing.T) {
	user := testbin.NewUser(t)
	user.Write("login.js", "// %%\n"+declarePassword+"\n// %%\n"+fillPassword+"\n// %%\nconsole.log(word); await tab.evaluate(w => document.body.append(w), {arg: word}); throw new Error(word)\n// %%\nconst again = 'correct-horse'")
	for _, flags := range [][]string{{"--json"}, {"-o", "report.html", "--junit", "junit.xml", "--artifacts", "evidence"}} {
		printed := user.Run(append([]string{"replay", "login.js"}, flags...)...)
		if all := printed.Stdout + printed.Stderr; printed.Exit != 1 || strings.Contains(all, "correct-horse") || !strings.Contains(all, "[secret PASSWORD]") {
			t.Errorf("replay %v: %v", flags, printed)
		}
	}
	wantScrubbed(t, user.Dir, "report.html")
	wantScrubbed(t, user.Dir, "junit.xml")
	evidence, _ := filepath.Glob(filepath.Join(user.Dir, "evidence", "*", "*.txt"))
	if len(evidence) == 0 {
		t.Error("the failure left no evidence")
	}
	for _, path := range evidence {
		if text := textOfFile(t, path); strings.Contains(text, "correct-horse") {
			t.Errorf("the password is in %s:\n%s", path, text)
		}
	}
}
