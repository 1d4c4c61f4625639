package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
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
	lines, err := h.read()
	if recent := h.recall(lines); len(lines) > 10*liner.HistoryLimit {
		err = h.write(recent)
	}
	return h, err
}

func (h *history) read() (lines [][]byte, err error) {
	data, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.Collect(bytes.Lines(data)), err
}

func (h *history) write(lines [][]byte) error {
	return atomic.WriteFile(h.path, bytes.NewReader(bytes.Join(lines, nil)))
}

// recall gives the editor the last lines in place of what it had, and returns them.
func (h *history) recall(lines [][]byte) (recent [][]byte) {
	h.editor.ClearHistory()
	recent = lines[max(0, len(lines)-liner.HistoryLimit):]
	for _, line := range recent {
		if code, ok := decodeEntry(line); ok {
			h.editor.AppendHistory(fold(code))
		}
	}
	return recent
}

// scrub rewrites the entries that were typed before a password in them was known to be one.
func (h *history) scrub(scrub func(file, source string) string) error {
	lines, err := h.read()
	changed := false
	for i, line := range lines {
		code, _ := decodeEntry(line)
		if scrubbed := scrub("", code); scrubbed != code {
			lines[i], changed = encodeEntry(scrubbed), true
		}
	}
	if err != nil || !changed {
		return err
	}
	h.recall(lines)
	return h.write(lines)
}

func encodeEntry(code string) []byte {
	line, _ := json.Marshal(historyEntry{historyVersion, code}, protocol.JSONOptions()) // plain data
	return append(line, '\n')
}

// decodeEntry reports false for a torn line, which costs only itself.
func decodeEntry(line []byte) (code string, ok bool) {
	var entry historyEntry
	err := json.Unmarshal(line, &entry, protocol.JSONOptions())
	return entry.Code, err == nil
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
	_, err = file.Write(encodeEntry(code))
	return err
}

func fold(code string) string {
	return strings.NewReplacer("\n", lineBreak, "\t", tabMark).Replace(display.Plain(code))
}

func unfold(line string) string {
	return strings.NewReplacer(lineBreak, "\n", tabMark, "\t").Replace(line)
}
