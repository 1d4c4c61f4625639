package network

import (
	"cmp"
	"maps"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

// maxReply keeps a reply, in base64, within what Chrome takes in one command.
const maxReply = 64 << 20

// RouteReply says what becomes of a request: it is answered, or else aborted or changed.
type RouteReply struct {
	Status      uint           `json:"status,omitzero" doc:"default 200"`
	Headers     GivenHeaders   `json:"headers,omitzero"`
	ContentType string         `json:"contentType,omitzero" doc:"default: by the body, or by the URL's extension"`
	Body        body           `json:"body,omitzero" doc:"text, bytes, or data to send as JSON"`
	JSON        schema.JSON    `json:"json,omitzero" doc:"the body, as JSON"`
	Path        schema.Path    `json:"path,omitzero" doc:"a file to send as the body"`
	Abort       abortReason    `json:"abort,omitzero" doc:"fails the request: true, or a reason such as timedout or connectionrefused"`
	Request     *RequestChange `json:"request,omitzero" doc:"sends the request to its server with these changes"`
	DelayMs     *tabs.Millis   `json:"delayMs,omitzero" doc:"waits first; alone, it delays the request to its server"`
}

// RequestChange is what a route changes of a request. The page is not told.
type RequestChange struct {
	URL     string       `json:"url,omitzero"`
	Method  string       `json:"method,omitzero"`
	Headers GivenHeaders `json:"headers,omitzero" doc:"added to the request's own; null removes one"`
	Body    body         `json:"body,omitzero"`
}

// urlFrom returns where a request for base is to go instead, or "".
func (c RequestChange) urlFrom(base string) string {
	if u, err := tabs.ResolveURL(c.URL, base); err == nil && tabs.Origin(u.Href(true)) != "" {
		return u.Href(true)
	}
	return ""
}

// Blocked is the reply of a blocked request.
func Blocked() *RouteReply { return &RouteReply{Abort: "BlockedByClient"} }

// DecodeReply reads a RouteReply or the word "abort", and refuses one that contradicts itself.
func DecodeReply(v schema.Value) (*RouteReply, error) {
	if string(v.Raw) == `"abort"` {
		return &RouteReply{Abort: "Failed"}, nil
	}
	r := &RouteReply{}
	if err := v.Into(r); err != nil {
		return nil, err
	}
	hasBody := count(r.Body.data != nil, r.JSON != nil, r.Path != "")
	answers := hasBody > 0 || r.Status != 0 || r.Headers != nil || r.ContentType != ""
	switch {
	case hasBody > 1:
		return nil, v.Invalid("has more than one of body, json and path")
	case count(answers, r.Abort != "", r.Request != nil) > 1:
		return nil, v.Invalid("must be only one of a response, {abort} and {request}")
	case r.Status != 0 && (r.Status < 200 || r.Status > 599):
		return nil, v.Invalid("has the status %d, which is not between 200 and 599", r.Status)
	case r.Request != nil && r.Request.URL != "" && r.Request.urlFrom("https://host/") == "":
		return nil, v.Invalid("must send the request to an http or https URL, or to a /path, not to %.200q", r.Request.URL)
	case !answers && r.Abort == "" && r.Request == nil && (r.DelayMs != nil || v.Member("abort").IsBoolean()):
		r.Request = &RequestChange{} // {delayMs} and {abort: false} ask for no empty response
	case r.JSON != nil:
		r.Body = body{r.JSON, "application/json"}
	case r.Path != "":
		if info, err := os.Stat(string(r.Path)); err == nil && info.Size() > maxReply {
			return nil, tooLarge()
		}
		data, err := os.ReadFile(string(r.Path))
		if err != nil {
			return nil, v.Invalid("names a file that cannot be read: %v", err)
		}
		r.Body = body{data, mime.TypeByExtension(filepath.Ext(string(r.Path)))}
	}
	if len(r.Body.data) > maxReply {
		return nil, tooLarge()
	}
	return r, nil
}

func tooLarge() error {
	return protocol.Errorf(protocol.CodeTooLarge, "a route's body can be at most %d MiB", maxReply>>20).WithHint("send the request to a server instead, with {request: {url}}")
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// fulfil lets a page of another origin read the reply, unless its headers say otherwise.
func (r *RouteReply) fulfil(id fetch.RequestID, origin, url string) fetch.FulfillRequestParams {
	address, _, _ := strings.Cut(url, "?")
	headers := Headers{"content-type": cmp.Or(r.ContentType, r.Body.kind, mime.TypeByExtension(path.Ext(address)), sniff(r.Body.data))}
	if origin != "" {
		headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = origin, "true"
	}
	maps.Copy(headers, r.Headers.values())
	status := int(cmp.Or(r.Status, http.StatusOK))
	return fetch.FulfillRequestParams{
		RequestID: id, ResponseCode: int64(status), ResponsePhrase: cmp.Or(http.StatusText(status), "Unknown"),
		ResponseHeaders: headerEntries(headers), Body: r.Body.data,
	}
}

func sniff(data []byte) string {
	if kind := jsontext.Value(data).Kind(); (kind == '{' || kind == '[') && jsontext.Value(data).IsValid() {
		return "application/json"
	}
	return http.DetectContentType(data)
}

// preflightReply allows what a CORS preflight asks, so that the route gets the request itself.
// It returns nil for any other request.
func preflightReply(method string, request Headers) *RouteReply {
	wanted := request["access-control-request-method"]
	if method != http.MethodOptions || wanted == "" {
		return nil
	}
	return &RouteReply{Status: http.StatusNoContent, Headers: GivenHeaders{
		"access-control-allow-methods": {Value: wanted},
		"access-control-allow-headers": {Value: request["access-control-request-headers"]},
	}}
}

func headerEntries(headers Headers) (entries []*fetch.HeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

// GivenHeaders are headers that a cell wrote, with their names in lower case. Null is nil.
type GivenHeaders map[string]*schema.Text

// Forms implements schema.Custom.
func (*GivenHeaders) Forms() []any { return []any{map[string]schema.Text{}} }

// Decode implements schema.Custom.
func (h *GivenHeaders) Decode(v schema.Value) error {
	var given map[string]schema.Value
	if err := v.Into(&given); err != nil {
		return err
	}
	*h = GivenHeaders{}
	for name, value := range given {
		if !httpguts.ValidHeaderFieldName(name) {
			return v.Invalid("has %q, which cannot name a header", name)
		}
		var text *schema.Text
		if !value.IsNullish() {
			if err := value.Into(&text); err != nil {
				return err
			}
			if !httpguts.ValidHeaderFieldValue(text.Value) {
				return value.Invalid("has a line break or control character, which a header cannot carry")
			}
		}
		(*h)[strings.ToLower(name)] = text
	}
	return nil
}

func (h GivenHeaders) values() Headers {
	headers := Headers{}
	for name, text := range h {
		if text != nil {
			headers[name] = text.Value
		}
	}
	return headers
}

// body is text, bytes, or data that goes as JSON.
type body struct {
	data []byte
	kind string
}

func (*body) Forms() []any { return []any{"", []byte{}, map[string]any{}, []any{}} }

func (b *body) Decode(v schema.Value) error {
	switch {
	case v.IsString():
		var text string
		err := v.Into(&text)
		b.data = append([]byte{}, text...)
		return err
	case v.IsObject() || v.IsArray():
		b.kind = "application/json"
		return v.Into((*schema.JSON)(&b.data))
	case v.Tag() == protocol.TagBytes:
		return v.Into(&b.data)
	}
	return v.Expected("a string, binary data, or an object")
}

// abortReason is one of Chrome's names for a network error.
type abortReason string

func (*abortReason) Forms() []any { return []any{true, ""} }

func (a *abortReason) Decode(v schema.Value) error {
	if v.IsBoolean() {
		if string(v.Raw) == "true" {
			*a = "Failed"
		}
		return nil
	}
	var given string
	if err := v.Into(&given); err != nil {
		return err
	}
	const reasons = "Failed Aborted TimedOut AccessDenied ConnectionClosed ConnectionReset ConnectionRefused ConnectionAborted " +
		"ConnectionFailed NameNotResolved InternetDisconnected AddressUnreachable BlockedByClient BlockedByResponse"
	for reason := range strings.FieldsSeq(reasons) {
		if strings.EqualFold(reason, given) {
			*a = abortReason(reason)
			return nil
		}
	}
	return v.Invalid("cannot be %q", given).WithHint("%s", protocol.Suggest(given, strings.Fields(strings.ToLower(reasons))))
}
