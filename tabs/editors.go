package tabs

import (
	"cmp"
	"context"
	"strings"
)

// maxSelections is how often an editor is told to select all. One that has just got the focus may put its caret back.
const maxSelections = 4

// selectAll has an editor select its own content, of which it may render only a part.
func (t *Tab) selectAll(ctx context.Context, p *prepared) error {
	chord, _ := parseChord("ControlOrMeta+a")
	for range maxSelections {
		var kept bool
		if err := cmp.Or(t.pressChord(ctx, chord, 0), p.doc.callBrief(ctx, "keepsSelection", &kept)); err != nil || kept || p.KeysOnly {
			return err
		}
	}
	return nil // the reading back tells what came of it
}

// replaceDrawn replaces the selection of an editor that draws its own text (page/clipboard.js), and has all of it
// copied out for the reading back.
func (t *Tab) replaceDrawn(ctx context.Context, p *prepared, text string) (err error) {
	var pasted bool
	if text == "" {
		err = t.pressChord(ctx, []key{usLayout().keys["backspace"]}, 0)
	} else if err = p.doc.Call(ctx, "pasteInEditor", &pasted, text); err == nil && !pasted {
		err = t.insertText(ctx, text)
	}
	if err != nil {
		return err
	}
	if err := p.doc.callBrief(ctx, "afterFrames", nil); err != nil {
		return err
	}
	if err := t.selectAll(ctx, p); err != nil {
		return err
	}
	if err := p.doc.Call(ctx, "copyFromEditor", nil); err != nil {
		return err
	}
	return t.pressChord(ctx, []key{usLayout().keys["arrowright"]}, 0)
}

// drawsTyped reports whether an editor has come to show the last line of what was typed. Earlier ones may have scrolled away.
func drawsTyped(drawn, typed, before string) bool {
	last := typed[strings.LastIndexByte(typed, '\n')+1:]
	return holdsTyped(drawn, last, before, drawn != before, true)
}
