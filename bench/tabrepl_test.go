package bench

import (
	"context"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// session is tabrepl. Its User runs the CLI; cell runs code over a connection that stays open.
type session struct {
	*testbin.User
	b      *testing.B
	client *protocol.Client
}

func newSession(b *testing.B) *session {
	s := &session{User: testbin.NewUser(b), b: b}
	s.Eval("0")
	var err error
	s.client, err = protocol.Dial(protocol.Session{Home: s.Home, Name: "default"})
	check(b, err)
	b.Cleanup(func() { _ = s.client.Close() })
	return s
}

// open binds tab to a new tab on a page.
func (s *session) open(url string) *session {
	s.cell(`await globalThis.tab?.close(); var tab = await browser.tabs.new('` + url + `')`)
	return s
}

// cell returns all that the code prints.
func (s *session) cell(code string) string {
	s.b.Helper()
	var output strings.Builder
	result, err := s.client.Run(context.Background(), protocol.Cell{Code: code, Dir: s.Dir, Origin: "bench"}, func(event protocol.Event) {
		output.WriteString(display.Text(event))
	})
	check(s.b, err)
	if result.Error != nil {
		s.b.Fatalf("%.500s\n%s", code, display.Failure(result))
	}
	return output.String()
}

// doing times a whole cell from outside: the socket, compiling, the work, printing and the journal.
func (s *session) doing(code string) contender { return timed("tabrepl", func() { s.cell(code) }) }

// residentMiB adds up the resident memory of processes.
func residentMiB(b *testing.B, pids ...int) (total float64) {
	for _, pid := range pids {
		memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
		check(b, err)
		total += float64(memory.RSS) / (1 << 20)
	}
	return total
}
