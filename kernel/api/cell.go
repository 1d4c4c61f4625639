package api

import (
	"context"
	"slices"
	"sync"

	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// Cell is the cell that made a call. A timer's call may come after the cell has ended.
type Cell struct {
	*protocol.Cell
	Sender
	Number  int
	Fence   fence.Fence
	Journal *journal.Entry

	mu      sync.Mutex
	actions []string
	touched []*tabs.Tab
	// announced is the last URL that was looked up among the saved sites.
	announced string
}

// Sender is the way back to whoever sent a cell.
type Sender interface {
	// Emit adds to the cell's output, or, after its end, to the next cell's notices.
	Emit(event protocol.Event)
	// Ask puts a question to the sender with the deadline paused, or fails with input_required.
	Ask(ctx context.Context, question string, secret bool) (string, error)
	// PauseDeadline stops the cell's clock until resume is called.
	PauseDeadline() (resume func())
}

// Did notes an effect on a page, such as `click button "Pay"`, for the error of a stopped cell.
func (c *Cell) Did(action string) {
	c.Journal.Action(action)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.actions = append(c.actions, action)
}

// Actions lists what Did noted.
func (c *Cell) Actions() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.actions)
}
