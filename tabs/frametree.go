package tabs

import (
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/tabrepl/tabrepl/cdp"
)

// Frame is the page itself or one of its iframes. Its mutable fields are guarded by Tab.mu.
type Frame struct {
	tab *Tab
	id  proto.FrameID

	parent   *Frame
	children []*Frame
	session  *cdp.Session // changes when the frame moves to another process
	url      string
	name     string
	loader   proto.LoaderID
	reached  map[string]bool // the lifecycle events of the current document
	loading  proto.LoaderID  // of a navigation that has started and not yet committed or ended
	stopped  proto.LoaderID  // the browser can report the end of a load before the page reports its commit
	gaveUp   bool            // the last navigation was dropped before it committed
	removed  bool
}

// MainFrame returns the frame of the page itself, which lasts as long as the tab.
func (t *Tab) MainFrame() *Frame { return t.main }

// Frames returns every frame, each before its children.
func (t *Tab) Frames() []*Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.main.appendTree(nil)
}

func (f *Frame) appendTree(list []*Frame) []*Frame {
	list = append(list, f)
	for _, child := range f.children {
		list = child.appendTree(list)
	}
	return list
}

// ID returns Chrome's id for the frame.
func (f *Frame) ID() proto.FrameID { return f.id }

// Parent returns the frame that holds this one, or nil for the main frame.
func (f *Frame) Parent() *Frame { return locked(f.tab, &f.parent) }

// URL returns the address of the frame's document.
func (f *Frame) URL() string { return locked(f.tab, &f.url) }

// Name returns the frame's name attribute, as of its last navigation.
func (f *Frame) Name() string { return locked(f.tab, &f.name) }

// Children returns the frames directly inside this one.
func (f *Frame) Children() []*Frame {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return slices.Clone(f.children)
}

// locked reads one field that t.mu guards.
func locked[T any](t *Tab, field *T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return *field
}

// handle runs fn for each such event as one update of the tab.
func handle[E any](t *Tab, s *cdp.Session, event proto.Event[E], fn func(*E)) (cancel func()) {
	return cdp.On(s, event, func(e *E) { t.update(func() { fn(e) }) })
}

// trackFrames keeps the frame tree in step with one session.
//
// A frame that moves to another process is attached as a target of its own, and detached from its
// parent's session with the reason "swap", in either order. One that moves back is announced by the
// parent's session again, before or after its own session ends.
func (t *Tab) trackFrames(s *cdp.Session) {
	handle(t, s, page.FrameAttached, func(e *page.EventFrameAttached) { t.upsertFrame(e.FrameID, e.ParentFrameID, s) })
	handle(t, s, page.FrameDetached, func(e *page.EventFrameDetached) {
		if f := t.frames[e.FrameID]; f != nil && f != t.main && e.Reason != "swap" {
			t.removeFrame(f)
		}
	})
	handle(t, s, page.FrameNavigated, func(e *page.EventFrameNavigated) { t.onNavigated(s, e) })
	handle(t, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if f := t.frames[e.FrameID]; f != nil {
			moved := f.url != e.URL
			f.url = e.URL
			t.eachActivity(func(a *activity) { a.onSameDocument(f, moved) })
		}
	})
	handle(t, s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if f := t.frames[e.FrameID]; f != nil && e.NavigationType != "sameDocument" && e.NavigationType != "historySameDocument" {
			f.loading, f.gaveUp = e.LoaderID, false
			t.eachActivity(func(a *activity) { a.of(f).onStart(e.LoaderID) })
		}
	})
	handle(t, s, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		if f := t.frames[e.FrameID]; f != nil && e.LoaderID == f.loader {
			f.reached[e.Name] = true
		}
	})
	handle(t, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if f := t.frames[e.FrameID]; f != nil {
			f.stopped, f.loading = f.loading, ""
			t.eachActivity(func(a *activity) { a.of(f).stopped = true })
			f.markLoaded() // a document that was stopped has no load event
		}
	})
	s.Send(page.CommandEnable, nil)
	t.readFrameTree(s)
	cdp.Send(s, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
}

func (t *Tab) onNavigated(s *cdp.Session, e *page.EventFrameNavigated) {
	f := t.describeFrame(s, e.Frame)
	if f == nil {
		return
	}
	for _, child := range slices.Clone(f.children) {
		t.removeFrame(child)
	}
	if p, sent := t.probes[s]; sent && !isClosed(p.Done()) && (f.parent == nil || f.parent.session != s) {
		t.probes[s] = probe{p.Pending, time.Now()} // until now it was Chrome that held the probe back
	}
	f.reached = map[string]bool{}
	if f.stopped == f.loader {
		f.markLoaded()
	}
	if f.loading == f.loader || e.Type == "BackForwardCacheRestore" {
		f.loading = ""
	}
	if e.Type == "BackForwardCacheRestore" {
		// A restored page has no load event, and its frames are not announced again.
		f.markLoaded()
		f.reached["networkIdle"] = true
		for _, a := range t.sessions {
			if a.hasFrames() {
				t.readFrameTree(a.Session)
			}
		}
	}
	t.eachActivity(func(a *activity) { a.onCommit(f, e.Frame.UnreachableURL != "") })
}

func (f *Frame) markLoaded() { f.reached["DOMContentLoaded"], f.reached["load"] = true, true }

func (t *Tab) readFrameTree(s *cdp.Session) {
	var add func(tree *page.FrameTree)
	add = func(tree *page.FrameTree) {
		t.describeFrame(s, tree.Frame)
		for _, child := range tree.ChildFrames {
			add(child)
		}
	}
	cdp.SendThen(s, page.GetFrameTree, proto.Empty{}, func(r *page.GetFrameTreeResult) {
		t.update(func() { add(r.FrameTree) })
	})
}

func (t *Tab) describeFrame(s *cdp.Session, info *proto.Frame) *Frame {
	f := t.upsertFrame(info.ID, info.ParentID, s)
	if f == nil {
		return nil
	}
	f.name, f.loader = info.Name, info.LoaderID
	switch {
	case info.UnreachableURL != "":
		f.url = info.UnreachableURL
	case info.URL == "" || info.URL == ":":
		f.url = "about:blank"
	default:
		f.url = info.URL + info.URLFragment
	}
	return f
}

// upsertFrame returns the frame with this id, now served by s, or nil if its parent is unknown.
func (t *Tab) upsertFrame(id, parentID proto.FrameID, s *cdp.Session) *Frame {
	f := t.frames[id]
	if f == nil {
		parent := t.frames[parentID]
		if parent == nil && t.main != nil {
			return nil
		}
		f = &Frame{tab: t, id: id, parent: parent, url: "about:blank", reached: map[string]bool{}}
		t.frames[id] = f
		if parent != nil {
			parent.children = append(parent.children, f)
		}
	}
	f.session = s
	return f
}

func (t *Tab) removeFrame(f *Frame) {
	f.parent.children = slices.DeleteFunc(f.parent.children, func(c *Frame) bool { return c == f })
	for _, each := range f.appendTree(nil) {
		each.removed = true
		delete(t.frames, each.id)
	}
}

// dropFrames forgets what a session that has ended was serving.
func (t *Tab) dropFrames(s *cdp.Session) {
	t.dropWorlds(s)
	for _, f := range t.frames {
		if f.session == s && f != t.main {
			t.removeFrame(f)
		}
	}
}
