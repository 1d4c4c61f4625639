package network

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs/internal/ring"
)

const (
	recordOverhead = 500
	keptEarly      = 1000
)

// event has the fields that we keep of all of Chrome's Network events.
type event struct {
	RequestID network.RequestID `json:"requestId"`
	LoaderID  string            `json:"loaderId"`
	FrameID   string            `json:"frameId"`
	Timestamp float64           `json:"timestamp"`
	WallTime  float64           `json:"wallTime"`
	Type      string            `json:"type"`
	URL       string            `json:"url"`
	Initiator initiator         `json:"initiator"`

	Request              requestFacts   `json:"request"`
	Response             responseFacts  `json:"response"`
	RedirectResponse     *responseFacts `json:"redirectResponse"`
	RedirectHasExtraInfo bool           `json:"redirectHasExtraInfo"`
	EncodedDataLength    float64        `json:"encodedDataLength"`
	DataLength           int            `json:"dataLength"`

	ErrorText       string `json:"errorText"`
	ErrorMessage    string `json:"errorMessage"`
	BlockedReason   string `json:"blockedReason"`
	CorsErrorStatus struct {
		CorsError string `json:"corsError"`
	} `json:"corsErrorStatus"`
}

type requestFacts struct {
	URL             string         `json:"url"`
	Method          string         `json:"method"`
	Headers         jsontext.Value `json:"headers"`
	HasPostData     bool           `json:"hasPostData"`
	PostDataEntries []struct {
		Bytes []byte `json:"bytes"`
	} `json:"postDataEntries"`
}

// body returns the request's body, unless it is too large to have come with the event, or has a file in it.
func (r requestFacts) body() (body []byte, whole bool) {
	for _, part := range r.PostDataEntries {
		if part.Bytes == nil {
			return nil, false
		}
		body = append(body, part.Bytes...)
	}
	return body, !r.HasPostData || len(r.PostDataEntries) > 0
}

type responseFacts struct {
	Status            int            `json:"status"`
	StatusText        string         `json:"statusText"`
	Headers           jsontext.Value `json:"headers"`
	RequestHeaders    jsontext.Value `json:"requestHeaders"`
	MimeType          string         `json:"mimeType"`
	Charset           string         `json:"charset"`
	Protocol          string         `json:"protocol"`
	RemoteIPAddress   string         `json:"remoteIPAddress"`
	FromDiskCache     bool           `json:"fromDiskCache"`
	FromServiceWorker bool           `json:"fromServiceWorker"`
	EncodedDataLength float64        `json:"encodedDataLength"`
	Timing            jsontext.Value `json:"timing"`
}

type codePlace struct {
	URL        string  `json:"url"`
	LineNumber float64 `json:"lineNumber"`
}

type initiator struct {
	codePlace
	Stack struct {
		CallFrames []codePlace `json:"callFrames"`
	} `json:"stack"`
}

func (i initiator) String() string {
	for _, at := range append(i.Stack.CallFrames, i.codePlace) {
		if at.URL != "" {
			return fmt.Sprintf("%s:%d", shortURL(at.URL), int(at.LineNumber)+1)
		}
	}
	return ""
}

func shortURL(url string) string {
	if strings.HasPrefix(url, "data:") {
		return protocol.Clip(url, maxDataURL)
	}
	return protocol.Clip(url, maxURL)
}

// on runs fn for each such event with the log locked, and then holds the log to its limits.
func on[E any](l *Log, s *cdp.Session, method string, fn func(*E)) {
	cdp.On(s, proto.Event[E]{Method: method}, func(e *E) {
		l.mu.Lock()
		defer l.mu.Unlock()
		fn(e)
		l.records.Trim(ring.Limit{Items: keptRequests, Bytes: requestBytes}, func(r *record) {
			if r.RedirectedTo == 0 && l.chains[r.chain.id] == r.chain {
				delete(l.chains, r.chain.id)
			}
		})
	})
}

func (l *Log) listen(s *cdp.Session) {
	onRecord := func(method string, fn func(*record, *event)) {
		on(l, s, method, func(e *event) {
			if r := l.latest(e.RequestID); r != nil {
				r.session = s
				fn(r, e)
			}
		})
	}
	on(l, s, network.RequestWillBeSent.Method, func(e *event) { l.onRequest(s, e) })
	onRecord(network.RequestServedFromCache.Method, func(r *record, _ *event) { r.From = "cache" })
	onRecord(network.ResponseReceived.Method, func(r *record, e *event) {
		r.Type = cmp.Or(strings.ToLower(e.Type), r.Type)
		l.respond(r, e.Response)
	})
	onRecord(network.DataReceived.Method, func(r *record, e *event) { r.size += e.DataLength })
	onRecord(network.LoadingFinished.Method, func(r *record, e *event) {
		r.Bytes = int64(e.EncodedDataLength)
		l.end(r, e.Timestamp)
	})
	onRecord(network.LoadingFailed.Method, l.onFailure)
	on(l, s, network.RequestWillBeSentExtraInfo.Method, func(e *extraInfo) {
		c := l.chainWith(e)
		c.sent = append(c.sent, *e)
	})
	on(l, s, network.ResponseReceivedExtraInfo.Method, func(e *extraInfo) {
		c := l.chainWith(e)
		c.received = append(c.received, *e)
	})
	on(l, s, page.FrameNavigated.Method, func(e *page.EventFrameNavigated) { l.onNavigated(e.Frame) })

	on(l, s, network.WebSocketCreated.Method, func(e *event) {
		e.Type, e.Request = "websocket", requestFacts{URL: e.URL, Method: "GET"}
		l.onRequest(s, e)
	})
	onRecord(network.WebSocketWillSendHandshakeRequest.Method, func(r *record, e *event) {
		r.request.Headers, r.started, r.wallTime = e.Request.Headers, e.Timestamp, e.WallTime
		l.records.Grow(r.ID, len(e.Request.Headers))
	})
	onRecord(network.WebSocketHandshakeResponseReceived.Method, func(r *record, e *event) { l.respond(r, e.Response) })
	onRecord(network.WebSocketFrameError.Method, func(r *record, e *event) { r.Failure = cmp.Or(e.ErrorMessage, "the connection failed") })
	onRecord(network.WebSocketClosed.Method, func(r *record, e *event) { l.end(r, e.Timestamp) })
	l.listenToMessages(s)
}

func (l *Log) latest(id network.RequestID) *record {
	if c := l.chains[id]; c != nil && len(c.hops) > 0 {
		return c.hops[len(c.hops)-1]
	}
	return nil
}

func (l *Log) chain(id network.RequestID) *chain {
	if l.chains == nil {
		l.chains = map[network.RequestID]*chain{}
	}
	if l.chains[id] == nil {
		l.chains[id] = &chain{id: id}
	}
	return l.chains[id]
}

// chainWith returns the chain that is about to keep e, and counts the size of e.
func (l *Log) chainWith(e *extraInfo) *chain {
	c := l.chain(e.RequestID)
	if r := l.latest(e.RequestID); r != nil {
		l.records.Grow(r.ID, len(e.Headers))
		return c
	}
	l.early.Add(c, len(e.Headers))
	l.early.Trim(ring.Limit{Items: keptEarly, Bytes: requestBytes / 8}, func(c *chain) {
		if len(c.hops) == 0 {
			delete(l.chains, c.id)
		}
	})
	return c
}

func (l *Log) onRequest(s *cdp.Session, e *event) {
	before := l.latest(e.RequestID)
	if before != nil && e.RedirectResponse == nil && before.request.URL == e.Request.URL {
		if before.Pending {
			return // a second session's word on the same request
		}
		before = nil
		delete(l.chains, e.RequestID)
	}
	c := l.chain(e.RequestID)
	e.Request.URL = shortURL(e.Request.URL)
	r := &record{
		NetworkEntry: NetworkEntry{Method: e.Request.Method, URL: e.Request.URL, Type: cmp.Or(strings.ToLower(e.Type), "other"), Pending: true},
		chain:        c, session: s, frame: e.FrameID, loader: e.LoaderID,
		request: e.Request, initiator: e.Initiator.String(), wallTime: e.WallTime, started: e.Timestamp,
	}
	size := recordOverhead + len(r.URL) + len(r.request.Headers) + len(r.initiator)
	for _, part := range r.request.PostDataEntries {
		size += len(part.Bytes)
	}
	if before == nil {
		for _, extra := range append(c.sent[:len(c.sent):len(c.sent)], c.received...) {
			size += len(extra.Headers)
		}
	}
	r.ID = l.records.Add(r, size)
	c.hops = append(c.hops, r)
	if before == nil {
		return
	}
	before.RedirectedTo, before.withoutExtra = r.ID, !e.RedirectHasExtraInfo
	if e.RedirectResponse != nil {
		l.respond(before, *e.RedirectResponse)
	}
	l.end(before, e.Timestamp)
}

func (l *Log) respond(r *record, response responseFacts) {
	r.response, r.Status, r.MimeType, r.Bytes = response, response.Status, response.MimeType, max(0, int64(response.EncodedDataLength))
	switch {
	case r.chain.routed:
		r.From, r.chain.routed = "route", false
	case response.FromServiceWorker:
		r.From = "serviceworker"
	case response.FromDiskCache:
		r.From = "cache"
	}
	l.records.Grow(r.ID, len(response.Headers)+len(response.RequestHeaders)+len(response.Timing))
}

func (l *Log) onFailure(r *record, e *event) {
	// Chrome calls a response with no body to read "aborted", though all of it came.
	if e.ErrorText != "net::ERR_ABORTED" || !r.bodiless() {
		r.Failure = cmp.Or(e.ErrorText, "blocked")
	}
	if e.CorsErrorStatus.CorsError != "" {
		r.Failure += " (CORS: " + e.CorsErrorStatus.CorsError + ")"
	} else if e.BlockedReason != "" && e.BlockedReason != "inspector" {
		r.Failure += " (" + e.BlockedReason + ")"
	}
	l.end(r, e.Timestamp)
}

func (r *record) bodiless() bool {
	return r.Status == 204 || r.Status == 205 || r.RedirectedTo != 0 || r.Status != 0 && (r.Method == http.MethodHead || r.Type == "preflight")
}

// onNavigated ends the requests of the document that a frame has left. Chrome says no more of them.
func (l *Log) onNavigated(frame *proto.Frame) {
	if frame == nil {
		return
	}
	for r := range l.records.After(0) {
		inFrame := r.frame == string(frame.ID) || frame.ParentID == ""
		if r.Pending && inFrame && r.loader != string(frame.LoaderID) && (r.loader != "" || r.Type == "websocket") {
			if r.Type != "websocket" && r.Type != "eventsource" {
				r.Failure = pageLeft
			}
			l.end(r, r.started)
		}
	}
}

const pageLeft = "the page was left before it ended"

func (l *Log) end(r *record, at float64) {
	if r.Failure == pageLeft && at > r.started {
		r.Failure = "" // it outlived its page
	}
	r.Pending, r.ended = false, at
	if r.started > 0 {
		r.DurationMs = milliseconds(1000 * (at - r.started))
	}
	if l.ends != nil {
		close(l.ends)
		l.ends = nil
	}
}

// milliseconds rounds to a tenth, and takes what is below zero for none.
func milliseconds(ms float64) float64 { return max(0, math.Round(ms*10)/10) }
