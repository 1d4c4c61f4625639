package tabs

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
)

// adoptSharedWorker gives a new shared worker to the latest tab that shows its origin. Chrome does
// not say which page started it.
func (b *Browser) adoptSharedWorker(info *target.Info, s *cdp.Session) {
	release := func() {
		cdp.Send(b.Session(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID()})
	}
	// Its end is reported as a crash, and its next start would come to this session, whichever tab it is for.
	cdp.On(s, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { release() })
	origin := Origin(strings.TrimPrefix(info.URL, "blob:"))
	for _, t := range slices.Backward(b.Tabs()) {
		if slices.ContainsFunc(t.Frames(), func(f *Frame) bool { return origin != "" && Origin(f.URL()) == origin }) {
			t.setUp(s, info.Type)
			return
		}
	}
	s.Send(runtime.CommandRunIfWaitingForDebugger, nil)
	release()
}

// ResumeOnRestart keeps a service worker that Chrome stops and starts again from waiting for us.
func ResumeOnRestart(s *cdp.Session) {
	cdp.On(s, inspector.TargetReloadedAfterCrash, func(*inspector.EventTargetReloadedAfterCrash) {
		s.Send(runtime.CommandRunIfWaitingForDebugger, nil)
	})
}
