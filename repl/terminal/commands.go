package terminal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tabrepl/tabrepl/protocol"
)

const manual = `.help [TOPIC]  this, or a topic or method such as targets or Tab.click
.vars          list the bindings
.load FILE     run a .js or .ts file as one cell
.reset         discard the bindings; tabs stay
.exit          leave, like Ctrl-D; the session stays until "tabrepl stop"

Tab completes, Up recalls, Ctrl-R searches, and Ctrl-C interrupts a cell or drops what you typed.
_ is the last value. Start with: let tab = await browser.tabs.new('https://example.com/')
`

func commandNames() []string { return []string{".exit", ".help", ".load", ".reset", ".vars"} }

// isCommand tells ".vars" from the cell ".5 + 1".
func isCommand(source string) bool {
	rest, dotted := strings.CutPrefix(strings.TrimSpace(source), ".")
	return dotted && strings.IndexFunc(rest, unicode.IsLetter) == 0
}

func (t *Terminal) command(line string) error {
	name, argument, _ := strings.Cut(line, " ")
	argument = strings.Trim(strings.TrimSpace(argument), `'"`)
	switch name {
	case ".help":
		text, err := t.Help(argument)
		if argument == "" {
			text = manual + "\n" + text
		}
		if err == nil {
			fmt.Fprintln(t.Stdout, strings.TrimSuffix(text, "\n"))
		}
		return err
	case ".vars":
		t.run("console.table(session.vars())", "")
	case ".load":
		return t.load(argument)
	case ".reset":
		result, err := t.client.Do(context.Background(), protocol.Request{Op: protocol.OpReset}, nil)
		if err != nil {
			return err
		}
		if t.Result(result); result.OK {
			fmt.Fprintln(t.Stdout, "The bindings are gone; tabs stay.")
		}
	default:
		return protocol.Errorf(protocol.CodeUsage, "there is no command %s", name).WithHint("%s", protocol.Suggest(name, commandNames()))
	}
	return nil
}

func (t *Terminal) load(name string) error {
	if name == "" {
		return protocol.Errorf(protocol.CodeUsage, ".load needs a file")
	}
	if inHome, found := strings.CutPrefix(name, "~/"); found {
		home, _ := os.UserHomeDir() // with none, the error below names the file
		name = filepath.Join(home, inHome)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	code, err := protocol.ReadFile(path)
	if err == nil {
		t.run(code, path)
	}
	return err
}

// completeCommand completes a command's name or the file after .load. It gives nil for a cell.
func completeCommand(line string) (from int, words []string) {
	if start, loading := strings.CutPrefix(line, ".load "); loading {
		folder, prefix := filepath.Split(start)
		entries, _ := os.ReadDir(filepath.Clean(folder))
		words = []string{}
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, prefix) && entry.IsDir() {
				words = append(words, name+string(filepath.Separator))
			} else if strings.HasPrefix(name, prefix) {
				words = append(words, name)
			}
		}
		return len(line) - len(prefix), words
	}
	for _, name := range commandNames() {
		if strings.HasPrefix(name, line) {
			words = append(words, name)
		}
	}
	return 0, words
}
