package tabs

import (
	"cmp"
	"context"
	"time"
)

// sendUnchecked sends input that has no target, and reports what it set off.
func (t *Tab) sendUnchecked(ctx context.Context, send func(main *Document) error) (Effects, error) {
	t.input.mu.Lock()
	defer t.input.mu.Unlock()
	d, err := t.main.Document(ctx)
	if err != nil {
		return Effects{}, err
	}
	a, before := t.watch(), t.input.held()
	defer t.unwatch(a)
	t.forgetResponses()
	if err := send(d); err != nil {
		t.releaseAllBut(before)
		if !isEffect(err) {
			return Effects{}, touched(err)
		}
	}
	effects, err := t.effectsAfter(ctx, a, t.main)
	return effects, touched(err)
}

// MouseOptions are the settings of the bare mouse.
type MouseOptions struct {
	Button     string  `json:"button,omitzero" enum:"left,right,middle"`
	ClickCount uint8   `json:"clickCount,omitzero" doc:"2 for a double click"`
	DelayMs    *Millis `json:"delayMs,omitzero" doc:"between press and release"`
}

// MouseMove moves the pointer, in one step or several.
func (t *Tab) MouseMove(ctx context.Context, x, y float64, steps int) (Effects, error) {
	return t.sendUnchecked(ctx, func(d *Document) error {
		t.input.forgetPosition()
		return t.glide(ctx, d, point{x, y}, max(steps, 1))
	})
}

// MouseButton presses or releases a button where the pointer is.
func (t *Tab) MouseButton(ctx context.Context, down bool, o MouseOptions) (Effects, error) {
	return t.sendUnchecked(ctx, func(*Document) error {
		if down {
			t.highlightAt(t.input.at)
			if cmp.Or(o.Button, "left") == "left" {
				t.interceptDrags()
			}
		}
		return t.awaitAll(ctx, t.sendButton(o.Button, down, max(int(o.ClickCount), 1)))
	})
}

// MouseClick clicks whatever is at a point.
func (t *Tab) MouseClick(ctx context.Context, x, y float64, o MouseOptions) (Effects, error) {
	return t.sendUnchecked(ctx, func(*Document) error {
		t.highlightAt(point{x, y})
		return t.click(ctx, point{x, y}, o.Button, max(int(o.ClickCount), 1), nil, o.DelayMs.Or(0))
	})
}

// MouseWheel turns the wheel where the pointer is.
func (t *Tab) MouseWheel(ctx context.Context, dx, dy float64) (Effects, error) {
	return t.sendUnchecked(ctx, func(d *Document) error { return t.wheel(ctx, d, point{dx, dy}) })
}

// KeyboardKey presses or releases one key, wherever the focus is.
func (t *Tab) KeyboardKey(ctx context.Context, name string, down bool) (Effects, error) {
	k, err := parseKey(name)
	if err != nil {
		return Effects{}, err
	}
	return t.sendUnchecked(ctx, func(*Document) error {
		if down {
			return t.awaitAll(ctx, t.sendKeyDown(k))
		}
		return t.awaitAll(ctx, t.sendKeyUp(k))
	})
}

// KeyboardPress presses and releases a key or a chord, wherever the focus is.
func (t *Tab) KeyboardPress(ctx context.Context, keys string, hold time.Duration) (Effects, error) {
	chord, err := parseChord(keys)
	if err != nil {
		return Effects{}, err
	}
	return t.sendUnchecked(ctx, func(*Document) error { return t.pressChord(ctx, chord, hold) })
}

// KeyboardType types text wherever the focus is, and reads nothing back.
func (t *Tab) KeyboardType(ctx context.Context, text string, delay time.Duration) (Effects, error) {
	return t.sendUnchecked(ctx, func(*Document) error {
		whole, err := t.typeKeys(ctx, text, delay, func() bool { return false })
		if !whole && isEffect(err) {
			return cutShort(err)
		}
		return err
	})
}

// KeyboardInsert inserts text in one step, with no key events.
func (t *Tab) KeyboardInsert(ctx context.Context, text string) (Effects, error) {
	return t.sendUnchecked(ctx, func(*Document) error { return t.insertText(ctx, text) })
}
