package supervisor

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol"
)

// Output within the limit arrives untouched. Past it, the head and tail do, and the file has it all.
func TestOutputCapLosesNothing(t *testing.T) {
	session := &api.Session{Session: protocol.Session{Home: t.TempDir(), Name: "test"}}
	rapid.Check(t, func(t *rapid.T) {
		var printed strings.Builder
		send := func(event protocol.Event) {
			if event.Kind == protocol.EventStdout {
				printed.WriteString(event.Text)
			}
		}
		o := &output{limit: rapid.IntRange(1, 60).Draw(t, "limit"), session: session, send: send}
		whole := ""
		for _, line := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("aé東😀")), 0, 30, -1), 0, 12).Draw(t, "lines") {
			whole += line + "\n"
			o.write(protocol.Event{Kind: protocol.EventStdout, Text: line + "\n"})
		}
		for _, event := range o.close() {
			send(event)
		}

		got := printed.String()
		if utf8.RuneCountInString(whole) <= o.limit {
			if got != whole {
				t.Fatalf("printed %q, want %q", got, whole)
			}
			return
		}
		runes := []rune(whole)
		head, tail := string(runes[:o.limit-o.tailSize()]), string(runes[len(runes)-o.tailSize():])
		if !strings.HasPrefix(got, head) || !strings.HasSuffix(got, "…]\n"+tail) || !strings.Contains(got, o.file.Name()) {
			t.Fatalf("printed %q, want the head %q, the path and the tail %q", got, head, tail)
		}
		if saved, _ := os.ReadFile(o.file.Name()); string(saved) != whole {
			t.Fatalf("saved %q, want %q", saved, whole)
		}
	})
}
