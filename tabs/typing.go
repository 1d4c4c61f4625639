package tabs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

// commandKeys may submit a field or leave it, and so are not looked for in it.
const commandKeys = "\n\r\t"

// typeText types up to each Enter or Tab that is a command, and reads the field back before that key is sent.
func (r *run) typeText(ctx context.Context) error {
	focused := &Target{Locator{focused: true}}
	r.Target = cmp.Or(r.Target, &Target{Locator{focused: true}})
	text := r.Text()
	if text.Value == "" {
		return r.focus(ctx)
	}
	text.Value = strings.ReplaceAll(text.Value, "\r\n", "\n")
	for target := r.Target; ; target = focused {
		sent, err := 1, error(nil)
		// A space alone after a Tab is for a checkbox or a button.
		if first := text.Value[:1]; strings.Contains(commandKeys, first) || target == focused && text.Value[:lengthBefore(text.Value, commandKeys)] == " " {
			err = r.pressChords(ctx, target, [][]key{{usLayout().keys[first]}})
		} else {
			sent, err = r.typePart(ctx, target, text)
		}
		if text.Value = text.Value[sent:]; err != nil || text.Value == "" {
			return err
		}
		if err := r.tab.sleep(ctx, r.DelayMs.Or(0)); err != nil && !isEffect(err) {
			return err
		}
		if err := r.tab.Ready(ctx); isEffect(err) || r.isLeaving() {
			return cutShort(err)
		}
	}
}

func lengthBefore(text, stops string) int {
	if at := strings.IndexAny(text, stops); at >= 0 {
		return at
	}
	return len(text)
}

// partFor returns the start of a text, as far as a field takes it for text. A final Enter may send a chat message.
func (p *prepared) partFor(text string) string {
	switch {
	case p.Kind == "editor":
	case p.Subject.Tag == "textarea":
		text = text[:lengthBefore(text, "\t")]
	default:
		return text[:lengthBefore(text, commandKeys)]
	}
	return strings.TrimRight(text, commandKeys)
}

// typePart types the start of a text into one field, and returns how many bytes that was.
func (r *run) typePart(ctx context.Context, target *Target, text schema.Text) (int, error) {
	all, request := text.Value, prepareRequest{Step: "type"}
	if target == r.Target {
		request.Value = all[:lengthBefore(all, commandKeys)]
	}
	var whole, left bool
	p, out, err := r.keysTo(ctx, target, request, func(p *prepared) (err error) {
		text.Value = p.partFor(all)
		whole, err = r.tab.typeKeys(ctx, text.Value, r.DelayMs.Or(0), func() bool {
			// Word that the focus has left for another frame can lag behind the key's own reply, but not behind this one.
			if len(r.tab.main.Children()) > 0 {
				_, _ = r.tab.askAfter(ctx, r.activity, p.doc, "title", nil) // the next key reports a failure
			}
			r.tab.mu.Lock()
			defer r.tab.mu.Unlock()
			last := r.activity.signals[p.token]
			left = last.Left
			return left || last.Verdict == "miss" || r.tab.leaving(r.activity, r.tab.main)
		})
		return err
	})
	if p != nil && p.Subject != nil && r.result.Target != nil { // the journal must learn of a password in any field
		r.result.Target.Password = r.result.Target.Password || p.Subject.Password || out.Password
	}
	switch {
	case err != nil:
		return 0, err
	case p.isPicker():
		text.Value = request.Value
		return len(text.Value), r.fillWith(ctx, text)
	case !whole && left && r.tab.Ready(ctx) == nil:
		return 0, r.misdirected(p, out)
	case !whole:
		return 0, cutShort(r.tab.Ready(ctx))
	}
	if p.KeysOnly { // what is drawn is not the whole text, and has line numbers in it
		defer func() { r.result.Value = nil }()
	}
	return len(text.Value), r.readBack(ctx, p, &out, text, func() bool {
		switch {
		case p.Kind == "segments":
			return holdsSegments(out.Value, text.Value, p.Value)
		case p.Kind == "editor" && p.Subject.Role == "spinbutton": // the parts of a date, which show no leading zeros
			return strings.ReplaceAll(content(out.Value), "0", "") == strings.ReplaceAll(content(text.Value), "0", "")
		case p.KeysOnly:
			return drawsTyped(out.Value, text.Value, p.Value)
		case p.Subject.Password && !strings.Contains(out.Value, text.Value):
			return false
		}
		return holdsTyped(out.Sent+out.Value, text.Value, p.Value, p.Selected, p.Kind == "editor")
	})
}

// holdsSegments reports whether a date or time input took keys, which go to its parts in the order of its locale.
func holdsSegments(got, typed, before string) bool {
	digits := func(text string) []rune {
		return slices.Sorted(slices.Values(slices.DeleteFunc([]rune(text), func(r rune) bool { return r < '1' || r > '9' })))
	}
	const dateLength = len("2031-04-09")
	switch {
	case got == "" || strings.IndexByte(got, '-') > len("2031"): // surplus digits end up in the year
		return false
	case len(got) == dateLength && before == "":
		return slices.Equal(digits(got), digits(typed)) || strings.ContainsFunc(typed, func(r rune) bool { return r > '9' })
	}
	return got != before || len(digits(typed)) > 0 && slices.Equal(digits(got), digits(typed))
}
