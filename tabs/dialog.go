package tabs

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Dialog is an alert, confirm, prompt or beforeunload box.
type Dialog struct {
	Type         string `json:"type" enum:"alert,confirm,prompt,beforeunload"`
	Message      string `json:"message"`
	DefaultValue string `json:"defaultValue,omitzero" doc:"what a prompt offers"`
	Handled      string `json:"handled,omitzero" enum:"accepted,dismissed" doc:"absent while it waits for an answer"`
}

// DialogAnswer is how to answer a confirm or prompt: "accept", "dismiss", or {accept: text}.
type DialogAnswer struct {
	Accept bool
	Text   *string // nil: what the prompt offers
}

type promptAnswer struct {
	Accept schema.Text `json:"accept" doc:"the text for a prompt"`
}

// Forms implements schema.Custom.
func (*DialogAnswer) Forms() []any { return []any{"", promptAnswer{}} }

// Decode implements schema.Custom.
func (a *DialogAnswer) Decode(v schema.Value) error {
	if v.IsObject() {
		var prompt promptAnswer
		*a = DialogAnswer{Accept: true, Text: &prompt.Accept.Value}
		return v.Into(&prompt)
	}
	var word string
	if err := v.Into(&word); err != nil {
		return err
	}
	if word != "accept" && word != "dismiss" {
		return v.Invalid("cannot be %q", word).WithHint("%s", protocol.Suggest(word, []string{"accept", "dismiss"}))
	}
	a.Accept = word == "accept"
	return nil
}

func (d *Dialog) blocking() error {
	return fail(protocol.CodeDialogOpen, "answer it with tab.dialog.accept() or tab.dialog.dismiss()",
		"the page is waiting on a %s dialog: %q", d.Type, protocol.Clip(d.Message, 300)).WithDetails(map[string]any{"dialog": d})
}

// answered sends the answer, and returns the dialog as it is to be reported.
func (d Dialog) answered(s *cdp.Session, answer DialogAnswer) (*Dialog, *cdp.Pending) {
	params := page.HandleJavaScriptDialogParams{Accept: answer.Accept, PromptText: d.DefaultValue}
	if answer.Text != nil {
		params.PromptText = *answer.Text
	}
	d.Handled = "dismissed"
	if answer.Accept {
		d.Handled = "accepted"
	}
	return &d, cdp.Send(s, page.HandleJavaScriptDialog, params)
}

// trackDialogs answers the dialogs that ask nothing, and those for which a running call has an
// answer. Any other blocks the tab. Chrome reports those of all frames on the page's session.
func (t *Tab) trackDialogs(s *cdp.Session) {
	if s != t.session {
		return
	}
	handle(t, s, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		dialog := &Dialog{Type: string(e.Type), Message: e.Message, DefaultValue: e.DefaultPrompt}
		var answer *DialogAnswer
		t.eachActivity(func(a *activity) {
			if a.answer != nil && (!a.answerUsed || e.Type == "beforeunload") {
				answer = a.answer
				a.answerUsed = a.answerUsed || e.Type != "alert"
			}
		})
		if e.Type == "alert" || e.Type == "beforeunload" && answer == nil && !t.claimed.Load() {
			answer = &DialogAnswer{Accept: true}
		}
		if answer == nil {
			t.dialog = dialog
		} else {
			dialog, _ = dialog.answered(s, *answer)
		}
		t.eachActivity(func(a *activity) {
			a.dialog = dialog
			if e.Type == "beforeunload" && dialog.Handled == "dismissed" {
				*a.of(t.main) = navigation{}
			}
		})
	})
	handle(t, s, page.JavascriptDialogClosed, func(*page.EventJavascriptDialogClosed) { t.dialog = nil })
}

// AnswerDialog answers the open confirm or prompt, and reports what the page did next.
func (t *Tab) AnswerDialog(ctx context.Context, answer DialogAnswer) (Effects, error) {
	if err := t.Ready(ctx); !protocol.HasCode(err, protocol.CodeDialogOpen) {
		if err == nil {
			err = fail(protocol.CodeNotFound, "alerts are accepted as they open; a confirm or prompt shows as `dialog` in the action's result",
				"no dialog is open in tab %s", t.Name())
		}
		return Effects{}, err
	}
	a := t.watch()
	defer t.unwatch(a)
	var sent *cdp.Pending
	t.update(func() {
		if t.dialog == nil {
			return // a person was quicker
		}
		if t.dialog.Type == "beforeunload" && answer.Accept {
			*a.of(t.main) = navigation{requested: t.main.loading == "", loader: t.main.loading}
		}
		a.dialog, sent = t.dialog.answered(t.session, answer)
		t.dialog = nil
	})
	if sent == nil {
		return t.AnswerDialog(ctx, answer)
	}
	if err := t.await(ctx, sent, nil); err != nil && !protocol.HasCode(err, protocol.CodeDialogOpen) {
		return Effects{}, touched(err)
	}
	effects, err := t.effectsAfter(ctx, a, t.main)
	return effects, touched(err)
}
