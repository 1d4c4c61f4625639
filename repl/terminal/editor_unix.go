//go:build unix

package terminal

import (
	"os"

	"github.com/peterh/liner"
)

// newEditor makes a liner that reads through the paste filter. liner takes its keys from os.Stdin
// as it is at this moment, and sets the terminal's modes on descriptor 0.
func newEditor() (*liner.State, *pasteFilter, error) {
	filter := &pasteFilter{active: liner.TerminalSupported()}
	if !filter.active {
		return liner.NewLiner(), filter, nil
	}
	filtered, feed, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	keyboard := os.Stdin
	os.Stdin = filtered
	editor := liner.NewLiner()
	os.Stdin = keyboard
	go filter.relay(keyboard, feed)
	return editor, filter, nil
}
