package api

import (
	"context"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

func inputMethods() []method {
	return []method{
		{
			Name: "Tab.mouse.move", Params: "x, y, options?", Handler: mouseMove,
			Doc:     "Moves the pointer to a point of the viewport. Unlike the actions, mouse and keyboard check nothing.",
			Example: `await tab.mouse.move(100, 100, {steps: 5})`,
		},
		{
			Name: "Tab.mouse.down", Params: "options?", Handler: mouseButton("mouse.down", true),
			Doc:     "Presses a mouse button where the pointer is.",
			Example: `await tab.mouse.down(); await tab.mouse.up()`,
		},
		{
			Name: "Tab.mouse.up", Params: "options?", Handler: mouseButton("mouse.up", false),
			Doc:     "Releases a mouse button.",
			Example: `await tab.mouse.down(); await tab.mouse.up()`,
		},
		{
			Name: "Tab.mouse.click", Params: "x, y, options?", Handler: mouseClick,
			Doc:     "Clicks whatever is at a point of the viewport.",
			Example: `await tab.mouse.click(1, 1)`,
		},
		{
			Name: "Tab.mouse.wheel", Params: "deltaX, deltaY", Handler: mouseWheel,
			Doc:     "Turns the wheel where the pointer is, and waits for the scrolling to end.",
			Example: `await tab.mouse.wheel(0, 300)`,
		},
		{
			Name: "Tab.keyboard.down", Params: "key", Handler: keyboardKey("keyboard.down", true),
			Doc:     "Presses a key and holds it. A cell that is stopped lets go of it.",
			Example: `await tab.keyboard.down('Shift'); await tab.keyboard.up('Shift')`,
		},
		{
			Name: "Tab.keyboard.up", Params: "key", Handler: keyboardKey("keyboard.up", false),
			Doc:     "Releases a key.",
			Example: `await tab.keyboard.down('Shift'); await tab.keyboard.up('Shift')`,
		},
		{
			Name: "Tab.keyboard.press", Params: "keys, options?", Handler: keyboardPress,
			Doc:     "Presses and releases a key or a chord, wherever the focus is.",
			Example: `await tab.keyboard.press('Tab')`,
		},
		{
			Name: "Tab.keyboard.type", Params: "text, options?", Handler: keyboardType,
			Doc:     "Types text key by key, wherever the focus is, and reads nothing back.",
			Example: `await tab.focus({label: 'Search'}); await tab.keyboard.type('tea')`,
		},
		{
			Name: "Tab.keyboard.insertText", Params: "text", Handler: keyboardInsert,
			Doc:     "Inserts text at the caret in one step, with no key events.",
			Example: `await tab.focus({label: 'Search'}); await tab.keyboard.insertText('tea')`,
		},
	}
}

// ReleaseInput lets go of the keys and buttons that a stopped cell may have left held.
func (c *Cell) ReleaseInput() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.touched {
		go t.ReleaseInput() // its cancelled call may still be ending
	}
}

// caused is did for a call that gives the effects of its input.
func (c *Call) caused(action string) func(tabs.Effects, error) (tabs.Effects, error) {
	return func(effects tabs.Effects, err error) (tabs.Effects, error) {
		return effects, c.did(action, err)
	}
}

type moveOptions struct {
	Steps uint16 `json:"steps,omitzero" doc:"how many moves to make on the way; default 1"`
}

type keyOptions struct {
	DelayMs *tabs.Millis `json:"delayMs,omitzero" doc:"between keys, or between press and release"`
}

func mouseMove(ctx context.Context, c *Call, t *tabs.Tab, x, y float64, o moveOptions) (tabs.Effects, error) {
	return c.caused("mouse.move")(t.MouseMove(ctx, x, y, int(o.Steps)))
}

func mouseButton(name string, down bool) any {
	return func(ctx context.Context, c *Call, t *tabs.Tab, o tabs.MouseOptions) (tabs.Effects, error) {
		return c.caused(name)(t.MouseButton(ctx, down, o))
	}
}

func mouseClick(ctx context.Context, c *Call, t *tabs.Tab, x, y float64, o tabs.MouseOptions) (tabs.Effects, error) {
	return c.caused("mouse.click")(t.MouseClick(ctx, x, y, o))
}

func mouseWheel(ctx context.Context, c *Call, t *tabs.Tab, dx, dy float64) (tabs.Effects, error) {
	return c.caused("mouse.wheel")(t.MouseWheel(ctx, dx, dy))
}

func keyboardKey(name string, down bool) any {
	return func(ctx context.Context, c *Call, t *tabs.Tab, key string) (tabs.Effects, error) {
		return c.caused(name)(t.KeyboardKey(ctx, key, down))
	}
}

func keyboardPress(ctx context.Context, c *Call, t *tabs.Tab, keys string, o keyOptions) (tabs.Effects, error) {
	return c.caused("keyboard.press")(t.KeyboardPress(ctx, keys, o.DelayMs.Or(0)))
}

func keyboardType(ctx context.Context, c *Call, t *tabs.Tab, text schema.Text, o keyOptions) (tabs.Effects, error) {
	c.recordKeys(ctx, t, text.Value)
	return c.caused("keyboard.type")(t.KeyboardType(ctx, text.Value, o.DelayMs.Or(0)))
}

func keyboardInsert(ctx context.Context, c *Call, t *tabs.Tab, text schema.Text) (tabs.Effects, error) {
	c.recordKeys(ctx, t, text.Value)
	return c.caused("keyboard.insertText")(t.KeyboardInsert(ctx, text.Value))
}
