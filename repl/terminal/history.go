package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/natefinch/atomic"
	"github.com/peterh/liner"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

const (
	historyVersion = 1
	// lineBreak stands for a newline in a recalled cell, because liner edits one line.
	lineBreak = "␤"
	tabMark   = "␉"
)

// history is a file of JSON lines that every terminal appends to.
type history struct {
	path   string
	editor *liner.State
	last   string
}

type historyEntry struct {
	Version int    `json:"v"`
	Code    string `json:"code"`
}

// openHistory always returns a history that can be used.
func openHistory(path string, editor *liner.State) (*history, error) {
	h := &history{path: path, editor: editor}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	lines := bytes.SplitAfter(data, []byte("\n"))
	recent := lines[max(0, len(lines)-liner.HistoryLimit):]
	for _, line := range recent {
		var entry historyEntry
		if json.Unmarshal(line, &entry, protocol.JSONOptions()) == nil { // a torn line costs only itself
			editor.AppendHistory(fold(entry.Code))
		}
	}
	if len(lines) > 10*liner.HistoryLimit {
		err = atomic.WriteFile(path, bytes.NewReader(bytes.Join(recent, nil)))
	}
	return h, err
}

func (h *history) add(code string) error {
	if code == h.last {
		return nil
	}
	h.last = code
	h.editor.AppendHistory(fold(code))
	file, err := os.OpenFile(h.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("history is not being saved: %w", err)
	}
	defer file.Close()
	line, _ := json.Marshal(historyEntry{historyVersion, code}, protocol.JSONOptions())
	_, err = file.Write(append(line, '\n'))
	return err
}

func fold(code string) string {
	return strings.NewReplacer("\n", lineBreak, "\t", tabMark).Replace(display.Plain(code))
}

func unfold(line string) string {
	return strings.NewReplacer(lineBreak, "\n", tabMark, "\t").Replace(line)
}
