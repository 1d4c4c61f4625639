package tabs

import (
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
)

// drawnFor is how long a background tab is kept at full speed after its last use.
const drawnFor = 10 * time.Second

// drawing keeps a tab that is behind another at its full frame rate. Chrome gives a page whose
// frames nobody draws one frame a second, whatever its flags, and mouse moves and animations wait
// for frames. A screencast draws them without taking the user's focus; ours is tiny and sends nothing.
type drawing struct {
	mu       sync.Mutex
	idle     *time.Timer // nil unless our screencast is on
	borrowed bool        // the user runs a screencast of their own, by raw CDP
}

func (t *Tab) keepDrawn() {
	if t.browser.front.Load() == t {
		return
	}
	d := &t.drawing
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.borrowed:
	case d.idle != nil:
		d.idle.Reset(drawnFor)
	default:
		t.session.Send(page.CommandStartScreencast, map[string]any{"format": "jpeg", "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1 << 30})
		d.idle = time.AfterFunc(drawnFor, func() { t.stopDrawing(false) })
	}
}

// stopDrawing ends our screencast. With lend, none starts again until the user's has been stopped.
func (t *Tab) stopDrawing(lend bool) {
	d := &t.drawing
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.idle != nil {
		d.idle.Stop()
		t.session.Send(page.CommandStopScreencast, nil)
	}
	d.idle, d.borrowed = nil, lend
}
