// Package recon finds the JSON endpoints behind a page, from the requests that it has made.
//
// It sends none of its own. Of the bodies it shows the shape, and only such values as the page shows
// too; the code that it writes takes tokens from the network log, so that none is printed or saved.
package recon

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/network"
)

const (
	// maxBodies is how many of the latest responses are read, and maxPerAddress how many of one address.
	maxBodies     = 300
	maxPerAddress = 20
	// maxPrinted is how many endpoints print in full.
	maxPrinted = 8
)

// Endpoint is the calls that differ only in their query, their body, or an id in their path.
type Endpoint struct {
	Method    string   `json:"method"`
	URL       string   `json:"url" doc:"of the call that supplied the most text, or else the latest"`
	Operation string   `json:"operation,omitzero" doc:"GraphQL's operationName"`
	Status    int      `json:"status"`
	Request   int      `json:"request" doc:"that call's id, for Tab.network.detail"`
	Shape     string   `json:"shape" doc:"of the response, as a TypeScript type"`
	Supplies  []Supply `json:"supplies" doc:"the fields whose values the page shows"`
	Code      string   `json:"code" doc:"a cell that makes the call again from the page in tab, with its login"`

	shown int
}

// Options narrow a discovery.
type Options struct {
	Filter schema.Pattern `json:"filter,omitzero" doc:"a substring or RegExp of the URL"`
}

// Endpoints has those that supply the most text first.
type Endpoints []Endpoint

// Discover describes what the tab's present document has fetched.
func Discover(ctx context.Context, t *tabs.Tab, o Options, privacy network.Privacy) (Endpoints, error) {
	if _, err := t.Settle(ctx); err != nil {
		return nil, err
	}
	reading, err := t.Read(ctx, tabs.ReadOptions{Format: "text"})
	if err != nil {
		return nil, err
	}
	log := network.Of(t)
	requests, err := log.List(network.ListOptions{Filter: o.Filter, Type: []string{"fetch", "xhr"}, Cursor: log.DocumentCursor(t.ID())})
	if err != nil {
		return nil, err
	}
	page, found := newPageText(reading.Text), Endpoints{}
	index, read := map[string]int{}, map[string]int{}
	bodies := 0
	for _, entry := range slices.Backward(requests.Entries) {
		address := entry.Method + " " + pathPattern(entry.URL)
		if entry.Pending || entry.Failure != "" || entry.RedirectedTo != 0 || read[address] == maxPerAddress || bodies == maxBodies {
			continue
		}
		read[address], bodies = read[address]+1, bodies+1
		detail, err := network.Detail(ctx, t, entry.ID, 0, privacy)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err != nil {
			continue // it has left the log meanwhile
		}
		endpoint, isJSON := describe(detail, page, reading.URL)
		switch at, known := index[address+endpoint.Operation]; {
		case !isJSON:
		case !known:
			index[address+endpoint.Operation], found = len(found), append(found, endpoint)
		case endpoint.shown > found[at].shown:
			found[at] = endpoint
		}
	}
	slices.SortFunc(found, func(a, b Endpoint) int { return cmp.Or(b.shown-a.shown, a.Request-b.Request) })
	return found, nil
}

func describe(d network.RequestDetail, page pageText, pageURL string) (Endpoint, bool) {
	if d.Body == nil || d.Encoding != "" {
		return Endpoint{}, false
	}
	root := &shape{}
	if root.read(*d.Body, page) != nil {
		return Endpoint{}, false
	}
	endpoint := Endpoint{
		Method: d.Method, URL: withoutCredentials(d.URL), Status: d.Status, Request: d.ID,
		Shape: root.String(), Supplies: root.supplies("", nil), Code: code(d, pageURL),
	}
	for _, supply := range endpoint.Supplies {
		endpoint.shown += supply.Count
	}
	var graphQL struct {
		Name string `json:"operationName"`
	}
	if address, err := url.Parse(d.URL); err == nil {
		graphQL.Name = address.Query().Get("operationName")
	}
	if d.RequestBody != nil {
		_ = json.Unmarshal([]byte(*d.RequestBody), &graphQL) // most bodies are something else
	}
	endpoint.Operation = graphQL.Name
	return endpoint, true
}

// pathPattern is a URL without its query, and without the ids in its path.
func pathPattern(address string) string {
	address, _, _ = strings.Cut(address, "?")
	segments := strings.Split(address, "/")
	for i, segment := range segments {
		if i > 2 && looksLikeID(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

func looksLikeID(word string) bool {
	return word != "" && strings.Trim(word, "0123456789") == "" || len(word) >= 12 && strings.Trim(word, "0123456789abcdefABCDEF-") == ""
}

// Printed implements api.Printer.
func (all Endpoints) Printed() string {
	if len(all) == 0 {
		return "This page has fetched no JSON since it loaded. Use it (search, go to the next page) and try again, or else take its content with tab.read() or tab.table()."
	}
	var text strings.Builder
	for i, e := range all {
		fmt.Fprintf(&text, "[%d] %.20s %.300s → %d", i, e.Method, e.URL, e.Status)
		if e.Operation != "" {
			fmt.Fprintf(&text, " %s", observe.Quote(fmt.Sprintf("%.100s", e.Operation)))
		}
		text.WriteString("\n")
		if i >= maxPrinted {
			continue
		}
		fmt.Fprintf(&text, "  shape: %s\n", e.Shape)
		for _, supply := range e.Supplies[:min(len(e.Supplies), maxPrinted)] {
			var texts []string
			for _, shown := range supply.Text {
				texts = append(texts, observe.Quote(shown))
			}
			if more := supply.Count - len(texts); more > 0 {
				texts = append(texts, fmt.Sprintf("and %d more", more))
			}
			fmt.Fprintf(&text, "  supplies %s: %s\n", supply.Path, strings.Join(texts, ", "))
		}
		fmt.Fprintf(&text, "  code: %s\n", strings.ReplaceAll(e.Code, "\n", "\n    "))
	}
	return observe.Sanitize(text.String())
}
