package tabs

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

const (
	// readBackLimit is how long a field may take to show its text, as editors render it later.
	readBackLimit = time.Second
	maxShownValue = 1000
	passwordMask  = "••••"
)

// keysTo sends keys to a target until they reach it. A picker that is to be set directly is only prepared.
func (r *run) keysTo(ctx context.Context, target *Target, request prepareRequest, send func(*prepared) error) (p *prepared, out outcome, err error) {
	err = r.retry(ctx, func(waited time.Duration) error {
		if p, err = r.prepareNow(ctx, target, request, waited); err != nil {
			return err
		}
		if err := r.tab.Ready(ctx); err != nil || request.Step != "focus" && p.isPicker() {
			return err
		}
		if out, err = r.finish(ctx, p, send(p), "finish"); err != nil {
			return err
		}
		switch r.judge(ctx, p, &out); {
		case out.Verdict == "miss" && !out.Delivered:
			return r.refusal(p.doc, &problem{Reason: "focusTaken", Other: out.Other}, p)
		case out.Verdict == "miss":
			r.touched = true
			return r.misdirected(p, out)
		case out.Verdict == "" && p.Subject.Tag != "iframe": // keys for a frame go to its own document
			return r.lost(ctx, p)
		}
		r.touched = true
		return nil
	})
	return p, out, err
}

func (r *run) misdirected(p *prepared, out outcome) error {
	other := "another element"
	if out.Other != nil {
		other = p.doc.candidate(*out.Other).String()
	}
	return fail(protocol.CodeValueMismatch, "use fill, which enters the text in one step, or tab.keyboard.type to follow the focus",
		"the focus moved from %s to %s part of the way through, and the rest was not sent", p.name(), other)
}

func (r *run) focus(ctx context.Context) error {
	p, err := r.prepare(ctx, r.Target, prepareRequest{Step: "focus"})
	if err != nil {
		return err
	}
	r.touched = true
	_, err = r.finish(ctx, p, nil, "finish")
	return err
}

func (r *run) pressKeys(ctx context.Context) error {
	var chords [][]key
	for _, choice := range *r.Value {
		chord, err := parseChord(choice.text.Value)
		if err != nil {
			return err
		}
		chords = append(chords, slices.Concat(r.modifiers, chord))
	}
	r.Target = cmp.Or(r.Target, &Target{Locator{focused: true}})
	return r.pressChords(ctx, r.Target, chords)
}

func (r *run) pressChords(ctx context.Context, target *Target, chords [][]key) error {
	_, _, err := r.keysTo(ctx, target, prepareRequest{Step: "focus"}, func(*prepared) error {
		for i, chord := range chords {
			if err := r.tab.pressChord(ctx, chord, r.DelayMs.Or(0)); isEffect(err) && i < len(chords)-1 {
				return cutShort(err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (r *run) fill(ctx context.Context) error { return r.fillWith(ctx, r.Text()) }

func (r *run) fillWith(ctx context.Context, text schema.Text) error {
	p, out, err := r.enter(ctx, r.Target, text.Value)
	if err != nil {
		return err
	}
	wanted := text.Value
	holds := func() bool {
		return isFormatOf(out.Value, wanted, p.Value) || out.Spread != "" && isFormatOf(out.Spread, wanted, "")
	}
	switch {
	case p.isPicker():
		holds = func() bool { return out.Value == p.Value }
	case p.Kind == "editor":
		holds = func() bool { return isFormatOf(out.Value, wanted, p.Value) || showsEndOf(out.Value, wanted) }
	case p.Subject.Password:
		holds = func() bool { return out.Value == wanted }
	}
	return r.readBack(ctx, p, &out, text, holds)
}

// enter replaces the content of a field, and does not check what it then holds.
func (r *run) enter(ctx context.Context, target *Target, text string) (*prepared, outcome, error) {
	t := r.tab
	request := prepareRequest{Step: "fill", Value: text}
	if text != "" {
		request.LastEvent = "input"
	}
	p, out, err := r.keysTo(ctx, target, request, func(p *prepared) error {
		if !p.Selected {
			if err := t.selectAll(ctx, p); err != nil {
				return err
			}
		}
		if p.KeysOnly {
			return t.replaceDrawn(ctx, p, text)
		}
		if text == "" {
			return t.pressChord(ctx, []key{usLayout().keys["backspace"]}, 0)
		}
		if err := t.insertText(ctx, text); err != nil || p.Kind != "editor" || !strings.Contains(text, "\n") {
			return err
		}
		return p.doc.callBrief(ctx, "finishInEditor", nil)
	})
	if err != nil || !p.isPicker() {
		return p, out, err
	}
	if !pickerTakes(p.Kind, text, p.Value) {
		return p, out, fail(protocol.CodeValueMismatch, pickerHint(p.Kind), "%s cannot hold %s", p.name(), quote(text))
	}
	r.touched = true
	out, err = r.finish(ctx, p, nil, "setDirectly", p.Value)
	return p, out, err
}

// isPicker reports whether the field is one that is set directly, whose kind is its type.
func (p *prepared) isPicker() bool {
	return p.Kind != "text" && p.Kind != "editor" && p.Kind != "segments"
}

// pickerTakes reports whether what a picker would make of the text is that text.
func pickerTakes(kind, text, normal string) bool {
	switch kind {
	case "range":
		wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		got, _ := strconv.ParseFloat(normal, 64)
		return err == nil && wanted == got
	case "color":
		return strings.EqualFold(text, normal) || normal != "#000000" || text == "#000" || strings.EqualFold(text, "black")
	}
	return normal != "" || text == ""
}

func pickerHint(kind string) string {
	return "write it as " + map[string]string{
		"date": "2031-04-09", "time": "14:30", "datetime-local": "2031-04-09T14:30", "month": "2031-04", "week": "2031-W15",
		"color": "#rrggbb", "range": "a number that fits its min, max and step",
	}[kind]
}

// readBack waits for a field to hold what was entered, and puts its value in the result.
func (r *run) readBack(ctx context.Context, p *prepared, out *outcome, text schema.Text, holds func() bool) error {
	ok, err := r.readUntil(ctx, p, out, min(readBackLimit, r.TimeoutMs.Or(readBackLimit)), holds)
	if err != nil {
		return err
	}
	// A part or another form of a secret would slip past the masking of its exact value.
	hidden := p.Subject.Password || out.Password || text.Secret != ""
	p.Subject.Password = p.Subject.Password || out.Password
	if ok && (!out.hasValue || holds()) {
		if r.result.Value = protocol.Clip(out.Value, maxShownValue); hidden {
			r.result.Value = passwordMask
		} else if !out.hasValue {
			r.result.Value = nil
		}
		return nil
	}
	const hint = "the page cut, refused or changed the text: check its rules, or try type, which sends keys"
	if hidden {
		return fail(protocol.CodeValueMismatch, hint, "%s does not hold what was entered: it has %d characters, and %d were sent",
			p.name(), utf8.RuneCountInString(out.Value), utf8.RuneCountInString(text.Value))
	}
	return fail(protocol.CodeValueMismatch, hint, "%s holds %s after %s was entered", p.name(), quote(out.Value), quote(text.Value)).
		WithDetails(map[string]string{"expected": protocol.Clip(text.Value, maxShownValue), "actual": protocol.Clip(out.Value, maxShownValue)})
}
