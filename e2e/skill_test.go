package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestInstallSkill(t *testing.T) {
	u, home := testbin.NewUser(t), t.TempDir()
	u.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "CLAUDE_CONFIG_DIR=", "CODEX_HOME="}
	skill := func(root, agent string) string { return filepath.Join(root, agent, "skills", "tabrepl", "SKILL.md") }
	read := func(path string) string {
		text, _ := os.ReadFile(path)
		return string(text)
	}

	testbin.Contains(t, u.OK("install-skill"), skill(home, ".agents"))
	text := read(skill(home, ".agents"))
	testbin.Contains(t, text, "---\nname: tabrepl\ndescription: ", "observe({diff: true})", "`stale_ref`", "CAPTCHA", "tab.handoff(")
	if _, err := os.Stat(filepath.Join(home, ".claude")); err == nil {
		t.Error("it made a folder for an agent that is not there")
	}
	u.OK("install-skill", "--claude", "--codex")
	u.OK("install-skill", "--claude", "--project")
	for _, path := range []string{skill(home, ".claude"), skill(home, ".codex"), skill(u.Dir, ".claude")} {
		if read(path) != text {
			t.Errorf("%s is not the skill", path)
		}
	}

	// Installing again loses no edit, and leaves no copy of a file that was not edited.
	_ = os.WriteFile(skill(home, ".claude"), []byte("my own rules"), 0o600)
	output := u.OK("install-skill")
	backups, _ := filepath.Glob(filepath.Join(home, "*", "skills", "tabrepl", "*.bak"))
	if len(backups) != 1 || read(backups[0]) != "my own rules" || read(skill(home, ".claude")) != text {
		t.Fatalf("the backups are %v", backups)
	}
	testbin.Contains(t, output, backups[0])
}
