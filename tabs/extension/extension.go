// Package extension loads unpacked extensions and hears their service workers. Through a small
// extension of our own (bridge/), it also calls Chrome's APIs for tabs, windows and tab groups.
//
// Workers are caught before their first line by a second session on the browser, made on first use.
package extension

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
)

const (
	startLimit   = 20 * time.Second
	pollInterval = 10 * time.Millisecond
	flushLimit   = 500 * time.Millisecond
)

// Extension is one that we loaded.
type Extension struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Path    string `json:"path"`
}

// registry belongs to a browser.
type registry struct {
	changing sync.Mutex // held while one is loaded, whose id is not known yet
	watching bool

	mu      sync.Mutex
	loading bool
	loaded  []Extension
	workers map[string]*worker // by the id of the extension
}

type worker struct {
	log     console.Log
	session *cdp.Session
	threw   bool // since that session began
}

func of(b *tabs.Browser) *registry { return tabs.Part[registry](b) }

func (r *registry) watch(ctx context.Context, b *tabs.Browser) error {
	if r.watching {
		return nil
	}
	attached, err := cdp.Call(ctx, b.Session(), target.AttachToBrowserTarget, struct{}{})
	if err != nil {
		return err
	}
	watcher := b.SessionWithID(attached.SessionID)
	if watcher == nil {
		return cdp.ErrClosed
	}
	r.watching, r.workers = true, map[string]*worker{}
	cdp.On(watcher, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		s := b.SessionWithID(e.SessionID)
		ours := r.adopt(e.TargetInfo.URL, s)
		s.Send(runtime.CommandRunIfWaitingForDebugger, nil)
		if !ours {
			cdp.Send(watcher, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
		}
	})
	return cdp.Send(watcher, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "service_worker"}},
	}).Wait(ctx, nil)
}

func (r *registry) adopt(url string, s *cdp.Session) bool {
	address, isExtension := strings.CutPrefix(url, "chrome-extension://")
	id, _, _ := strings.Cut(address, "/")
	r.mu.Lock()
	defer r.mu.Unlock()
	if !isExtension || !r.loading && r.workers[id] == nil {
		return false
	}
	w := r.worker(id)
	w.session, w.threw = s, false
	s.Handle(runtime.ExceptionThrown.Method, func(jsontext.Value) { r.locked(func() { w.threw = w.threw || w.session == s }) })
	w.log.Listen(s, true)
	tabs.ResumeOnRestart(s)
	return true
}

// worker needs r.mu held.
func (r *registry) worker(id string) *worker {
	if r.workers[id] == nil {
		r.workers[id] = &worker{}
	}
	return r.workers[id]
}

func (r *registry) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *registry) install(ctx context.Context, b *tabs.Browser, folder string) (id string, err error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	if err := r.watch(ctx, b); err != nil {
		return "", explain(err)
	}
	r.locked(func() {
		r.loading = true
		for _, e := range r.loaded {
			if e.Path == folder { // its worker is about to be replaced
				r.worker(e.ID).session = nil
			}
		}
	})
	defer r.locked(func() {
		if r.loading = false; err == nil {
			r.worker(id)
		}
	})
	loaded, err := cdp.Call(ctx, b.Session(), extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: folder})
	return loaded.ID, explain(err)
}

func explain(err error) error {
	refusal, refused := errors.AsType[*cdp.Error](err)
	if !refused {
		return err
	}
	if refusal.Method == extensions.CommandLoadUnpacked && !strings.Contains(refusal.Message, "not available") && !strings.Contains(refusal.Message, "wasn't found") {
		return protocol.Errorf(protocol.CodeFailed, "the browser refused the extension: %s", refusal.Message)
	}
	return protocol.Errorf(protocol.CodeFailed, "this browser does not let a debugger load extensions: %v", refusal).
		WithHint("use a launched Chromium or Chrome for Testing, or start yours with --enable-unsafe-extension-debugging")
}

// session waits until the extension's service worker has run its script, or has failed to.
func (r *registry) session(ctx context.Context, id string) (*cdp.Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, protocol.Errorf(protocol.CodeTimeout, "the extension's service worker did not start within %s", startLimit))
	defer cancel()
	var asked *cdp.Pending // a worker that has failed never answers
	for {
		var (
			s     *cdp.Session
			threw bool
		)
		r.locked(func() { s, threw = r.worker(id).session, r.worker(id).threw })
		var answered <-chan struct{}
		if s != nil {
			if threw || s.Err() != nil {
				return nil, protocol.Errorf(protocol.CodeFailed, "the extension's service worker failed to start")
			}
			if asked == nil || asked.Session() != s {
				asked = cdp.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: `self.serviceWorker?.state == 'activated'`})
			}
			answered = asked.Done()
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		select {
		case <-answered:
			var state runtime.EvaluateResult
			if asked.Result(&state) == nil && string(state.Result.Value) == "true" {
				return s, nil
			}
			asked = nil
		default:
		}
	}
}

// List returns the extensions that we loaded.
func List(b *tabs.Browser) (list []Extension) {
	r := of(b)
	r.locked(func() { list = slices.Clone(r.loaded) })
	return list
}

func find(b *tabs.Browser, idOrName string) (Extension, error) {
	for _, e := range List(b) {
		if e.ID == idOrName || e.Name == idOrName {
			return e, nil
		}
	}
	return Extension{}, protocol.Errorf(protocol.CodeNotFound, "no extension that this session loaded has the id or name %q", idOrName).WithHint("see browser.extensions.list()")
}

// Unload removes an extension that we loaded.
func Unload(ctx context.Context, b *tabs.Browser, idOrName string) error {
	e, err := find(b, idOrName)
	if err != nil {
		return err
	}
	return of(b).uninstall(b, e.ID).Wait(ctx, nil)
}

func (r *registry) uninstall(b *tabs.Browser, id string) *cdp.Pending {
	r.locked(func() {
		r.loaded = slices.DeleteFunc(r.loaded, func(e Extension) bool { return e.ID == id })
		delete(r.workers, id)
	})
	return cdp.Send(b.Session(), extensions.Uninstall, extensions.UninstallParams{ID: id})
}

// Logs drains the console of an extension's service worker.
func Logs(ctx context.Context, b *tabs.Browser, idOrName string, o console.ReadOptions) (console.Messages, error) {
	e, err := find(b, idOrName)
	if err != nil {
		return console.Messages{}, err
	}
	var (
		log *console.Log
		s   *cdp.Session
	)
	of(b).locked(func() { w := of(b).worker(e.ID); log, s = &w.log, w.session })
	if s != nil {
		ctx, cancel := context.WithTimeout(ctx, flushLimit)
		defer cancel()
		_ = s.Call(ctx, runtime.CommandGetIsolateID, nil, nil) // what it has said comes before the reply
	}
	return log.Read(o), nil
}
