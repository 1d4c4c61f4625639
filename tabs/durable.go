package tabs

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tabrepl/tabrepl/protocol"
)

// RefUse is what a ref meant when a call resolved it.
type RefUse struct {
	Ref string `json:"-"`
	URL string `json:"-"`
	// Target is nil if nothing but the ref tells the element from others, and Problem then says so.
	Target  *protocol.Durable `json:"target"`
	Problem string            `json:"problem"`
	// Guessed says that the target's item and section are only a precaution.
	Guessed bool `json:"guessed"`

	acted bool
}

// RefLog gathers the durable targets (page/durable.js) of the refs that one call was given.
type RefLog struct {
	wanted []string

	mu   sync.Mutex
	uses []RefUse
}

type refLogKey struct{}

// WithRefLog has whatever runs under the context note these refs as it resolves them.
func WithRefLog(ctx context.Context, refs []string) (context.Context, *RefLog) {
	log := &RefLog{wanted: refs}
	return context.WithValue(ctx, refLogKey{}, log), log
}

// Uses lists the refs that were resolved: as an action first found each, and as a search last did.
func (l *RefLog) Uses() []RefUse {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.uses)
}

// describing is a ref whose durable target is being asked for. A nil one wants nothing.
type describing struct {
	log    *RefLog
	doc    *Document
	use    RefUse
	framed chan *protocol.Durable
}

// describeRef starts on the frames around a ref's document, while the caller asks that document.
func (d *Document) describeRef(ctx context.Context, ref string, acted bool) *describing {
	log, _ := ctx.Value(refLogKey{}).(*RefLog)
	if log == nil || !slices.Contains(log.wanted, ref) ||
		acted && slices.ContainsFunc(log.Uses(), func(use RefUse) bool { return use.Ref == ref && use.acted }) {
		return nil
	}
	w := &describing{log: log, doc: d, use: RefUse{Ref: ref, URL: d.tab.URL(), acted: acted}}
	if d.frameID != d.tab.main.id {
		w.framed = make(chan *protocol.Durable, 1)
		go func() { w.framed <- d.durableFrame(ctx) }()
	}
	return w
}

// durableFrame is the target of the document's iframe element, or nil if it or one around it has none.
func (d *Document) durableFrame(ctx context.Context) *protocol.Durable {
	var frame *protocol.Durable
	next := &frame
	err := d.eachOwner(ctx, func(parent *Document, owner Handle) error {
		var answer RefUse
		if err := parent.Call(ctx, "durableOf", &answer, owner); err != nil || answer.Target == nil {
			return protocol.Errorf(protocol.CodeAmbiguous, "%s", answer.Problem)
		}
		*next, next = answer.Target, &answer.Target.Frame
		return nil
	})
	if err != nil {
		return nil
	}
	return frame
}

// finish notes the document's answer, which is nil if the element has gone.
func (w *describing) finish(ctx context.Context, answer *RefUse) {
	if w == nil || answer == nil {
		return
	}
	use := w.use
	use.Guessed = answer.Guessed
	switch use.Target, use.Problem = answer.Target, answer.Problem; {
	case use.Target == nil:
	case w.framed == nil:
		use.Target.Top = len(w.doc.tab.main.Children()) > 0 && !isFrame(use.Target)
	default:
		if frame := <-w.framed; frame != nil {
			use.Target.Frame = frame
		} else if w.matchesElsewhere(ctx, use.Target) {
			use.Target, use.Problem = nil, "only its position tells its frame from another that holds the same"
		}
	}
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	w.log.uses = slices.DeleteFunc(w.log.uses, func(old RefUse) bool { return old.Ref == use.Ref && old.acted == use.acted })
	w.log.uses = append(w.log.uses, use)
}

func isFrame(target *protocol.Durable) bool {
	return target.Role == "iframe" || strings.HasPrefix(target.Selector, "iframe")
}

func (w *describing) matchesElsewhere(ctx context.Context, target *protocol.Durable) bool {
	return slices.ContainsFunc(w.doc.tab.shownDocuments(ctx), func(other *Document) (matches bool) {
		return other != w.doc && other.Call(ctx, "hasMatch", &matches, target) == nil && matches
	})
}

// noteRef asks for a ref's durable target in the same round trip as the caller's next question to
// its document. The caller then runs done.
func (d *Document) noteRef(ctx context.Context, ref string, id int) (done func()) {
	w := d.describeRef(ctx, ref, false)
	if w == nil {
		return func() {}
	}
	sent, err := d.send("durableOf", true, []any{id})
	return func() {
		var answer *RefUse
		if err == nil && d.receive(ctx, "durableOf", sent, &answer) == nil {
			w.finish(ctx, answer)
		}
	}
}

// FocusIsOnPassword reports whether keys would now go into a password field.
func (t *Tab) FocusIsOnPassword(ctx context.Context) (is bool) {
	element, _, err := t.resolveNow(ctx, Target{Locator{focused: true}})
	return err == nil && element.doc.callBrief(ctx, "isPasswordField", &is, element.id) == nil && is
}
