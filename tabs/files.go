package tabs

import (
	"slices"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"

	"github.com/tabrepl/tabrepl/cdp"
)

type fileGuard struct{ on atomic.Bool }

// GuardFiles refuses our tabs the file: URLs for which Options.Denial has a reason, however a page
// asks for them: by a link, a frame or a script.
//
// Only a file: page can ask for one, so call it before the first, and spare all other pages its cost.
func (b *Browser) GuardFiles() {
	if Part[fileGuard](b).on.Swap(true) {
		return
	}
	s := b.Session()
	cdp.On(s, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		ours := b.Launched() || slices.ContainsFunc(b.Tabs(), func(t *Tab) bool {
			return slices.ContainsFunc(t.Frames(), func(f *Frame) bool { return f.id == e.FrameID })
		})
		go func() {
			if ours && b.options.Denial(e.Request.URL) != nil {
				cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "AccessDenied"})
			} else {
				cdp.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
			}
		}()
	})
	cdp.Send(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "file://*"}}})
}
