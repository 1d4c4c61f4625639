package network

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	eventStream = "text/event-stream"
	evicted     = "evicted: Chrome no longer has it, as later bodies took its room or its frame has gone"
)

// RequestDetail is all that is known of one request.
type RequestDetail struct {
	NetworkEntry
	StatusText      string          `json:"statusText,omitzero"`
	Protocol        string          `json:"protocol,omitzero"`
	RemoteAddress   string          `json:"remoteAddress,omitzero"`
	Initiator       string          `json:"initiator,omitzero" doc:"URL:line of the code that asked"`
	Time            float64         `json:"time" doc:"when it began, in milliseconds since 1970"`
	Timing          *Timing         `json:"timing,omitzero"`
	Redirects       []NetworkEntry  `json:"redirects,omitzero" doc:"the requests that led to this one"`
	RequestHeaders  Headers         `json:"requestHeaders"`
	ResponseHeaders Headers         `json:"responseHeaders"`
	RequestBody     *string         `json:"requestBody,omitzero"`
	RequestEncoding string          `json:"requestEncoding,omitzero" enum:"base64" doc:"set when requestBody is binary"`
	RequestMissing  string          `json:"requestBodyMissing,omitzero" doc:"why a body that was sent cannot be shown"`
	Body            *string         `json:"body,omitzero"`
	Encoding        string          `json:"encoding,omitzero" enum:"base64" doc:"set when body is binary"`
	BodyMissing     string          `json:"bodyMissing,omitzero" doc:"why there is no body: it was evicted, or the request failed or has not ended"`
	Messages        []StreamMessage `json:"messages,omitzero" doc:"of a WebSocket or an event stream"`
	DroppedMessages int             `json:"droppedMessages,omitzero"`

	requestSize, bodySize int
}

// Timing is the phases of a request, in milliseconds.
type Timing struct {
	Blocked float64 `json:"blocked" doc:"queued or stalled in the browser"`
	DNS     float64 `json:"dns"`
	Connect float64 `json:"connect" doc:"with tls"`
	TLS     float64 `json:"tls"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait" doc:"for the server's headers"`
	Receive float64 `json:"receive"`
}

// Detail describes the request with this id. It waits up to patience for one that has not ended,
// unless that is a stream.
func Detail(ctx context.Context, t *tabs.Tab, id int, patience time.Duration, privacy Privacy) (RequestDetail, error) {
	l := Of(t)
	r, err := l.settled(ctx, id, patience)
	if err != nil {
		return RequestDetail{}, err
	}
	d := l.describe(r, privacy)
	return d, d.addBodies(ctx, t, l.copyOf(r), privacy)
}

func (l *Log) settled(ctx context.Context, id int, patience time.Duration) (*record, error) {
	for expired := time.After(patience); ; {
		l.mu.Lock()
		r, kept := l.records.Get(id)
		last, waits := l.records.Last(), kept && r.Pending && !r.isStream()
		if waits && l.ends == nil {
			l.ends = make(chan struct{})
		}
		ends := l.ends
		l.mu.Unlock()
		switch {
		case !kept && id > 0 && id <= last:
			return nil, protocol.Errorf(protocol.CodeNotFound, "request %d has been evicted from the log, which keeps the latest %d", id, keptRequests).
				WithHint("ask for a detail soon after its request")
		case !kept:
			return nil, protocol.Errorf(protocol.CodeNotFound, "this tab has made no request %d", id).WithHint("pass an entry of tab.network.list()")
		case !waits:
			return r, nil
		}
		select {
		case <-ends:
		case <-expired:
			return r, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (r *record) isStream() bool { return r.Type == "websocket" || r.MimeType == eventStream }

func (l *Log) copyOf(r *record) record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return *r
}

// describe gives all but the bodies.
func (l *Log) describe(r *record, privacy Privacy) RequestDetail {
	l.mu.Lock()
	d := RequestDetail{
		NetworkEntry: r.NetworkEntry, StatusText: r.response.StatusText, Protocol: r.response.Protocol, Initiator: r.initiator,
		RemoteAddress: strings.Trim(r.response.RemoteIPAddress, "[]"), Time: milliseconds(1000 * r.wallTime), Timing: r.timing(), Messages: l.messagesOf(r),
	}
	d.DroppedMessages = r.messages - len(d.Messages)
	var position int
	for _, hop := range r.chain.hops[:slices.Index(r.chain.hops, r)] {
		d.Redirects = append(d.Redirects, hop.NetworkEntry)
		if !hop.withoutExtra {
			position++
		}
	}
	sent, received := r.extra(r.chain.sent, position), r.extra(r.chain.received, position)
	if received.StatusCode == http.StatusNotModified { // its headers only update those that the page got from the cache
		d.From, received.Headers = "cache", nil
	}
	d.Status = cmp.Or(d.Status, received.StatusCode) // the page gets no response that CORS forbids
	d.RequestHeaders = parseHeaders(sent.Headers, r.response.RequestHeaders, r.request.Headers)
	d.ResponseHeaders = parseHeaders(received.Headers, r.response.Headers)
	l.mu.Unlock()

	d.URL, d.Initiator = privacy.URL(d.URL), privacy.URL(d.Initiator)
	privacy.Entries(d.Redirects)
	d.RequestHeaders, d.ResponseHeaders = privacy.headers(d.RequestHeaders), privacy.headers(d.ResponseHeaders)
	for i, m := range d.Messages {
		if data, err := base64.StdEncoding.DecodeString(m.Data); m.Encoding != "" && err == nil {
			d.Messages[i].Data = privacy.base64(data)
		}
	}
	return d
}

// extra returns the hop's own of a chain's extra events. The last hop has more than one if a server
// asked for a login and the request was sent again.
func (r *record) extra(all []extraInfo, position int) extraInfo {
	switch {
	case r.withoutExtra || position >= len(all):
		return extraInfo{}
	case r.RedirectedTo == 0 && !r.Pending:
		return all[len(all)-1]
	}
	return all[position]
}

func (r *record) timing() *Timing {
	var t network.ResourceTiming
	if cdp.Unmarshal(r.response.Timing, &t) != nil || t.RequestTime < r.started-1 { // the memory cache repeats an old one
		return nil
	}
	timing := &Timing{
		DNS: milliseconds(t.DNSEnd - t.DNSStart), Connect: milliseconds(t.ConnectEnd - t.ConnectStart), TLS: milliseconds(t.SslEnd - t.SslStart),
		Send: milliseconds(t.SendEnd - t.SendStart), Wait: milliseconds(t.ReceiveHeadersEnd - max(0, t.SendEnd)),
		Receive: milliseconds(1000*(r.ended-t.RequestTime) - t.ReceiveHeadersEnd),
	}
	timing.Blocked = milliseconds(1000*(t.RequestTime-r.started) + max(0, t.SendStart) - timing.DNS - timing.Connect)
	return timing
}

func (d *RequestDetail) addBodies(ctx context.Context, t *tabs.Tab, r record, privacy Privacy) (err error) {
	if r.request.HasPostData {
		body, whole := r.request.body()
		if !whole {
			if body, d.RequestMissing, err = r.ask(ctx, t, network.CommandGetRequestPostData); err != nil {
				return err
			}
		}
		if d.RequestMissing == "" {
			d.RequestBody, d.RequestEncoding = privacy.body(privacy.requestBody(body))
			d.requestSize = len(body)
		}
	}
	var body []byte
	switch {
	case r.Type == "websocket" || r.Type == "eventsource" && r.Status == 200:
		return nil
	case r.RedirectedTo != 0:
		d.BodyMissing = fmt.Sprintf("it is a redirect, to request %d", r.RedirectedTo)
	case r.bodiless():
	case max(r.Bytes, int64(r.size)) > tabs.MaxBody:
		d.BodyMissing = fmt.Sprintf("evicted: it is larger than the %d MiB that are kept of a body", tabs.MaxBody>>20)
	case r.Pending && r.isStream():
		body, d.BodyMissing, err = r.ask(ctx, t, network.CommandStreamResourceContent)
	case r.Pending && r.Status != 0:
		d.BodyMissing = "the body has not ended: the server is still sending it, or the page has not read it"
	case r.Pending:
		d.BodyMissing = "the request has not ended"
	case r.Failure != "":
		d.BodyMissing = "the request failed: " + r.Failure
	default:
		body, d.BodyMissing, err = r.ask(ctx, t, network.CommandGetResponseBody)
		if len(body) == 0 && r.size > 0 { // Chrome's answer for what a page read as a blob
			d.BodyMissing = evicted
		}
	}
	if err != nil || d.BodyMissing != "" {
		return err
	}
	d.bodySize = len(body)
	if charset, unknown := htmlindex.Get(r.response.Charset); unknown == nil && !utf8.Valid(body) {
		body, _ = charset.NewDecoder().Bytes(body) // what it cannot read becomes U+FFFD
	}
	d.Body, d.Encoding = privacy.body(body)
	if r.MimeType == eventStream {
		d.Messages = parseEventStream(string(body))
	}
	return nil
}

// ask gets a body from Chrome, or the reason why it no longer has it.
func (r *record) ask(ctx context.Context, t *tabs.Tab, method string) (body []byte, missing string, err error) {
	var reply struct {
		Body         string `json:"body"`
		PostData     string `json:"postData"`
		BufferedData []byte `json:"bufferedData"`
		Base64       bool   `json:"base64Encoded"`
	}
	err = t.Call(ctx, r.session, method, network.GetResponseBodyParams{RequestID: r.chain.id}, &reply)
	if _, refused := errors.AsType[*cdp.Error](err); refused || errors.Is(err, tabs.ErrDocumentGone) {
		return nil, evicted, nil
	}
	if protocol.HasCode(err, protocol.CodeTabCrashed) { // the rest of the detail may tell why
		return nil, err.Error(), nil
	}
	switch text := reply.Body + reply.PostData; {
	case reply.BufferedData != nil:
		body = reply.BufferedData
	case reply.Base64:
		body, err = base64.StdEncoding.DecodeString(text)
	default:
		body = []byte(text)
	}
	return body, "", err
}

func (p Privacy) body(data []byte) (text *string, encoding string) {
	if utf8.Valid(data) {
		return new(string(data)), ""
	}
	return new(p.base64(data)), "base64"
}

func (p Privacy) base64(data []byte) string {
	return base64.StdEncoding.EncodeToString([]byte(p.Secrets.Text(string(data))))
}
