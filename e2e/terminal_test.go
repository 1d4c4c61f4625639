package e2e

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// terminal is tabrepl on a pseudo-terminal.
type terminal struct {
	t       *testing.T
	command *exec.Cmd
	tty     *os.File

	mu sync.Mutex
	// unread is what has been printed since the text last waited for.
	unread string
}

func openTerminal(t *testing.T, user *testbin.User, env ...string) *terminal {
	screen := &terminal{t: t, command: user.Command()}
	screen.command.Env = append(append(screen.command.Env, "TERM=xterm", "NO_COLOR=1"), env...)
	var err error
	if screen.tty, err = pty.StartWithSize(screen.command, &pty.Winsize{Rows: 40, Cols: 200}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("unread on the terminal: %q", screen.unread)
		}
		_ = screen.tty.Close()
	})
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := screen.tty.Read(buffer)
			if err != nil {
				return
			}
			screen.mu.Lock()
			screen.unread += string(buffer[:n])
			screen.mu.Unlock()
		}
	}()
	screen.see("\n> ")
	return screen
}

// see waits for each text in turn, and returns all that came before the last.
func (s *terminal) see(texts ...string) (passed string) {
	s.t.Helper()
	for _, text := range texts {
		testbin.Eventually(s.t, "the terminal shows "+text, func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			before, after, found := strings.Cut(s.unread, text)
			if found {
				passed, s.unread = passed+before, after
			}
			return found
		})
	}
	return passed
}

func (s *terminal) press(keys string, want ...string) string {
	s.t.Helper()
	if _, err := s.tty.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	return s.see(want...)
}

// enter types a line, and waits for its answer and the next prompt.
func (s *terminal) enter(line string, want ...string) string {
	s.t.Helper()
	return s.press(line+"\r", append(append([]string{"\n"}, want...), "> ")...)
}

func (s *terminal) leave() {
	s.t.Helper()
	s.press("\x04")
	if err := s.command.Wait(); err != nil {
		s.t.Errorf("after Ctrl-D: %v", err)
	}
}

func TestTerminalEditing(t *testing.T) {
	user := testbin.NewUser(t)
	screen := openTerminal(t, user)
	screen.press("function twice(n) {\r", "… ")
	screen.press("return n * 2\r", "… ")
	screen.enter("}")
	screen.enter("twice(21)", "42")
	screen.enter("_ + 1", "43")

	// A pasted block is one cell, although its first line is one too; its tabs stay tabs.
	screen.press("\x1b[200~['a\tb']\r\t.map(s => s.split('\\t'))\r\t.flat()\r\x1b[201~", "[ 'a', 'b' ]", "> ")

	screen.press("if (true) {\r", "… ")
	screen.press("dropped", "dropped")
	screen.press("\x03", "^C", "> ")

	screen.enter("let touched = 0, thing = {get hazard() { touched++; return {inner: 1} }, 'é': 1, colour: 'teal'}")
	screen.press("'é' + thing.col\t", "colour")
	screen.enter("", "éteal")
	screen.press("thing.hazard.in\t")
	screen.press("\x15browser.tabs.li\t", "list")
	screen.enter("\x15'touched ' + touched", "touched 0")
	screen.leave()

	screen = openTerminal(t, user)
	screen.enter("twice = null")
	screen.press("func\x1b[A", "return n * 2")
	screen.enter("")
	screen.enter("twice(50)", "100")
}

func TestTerminalCommands(t *testing.T) {
	user := testbin.NewUser(t)
	user.Write("my script.js", "\ufeffconst loaded = 'yes'\r\n")
	screen := openTerminal(t, user)
	screen.press(".load my\t", "script.js")
	screen.enter("")
	screen.enter(".vars", "loaded")
	screen.press(".help\r", ".load FILE", "\n> ")
	screen.press(".help Tab.goto\r", "goto(url", "\n> ")
	screen.enter(".rset", `did you mean ".reset"`)
	screen.enter(".5 + 1", "1.5")
	screen.enter(".reset", "gone")
	screen.enter("typeof loaded", "undefined")

	user.OK("stop")
	screen.enter("6 * 7", "42")
}

func TestTerminalInterrupt(t *testing.T) {
	user := testbin.NewUser(t)
	screen := openTerminal(t, user)
	screen.enter("let kept = 'still here'")
	screen.press("for (;;) {}\r", "running", "Ctrl-C interrupts")
	screen.press("\x03", "interrupted", "> ")
	screen.enter("kept.toUpperCase()", "STILL HERE")
	screen.leave()
	user.Want("kept", "still here")
}

func TestTerminalColour(t *testing.T) {
	user := testbin.NewUser(t)
	openTerminal(t, user, "NO_COLOR=").enter("[40 + 2]", "\x1b[33m42\x1b[39m")
	if shown := openTerminal(t, user).enter("[40 + 2]", "[ 42 ]"); strings.Contains(shown, "\x1b[33m") {
		t.Errorf("NO_COLOR was ignored: %q", shown)
	}
}

func TestTerminalAsks(t *testing.T) {
	screen := openTerminal(t, testbin.NewUser(t))
	screen.press("(await ask('The ' + 'code?', {secret: false})).length\r", "The code?", "? ")
	screen.enter("4071", "4\r")
}

func TestTerminalShowsImages(t *testing.T) {
	user := testbin.NewUser(t)
	user.Eval(`const tab = await browser.tabs.new()`)
	openTerminal(t, user, "TERM=xterm-kitty").enter("tab.screenshot({format: 'png'})", "[image] ", "\x1b_Ga=T,f=100", "iVBOR", "\x1b\\")
	openTerminal(t, user, "TERM_PROGRAM=iTerm.app", "TMUX=").enter("tab.screenshot()", "[image] ", "\x1b]1337;File=inline=1", "\a")
}
