package tabs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

func (s *inputState) modifierBits() (bits int64) {
	for _, k := range s.keys {
		bits |= k.modifier
	}
	return bits
}

func (s *inputState) keyEvent(kind input.DispatchKeyEventType, k key) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{
		Type: kind, Modifiers: s.modifierBits(), Key: k.name, Code: k.code, Text: k.text, WindowsVirtualKeyCode: k.keyCode, Location: k.location,
	}
	isShortcut := event.Modifiers&^modShift != 0
	switch {
	case event.Modifiers&modShift != 0 && k.shifted != "":
		event.Key, event.Text = k.shifted, k.shifted
	case k.isShift && !isShortcut:
		event.Modifiers |= modShift
	case k.isShift:
		event.Key = strings.ToLower(k.name) // Control+A means the A key
	}
	if k.location == 3 {
		event.IsKeypad = new(true)
	}
	if isShortcut || kind == "keyUp" {
		event.Text = ""
	}
	return event
}

func (t *Tab) sendKeyDown(k key) *cdp.Pending {
	s := &t.input
	if s.keys == nil {
		s.keys = map[string]key{}
	}
	_, repeated := s.keys[k.code]
	s.keys[k.code] = k
	event := s.keyEvent("keyDown", k)
	if event.Text == "" {
		event.Type = "rawKeyDown"
	}
	event.AutoRepeat, event.Commands = &repeated, editingCommands(k, event.Modifiers)
	return cdp.Send(t.session, input.DispatchKeyEvent, event)
}

func (t *Tab) sendKeyUp(k key) *cdp.Pending {
	delete(t.input.keys, k.code)
	return cdp.Send(t.session, input.DispatchKeyEvent, t.input.keyEvent("keyUp", k))
}

// sendKeysDown presses the keys that are not yet held, and returns those.
func (t *Tab) sendKeysDown(keys []key) (pressed []key) {
	for _, k := range keys {
		if _, held := t.input.keys[k.code]; !held {
			t.sendKeyDown(k)
			pressed = append(pressed, k)
		}
	}
	return pressed
}

func (t *Tab) sendKeysUp(keys []key) (sent []*cdp.Pending) {
	for _, k := range slices.Backward(keys) {
		sent = append(sent, t.sendKeyUp(k))
	}
	return sent
}

// pressChord presses keys in order, and releases them in reverse.
func (t *Tab) pressChord(ctx context.Context, chord []key, hold time.Duration) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	last := chord[len(chord)-1]
	pressed := append(t.sendKeysDown(chord[:len(chord)-1]), last)
	down := t.sendKeyDown(last)
	if hold > 0 {
		if err := cmp.Or(t.awaitAll(ctx, down), t.sleep(ctx, hold)); err != nil {
			return err
		}
	}
	return t.awaitAll(ctx, append(t.sendKeysUp(pressed), down)...)
}

func (t *Tab) insertText(ctx context.Context, text string) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	return t.awaitAll(ctx, cdp.Send(t.session, input.InsertText, input.InsertTextParams{Text: text}))
}

// typeKeys sends a key for each character of the US layout, and inserts any other whole. It ends
// early once stop is true, and reports whether it got to the last character.
func (t *Tab) typeKeys(ctx context.Context, text string, delay time.Duration, stop func() bool) (whole bool, err error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	characters := graphemes.FromString(text)
	for first := true; characters.Next(); first = false {
		if !first && delay > 0 {
			if err := t.sleep(ctx, delay); err != nil {
				return false, err
			}
		}
		if stop() {
			break
		}
		whole = characters.End() == len(text)
		if k, ok := usLayout().keys[characters.Value()]; ok {
			err = t.pressChord(ctx, []key{k}, 0)
		} else {
			err = t.insertAsKey(ctx, characters.Value())
		}
		if err != nil {
			break
		}
	}
	return whole, err
}

// insertAsKey inserts a character between a keydown and a keyup, for pages that listen only to those.
func (t *Tab) insertAsKey(ctx context.Context, character string) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	k := key{name: character}
	if err := t.awaitAll(ctx, t.sendKeyDown(k)); err != nil {
		return err
	}
	if err := t.insertText(ctx, character); err != nil {
		return err
	}
	return t.awaitAll(ctx, t.sendKeyUp(k))
}

// cutShort is the error for keys that the page's response to the earlier ones kept from being sent.
func cutShort(cause error) error {
	return fail(protocol.CodeValueMismatch, "look at the page before sending the rest", "only some of the keys were sent: %v", cmp.Or(cause, errLeaving))
}
