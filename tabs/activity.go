package tabs

import (
	"slices"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/tabrepl/tabrepl/cdp"
)

// activity gathers what a tab does while one call of ours is running. Tab.mu guards it.
type activity struct {
	navigations map[*Frame]*navigation
	requests    []frameRequest
	popupURLs   []string // of the windows that the page asked for
	opened      []*Tab
	download    *Download
	dialog      *Dialog
	answer      *DialogAnswer    // for a confirm or prompt, if the call has one
	answerUsed  bool             // a further question is one that the caller has not seen
	signals     map[int64]signal // by the token of the action
	chooser     *page.EventFileChooserOpened
	traversing  bool // the call is a step in history
}

// frameRequest is a page's asking one of its frames to navigate.
type frameRequest struct {
	frame    *Frame
	url      string
	isByLink bool // or by a form, and not by a script
}

// navigation is the progress of one frame. A page first requests it, then the browser starts it,
// and it ends in a commit or is dropped. A later request starts the cycle again.
type navigation struct {
	requested    bool
	loader       proto.LoaderID
	status       int
	failure      string // Chrome's net:: error
	dropped      bool   // it will never commit: a download, a 204, or cancelled
	stopped      bool   // the frame stopped loading, which may be reported just before a commit
	committed    bool
	errorPage    bool
	sameDocument bool
	moved        bool // to another URL in the same document
}

func (n *navigation) onStart(loader proto.LoaderID) {
	*n = navigation{loader: loader, moved: n.moved}
}

func (a *activity) of(f *Frame) *navigation {
	if a.navigations[f] == nil {
		a.navigations[f] = &navigation{}
	}
	return a.navigations[f]
}

func (a *activity) onCommit(f *Frame, errorPage bool) {
	n := a.of(f)
	n.requested, n.committed, n.errorPage = false, true, errorPage
}

func (a *activity) onSameDocument(f *Frame, moved bool) {
	n := a.of(f)
	n.requested, n.sameDocument, n.moved = false, true, n.moved || moved
}

// Download is a file that the page began to save.
type Download struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	Filename string `json:"filename" doc:"the name that the site suggests"`
}

// watch starts an activity. The caller must pass it to unwatch.
func (t *Tab) watch() *activity {
	t.browser.noteFronts()
	a := &activity{navigations: map[*Frame]*navigation{}, signals: map[int64]signal{}}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.activities = append(t.activities, a)
	return a
}

func (t *Tab) unwatch(a *activity) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.activities = slices.DeleteFunc(t.activities, func(other *activity) bool { return other == a })
}

// eachActivity needs t.mu held.
func (t *Tab) eachActivity(note func(*activity)) {
	for _, a := range t.activities {
		note(a)
	}
}

func (t *Tab) record(note func(*activity)) { t.update(func() { t.eachActivity(note) }) }

func (t *Tab) trackActivity(s *cdp.Session) {
	handle(t, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		t.eachActivity(func(a *activity) {
			if e.Disposition == "newTab" || e.Disposition == "newWindow" {
				a.popupURLs = append(a.popupURLs, e.URL)
			} else if f := t.frames[e.FrameID]; f != nil {
				a.of(f).requested = true
				isByLink := e.Reason == "anchorClick" || e.Reason == "formSubmissionGet" || e.Reason == "formSubmissionPost"
				a.requests = append(a.requests, frameRequest{f, e.URL, isByLink})
			}
		})
	})
	handle(t, s, page.WindowOpen, func(e *page.EventWindowOpen) {
		t.eachActivity(func(a *activity) { a.popupURLs = append(a.popupURLs, e.URL) })
	})
	handle(t, s, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		t.eachActivity(func(a *activity) { a.chooser = e })
	})
	// Unlike the Browser event, this one comes without our changing where an attached browser saves files.
	downloadWillBegin := proto.Event[browser.EventDownloadWillBegin]{Method: "Page.downloadWillBegin"}
	cdp.On(s, downloadWillBegin, func(e *browser.EventDownloadWillBegin) {
		note := func(a *activity) { a.download = &Download{ID: e.GUID, URL: e.URL, Filename: e.SuggestedFilename} }
		t.record(note)
		if t.opener != nil && t.URL() == "about:blank" { // a popup that exists only for its download
			t.opener.record(note)
		}
	})
}

// awaitsPopup reports whether a running call saw the page ask for a window that has yet to open.
// A new page has no URL until its navigation starts.
func (t *Tab) awaitsPopup(url string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.activities, func(a *activity) bool {
		return len(a.popupURLs) > len(a.opened) && (url == "" || slices.Contains(a.popupURLs, url))
	})
}
