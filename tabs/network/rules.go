package network

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/tabs"
)

// rules is what a tab does to its requests, and keeps every session of the tab in step with it.
type rules struct {
	mu      sync.Mutex
	routes  []*Route // oldest first; each slice is replaced, never changed
	headers Headers  // for every request
	guarded guardedHeaders
	login   *login
	// paused counts the requests that we have yet to answer. Turning interception off would send
	// them to their server, so it waits for them.
	paused int
	stale  bool
	// applied is what the sessions have been told.
	applied settings
}

type settings struct {
	patterns []string
	auth     bool
	routed   bool
	headers  Headers
}

func rulesOf(t *tabs.Tab) *rules { return tabs.Part[rules](t) }

func (r *rules) attach(t *tabs.Tab, a tabs.Attachment) {
	on := a.Session
	cdp.On(on, pausedEvent(), func(e *pausedRequest) { r.onPaused(t, on, e) })
	cdp.On(on, fetch.AuthRequired, func(e *fetch.EventAuthRequired) { r.onChallenge(on, e) })
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.Kind == "page" && t.Opener() != nil {
		r.inherit(t, rulesOf(t.Opener()))
	}
	r.applied.send(a, settings{})
}

// inherit gives a new popup what its opener has. A route ends with the opener's, but not the other way round.
func (r *rules) inherit(popup *tabs.Tab, opener *rules) {
	opener.mu.Lock()
	defer opener.mu.Unlock()
	for _, route := range opener.routes {
		own := *route
		own.Lasts, own.Off = context.WithCancel(route.Lasts)
		r.routes = append(r.routes, &own)
		go own.dropAtEnd(popup)
	}
	r.headers = opener.headers
	// Credentials that wait for the opener's first page must not go to the popup's.
	if opener.guarded.audience != nil {
		r.guarded = opener.guarded
	}
	if l := opener.login; l != nil && l.audience != nil {
		r.login = &login{Credentials: l.Credentials, audience: l.audience}
	}
	r.applied = r.wanted()
}

// change edits the rules, and returns once the page follows them.
func (r *rules) change(ctx context.Context, t *tabs.Tab, edit func()) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	return t.Await(ctx, r.update(t, edit)...)
}

// update is change without the wait.
func (r *rules) update(t *tabs.Tab, edit func()) (sent []*cdp.Pending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	before, now := r.applied, r.wanted()
	if r.stale = now.patterns == nil && r.paused > 0; r.stale {
		now.patterns = before.patterns
	}
	r.applied = now
	for _, a := range t.Sessions() {
		sent = append(sent, now.send(a, before)...)
	}
	return sent
}

func (r *rules) wanted() settings {
	s := settings{routed: len(r.routes) > 0, auth: r.login != nil, headers: r.headers}
	for _, route := range r.routes {
		for _, pattern := range route.Patterns {
			s.patterns = append(s.patterns, pattern.wide())
		}
	}
	if s.auth || len(r.guarded.headers) > 0 {
		s.patterns = []string{"*"}
	}
	return s
}

// send tells a session what differs from before. A worker's requests pause in its page's session.
func (s settings) send(a tabs.Attachment, before settings) (sent []*cdp.Pending) {
	if a.Kind != "page" && a.Kind != "iframe" && a.Kind != "worker" {
		return nil // a service worker serves other tabs too
	}
	if len(s.headers)+len(before.headers) > 0 {
		sent = append(sent, a.Session.Send(network.CommandSetExtraHTTPHeaders, struct {
			Headers Headers `json:"headers"`
		}{s.headers}))
	}
	if a.Kind == "worker" {
		return sent
	}
	if s.routed != before.routed {
		// What the cache or a service worker answers is never paused.
		sent = append(sent,
			a.Session.Send(network.CommandSetCacheDisabled, map[string]bool{"cacheDisabled": s.routed}),
			a.Session.Send(network.CommandSetBypassServiceWorker, map[string]bool{"bypass": s.routed}))
	}
	switch {
	case slices.Equal(s.patterns, before.patterns) && s.auth == before.auth:
	case s.patterns == nil:
		sent = append(sent, a.Session.Send(fetch.CommandDisable, nil))
	default:
		params := fetch.EnableParams{HandleAuthRequests: new(s.auth)}
		for _, pattern := range s.patterns {
			params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: pattern})
		}
		sent = append(sent, cdp.Send(a.Session, fetch.Enable, params))
	}
	return sent
}
