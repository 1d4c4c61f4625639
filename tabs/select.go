package tabs

import (
	"context"
	"fmt"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

func (r *run) selectOptions(ctx context.Context) error {
	request := prepareRequest{Step: "select"}
	for _, choice := range *r.Value {
		request.Choices = append(request.Choices, choice.option)
	}
	p, err := r.prepare(ctx, r.Target, request)
	switch {
	case err != nil:
		return err
	case p.Kind == "aria":
		return r.selectARIA(ctx, p)
	case p.Kind == "datalist" && len(*r.Value) == 1 && (*r.Value)[0].text != nil:
		return r.fillWith(ctx, *(*r.Value)[0].text)
	case p.Kind == "datalist":
		return invalid("give its text as a string", "%s is a text field with suggestions", p.name())
	}
	if err := r.tab.Ready(ctx); err != nil {
		return err
	}
	r.touched = true
	out, err := r.finish(ctx, p, nil, "setDirectly", "")
	if err != nil {
		return err
	}
	holds, err := r.readUntil(ctx, p, &out, min(readBackLimit, r.TimeoutMs.Or(readBackLimit)), func() bool { return out.Holds })
	if err == nil && !holds {
		return notChosen(p, strings.Join(out.Labels, ", "))
	}
	r.setChosen(out.Labels, p.Multiple)
	return err
}

func (r *run) setChosen(labels []string, multiple bool) {
	if multiple {
		r.result.Value = labels
	} else if len(labels) > 0 {
		r.result.Value = labels[0]
	}
}

func notChosen(p *prepared, shown string) error {
	return fail(protocol.CodeValueMismatch, "the page refused the choice: look for its message with tab.observe()",
		"%s shows %s after the choice was made", p.name(), quote(shown))
}

func (c Choice) String() string {
	switch o := c.option; {
	case c.text != nil && c.text.Secret != "":
		return "secret(" + quote(c.text.Secret) + ")"
	case o.Label != nil:
		return o.Label.String()
	case o.Value != nil:
		return "with the value " + quote(*o.Value)
	default:
		return fmt.Sprint("number ", *o.Index)
	}
}

func (r *run) optionError(reason string, p *prepared, index int, labels []string) error {
	choice, details := (*r.Value)[index], map[string]any{"options": labels}
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = quote(label)
	}
	switch reason {
	case "optionDisabled":
		return later(fail(protocol.CodeDisabled, "choose another", "the option %s of %s is disabled", choice, p.name()))
	case "optionAmbiguous":
		return fail(protocol.CodeAmbiguous, "give the whole label, or {value} or {index}",
			"%s has several options %s: %s", p.name(), choice, strings.Join(quoted, ", ")).WithDetails(details)
	}
	hint := "it shows no options"
	if len(labels) > 0 {
		hint = "its options include " + strings.Join(quoted, ", ")
	}
	if choice.text != nil {
		if nearest := protocol.Nearest(choice.text.Value, labels); nearest != "" {
			hint = fmt.Sprintf("did you mean %s?", quote(nearest))
		}
	}
	return later(fail(protocol.CodeNotFound, hint, "%s has no option %s", p.name(), choice).WithDetails(details))
}
