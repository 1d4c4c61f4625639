package cli

import (
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/tabrepl/tabrepl/repl/display"
)

// canAsk reports whether a person is there to answer.
func (c CLI) canAsk() bool {
	return !c.JSON && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// ask reads one line from the terminal. Ctrl-C and Ctrl-D decline.
func (c CLI) ask(question string, secret bool) (string, error) {
	if !c.canAsk() {
		return "", errors.New("there is no terminal")
	}
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // nothing more can be done
	line := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	_, _ = io.WriteString(line, display.Plain(question)+" ")
	if secret {
		return line.ReadPassword("")
	}
	return line.ReadLine()
}
