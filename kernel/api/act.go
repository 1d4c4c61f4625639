package api

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

const expectTimeout = 5 * time.Second

func actMethods() []method {
	return []method{
		{
			Name: "Tab.find", Params: "target", Handler: (*tabs.Tab).Find,
			Doc:     "Lists all that a target matches now, in every frame and shadow root, hidden elements too. Each entry is a target.",
			Example: `await tab.find({role: 'link'})`,
		},
		{
			Name: "Tab.act", Params: "action", Handler: act,
			Doc:     "Does one action with real input, and reads its outcome back. It waits until the target is present, enabled, still and reachable, and reports the navigation, tabs, download or dialog that it caused.",
			Example: `await tab.act({action: 'hover', target: {role: 'link', nth: 0}})`,
		},
		{
			Name: "Tab.click", Params: "target, options?", Handler: onTarget("click"),
			Doc:     "Clicks an element, at a point clear of the controls inside it. If anything else would get the click, nothing does, and it throws covered.",
			Example: `await tab.click({role: 'link', nth: 0})`,
		},
		{
			Name: "Tab.dblclick", Params: "target, options?", Handler: onTarget("dblclick"),
			Doc:     "Double-clicks an element.",
			Example: `await tab.dblclick({role: 'heading', nth: 0})`,
		},
		{
			Name: "Tab.hover", Params: "target, options?", Handler: onTarget("hover"),
			Doc:     "Moves the pointer onto an element.",
			Example: `await tab.hover({role: 'link', nth: 0})`,
		},
		{
			Name: "Tab.focus", Params: "target, options?", Handler: onTarget("focus"),
			Doc:     "Gives an element the keyboard's focus.",
			Example: `await tab.focus({role: 'link', nth: 0})`,
		},
		{
			Name: "Tab.fill", Params: "target, value, options?", Handler: fillField,
			Doc:     "Replaces the text of a field or editor in one step. It succeeds if the field then holds the value, or the page's own formatting of it. Date, range and colour inputs are set directly.",
			Example: `await tab.fill({label: 'Search'}, 'tea')`,
		},
		{
			Name: "Tab.type", Params: "target, value?, options?", Handler: withKeys("type"),
			Doc:     "Types text key by key, after what the field holds. With text alone, it goes to the focused field.",
			Example: `await tab.type({label: 'Search'}, 'tea')`,
		},
		{
			Name: "Tab.press", Params: "target, keys?, options?", Handler: withKeys("press"),
			Doc:     "Presses a key or a chord, such as Enter or Control+a. With keys alone, they go to the focused element.",
			Example: `await tab.press({label: 'Search'}, 'Control+a'); await tab.press('Backspace')`,
		},
		{
			Name: "Tab.select", Params: "target, value, options?", Handler: selectOptions,
			Doc:     "Chooses an option of a select, or of an ARIA combobox or listbox, by its label or else its value. A list chooses several.",
			Example: `await tab.select({role: 'combobox'}, {index: 1})`,
		},
		{
			Name: "Tab.check", Params: "target, options?", Handler: onTarget("check"),
			Doc:     "Turns a checkbox, radio button or switch on, with a click unless it is on already.",
			Example: `await tab.check({role: 'checkbox', nth: 0})`,
		},
		{
			Name: "Tab.uncheck", Params: "target, options?", Handler: onTarget("uncheck"),
			Doc:     "Turns a checkbox or switch off, with a click unless it is off already.",
			Example: `await tab.uncheck({role: 'checkbox', nth: 0})`,
		},
		{
			Name: "Tab.upload", Params: "target, files, options?", Handler: upload,
			Doc:     "Gives files to a file input, to a button that opens a file chooser, or to a drop zone.",
			Example: `await tab.evaluate(() => { document.body.innerHTML = '<input type=file>' }); await tab.upload('input', await artifact('note.txt', 'hello'))`,
		},
		{
			Name: "Tab.drag", Params: "target, to, options?", Handler: drag,
			Doc: "Drags an element onto another, or to a point. It works native drag and drop, and drags that a page follows by the pointer.",
			Example: `const [{box}] = await tab.find('h1'), y = box.y + box.height / 2
await tab.drag({x: box.x + 1, y}, {x: box.x + 80, y})   // selects text`,
		},
		{
			Name: "Tab.scroll", Params: "target?, options?", Handler: scroll,
			Doc:     "Scrolls the page, or the pane of a target, by a distance or to a position. With a target alone, it brings that into view.",
			Example: `await tab.scroll({to: 'bottom'})`,
		},
		{
			Name: "Tab.expect", Params: "condition, options?", Handler: expect,
			Doc:     "Waits until all parts of a condition hold, across navigations. Otherwise it throws expectation_failed, with expected and actual.",
			Example: `await tab.expect({target: {role: 'heading', nth: 0}, notText: 'Error'})`,
		},
		{
			Name: "Tab.frames", Handler: (*tabs.Tab).DescribeFrames,
			Doc:     "Lists the page and its frames. An entry can be the frame of a target or of evaluate.",
			Example: `await tab.frames()`,
		},
		{
			Name: "Tab.cdp.node", Params: "target", Handler: (*tabs.Tab).Node,
			Doc:     "Gives {backendNodeId} for an element, as raw CDP commands take it.",
			Example: `await tab.cdp.send('DOM.getBoxModel', await tab.cdp.node({role: 'heading', nth: 0}))`,
		},
	}
}

// act is the one way to an action: every short form comes through it.
func act(ctx context.Context, c *Call, t *tabs.Tab, action tabs.Action) (tabs.ActResult, error) {
	result, err := t.Act(ctx, action)
	c.recordPassword(&action, result.Target)
	name := ""
	if result.Name != "" {
		name = fmt.Sprintf("%.60q", result.Name)
	}
	done := strings.Join(strings.Fields(action.Action+" "+result.Role+" "+name+" "+result.Ref), " ")
	return result, c.did(done, err)
}

func onTarget(verb string) any {
	return func(ctx context.Context, c *Call, t *tabs.Tab, target tabs.Target, o tabs.ActOptions) (tabs.ActResult, error) {
		return act(ctx, c, t, tabs.Action{Action: verb, Target: &target, ActOptions: o})
	}
}

func fillField(ctx context.Context, c *Call, t *tabs.Tab, target tabs.Target, value schema.Text, o tabs.ActOptions) (tabs.ActResult, error) {
	return act(ctx, c, t, tabs.Action{Action: "fill", Target: &target, Value: tabs.Texts(value), ActOptions: o})
}

func selectOptions(ctx context.Context, c *Call, t *tabs.Tab, target tabs.Target, value schema.List[tabs.Choice], o tabs.ActOptions) (tabs.ActResult, error) {
	return act(ctx, c, t, tabs.Action{Action: "select", Target: &target, Value: &value, ActOptions: o})
}

func upload(ctx context.Context, c *Call, t *tabs.Tab, target tabs.Target, files schema.List[schema.Path], o tabs.ActOptions) (tabs.ActResult, error) {
	return act(ctx, c, t, tabs.Action{Action: "upload", Target: &target, Files: &files, ActOptions: o})
}

func drag(ctx context.Context, c *Call, t *tabs.Tab, target, to tabs.Target, o tabs.ActOptions) (tabs.ActResult, error) {
	return act(ctx, c, t, tabs.Action{Action: "drag", Target: &target, To: &tabs.Destination{Target: &to}, ActOptions: o})
}

// either is an argument that is an A, or a B when an optional one before it is left out. It is
// decoded once the handler can tell which.
type either[A, B any] struct{ schema.Value }

func (*either[A, B]) Forms() []any { return []any{*new(A), *new(B)} }

func (e *either[A, B]) Decode(v schema.Value) error {
	e.Value = v
	return nil
}

// intoAll decodes pairs of a value and where it goes, skipping the values that were left out.
func intoAll(values []schema.Value, pointers ...any) error {
	for i, value := range values {
		if !value.IsNullish() {
			if err := value.Into(pointers[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func withKeys(verb string) any {
	return func(ctx context.Context, c *Call, t *tabs.Tab, first either[tabs.Target, schema.Text], second either[schema.Text, tabs.ActOptions], o *tabs.ActOptions) (tabs.ActResult, error) {
		action := tabs.Action{Action: verb}
		values := []schema.Value{first.Value, second.Value}
		var err error
		if o == nil && !first.IsObject() && (second.IsNullish() || second.IsObject()) {
			err = intoAll(values, &action.Value, &action.ActOptions)
		} else {
			err = intoAll(values, &action.Target, &action.Value)
		}
		if err != nil {
			return tabs.ActResult{}, err
		}
		if o != nil {
			action.ActOptions = *o
		}
		return act(ctx, c, t, action)
	}
}

type scrollOptions struct {
	By *tabs.Offset      `json:"by,omitzero" doc:"CSS pixels: a number for y, or {x, y}"`
	To *tabs.Destination `json:"to,omitzero" doc:"'top', 'bottom', 'left', 'right', a number for y, or {x, y}"`
	tabs.ActOptions
}

func scroll(ctx context.Context, c *Call, t *tabs.Tab, first either[tabs.Target, scrollOptions], o scrollOptions) (tabs.ActResult, error) {
	var target *tabs.Target
	var into any = &target
	if !first.Member("by").IsUndefined() || !first.Member("to").IsUndefined() {
		into = &o
	}
	if err := intoAll([]schema.Value{first.Value}, into); err != nil {
		return tabs.ActResult{}, err
	}
	return act(ctx, c, t, tabs.Action{Action: "scroll", Target: target, By: o.By, To: o.To, ActOptions: o.ActOptions})
}

type expectOptions struct {
	TimeoutMs *tabs.Millis `json:"timeoutMs,omitzero" doc:"default 5000"`
}

func expect(ctx context.Context, c *Call, t *tabs.Tab, condition tabs.Condition, o expectOptions) error {
	c.Yield() // what it waits for may be the next call's doing
	return t.Expect(ctx, condition, o.TimeoutMs.Or(expectTimeout))
}
