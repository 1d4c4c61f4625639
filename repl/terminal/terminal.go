// Package terminal is the REPL that people type at.
//
// It is a thin client: lines are edited by liner, gathered into a cell until the source is
// complete, and run by the session, which stays alive when the person leaves.
package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Terminal is one person's REPL on a session.
type Terminal struct {
	display.Printer
	Session protocol.Session
	// Cell is the template for each cell.
	Cell protocol.Cell
	// Incomplete reports whether source needs more lines.
	Incomplete func(source string) bool
	Help       func(topic string) (string, error)
	Scrub      protocol.Scrubber

	client  *protocol.Client
	editor  *liner.State
	paste   *pasteFilter
	history *history
}

// Run reads and runs cells until Ctrl-D.
func (t *Terminal) Run() (err error) {
	if t.client, err = protocol.Connect(t.Session); err != nil {
		return err
	}
	defer t.client.Close()
	if t.editor, t.paste, err = newEditor(); err != nil {
		return err
	}
	defer t.editor.Close()
	t.editor.SetCtrlCAborts(true)
	t.editor.SetMultiLineMode(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(t.complete)
	if t.history, err = openHistory(filepath.Join(t.Session.Home, "history"), t.editor); err != nil {
		t.Error(err)
	}
	// A Ctrl-C that falls between a cell and the next prompt must not end the REPL.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	defer t.paste.bracket(t.Stdout)()

	fmt.Fprintf(t.Stdout, "tabrepl, session %s. Type .help for help; Ctrl-D leaves, and the session stays.\n", t.Session.Name)
	for {
		source, err := t.read()
		switch {
		case errors.Is(err, io.EOF):
			fmt.Fprintln(t.Stdout)
			return nil
		case errors.Is(err, liner.ErrPromptAborted):
		case err != nil:
			return err
		case strings.TrimSpace(source) == ".exit":
			return nil
		case strings.TrimSpace(source) != "":
			if err := t.history.add(t.enter(source)); err != nil {
				t.Error(err)
			}
		}
	}
}

// read gathers lines until they are a whole cell or a command.
func (t *Terminal) read() (string, error) {
	var source strings.Builder
	for prompt := "> "; ; prompt = "… " {
		line, more, err := t.readLine(prompt, t.editor.Prompt)
		if err != nil {
			return "", err
		}
		source.WriteString(line)
		if !more && (isCommand(source.String()) || !t.Incomplete(source.String())) {
			return source.String(), nil
		}
		source.WriteString("\n")
	}
}

// readLine also reports whether the line is part of a paste that goes on.
func (t *Terminal) readLine(prompt string, ask func(string) (string, error)) (line string, more bool, err error) {
	if line, err = ask(prompt); err != nil {
		return "", false, err
	}
	line, more = t.paste.restore(unfold(line))
	return line, more, nil
}

// enter runs what was typed, and returns it as history may keep it.
func (t *Terminal) enter(source string) string {
	if isCommand(source) {
		if err := t.command(strings.TrimSpace(source)); err != nil {
			t.Error(err)
		}
		return source
	}
	return t.run(source, "")
}

// run runs a cell, and returns its source with no password in it.
func (t *Terminal) run(code, file string) string {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cell := t.Cell
	cell.Code, cell.File, cell.CanAsk = code, file, true

	life := startSpinner(t.Stderr)
	result, err := t.client.Run(ctx, cell, func(event protocol.Event) {
		life.during(event, func() { t.show(event, cancel) })
	})
	life.stop()
	if err != nil {
		t.Error(err)
		return code
	}
	t.Result(result)
	if len(result.Passwords) > 0 {
		scrubSource, _ := t.Scrub(result.Passwords)
		if err := t.history.scrub(scrubSource); err != nil {
			t.Error(fmt.Errorf("a password could not be taken out of the history: %w", err))
		}
	}
	return cmp.Or(result.Scrubbed, code)
}

func (t *Terminal) show(event protocol.Event, interrupt func()) {
	t.Event(event)
	switch event.Kind {
	case protocol.EventImage:
		showInline(t.Stdout, event.Image.Path)
	case protocol.EventAsk:
		ask := t.editor.Prompt
		if event.Secret {
			ask = t.editor.PasswordPrompt
		}
		fmt.Fprintln(t.Stdout, display.Plain(event.Text))
		answer, _, err := t.readLine("? ", ask)
		if errors.Is(err, liner.ErrPromptAborted) {
			interrupt()
			return
		}
		_ = t.client.Answer(answer, err != nil) // a broken link ends Run
	default:
	}
}

// complete is liner's Tab key. Its position counts runes.
func (t *Terminal) complete(line string, position int) (head string, words []string, tail string) {
	before, after := string([]rune(line)[:position]), string([]rune(line)[position:])
	if strings.TrimSpace(before) == "" {
		return before, []string{"  "}, after
	}
	if from, words := completeCommand(before); words != nil {
		return before[:from], words, after
	}
	result, err := t.client.Do(context.Background(), protocol.Request{Op: protocol.OpComplete, Text: before}, nil)
	if err != nil || result.Completion == nil {
		return before, nil, after
	}
	return before[:result.Completion.From], result.Completion.Words, after
}
