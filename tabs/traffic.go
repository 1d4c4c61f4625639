package tabs

import (
	"maps"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	maxResponses = 1000
	maxStatuses  = 200
	// A request that has been open for longer is a stream or a long poll, which nobody waits for.
	recentRequest = 2 * time.Second
)

// traffic is the little that navigation, settling and expect need to know of the network.
type traffic struct {
	inFlight  map[network.RequestID]request
	statuses  map[proto.LoaderID]int // of the main frame's documents
	responses []response             // since the last action or navigation began
}

type request struct {
	method string
	since  time.Time
}

type response struct {
	URL    string `json:"url"`
	Method string `json:"method"`
	Status int    `json:"status"`
}

// networkEvent has the few fields that we read of Chrome's large Network events.
type networkEvent struct {
	RequestID network.RequestID `json:"requestId"`
	FrameID   proto.FrameID     `json:"frameId"`
	Type      string            `json:"type"`
	ErrorText string            `json:"errorText"`
	Request   response          `json:"request"`
	Response  response          `json:"response"`
}

func (t *Tab) trackTraffic(s *cdp.Session) {
	on := func(method string, fn func(*networkEvent)) {
		handle(t, s, proto.Event[networkEvent]{Method: method}, fn)
	}
	on(network.RequestWillBeSent.Method, t.traffic.onRequest)
	on(network.ResponseReceived.Method, t.onResponse)
	on(network.LoadingFinished.Method, func(e *networkEvent) { delete(t.traffic.inFlight, e.RequestID) })
	on(network.LoadingFailed.Method, func(e *networkEvent) {
		delete(t.traffic.inFlight, e.RequestID)
		aborted := e.ErrorText == errAborted
		t.eachNavigation(e.RequestID, func(n *navigation) { n.failure, n.dropped = e.ErrorText, aborted && !n.committed })
		for _, f := range t.frames {
			// A popup's first navigation starts before we can hear of it.
			if aborted && (f.loading == proto.LoaderID(e.RequestID) || e.Type == "Document" && f == t.main && f.loading == "" && f.url == "about:blank") {
				f.loading, f.gaveUp = "", true
			}
		}
	})
	cdp.Send(s, network.Enable, NetworkBuffers())
}

func (tr *traffic) onRequest(e *networkEvent) {
	if tr.inFlight == nil {
		tr.inFlight = map[network.RequestID]request{}
	}
	if len(tr.inFlight) > maxResponses { // requests of a page that has gone never end
		maps.DeleteFunc(tr.inFlight, func(_ network.RequestID, r request) bool { return time.Since(r.since) > navigationTimeout })
	}
	tr.inFlight[e.RequestID] = request{e.Request.Method, time.Now()}
}

func (t *Tab) onResponse(e *networkEvent) {
	tr := &t.traffic
	e.Response.Method = tr.inFlight[e.RequestID].method
	tr.responses = append(tr.responses[max(0, len(tr.responses)-maxResponses):], e.Response)
	if e.Type != "Document" {
		return
	}
	t.eachNavigation(e.RequestID, func(n *navigation) { n.status = e.Response.Status })
	if e.FrameID == t.main.id {
		if tr.statuses == nil || len(tr.statuses) > maxStatuses {
			tr.statuses = map[proto.LoaderID]int{}
		}
		tr.statuses[proto.LoaderID(e.RequestID)] = e.Response.Status
	}
}

// eachNavigation visits the navigations that a request serves: it has their loader's id.
func (t *Tab) eachNavigation(id network.RequestID, note func(*navigation)) {
	t.eachActivity(func(a *activity) {
		for _, n := range a.navigations {
			if n.loader == proto.LoaderID(id) {
				note(n)
			}
		}
	})
}

// loading reports whether a navigation or a recent request is in flight. It needs t.mu held.
func (t *Tab) loading() bool {
	for _, r := range t.traffic.inFlight {
		if time.Since(r.since) < recentRequest {
			return true
		}
	}
	return t.main.loading != "" || !t.main.reached["DOMContentLoaded"]
}

// forgetResponses starts the span in which expect({response}) looks.
func (t *Tab) forgetResponses() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.traffic.responses = nil
}
