// Package network records a tab's requests, and answers, changes or blocks those that are routed.
//
// The log keeps what Chrome's events say, within a count and a size, and leaves headers as the JSON
// that they came in until somebody asks. Bodies stay in Chrome's own bounded buffer, and are
// fetched by Detail and HAR.
//
// One Chrome request is a chain: each redirect ends one entry of the log and starts the next. Its
// events may come from several sessions, as a frame's or a worker's own document is asked for by
// its parent.
//
// Interception is on only while a tab has routes or credentials, so other tabs pay nothing for it.
package network

import (
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/network"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/internal/ring"
)

const (
	keptRequests = 5000
	requestBytes = 24 << 20
	keptMessages = 10_000
	messageBytes = 8 << 20
	maxMessage   = 256 << 10
	maxURL       = 32 << 10
	maxDataURL   = 200
)

// NetworkEntry is one request, as a row of DevTools' network panel.
type NetworkEntry struct {
	ID           int     `json:"id"`
	Method       string  `json:"method"`
	URL          string  `json:"url"`
	Type         string  `json:"type" doc:"document, script, fetch, xhr, image, websocket, eventsource, ..."`
	Status       int     `json:"status,omitzero"`
	MimeType     string  `json:"mimeType,omitzero"`
	Bytes        int64   `json:"bytes,omitzero" doc:"as transferred, with headers"`
	DurationMs   float64 `json:"durationMs,omitzero"`
	Pending      bool    `json:"pending,omitzero" doc:"it has not ended"`
	Failure      string  `json:"failure,omitzero" doc:"why it did not complete, such as net::ERR_CONNECTION_REFUSED"`
	RedirectedTo int     `json:"redirectedTo,omitzero" doc:"the id of the request that followed"`
	From         string  `json:"from,omitzero" enum:"cache,serviceworker,route" doc:"what answered, if not the server"`
}

// record is an entry and all that Detail needs. Times are Chrome's monotonic seconds.
type record struct {
	NetworkEntry
	chain          *chain
	session        *cdp.Session // the latest to speak of it, which has the body
	frame, loader  string
	request        requestFacts
	response       responseFacts
	initiator      string
	wallTime       float64
	started, ended float64
	// withoutExtra says that Chrome will send no headers from the wire, as for a cached redirect.
	withoutExtra bool
	messages     int
	size         int // of the body so far, decompressed
}

// chain is one request id of Chrome's. The headers that were really sent and received come in
// events of their own, in order, but before or after those of the hop that they belong to.
type chain struct {
	id             network.RequestID
	hops           []*record
	sent, received []extraInfo
	routed         bool
}

type extraInfo struct {
	RequestID  network.RequestID `json:"requestId"`
	Headers    jsontext.Value    `json:"headers"`
	StatusCode int               `json:"statusCode"`
}

// Log is the requests of a tab.
type Log struct {
	mu       sync.Mutex
	records  ring.Ring[*record]
	messages ring.Ring[message]
	chains   map[network.RequestID]*chain
	early    ring.Ring[*chain] // those heard of before their request, which may never come
	ends     chan struct{}     // closed when a request ends; nil while nobody waits
}

// Of returns a tab's log.
func Of(t *tabs.Tab) *Log { return tabs.Part[Log](t) }

// Hook is the tabs.Hook that fills each tab's log, and carries its routes into new frames.
func Hook(t *tabs.Tab, s *cdp.Session, kind string) {
	Of(t).listen(s)
	if kind != "page" && kind != "iframe" {
		cdp.Send(s, network.Enable, tabs.NetworkBuffers())
	}
	rulesOf(t).attach(t, tabs.Attachment{Session: s, Kind: kind})
}

// ListOptions choose among the requests.
type ListOptions struct {
	Filter schema.Pattern      `json:"filter,omitzero" doc:"a substring or RegExp of the URL"`
	Method string              `json:"method,omitzero"`
	Type   schema.List[string] `json:"type,omitzero" enum:"document,stylesheet,image,media,font,script,texttrack,xhr,fetch,prefetch,eventsource,websocket,manifest,signedexchange,ping,cspviolationreport,preflight,fedcm,other"`
	Status schema.List[int]    `json:"status,omitzero"`
	Failed *bool               `json:"failed,omitzero" doc:"true: only those with a failure, or a status of 400 or more"`
	Cursor uint                `json:"cursor,omitzero" doc:"the cursor of an earlier list: gives what came after it"`
	Limit  uint                `json:"limit,omitzero" doc:"default: all"`
}

// Requests is what one listing gives.
type Requests struct {
	Entries []NetworkEntry `json:"entries"`
	Cursor  int            `json:"cursor"`
	Dropped int            `json:"dropped" doc:"how many requests after the given cursor were pushed out of the buffer"`
	HasMore bool           `json:"hasMore,omitzero" doc:"limit cut the list"`
}

// List returns the requests that the options choose, oldest first.
func (l *Log) List(o ListOptions) (Requests, error) {
	matches, err := o.Filter.Matcher()
	if err != nil {
		return Requests{}, err
	}
	// Matching may be slow, and events wait for the lock.
	var all []NetworkEntry
	l.mu.Lock()
	out := Requests{Cursor: l.records.Last(), Dropped: l.records.Dropped(int(o.Cursor))}
	for r := range l.records.After(int(o.Cursor)) {
		all = append(all, r.NetworkEntry)
	}
	l.mu.Unlock()
	for _, e := range all {
		if !o.allows(e) || !matches(e.URL) {
			continue
		}
		if o.Limit > 0 && len(out.Entries) == int(o.Limit) {
			out.Cursor, out.HasMore = out.Entries[o.Limit-1].ID, true
			break
		}
		out.Entries = append(out.Entries, e)
	}
	return out, nil
}

func (o ListOptions) allows(e NetworkEntry) bool {
	return (o.Method == "" || strings.EqualFold(o.Method, e.Method)) &&
		(o.Type == nil || slices.Contains(o.Type, e.Type)) &&
		(o.Status == nil || slices.Contains(o.Status, e.Status)) &&
		(o.Failed == nil || *o.Failed == (e.Failure != "" || e.Status >= 400))
}

// DocumentCursor is the cursor that lists what came after a frame's latest document was asked for.
func (l *Log) DocumentCursor(frame string) (cursor uint) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for r := range l.records.After(0) {
		if r.Type == "document" && r.frame == frame && r.Failure == "" { // a download fails, and leaves the page
			cursor = uint(r.ID)
		}
	}
	return cursor
}
