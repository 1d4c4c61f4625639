package tabs

import (
	"slices"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"

	"github.com/tabrepl/tabrepl/cdp"
)

type fileGuard struct {
	allows atomic.Pointer[func(url string) bool]
}

// GuardFiles refuses our tabs the file: URLs that allows does not, however a page asks for them: by
// a link, a frame or a script. A later call replaces the test.
//
// Only a file: page can ask for one, so call it before the first, and spare all other pages its cost.
func (b *Browser) GuardFiles(allows func(url string) bool) {
	guard, s := Part[fileGuard](b), b.Session()
	if guard.allows.Swap(&allows) != nil {
		return
	}
	cdp.On(s, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		ours := b.Launched() || slices.ContainsFunc(b.Tabs(), func(t *Tab) bool {
			return slices.ContainsFunc(t.Frames(), func(f *Frame) bool { return f.id == e.FrameID })
		})
		go func() {
			if ours && !(*guard.allows.Load())(e.Request.URL) {
				cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "AccessDenied"})
			} else {
				cdp.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
			}
		}()
	})
	cdp.Send(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "file://*"}}})
}
