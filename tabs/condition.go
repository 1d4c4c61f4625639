package tabs

import (
	"context"

	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Condition is something to wait for. All of its fields must hold at once.
type Condition struct{ Expectation }

// Expectation has the fields of a Condition.
type Expectation struct {
	Target   *Target          `json:"target,omitzero" doc:"alone, it must be visible"`
	Text     *schema.Pattern  `json:"text,omitzero" doc:"a substring of, or a RegExp for, the visible text of the target or page"`
	NotText  *schema.Pattern  `json:"notText,omitzero"`
	URL      *schema.Pattern  `json:"url,omitzero" doc:"a substring or a RegExp"`
	Title    *schema.Pattern  `json:"title,omitzero" doc:"a substring or a RegExp"`
	Value    *schema.Pattern  `json:"value,omitzero" doc:"the target's whole value, or a RegExp"`
	Checked  *bool            `json:"checked,omitzero"`
	Visible  *bool            `json:"visible,omitzero" doc:"false also holds if there is no such element"`
	Enabled  *bool            `json:"enabled,omitzero"`
	Count    *uint            `json:"count,omitzero" doc:"of the target's visible matches"`
	Response *ResponsePattern `json:"response,omitzero" doc:"one that came since the last action or navigation began"`
	Fn       *Script          `json:"fn,omitzero" doc:"runs in the page, as evaluate does, until it gives a truthy value"`
	Arg      schema.JSON      `json:"arg,omitzero" doc:"for fn"`
}

// Forms implements schema.Custom.
func (*Condition) Forms() []any { return []any{Expectation{}} }

// Decode implements schema.Custom.
func (c *Condition) Decode(v schema.Value) error {
	if err := v.IntoFilter(&c.Expectation, "arg"); err != nil {
		return err
	}
	switch {
	case c.Target == nil && count(c.Value != nil, c.Checked != nil, c.Visible != nil, c.Enabled != nil, c.Count != nil) > 0:
		return v.Invalid("needs a target for value, checked, visible, enabled or count").WithHint("for text that must go, use notText")
	case c.Arg != nil && c.Fn == nil:
		return v.Invalid("has arg but no fn")
	case !c.readsPage() && c.URL == nil && c.Response == nil:
		return v.Invalid("expects nothing").WithHint("give one of target, text, notText, url, title, response or fn")
	}
	return nil
}

func (c *Condition) readsPage() bool {
	return c.Target != nil || c.Text != nil || c.NotText != nil || c.Title != nil || c.Fn != nil
}

// ResponsePattern is a substring or RegExp for a response's URL, or a ResponseFilter.
type ResponsePattern struct{ ResponseFilter }

// ResponseFilter describes a response.
type ResponseFilter struct {
	URL    schema.Pattern `json:"url,omitzero"`
	Status uint           `json:"status,omitzero"`
	Method string         `json:"method,omitzero"`
}

// Forms implements schema.Custom.
func (*ResponsePattern) Forms() []any { return []any{schema.Pattern{}, ResponseFilter{}} }

// Decode implements schema.Custom.
func (p *ResponsePattern) Decode(v schema.Value) error {
	if v.IsObject() {
		return v.IntoFilter(&p.ResponseFilter)
	}
	return v.Into(&p.URL)
}

// vet refuses a condition that can never hold, before the action that it is to follow. Only the page
// can parse a selector, an XPath or source text.
func (t *Tab) vet(ctx context.Context, c *Condition) error {
	if c == nil {
		return nil
	}
	if c.Target.needsParsing() {
		if _, err := t.search(ctx, *c.Target, false); !isNotYet(err) && protocol.HasCode(err, protocol.CodeInvalidArgument) {
			return err
		}
	}
	if c.Fn == nil || c.Fn.IsFunction {
		return nil
	}
	var fault string
	// Source may be statements or an expression, and may await.
	for _, source := range []string{"async () => (" + c.Fn.Source + "\n)", "async () => {" + c.Fn.Source + "\n}"} {
		compiled, err := call(ctx, t, t.session, runtime.CompileScript, runtime.CompileScriptParams{Expression: source})
		if err != nil || compiled.ExceptionDetails == nil {
			return err
		}
		fault = exceptionText(compiled.ExceptionDetails)
	}
	return invalid("give a function, or an expression as a string", "the fn of until does not parse: %s", fault)
}

func (t *Target) needsParsing() bool {
	return t != nil && (t.Selector != "" || t.XPath != "" || t.Within.needsParsing() || t.Has.needsParsing())
}
