// Package tabs drives a browser: its tabs, their frames and documents, and the actions on them.
//
// A Browser attaches to a Tab, which has one CDP session of its own and one for each cross-site
// frame and worker. A Frame shows one Document at a time. Our page code (page/*.js) runs in an
// isolated world of each document, out of the page's reach, and is called through Document.Call.
//
// State changes only in event handlers, which run in order on the connection's reading goroutine.
// They take Tab.mu, never wait for a reply, and wake the callers that are in Tab.waitFor. Browser.mu
// and Tab.mu are never held together.
//
// Every wait for a page goes through Tab.await or Tab.waitFor. They end it when the tab closes,
// crashes, shows a dialog or stops answering, so that no call hangs.
package tabs

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
)

// A Hook sets up a session of a tab before its target runs any script. kind is Chrome's target
// type: "page", "iframe", "worker", "service_worker" and so on. It runs on the reading goroutine,
// so it may add handlers and send commands, but must not wait for a reply.
type Hook func(t *Tab, s *cdp.Session, kind string)

// Options apply to a browser however we reach it.
type Options struct {
	State             *State // nil: a new one
	Hooks             []Hook
	Denial            func(url string) error // why the session keeps a URL from loading, or nil; it must not call the tab
	Highlight         bool
	IgnoreHTTPSErrors bool
	DownloadDir       string        // where a launched browser saves downloads, each under its id
	MinPatience       time.Duration // for slow machines: the least time that a silent tab is given
	// Mask hides secrets in page text before it is escaped or cut, after which they could not be recognised.
	Mask func(string) string
}

// LaunchOptions say how to start a browser of our own.
type LaunchOptions struct {
	Options
	Chrome chrome.Options
}

// Browser is a connection to a browser and the tabs that we control in it.
type Browser struct {
	parts
	options Options
	conn    *cdp.Conn
	process *chrome.Process     // nil when we attached to a running browser
	naming  sync.Mutex          // makes Named's get-or-create one step
	front   atomic.Pointer[Tab] // the tab that is known to be shown, if any

	mu   sync.Mutex
	tabs []*Tab // oldest first
}

// Launch starts a browser. Every tab in it is ours.
func Launch(ctx context.Context, o LaunchOptions) (*Browser, error) {
	go pageScript()
	process, err := chrome.Launch(ctx, o.Chrome)
	if err != nil {
		return nil, launchError(err)
	}
	b := newBrowser(process.Conn, process, o.Options)
	root := b.Session()
	if o.IgnoreHTTPSErrors {
		cdp.Send(root, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if o.DownloadDir != "" {
		cdp.Send(root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: "allowAndName", DownloadPath: o.DownloadDir, EventsEnabled: new(true),
		})
	}
	return b.start(ctx, cdp.Send(root, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}, {Type: "shared_worker"}},
	}))
}

func newBrowser(conn *cdp.Conn, process *chrome.Process, o Options) *Browser {
	if o.State == nil {
		o.State = NewState()
	}
	b := &Browser{options: o, conn: conn, process: process}
	cdp.On(b.Session(), target.AttachedToTarget, b.onAttached)
	cdp.On(b.Session(), target.DetachedFromTarget, b.onDetached)
	return b
}

func (b *Browser) start(ctx context.Context, lastSetUp *cdp.Pending) (*Browser, error) {
	if err := lastSetUp.Wait(ctx, nil); err != nil {
		b.Close()
		return nil, browserError(err)
	}
	return b, nil
}

// Session returns the CDP session of the browser itself.
func (b *Browser) Session() *cdp.Session { return b.conn.Browser() }

// Done is closed when the browser has exited or the connection is lost.
func (b *Browser) Done() <-chan struct{} { return b.Session().Done() }

// Launched reports whether we started this browser.
func (b *Browser) Launched() bool { return b.process != nil }

// Pid returns the process id of a launched browser, or 0.
func (b *Browser) Pid() int {
	if b.process == nil {
		return 0
	}
	return b.process.Pid()
}

// Close quits a launched browser and waits for it. From any other it only disconnects.
func (b *Browser) Close() {
	if b.process != nil {
		b.process.Close()
	}
	b.conn.Close()
}

// Tabs returns our open tabs, oldest first.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.tabs)
}

func (b *Browser) tab(id target.ID) *Tab {
	for _, t := range b.Tabs() {
		if t.id == id {
			return t
		}
	}
	return nil
}

func attachParams(id target.ID) target.AttachToTargetParams {
	return target.AttachToTargetParams{TargetID: id, Flatten: new(true)}
}

func (b *Browser) onAttached(e *target.EventAttachedToTarget) {
	info, s := e.TargetInfo, b.conn.Session(e.SessionID)
	if info.Type == "shared_worker" && e.WaitingForDebugger {
		b.adoptSharedWorker(info, s)
	}
	if info.Type != "page" || b.tab(info.TargetID) != nil {
		return // a session that raw CDP asked for
	}
	t := newTab(b, info, s)
	t.opener = b.openerOf(info)
	if b.front.Store(nil); b.Launched() && t.opener == nil {
		b.front.Store(t)
	}
	t.started = t.setUp(s, info.Type)
	b.mu.Lock()
	b.tabs = append(b.tabs, t)
	b.mu.Unlock()
	if t.opener != nil {
		t.opener.record(func(a *activity) { a.opened = append(a.opened, t) })
	}
}

// openerOf returns the tab of ours that opened a new page. One opened by a middle or Control click
// names no opener, and is known by the request that came just before it.
func (b *Browser) openerOf(info *target.Info) *Tab {
	if info.OpenerID != "" {
		return b.tab(info.OpenerID)
	}
	for _, t := range b.Tabs() {
		if t.awaitsPopup(info.URL) {
			return t
		}
	}
	return nil
}

func (b *Browser) onDetached(e *target.EventDetachedFromTarget) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabs = slices.DeleteFunc(b.tabs, func(t *Tab) bool { return t.session.ID() == e.SessionID })
}
