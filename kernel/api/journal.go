package api

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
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
	var log *tabs.RefLog
	refs := c.refs()
	if len(refs) > 0 {
		ctx, log = tabs.WithRefLog(ctx, refs)
	}
	reply, err := c.run(ctx, m)
	if log != nil {
		c.recordRefs(refs, log.Uses(), err)
	}
	switch {
	case reply.Handle != nil && reply.Handle.Class == "Tab":
		c.recordTab(c.Method, reply.Handle.ID)
	case strings.HasPrefix(c.Method, "Tab."):
		c.recordTab("", c.This)
	}
	return reply, err
}

var quotedRef = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(e\d+)"`) })

// refs lists the strings among the arguments that could be refs. Only those that get resolved are.
func (c *Call) refs() (refs []string) {
	if c.Cell.Journal == nil || !strings.HasPrefix(c.Method, "Tab.") {
		return nil
	}
	for _, arg := range c.Args {
		for _, match := range quotedRef().FindAllSubmatch(arg, -1) {
			refs = append(refs, string(match[1]))
		}
	}
	return refs
}

func (c *Call) recordRefs(refs []string, uses []tabs.RefUse, err error) {
	site := journal.Site(c.Site)
	for _, use := range uses {
		c.Cell.Journal.Use(journal.Use{Ref: use.Ref, Site: site, URL: use.URL, Target: use.Target, Problem: use.Problem, Guessed: use.Guessed})
	}
	// Were the error caught, a target in the ref's place would do what this call refused to.
	if protocol.HasCode(err, protocol.CodeStaleRef) || protocol.HasCode(err, protocol.CodeRefChanged) {
		for _, ref := range refs {
			if strings.HasPrefix(err.Error(), ref+" ") {
				c.Cell.Journal.Use(journal.Use{Ref: ref, Site: site, Refused: true, Problem: "its element had gone or changed when it was used"})
			}
		}
	}
}

// recordPassword keeps out of the journal the text of an action on a password field. If the field
// was not found, a target that speaks of a password is taken at its word.
func (c *Call) recordPassword(action *tabs.Action, subject *tabs.Subject) {
	text := action.Text().Value
	if text == "" {
		return
	}
	if subject != nil && subject.Password || subject == nil && action.Target != nil && strings.Contains(strings.ToLower(action.Target.String()), "passw") {
		c.learnPassword(text)
	}
}

// recordKeys is recordPassword for text that is about to go wherever the focus is.
func (c *Call) recordKeys(ctx context.Context, t *tabs.Tab, text string) {
	if t.FocusIsOnPassword(ctx) {
		c.learnPassword(text)
	}
}

// AwaitPages lets the tabs of a cell that acted finish what they are loading.
func (c *Cell) AwaitPages(ctx context.Context) {
	c.mu.Lock()
	touched, acted := slices.Clone(c.touched), len(c.actions) > 0
	c.mu.Unlock()
	if !acted {
		return
	}
	var group sync.WaitGroup
	for _, t := range touched {
		group.Go(func() { t.SettleIfLoading(ctx) })
	}
	group.Wait()
}

func (c *Call) recordTab(method, id string) {
	if b := c.Session.RunningBrowser(); b != nil {
		if t, err := b.Tab(id); err == nil {
			c.Cell.Journal.Tab(journal.Tab{Method: method, ID: id, Name: t.Name(), URL: t.URL()})
		}
	}
}
