package terminal

import "github.com/peterh/liner"

// newEditor has no paste filter here: liner reads the console's key events itself.
func newEditor() (*liner.State, *pasteFilter, error) { return liner.NewLiner(), &pasteFilter{}, nil }
