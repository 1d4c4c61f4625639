package tabs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

// run is one action in progress. Each goes in four steps:
//
//  1. prepare, until it succeeds: the page finds the element, checks it, and sets a guard (page/prepare.js).
//  2. Real input is sent. The guard tests the first event, and swallows all of them on a miss, after
//     which we prepare again.
//  3. finish: the page says where the input went, and what the element now holds (page/outcome.js).
//  4. effects: we wait for whatever the page has announced, such as a navigation.
type run struct {
	Action
	tab       *Tab
	activity  *activity
	deadline  time.Time
	modifiers []key
	result    ActResult

	doc         *Document // of the element that was last prepared
	guards      []*Document
	touched     bool // input has reached the page
	downloading bool
	parked      bool
}

// Act does an action and reads its outcome back. An error says whether the page was touched.
func (t *Tab) Act(ctx context.Context, action Action) (ActResult, error) {
	v, err := action.verb()
	if err != nil {
		return ActResult{}, err
	}
	modifiers, err := parseModifiers(action.Modifiers)
	if err != nil {
		return ActResult{}, err
	}
	if action.TimeoutMs != nil {
		ctx = WithPatience(ctx, action.TimeoutMs.Or(0))
	}
	if err := t.vet(ctx, action.Until); err != nil {
		return ActResult{}, err
	}
	r := &run{Action: action, tab: t, modifiers: modifiers, result: ActResult{Action: action.Action}}
	r.deadline = time.Now().Add(action.TimeoutMs.Or(actionTimeout))
	err = r.perform(ctx, v.do)
	if r.touched {
		err = touched(err)
	}
	return r.result, err
}

func (r *run) perform(ctx context.Context, do func(*run, context.Context) error) error {
	t := r.tab
	r.activity = t.watch()
	defer t.unwatch(r.activity)
	t.update(func() { r.activity.answer = r.Dialog })
	t.forgetResponses()

	err := r.withInput(ctx, do)
	if errors.Is(err, ErrDocumentGone) || errors.Is(err, errLeaving) {
		return cmp.Or(t.Ready(ctx), error(fail(protocol.CodeStaleRef, "look at the page before trying again",
			"the page was left before the %s was complete", r.Action.Action)))
	} else if err != nil {
		return err
	}
	if r.result.Effects, err = r.effects(ctx); err != nil || r.Until == nil {
		return err
	}
	limit := actionTimeout
	if r.result.Navigated {
		limit = navigationTimeout
	}
	if err := t.Expect(ctx, *r.Until, r.TimeoutMs.Or(limit)); err != nil {
		return err
	}
	r.result.Effects, err = r.effects(ctx) // more may have come meanwhile
	return err
}

// withInput runs the action with the tab's mouse and keyboard to itself, and lets go of them after.
func (r *run) withInput(ctx context.Context, do func(*run, context.Context) error) error {
	input := &r.tab.input
	input.mu.Lock()
	defer input.mu.Unlock()
	defer r.tab.releaseAllBut(input.held())
	defer r.standDown()
	return do(r, ctx)
}

func (r *run) effects(ctx context.Context) (Effects, error) {
	f := r.tab.main
	if r.doc != nil && r.doc.Frame() != nil {
		f = r.doc.Frame()
	}
	return r.tab.effects(ctx, r.activity, f, r.downloading)
}

// forgetArrivals drops the navigations that ended while the action waited for its target. They are
// not its effects, and do not mean that the page is leaving.
func (r *run) forgetArrivals() {
	if r.touched {
		return
	}
	r.tab.mu.Lock()
	defer r.tab.mu.Unlock()
	maps.DeleteFunc(r.activity.navigations, func(f *Frame, _ *navigation) bool { return f.loading == "" })
	r.activity.requests = nil
}

// setOff reports whether the page has answered with something that no comparison of it would show.
func (r *run) setOff() bool {
	t, a := r.tab, r.activity
	t.mu.Lock()
	defer t.mu.Unlock()
	return a.dialog != nil || a.download != nil || r.downloading || len(a.popupURLs) > 0 || a.of(t.main).moved || t.leaving(a, t.main)
}

func (r *run) isLeaving() bool {
	r.tab.mu.Lock()
	defer r.tab.mu.Unlock()
	return r.tab.leaving(r.activity, r.tab.main)
}

// retry is Tab.retry, for the time that the action has left.
func (r *run) retry(ctx context.Context, attempt func(waited time.Duration) error) error {
	return r.tab.retry(ctx, time.Until(r.deadline), func(waited time.Duration) error {
		r.standDown()
		return attempt(waited)
	})
}

// standDown ends the guards that are still up, which would otherwise judge a person's input.
func (r *run) standDown() {
	for _, d := range r.guards {
		d.post("standDown")
	}
	r.guards = nil
}

// outcome is what became of input (finish in page/outcome.js).
type outcome struct {
	Verdict     string          `json:"verdict"` // hit, miss, strayed, unclicked, or empty if the document saw none of it
	Other       *described      `json:"other"`
	Delivered   bool            `json:"delivered"` // some of it reached the page before a miss
	Downloading bool            `json:"downloading"`
	Value       string          `json:"value"`
	Sent        string          `json:"sent"`   // the typed lines that Enter took out of the field
	Spread      string          `json:"spread"` // the value with those of the boxes after it, for one box of a code
	Password    bool            `json:"password"`
	Checked     []string        `json:"checked"` // of the element, and of what has replaced it
	Labels      []string        `json:"labels"`
	Holds       bool            `json:"holds"`
	Scroll      *ScrollPosition `json:"scroll"`

	Unclicked string `json:"-"` // why a press that made no click did nothing (whyUnclicked)

	unread   bool // the page is leaving or shows a dialog, so only the verdict is known
	hasValue bool
}

// outcomeLag is how long a fill's outcome is awaited unasked, once the page has signalled its value.
const outcomeLag = 3 * time.Millisecond

// finish reads the outcome of input that was sent with the result sendErr.
func (r *run) finish(ctx context.Context, p *prepared, sendErr error, function string, args ...any) (outcome, error) {
	t := r.tab
	var out outcome
	read, err := false, sendErr
	if err == nil {
		// The page sends the outcome unasked when it can, and that may come before we ask or before the reply.
		pushed := func() bool {
			if sent := r.activity.signals[p.token].Outcome; sent != nil {
				out, read = *sent, true
			}
			return read
		}
		t.mu.Lock()
		pushed()
		entered := r.activity.signals[p.token].Value != nil
		t.mu.Unlock()
		if !read && entered && p.Kind == "text" {
			_, _ = t.waitUpTo(ctx, outcomeLag, pushed) // asking reports what ended the wait
		}
		if !read {
			var answered bool
			answered, err = t.askUnless(ctx, r.activity, pushed, p.doc, function, &out, args...)
			read = read || answered
		}
	}
	if err != nil && !isEffect(err) {
		return out, touched(err)
	}
	r.guards = r.guards[1:] // the first is the element's own, which finish ends
	t.mu.Lock()
	t.renaming = p.doc
	t.mu.Unlock()
	if read {
		r.downloading = r.downloading || out.Downloading
		out.hasValue = true
		return out, nil
	}
	p.doc.post("finish")
	out.unread = true
	return out, nil
}

// judge completes an outcome that could not be read with what the guard signalled.
func (r *run) judge(ctx context.Context, p *prepared, out *outcome) {
	if !out.unread {
		return
	}
	last := r.awaitSignal(ctx, p.token)
	if out.Verdict = last.Verdict; last.Value != nil {
		out.Value, out.hasValue = *last.Value, true
	}
}

// awaitSignal waits for a guard's verdict. A dialog's or a closing tab's event can overtake it, so
// unlike other waits this one outlasts those.
func (r *run) awaitSignal(ctx context.Context, token int64) signal {
	t := r.tab
	for limit := time.After(startGrace); ; {
		t.mu.Lock()
		last, changed := r.activity.signals[token], t.changed
		t.mu.Unlock()
		if last.Verdict != "" {
			return last
		}
		select {
		case <-changed:
		case <-t.session.Done():
			return signal{Verdict: "hit"} // a page closes itself in answer to input, and its last words may be lost
		case <-limit:
			return last
		case <-ctx.Done():
			return last
		}
	}
}

// readUntil reads the element again until holds, as a page may take a while to show its new state.
// It reports whether the outcome is acceptable, which one that cannot be read is.
func (r *run) readUntil(ctx context.Context, p *prepared, out *outcome, limit time.Duration, holds func() bool) (bool, error) {
	for deadline := time.Now().Add(limit); !out.unread && !holds(); {
		if time.Now().After(deadline) {
			return false, nil
		}
		if err := r.tab.sleep(ctx, retryInterval); err != nil && !isEffect(err) {
			return false, err
		}
		read, err := r.readAgain(ctx, p.doc, p.Subject.ID, "readOutcome", out)
		if err != nil {
			return false, err
		}
		out.unread = !read
	}
	return true, nil
}

// readAgain is askAfter for a function that reads the states of an element, or with id 0 of any.
func (r *run) readAgain(ctx context.Context, d *Document, id int, function string, result any, args ...any) (bool, error) {
	if !r.isLeaving() {
		if err := d.refreshInternals(ctx, id); err != nil {
			return false, unlessEffect(err)
		}
	}
	return r.tab.askAfter(ctx, r.activity, d, function, result, args...)
}

// lost is the error for input that the element's document never saw.
func (r *run) lost(ctx context.Context, p *prepared) error {
	r.touched = true
	if err := r.tab.Ready(ctx); err != nil {
		return err
	}
	if p.doc.Gone() {
		return staleError(p.name(), "its page was left just as the input was sent")
	}
	return fail(protocol.CodeCovered, "look at the page before trying again; a prompt of the browser's own closes when the tab goes to about:blank",
		"the input was sent, but did not reach %s: another frame, or a prompt of the browser's, took it", p.name())
}

// endRenaming tells the page that whatever changes next is not the doing of our last action.
func (t *Tab) endRenaming() {
	t.mu.Lock()
	d := t.renaming
	t.renaming = nil
	t.mu.Unlock()
	if d != nil {
		d.post("endRenaming")
	}
}
