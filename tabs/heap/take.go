// Package heap takes heap snapshots, and reads them: what is in one, what holds an object, and what
// grew between two.
//
// A snapshot is V8's own file, so DevTools opens it. We add one member to its header, the stamp,
// because an object's id means nothing outside the run of the browser that gave it.
//
// Files run to hundreds of megabytes, nearly all of it numbers. They are read in one pass into
// columns, and a comparison keeps neither the edges nor the contents of strings.
package heap

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
)

const (
	stampVersion = 1
	headerStart  = `{"snapshot":{`
	// patience allows for the page answering nothing while it is walked.
	patience = 10 * time.Minute
)

// stamp says which heap a snapshot is of.
type stamp struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	Isolate string `json:"isolate"`
}

// run belongs to a browser.
type run struct {
	once sync.Once
	id   string
}

// Take collects the page's garbage, and writes a snapshot of its heap to w as it arrives.
func Take(ctx context.Context, t *tabs.Tab, w io.Writer) error {
	ctx, s := tabs.WithPatience(ctx, patience), t.Session()
	// The reply also comes after the last chunk of a snapshot that was given up.
	var isolate runtime.GetIsolateIDResult
	if err := t.Call(ctx, s, runtime.CommandGetIsolateID, nil, &isolate); err != nil {
		return err
	}
	r := tabs.Part[run](t.Browser())
	r.once.Do(func() { r.id = rand.Text() })
	mark, _ := json.Marshal(stamp{stampVersion, r.id, isolate.ID})

	var (
		mu      sync.Mutex
		started bool
		failure error
	)
	defer cdp.On(s, heapprofiler.AddHeapSnapshotChunk, func(e *heapprofiler.EventAddHeapSnapshotChunk) {
		mu.Lock()
		defer mu.Unlock()
		if rest, isStart := strings.CutPrefix(e.Chunk, headerStart); isStart && !started {
			e.Chunk = fmt.Sprintf(`%s"tabrepl":%s,%s`, headerStart, mark, rest)
		}
		if started = true; failure == nil {
			_, failure = io.WriteString(w, e.Chunk)
		}
	})()
	console.Release(s) // else whatever the page has logged would look like a leak
	s.Send(runtime.CommandDiscardConsoleEntries, nil)
	err := t.Call(ctx, s, heapprofiler.CommandTakeHeapSnapshot, nil, nil)

	mu.Lock()
	defer mu.Unlock()
	err, failure = errors.Join(err, failure), io.ErrClosedPipe // no chunk is written after we return
	return err
}
