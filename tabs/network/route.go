package network

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/tabs"
)

// Route answers the requests whose URL matches one of its patterns.
type Route struct {
	Patterns []URLPattern
	// Answer gives the reply, or nil to leave the request to earlier routes and then the server.
	// It must return: the request waits for it. On an error the request fails.
	Answer func(RoutedRequest) (*RouteReply, error)
	// Lasts ends the route when it is done, and Off makes it so.
	Lasts context.Context
	Off   context.CancelFunc
}

// RoutedRequest is a request that has not been sent yet.
type RoutedRequest struct {
	URL      string  `json:"url"`
	Method   string  `json:"method"`
	Type     string  `json:"type"`
	Headers  Headers `json:"headers"`
	Body     *string `json:"body,omitzero"`
	Encoding string  `json:"encoding,omitzero" enum:"base64"`
}

// Add gives a tab a route, which comes before its earlier ones.
func (route *Route) Add(ctx context.Context, t *tabs.Tab) error {
	r := rulesOf(t)
	err := r.change(ctx, t, func() { r.routes = append(slices.Clip(r.routes), route) })
	if err != nil {
		route.Off()
	}
	go route.dropAtEnd(t)
	return err
}

func (route *Route) dropAtEnd(t *tabs.Tab) {
	select {
	case <-route.Lasts.Done():
	case <-t.Session().Done():
		route.Off()
	}
	r := rulesOf(t)
	r.update(t, r.dropEnded)
}

func (r *rules) dropEnded() {
	r.routes = slices.DeleteFunc(slices.Clone(r.routes), func(route *Route) bool { return route.Lasts.Err() != nil })
}

// Unroute ends the tab's routes that have this pattern, or all if it is nil, and returns how many.
// They end at once, with no word from the page, which may be waiting for the route that asks.
func Unroute(t *tabs.Tab, pattern *URLPattern) (count int) {
	r := rulesOf(t)
	r.update(t, func() {
		r.dropEnded()
		for _, route := range r.routes {
			if pattern == nil || slices.ContainsFunc(route.Patterns, func(p URLPattern) bool { return p.String() == pattern.String() }) {
				route.Off()
				count++
			}
		}
		r.dropEnded()
	})
	return count
}

type pausedRequest struct {
	RequestID    fetch.RequestID   `json:"requestId"`
	NetworkID    network.RequestID `json:"networkId"`
	FrameID      proto.FrameID     `json:"frameId"`
	ResourceType string            `json:"resourceType"`
	Request      requestFacts      `json:"request"`
}

func pausedEvent() proto.Event[pausedRequest] {
	return proto.Event[pausedRequest]{Method: fetch.RequestPaused.Method}
}

func (r *rules) onPaused(t *tabs.Tab, s *cdp.Session, e *pausedRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.applied.patterns == nil {
		return // raw CDP asked for it
	}
	if e.ResourceType == "Document" && e.FrameID == t.MainFrame().ID() {
		r.bindTo(e.Request.URL)
	}
	routes, added := r.routes, r.guarded.headersFor(e.Request.URL)
	r.paused++
	go func() {
		method, params := e.decide(t, routes, added)
		if _, refused := errors.AsType[*cdp.Error](s.Send(method, params).Result(nil)); refused {
			s.Send(e.fail("Failed")) // it would hang
		}
		r.mu.Lock()
		r.paused--
		catchUp := r.stale && r.paused == 0
		r.mu.Unlock()
		if catchUp {
			r.update(t, func() {})
		}
	}()
}

// decide returns the command that lets the request go on.
func (e *pausedRequest) decide(t *tabs.Tab, routes []*Route, added Headers) (method string, params any) {
	headers := parseHeaders(e.Request.Headers)
	for _, route := range slices.Backward(routes) {
		if route.Lasts.Err() != nil || !slices.ContainsFunc(route.Patterns, func(p URLPattern) bool { return p.matches(e.Request.URL) }) {
			continue
		}
		reply, err := preflightReply(e.Request.Method, headers), error(nil)
		if reply == nil {
			reply, err = route.Answer(e.shown(headers))
		}
		if err != nil {
			return e.fail("Failed")
		}
		if reply == nil {
			continue
		}
		select {
		case <-time.After(reply.DelayMs.Or(0)):
		case <-t.Session().Done():
		}
		switch {
		case reply.Abort != "":
			return e.fail(network.ErrorReason(reply.Abort))
		case reply.Request != nil:
			return e.proceed(headers, added, *reply.Request)
		}
		Of(t).noteRouted(e.NetworkID)
		return fetch.CommandFulfillRequest, reply.fulfil(e.RequestID, headers["origin"], e.Request.URL)
	}
	return e.proceed(headers, added, RequestChange{})
}

func (e *pausedRequest) shown(headers Headers) RoutedRequest {
	request := RoutedRequest{URL: e.Request.URL, Method: e.Request.Method, Type: strings.ToLower(e.ResourceType), Headers: headers}
	if body, whole := e.Request.body(); whole && e.Request.HasPostData {
		request.Body = new(string(body))
	}
	return request
}

// Shown returns the request as a cell may see it.
func (r RoutedRequest) Shown(privacy Privacy) RoutedRequest {
	r.Headers = privacy.headers(r.Headers)
	if r.Body != nil {
		r.Body, r.Encoding = privacy.body([]byte(*r.Body))
	}
	return r
}

func (e *pausedRequest) fail(reason network.ErrorReason) (string, any) {
	return fetch.CommandFailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: reason}
}

func (e *pausedRequest) proceed(headers, added Headers, change RequestChange) (string, any) {
	params := fetch.ContinueRequestParams{RequestID: e.RequestID, Method: strings.ToUpper(change.Method), PostData: change.Body.data}
	if change.URL != "" {
		if params.URL = change.urlFrom(e.Request.URL); tabs.Origin(params.URL) != tabs.Origin(e.Request.URL) {
			added = nil
		}
	}
	if len(added)+len(change.Headers) > 0 {
		maps.Copy(headers, added)
		for name, value := range change.Headers {
			if value == nil {
				delete(headers, name)
			} else if _, had := headers[name]; !had || !IsMasked(value.Value) { // a handler may pass on what it was shown
				headers[name] = value.Value
			}
		}
		params.Headers = headerEntries(headers)
	}
	return fetch.CommandContinueRequest, params
}

func (l *Log) noteRouted(id network.RequestID) {
	if id == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.chainWith(&extraInfo{RequestID: id}).routed = true
}
