package api

import (
	"context"
	"strings"

	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
)

func journalMethods() []method {
	return []method{
		{
			Name: "session.mark", Params: "name", Sync: true, Handler: mark,
			Doc:     "Marks this point of the session, so that tabrepl export --from NAME writes only what follows. Of two marks with one name, the later counts.",
			Example: `session.mark('checkout')`,
		},
	}
}

func mark(c *Call, name string) error {
	if strings.TrimSpace(name) == "" {
		return protocol.Errorf(protocol.CodeInvalidArgument, "session.mark: the name cannot be empty")
	}
	c.Cell.Journal.Mark(name, journal.Site(c.Site))
	return nil
}

// runRecorded runs the call, and tells the journal what its tabs and refs were.
func (c *Call) runRecorded(ctx context.Context, m *method) (protocol.Reply, error) {
	reply, err := c.run(ctx, m)
	switch {
	case reply.Handle != nil && reply.Handle.Class == "Tab":
		c.recordTab(c.Method, reply.Handle.ID)
	case strings.HasPrefix(c.Method, "Tab."):
		c.recordTab("", c.This)
	}
	return reply, err
}

func (c *Call) recordTab(method, id string) {
	if b := c.Session.RunningBrowser(); b != nil {
		if t, err := b.Tab(id); err == nil {
			c.Cell.Journal.Tab(journal.Tab{Method: method, ID: id, Name: t.Name(), URL: t.URL()})
		}
	}
}
