// Package download follows the files that our tabs save.
//
// Chrome writes each file itself, and we only hear of its progress. A browser that we launched
// saves it under its id, and it gets its name when it is whole. One that we attached to saves it
// where it saves all of the user's downloads, and we take a copy.
package download

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	keptDownloads = 1000
	maxURL        = 2000
)

// The states of a download.
const (
	inProgress = "inProgress"
	completed  = "completed"
	failed     = "failed"
)

// DownloadStatus is how far a download has come.
type DownloadStatus struct {
	tabs.Download
	State      string `json:"state" enum:"inProgress,completed,failed"`
	Bytes      int64  `json:"bytes"`
	TotalBytes int64  `json:"totalBytes,omitzero" doc:"if the server said"`
	Path       string `json:"path,omitzero" doc:"once it is completed"`
	Failure    string `json:"failure,omitzero"`
}

// Keep gives a finished file its lasting place, under a name like this one. The file of a browser
// that we did not launch is the user's, and must stay.
type Keep func(file, name string, ours bool) (path string, err error)

type item struct {
	DownloadStatus
	owners []string // the ids of its tab, and of those that opened it
	taken  bool
}

// downloads belongs to a browser.
type downloads struct {
	listening sync.Once

	mu      sync.Mutex
	items   []*item
	changed chan struct{}
	deaf    error // why the browser will not tell us of downloads
}

func of(t *tabs.Tab) *downloads { return tabs.Part[downloads](t.Browser()) }

// Hook returns the tabs.Hook that follows downloads.
func Hook(keep Keep) tabs.Hook {
	return func(t *tabs.Tab, s *cdp.Session, _ string) {
		d := of(t)
		d.listening.Do(func() { d.listen(t.Browser(), keep) })
		cdp.On(s, proto.Event[browser.EventDownloadWillBegin]{Method: "Page.downloadWillBegin"}, func(e *browser.EventDownloadWillBegin) { d.begin(t, e) })
	}
}

func (d *downloads) listen(b *tabs.Browser, keep Keep) {
	d.changed = make(chan struct{})
	cdp.On(b.Session(), browser.DownloadWillBegin, func(e *browser.EventDownloadWillBegin) {
		for _, t := range b.Tabs() {
			if slices.ContainsFunc(t.Frames(), func(f *tabs.Frame) bool { return f.ID() == e.FrameID }) {
				d.begin(t, e)
			}
		}
	})
	cdp.On(b.Session(), browser.DownloadProgress, func(e *browser.EventDownloadProgress) {
		d.update(func() {
			it := d.find(e.GUID)
			if it == nil || it.State != inProgress {
				return
			}
			if e.State == "canceled" {
				it.State, it.Failure = failed, "it was cancelled, or its connection broke"
				return
			}
			it.Bytes, it.TotalBytes = int64(e.ReceivedBytes), int64(e.TotalBytes)
			if e.State == completed {
				go d.finish(it, e.FilePath, b.Launched(), keep)
			}
		})
	})
	if !b.Launched() {
		d.askForEvents(b.Session())
	}
}

// askForEvents turns on the download events of a user's browser. The command for that also sets
// where downloads go, so it is aimed at a context made for the purpose.
func (d *downloads) askForEvents(s *cdp.Session) {
	var asked *cdp.Pending
	creation := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	created := cdp.SendThen(s, target.CreateBrowserContext, creation, func(made *target.CreateBrowserContextResult) {
		asked = cdp.Send(s, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: "default", BrowserContextID: made.BrowserContextID, EventsEnabled: new(true),
		})
		cdp.Send(s, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: made.BrowserContextID})
	})
	go func() {
		err := created.Result(nil)
		if err == nil {
			err = asked.Result(nil)
		}
		d.update(func() { d.deaf = err })
	}()
}

func (d *downloads) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	close(d.changed)
	d.changed = make(chan struct{})
}

func (d *downloads) find(id string) *item {
	for _, it := range slices.Backward(d.items) {
		if it.ID == id {
			return it
		}
	}
	return nil
}

func (d *downloads) begin(t *tabs.Tab, e *browser.EventDownloadWillBegin) {
	it := &item{DownloadStatus: DownloadStatus{
		Download: tabs.Download{ID: e.GUID, URL: protocol.Clip(e.URL, maxURL), Filename: e.SuggestedFilename}, State: inProgress,
	}}
	for ; t != nil; t = t.Opener() {
		it.owners = append(it.owners, t.ID())
	}
	d.update(func() {
		if d.find(e.GUID) == nil { // the page and the browser both announce it
			d.items = append(d.items[max(0, len(d.items)-keptDownloads):], it)
		}
	})
}

func (d *downloads) finish(it *item, file string, ours bool, keep Keep) {
	path, err := keep(file, SafeName(it.Filename), ours)
	d.update(func() {
		switch {
		case err == nil:
			it.State, it.Path = completed, path
		case errors.Is(err, fs.ErrNotExist) && !ours:
			it.State, it.Failure = failed, "the browser saved it in its own download folder, which is not on this machine: "+file
		default:
			it.State, it.Failure = failed, err.Error()
		}
	})
}

// List returns the downloads of a tab and its popups, oldest first.
func List(t *tabs.Tab) (list []DownloadStatus) {
	d := of(t)
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, it := range d.items {
		if slices.Contains(it.owners, t.ID()) {
			list = append(list, it.DownloadStatus)
		}
	}
	return list
}

// Wait returns a download once it is completed, and calls progress as it grows. With no id it takes
// the tab's latest that nobody has waited for, or else its next, which must begin within beginLimit.
// With an error it returns the last status.
func Wait(ctx context.Context, t *tabs.Tab, id string, beginLimit time.Duration, progress func(DownloadStatus) error) (status DownloadStatus, err error) {
	d := of(t)
	// An action can report a download before our handler of the same event has run. A reply comes after that.
	if err := t.Browser().Session().Call(ctx, browser.CommandGetVersion, nil, nil); err != nil && ctx.Err() != nil {
		return status, err
	}
	notBegun, reported := time.After(beginLimit), int64(-1)
	for {
		d.mu.Lock()
		it := d.find(id)
		for _, other := range slices.Backward(d.items) {
			if it == nil && id == "" && !other.taken && slices.Contains(other.owners, t.ID()) {
				it = other
			}
		}
		if it != nil {
			status, id, it.taken, notBegun = it.DownloadStatus, it.ID, true, nil
		}
		changed, deaf := d.changed, d.deaf
		d.mu.Unlock()

		if it != nil && status.Bytes != reported {
			if reported, err = status.Bytes, progress(status); err != nil {
				return status, err
			}
		}
		switch {
		case it == nil && id != "":
			return status, protocol.Errorf(protocol.CodeNotFound, "there is no download %q", id).WithHint("pass an action's download, or an entry of tab.downloads()")
		case status.State == completed:
			return status, nil
		case status.State == failed:
			return status, protocol.Errorf(protocol.CodeFailed, "the download of %q failed after %d bytes: %s", status.Filename, status.Bytes, status.Failure)
		case deaf != nil:
			return status, protocol.Errorf(protocol.CodeFailed, "this browser does not report its downloads: %v", deaf).WithHint("look in its download folder")
		}
		select {
		case <-changed:
		case <-notBegun:
			return status, protocol.Errorf(protocol.CodeTimeout, "no download began within %s", beginLimit).WithHint("tab.downloads() lists the earlier ones")
		case <-t.Browser().Done():
			return status, protocol.Errorf(protocol.CodeBrowserGone, "the browser went before the download ended")
		case <-ctx.Done():
			return status, context.Cause(ctx)
		}
	}
}
