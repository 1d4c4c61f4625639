package tabs

import (
	"fmt"
	"strconv"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

// problem is why an element cannot take an action.
type problem struct {
	Reason string     `json:"reason"`
	Other  *described `json:"other"`
	Detail string     `json:"detail"`
	Labels []string   `json:"labels"`
}

// explain turns a problem that document d reported into an error, which is notYet if it may pass.
func (r *run) explain(d *Document, trouble *problem, target *Target, p *prepared) error {
	switch {
	case trouble.Reason == "changed":
		now := r.tab.refs().ref(d, p.Change.ID)
		return fail(protocol.CodeRefChanged, fmt.Sprintf("if that is what you mean, use %s, or pass allowChanged: true", now),
			"%s was %s, and is now %s, as %s", target.Ref, observe.Sanitize(protocol.Clip(p.Change.Was, 200)), observe.Sanitize(protocol.Clip(p.Change.Now, 200)), now).
			WithDetails(map[string]string{"was": p.Change.Was, "now": p.Change.Now, "ref": now})
	case trouble.Reason != "stale" && trouble.Reason != "replaced":
		return r.refusal(d, trouble, p)
	case target.Ref != "":
		return staleError(target.Ref, removed)
	}
	return later(fail(protocol.CodeTimeout, "wait for the page to settle, then try again", "the element for %s keeps being replaced", target))
}

func (r *run) refusal(d *Document, trouble *problem, p *prepared) error {
	// Refs for a cover or a thief are made only if the error is reported.
	withOther := func(code protocol.Code, detail, hint, format string) error {
		return notYet(func() error {
			if trouble.Other == nil {
				return fail(code, hint, format, p.name(), "something else")
			}
			other := d.candidate(*trouble.Other)
			return fail(code, hint, format, p.name(), other).WithDetails(map[string]any{detail: other})
		})
	}
	refuse := func(code protocol.Code, hint, state string) *protocol.Error {
		return fail(code, hint, "%s %s", p.name(), state)
	}
	switch trouble.Reason {
	case "covered":
		hint := "close or answer what covers it, or wait for that to go"
		if trouble.Other != nil && (trouble.Other.Role == "listbox" || trouble.Other.Role == "menu") {
			hint = "close that list first, as with tab.press('Escape')"
		}
		return withOther(protocol.CodeCovered, "cover", hint, "%s is covered by %s")
	case "focusTaken":
		return withOther(protocol.CodeValueMismatch, "focused", "the page sends input elsewhere: act on that element, or close what holds the focus",
			"%s lost the focus to %s, so no keys were sent")
	case "inert":
		return later(refuse(protocol.CodeCovered, "close the dialog, drawer or list that is open", "is inert: the page has switched that part off"))
	case "noPointer":
		return later(refuse(protocol.CodeCovered, "the page has switched it off: complete what it needs first", "takes no clicks: it has pointer-events: none"))
	case "clipped":
		return later(refuse(protocol.CodeCovered, hiddenHint, "is cut off by an element around it, such as a collapsed section"))
	case "hidden":
		return later(refuse(protocol.CodeNotFound, hiddenHint, "is in the page, but hidden"))
	case "offscreen":
		return later(refuse(protocol.CodeCovered, hiddenHint, "is outside the viewport, and scrolling does not bring it in"))
	case "moving":
		return later(refuse(protocol.CodeTimeout, "wait for its animation to end, or raise timeoutMs", "keeps moving"))
	case "disabled":
		return later(refuse(protocol.CodeDisabled, "complete what the page needs first, such as a required field", "is disabled"))
	case "readonly":
		return later(refuse(protocol.CodeNotEditable, "click it: it may open a picker, or there may be an Edit button", "is read-only"))
	case "unfocusable":
		return later(refuse(protocol.CodeNotEditable, "click it, then use tab.press(key) with no target", "cannot take the focus"))
	case "notEditable":
		return refuse(protocol.CodeNotEditable, editHint(p.Subject.Role), "is not a text field")
	case "notCheckable":
		return refuse(protocol.CodeInvalidArgument, "use click", "is not a checkbox, radio button or switch")
	case "radio":
		return refuse(protocol.CodeInvalidArgument, "check another in its group", "is a radio button, which cannot be unchecked")
	case "option":
		return refuse(protocol.CodeInvalidArgument, "use tab.select(target, label) on its <select>", "is an option in a closed <select>")
	case "notChooser":
		return refuse(protocol.CodeInvalidArgument, "click it, then click the option", "is not a select, combobox or listbox")
	case "submits":
		return refuse(protocol.CodeInvalidArgument, "upload to the file input, then click this", "sends its form, and takes no files")
	case "single":
		return refuse(protocol.CodeInvalidArgument, "give one value", "takes exactly one option")
	}
	index, _ := strconv.Atoi(trouble.Detail)
	return r.optionError(trouble.Reason, p, index, trouble.Labels)
}

func editHint(role string) string {
	switch role {
	case "combobox", "listbox":
		return "use select"
	case "iframe":
		return "name the editor inside it, as in {role: 'textbox', frame}"
	case "slider":
		return "move it with tab.press(target, 'ArrowRight'), or with tab.drag"
	case "checkbox", "radio", "switch":
		return "use check or uncheck"
	}
	return "name the field itself; for a file use upload; to send keys regardless, use tab.keyboard.type(text)"
}
