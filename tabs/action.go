package tabs

import (
	"context"
	"maps"
	"slices"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Action is one thing to do to the page.
type Action struct {
	Action string                    `json:"action" enum:"click,dblclick,hover,focus,fill,type,press,select,check,uncheck,upload,drag,scroll"`
	Target *Target                   `json:"target,omitzero" doc:"type and press default to the focused element, and scroll to the page"`
	Value  *schema.List[Choice]      `json:"value,omitzero" doc:"the text to fill or type, the keys to press, or the options to select"`
	Files  *schema.List[schema.Path] `json:"files,omitzero" doc:"to upload"`
	To     *Destination              `json:"to,omitzero" doc:"where to drag, or the position to scroll to"`
	By     *Offset                   `json:"by,omitzero" doc:"how far to scroll"`
	ActOptions
}

// ActOptions are the settings that actions share.
type ActOptions struct {
	Button       string               `json:"button,omitzero" enum:"left,right,middle"`
	Modifiers    *schema.List[string] `json:"modifiers,omitzero" doc:"keys held meanwhile: Alt, Control, Meta, Shift or ControlOrMeta"`
	DelayMs      *Millis              `json:"delayMs,omitzero" doc:"between keys, or between press and release"`
	Dialog       *DialogAnswer        `json:"dialog,omitzero" doc:"the answer to a confirm or prompt: 'accept', 'dismiss' or {accept: text}"`
	Until        *Condition           `json:"until,omitzero" doc:"then wait for this, as expect does"`
	AllowChanged bool                 `json:"allowChanged,omitzero" doc:"act on a ref even if its name or row has changed"`
	TimeoutMs    *Millis              `json:"timeoutMs,omitzero" doc:"default 5000"`
}

// ActResult says what was acted on, and what came of it.
type ActResult struct {
	Action  string          `json:"action"`
	Ref     string          `json:"ref,omitzero"`
	Role    string          `json:"role,omitzero"`
	Name    string          `json:"name"`
	Value   any             `json:"value,omitzero" doc:"what the field now holds, the labels selected, or the files set"`
	Checked *bool           `json:"checked,omitzero"`
	Scroll  *ScrollPosition `json:"scroll,omitzero"`
	Effects

	// Target and To are the elements that the action's targets meant. A failed action has them too,
	// as far as it got.
	Target *Subject `json:"-"`
	To     *Subject `json:"-"`
}

// Subject is an action's element as it was just before the action (subjectOf in page/prepare.js).
type Subject struct {
	described `json:",embed"`
	Password  bool    `json:"password"`
	Durable   *RefUse `json:"durable"`
}

// Choice is a text, or for select also a RegExp for the label, or {label}, {value} or {index}.
type Choice struct {
	text   *schema.Text
	option OptionChoice
}

// OptionChoice names an option in one way only.
type OptionChoice struct {
	Label *schema.Pattern `json:"label,omitzero"`
	Value *string         `json:"value,omitzero"`
	Index *uint           `json:"index,omitzero"`
}

// Texts makes the value of an action from plain texts.
func Texts(texts ...schema.Text) *schema.List[Choice] {
	list := make(schema.List[Choice], len(texts))
	for i, text := range texts {
		list[i] = Choice{&text, OptionChoice{Label: &schema.Pattern{Text: text.Value}, Value: &text.Value}}
	}
	return &list
}

// Forms implements schema.Custom.
func (*Choice) Forms() []any { return []any{schema.Text{}, schema.RegExp{}, OptionChoice{}} }

// Decode implements schema.Custom.
func (c *Choice) Decode(v schema.Value) error {
	switch {
	case v.Tag() == protocol.TagRegExp:
		return v.Into(&c.option.Label)
	case !v.IsObject():
		var text schema.Text
		err := v.Into(&text)
		*c = (*Texts(text))[0]
		return err
	}
	if err := v.Into(&c.option); err != nil {
		return err
	}
	if o := c.option; count(o.Label != nil, o.Value != nil, o.Index != nil) != 1 {
		return v.Invalid("must have one of label, value and index")
	}
	return nil
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// Text returns the text of a fill or type, which is empty for any other action.
func (a *Action) Text() schema.Text {
	if (a.Action == "fill" || a.Action == "type") && a.Value != nil && len(*a.Value) == 1 && (*a.Value)[0].text != nil {
		return *(*a.Value)[0].text
	}
	return schema.Text{}
}

// verb is how an action is done, and which fields it needs and takes beyond those that all take.
type verb struct {
	do           func(*run, context.Context) error
	needs, takes []string
}

func verbs() map[string]verb {
	target, pointer := []string{"target"}, []string{"button", "modifiers", "delayMs"}
	return map[string]verb{
		"click":    {(*run).click, target, pointer},
		"dblclick": {(*run).click, target, pointer},
		"hover":    {(*run).hover, target, []string{"modifiers"}},
		"focus":    {(*run).focus, target, nil},
		"fill":     {(*run).fill, []string{"target", "value"}, nil},
		"type":     {(*run).typeText, []string{"value"}, []string{"target", "delayMs"}},
		"press":    {(*run).pressKeys, []string{"value"}, []string{"target", "delayMs", "modifiers"}},
		"select":   {(*run).selectOptions, []string{"target", "value"}, nil},
		"check":    {(*run).check, target, []string{"modifiers"}},
		"uncheck":  {(*run).check, target, []string{"modifiers"}},
		"upload":   {(*run).upload, []string{"target", "files"}, nil},
		"drag":     {(*run).drag, []string{"target", "to"}, []string{"modifiers", "delayMs"}},
		"scroll":   {(*run).scroll, nil, []string{"target", "by", "to"}},
	}
}

// verb returns how to do the action, or refuses one that lacks a field or has one that it would ignore.
func (a *Action) verb() (verb, error) {
	all := verbs()
	v, known := all[a.Action]
	if !known {
		return v, invalid(protocol.Suggest(a.Action, slices.Sorted(maps.Keys(all))), "there is no action %q", a.Action)
	}
	given := map[string]bool{
		"target": a.Target != nil, "value": a.Value != nil, "files": a.Files != nil, "to": a.To != nil, "by": a.By != nil,
		"button": a.Button != "", "modifiers": a.Modifiers != nil, "delayMs": a.DelayMs != nil,
	}
	help := "see help('Tab." + a.Action + "')"
	for _, field := range v.needs {
		if !given[field] {
			return v, invalid(help, "%s needs %q", a.Action, field)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if given[field] && !slices.Contains(v.needs, field) && !slices.Contains(v.takes, field) {
			return v, invalid(help, "%s takes no %q", a.Action, field)
		}
	}
	if a.Value != nil && a.Action != "select" {
		isText := !slices.ContainsFunc(*a.Value, func(c Choice) bool { return c.text == nil })
		if !isText || len(*a.Value) == 0 || len(*a.Value) > 1 && a.Action != "press" {
			return v, invalid(help, "the value of %s must be a string", a.Action)
		}
	}
	return v, nil
}
