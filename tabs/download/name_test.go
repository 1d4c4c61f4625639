package download

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSafeName(t *testing.T) {
	for suggested, want := range map[string]string{
		"résumé (1).pdf": "résumé (1).pdf", "../../.bashrc": "_.._.bashrc", "..": "download", "-rf": "rf", "a\u202efdp.exe": "a_fdp.exe",
		strings.Repeat("é", 300) + ".csv": strings.Repeat("é", 98) + ".csv",
	} {
		if got := SafeName(suggested); got != want {
			t.Errorf("%q gives %q, want %q", suggested, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		name := SafeName(rapid.StringOfN(rapid.RuneFrom([]rune("./\\ a界\x00\n")), 0, 300, -1).Draw(t, "suggested"))
		if filepath.Base(name) != name || !filepath.IsLocal(name) || name[0] == '.' || len(name) > maxName || !utf8.ValidString(name) {
			t.Fatalf("%q is not safe", name)
		}
	})
}
