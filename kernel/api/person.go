package api

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

const handoffTimeout = 10 * time.Minute

func personMethods() []method {
	return []method{
		{
			Name: "ask", Params: "question, options?", Handler: ask,
			Doc: "Asks whoever sent the cell, with its deadline paused, and gives the answer. With secret, that is a handle as from secret(). " +
				"If nobody can answer, it throws input_required.",
			Example: `await ask('Which account?').catch(error => error.code)`,
		},
		{
			Name: "Tab.handoff", Params: "message, options?", Handler: handoff,
			Doc: "Brings the tab forward for a person, as for a CAPTCHA or a second factor, and waits until a condition holds, with the cell's deadline paused. " +
				"In a headless browser it throws input_required.",
			Example: `await tab.handoff('Please sign in', {until: {url: /./}}).catch(error => error.code)`,
		},
	}
}

type askOptions struct {
	Secret bool `json:"secret,omitzero" doc:"hides the typing, and masks the answer everywhere"`
}

// answers holds what was given to ask with secret, by the name of its handle.
type answers struct {
	last   atomic.Int64
	values sync.Map
}

type secretHandle string

// Handle implements schema.Handled.
func (s secretHandle) Handle() protocol.Handle {
	return protocol.Handle{Class: "Secret", ID: string(s), Name: string(s)}
}

func ask(ctx context.Context, c *Call, question string, o askOptions) (any, error) {
	answer, err := c.Cell.Ask(ctx, question, o.Secret)
	if err != nil || !o.Secret {
		return answer, err
	}
	// The cell's number keeps a handle from before an idle exit from meaning a later answer.
	name := "ANSWER_" + strconv.Itoa(c.Cell.Number) + "_" + strconv.FormatInt(c.Session.answers.last.Add(1), 10)
	c.Session.answers.values.Store(name, answer)
	c.Session.Secrets.Add(name, answer)
	return secretHandle(name), nil
}

type handoffOptions struct {
	Until     *tabs.Condition `json:"until,omitzero" doc:"as for Tab.expect; without it, the person says when they are done"`
	TimeoutMs *tabs.Millis    `json:"timeoutMs,omitzero" doc:"default 600000"`
}

func handoff(ctx context.Context, c *Call, t *tabs.Tab, message string, o handoffOptions) error {
	if c.Session.BrowserStatus().Headless {
		return protocol.Errorf(protocol.CodeInputRequired, "a person is needed in tab %s, and the browser has no window: %s", t.Name(), message).
			WithHint("run tabrepl stop, and start again with --headed: the profile keeps its logins")
	}
	if o.Until == nil && !c.Cell.CanAsk {
		return protocol.Errorf(protocol.CodeInvalidArgument, "Tab.handoff: nobody can say when the person is done, so it needs until").
			WithHint("for example {until: {url: /dashboard/}}")
	}
	defer c.Cell.PauseDeadline()()
	c.Yield()
	if err := t.BringToFront(ctx); err != nil {
		return err
	}
	c.Session.Notify("waiting for a person in tab %s: %s", t.Name(), message)
	if o.Until == nil {
		_, err := c.Cell.Ask(ctx, "Press Enter when you are done.", false)
		return err
	}
	for limit := time.Now().Add(o.TimeoutMs.Or(handoffTimeout)); ; {
		err := t.Expect(ctx, *o.Until, time.Until(limit))
		// A dialog is for the person to answer.
		if !protocol.HasCode(err, protocol.CodeDialogOpen) && !protocol.HasCode(err, protocol.CodeTabUnresponsive) || time.Now().After(limit) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
