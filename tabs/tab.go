package tabs

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// Tab is a page that we control. Its methods are safe for concurrent use.
type Tab struct {
	parts
	browser *Browser
	id      target.ID
	session *cdp.Session
	main    *Frame
	opener  *Tab         // nil unless it is a popup
	started *cdp.Pending // the last command of the page's set-up
	closing atomic.Bool  // we asked for it to close
	claimed atomic.Bool  // it is the user's tab, not one that we opened
	looks   looks

	input   inputState
	drawing drawing

	mu         sync.Mutex
	changed    chan struct{} // closed and replaced at every change of the fields below
	sessions   []Attachment
	frames     map[proto.FrameID]*Frame
	documents  map[proto.FrameID]*Document
	mainWorlds map[proto.FrameID]world
	probes     map[*cdp.Session]probe
	activities []*activity
	traffic    traffic
	dialog     *Dialog
	renaming   *Document // where our last action may still be renaming its element
	crashedAt  time.Time // zero unless the page has crashed
}

// Attachment is one of a tab's sessions, and Chrome's type for its target.
type Attachment struct {
	Session *cdp.Session
	Kind    string
}

func (a Attachment) hasFrames() bool { return a.Kind == "page" || a.Kind == "iframe" }

func newTab(b *Browser, info *target.Info, s *cdp.Session) *Tab {
	t := &Tab{
		browser:    b,
		id:         info.TargetID,
		session:    s,
		changed:    make(chan struct{}),
		frames:     map[proto.FrameID]*Frame{},
		documents:  map[proto.FrameID]*Document{},
		mainWorlds: map[proto.FrameID]world{},
		probes:     map[*cdp.Session]probe{},
	}
	t.main = t.upsertFrame(proto.FrameID(info.TargetID), "", s)
	t.main.url = cmp.Or(info.URL, t.main.url)
	cdp.On(s, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) {
		t.update(func() { t.crashedAt, t.dialog = time.Now(), nil; t.dropWorlds(s) })
	})
	cdp.On(s, inspector.TargetReloadedAfterCrash, func(*inspector.EventTargetReloadedAfterCrash) {
		t.update(func() { t.crashedAt = time.Time{} })
	})
	return t
}

// setUp prepares a new session and resumes its target. Nothing here waits: a paused target answers
// nothing until it is resumed.
func (t *Tab) setUp(s *cdp.Session, kind string) *cdp.Pending {
	attachment := Attachment{s, kind}
	t.update(func() { t.sessions = append(t.sessions, attachment) })
	if attachment.hasFrames() {
		t.trackFrames(s)
		t.trackActivity(s)
		t.trackTraffic(s)
		t.trackDialogs(s)
		t.trackSignals(s)
		t.trackWorlds(s)
		cdp.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if t.browser.options.IgnoreHTTPSErrors && !t.browser.Launched() {
		cdp.Send(s, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if kind == "service_worker" {
		ResumeOnRestart(s)
	}
	for _, hook := range t.browser.options.Hooks {
		hook(t, s, kind)
	}
	cdp.On(s, target.AttachedToTarget, t.onAttached)
	cdp.On(s, target.DetachedFromTarget, t.onDetached)
	cdp.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	return s.Send(runtime.CommandRunIfWaitingForDebugger, nil)
}

func (t *Tab) onAttached(e *target.EventAttachedToTarget) {
	info, s := e.TargetInfo, t.browser.conn.Session(e.SessionID)
	if info.Type == "iframe" {
		t.update(func() { t.upsertFrame(proto.FrameID(info.TargetID), info.ParentFrameID, s) })
		cdp.On(s, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { t.update(func() { t.dropFrames(s) }) })
	}
	t.setUp(s, info.Type)
}

func (t *Tab) onDetached(e *target.EventDetachedFromTarget) {
	t.update(func() {
		// Sessions nested in this one have ended, or are about to, without an event.
		t.sessions = slices.DeleteFunc(t.sessions, func(a Attachment) bool {
			if a.Session.ID() != e.SessionID && a.Session.Err() == nil {
				return false
			}
			t.dropFrames(a.Session)
			delete(t.probes, a.Session)
			return true
		})
	})
}

// update changes the tab's state under its lock, and wakes those who wait on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

// ID returns Chrome's target id for the tab.
func (t *Tab) ID() string { return string(t.id) }

// Name returns the tab's readable name.
func (t *Tab) Name() string { return t.browser.options.State.name(t.id) }

// Handle implements schema.Handled.
func (t *Tab) Handle() protocol.Handle {
	return protocol.Handle{Class: "Tab", ID: t.ID(), Name: t.Name()}
}

// Browser returns the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// Session returns the CDP session of the page itself.
func (t *Tab) Session() *cdp.Session { return t.session }

// Sessions returns the live sessions of the page, its cross-site frames and its workers.
func (t *Tab) Sessions() []Attachment {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.sessions), func(a Attachment) bool { return a.Session.Err() != nil })
}

// URL returns the address of the page, without asking it.
func (t *Tab) URL() string { return t.main.URL() }

// Title returns the title of the page.
func (t *Tab) Title(ctx context.Context) (string, error) {
	var title string
	err := t.main.Call(ctx, "title", &title)
	return title, err
}

// Close closes the tab, without running its beforeunload handlers, and waits until it is gone.
// Closing it again does nothing.
func (t *Tab) Close(ctx context.Context) error {
	t.closing.Store(true)
	// A close that crosses the commit of a navigation is lost, so it is repeated.
	for t.session.Err() == nil {
		_, err := cdp.Call(ctx, t.browser.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
		select {
		case <-t.session.Done():
		case <-time.After(time.Second):
			if err != nil {
				return browserError(err)
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
