package tabs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/tabrepl/tabrepl/cdp"
)

// inputState is a tab's mouse and keyboard. Whoever sends input holds mu.
type inputState struct {
	mu        sync.Mutex
	at        point
	placed    atomic.Bool // the page has seen the pointer arrive at `at`
	pressedAt point
	buttons   map[string]bool
	keys      map[string]key // by code

	// While the left button is down, Chrome hands us a native drag instead of the system, and we
	// carry it on with drag events.
	stopIntercepting func()
	drag             atomic.Pointer[input.DragData]
	dragEntered      bool
}

// heldInput is what is held down at one moment.
type heldInput struct {
	buttons map[string]bool
	keys    map[string]key
}

func (s *inputState) held() heldInput { return heldInput{maps.Clone(s.buttons), maps.Clone(s.keys)} }

func (s *inputState) forgetPosition() { s.placed.Store(false) }

func (s *inputState) event(kind input.DispatchMouseEventType) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: s.at.X, Y: s.at.Y, Modifiers: s.modifierBits(), Button: "none"}
	for i, button := range []string{"left", "right", "middle"} {
		if s.buttons[button] {
			event.Buttons, event.Button, event.Force = event.Buttons|1<<i, input.MouseButton(button), 0.5
		}
	}
	return event
}

// awaitAll waits for pipelined input. Nil stands for an event that there was no need to send.
func (t *Tab) awaitAll(ctx context.Context, sent ...*cdp.Pending) error {
	ctx = context.WithValue(ctx, inputSentKey{}, time.Now())
	for _, p := range sent {
		if p != nil {
			if err := t.await(ctx, p, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Tab) sendMove(to point) *cdp.Pending {
	s := &t.input
	if s.placed.Swap(true) && s.at == to {
		return nil
	}
	s.at = to
	if s.drag.Load() != nil {
		return t.sendDrag("dragOver")
	}
	return cdp.Send(t.session, input.DispatchMouseEvent, s.event("mouseMoved"))
}

func (t *Tab) sendButton(button string, down bool, clickCount int) *cdp.Pending {
	s := &t.input
	button = cmp.Or(button, "left")
	kind := input.DispatchMouseEventType("mouseReleased")
	if delete(s.buttons, button); down {
		if kind = "mousePressed"; s.buttons == nil {
			s.buttons = map[string]bool{}
		}
		s.buttons[button], s.pressedAt = true, s.at
	} else if button == "left" && s.stopIntercepting != nil {
		defer t.endDrag()
		if s.drag.Load() != nil {
			return t.sendDrag("drop")
		}
	}
	event := s.event(kind)
	event.Button, event.ClickCount = input.MouseButton(button), int64(clickCount)
	return cdp.Send(t.session, input.DispatchMouseEvent, event)
}

// click moves to a point and clicks there, with the events pipelined unless there is a delay. No
// clicks means a press that is not released.
func (t *Tab) click(ctx context.Context, at point, button string, clicks int, modifiers []key, delay time.Duration) error {
	pressed := t.sendKeysDown(modifiers)
	sent := []*cdp.Pending{t.sendMove(at)}
	if clicks == 0 {
		t.interceptDrags()
		return t.awaitAll(ctx, append(sent, t.sendButton(button, true, 1))...)
	}
	for count := 1; count <= clicks; count++ {
		sent = append(sent, t.sendButton(button, true, count))
		if delay > 0 {
			if err := cmp.Or(t.awaitAll(ctx, sent...), t.sleep(ctx, delay)); err != nil {
				return err
			}
		}
		sent = append(sent, t.sendButton(button, false, count))
	}
	err := t.awaitAll(ctx, sent...)
	return cmp.Or(err, t.awaitAll(ctx, t.sendKeysUp(pressed)...))
}

func (t *Tab) sendWheel(by point) *cdp.Pending {
	// Chrome needs both deltas, and cdproto would omit a zero.
	s := &t.input
	return t.session.Send(input.CommandDispatchMouseEvent, map[string]any{
		"type": "mouseWheel", "x": s.at.X, "y": s.at.Y, "deltaX": by.X, "deltaY": by.Y, "modifiers": s.modifierBits(),
	})
}

// glide moves to a point in steps, each of which the page sees in a frame of its own.
func (t *Tab) glide(ctx context.Context, d *Document, to point, steps int) error {
	from := t.input.at
	for step := 1; step <= steps; step++ {
		if err := t.Ready(ctx); err != nil {
			return err
		}
		part := float64(step) / float64(steps)
		if err := t.awaitAll(ctx, t.sendMove(point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part})); err != nil {
			return err
		}
		if err := t.catchDrag(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tab) releaseButtons() { t.releaseAllBut(heldInput{keys: t.input.held().keys}) }

// releaseAllBut lets go of what was not held before. It is all that goes to a page after a call has
// been cancelled, so it waits for nothing, and drops nothing that is being dragged.
func (t *Tab) releaseAllBut(before heldInput) {
	s := &t.input
	for _, button := range slices.Sorted(maps.Keys(s.buttons)) {
		switch {
		case before.buttons[button]:
		case button == "left" && s.drag.Load() != nil:
			t.sendDrag("dragCancel")
			t.endDrag()
			delete(s.buttons, button)
		default:
			if s.at == s.pressedAt { // letting go here would make the click
				s.at = point{-1, -1}
			}
			t.sendButton(button, false, 1)
		}
	}
	for _, code := range slices.Sorted(maps.Keys(s.keys)) {
		if _, held := before.keys[code]; !held {
			t.sendKeyUp(s.keys[code])
		}
	}
}

// ReleaseInput lets go of every key and button that Mouse or Keyboard left held.
func (t *Tab) ReleaseInput() {
	t.input.mu.Lock()
	defer t.input.mu.Unlock()
	t.releaseAllBut(heldInput{})
}

func (t *Tab) highlightAt(at point) {
	t.mu.Lock()
	d := t.documents[t.main.id]
	t.mu.Unlock()
	if d != nil && t.browser.options.Highlight {
		d.post("highlightAt", at)
	}
}

// wheel also waits for the scrolling, which happens off the page's thread.
func (t *Tab) wheel(ctx context.Context, d *Document, by point) error {
	if err := t.awaitAll(ctx, t.sendWheel(by)); err != nil {
		return err
	}
	return d.callBrief(ctx, "afterScrolling", nil)
}
