package network

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/chromedp/cdproto/har"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// harEntry is har.Entry with a body that is text, and the fields that DevTools adds.
type harEntry struct {
	har.Entry
	Response harResponse  `json:"response"`
	Type     string       `json:"_resourceType"`
	Messages []harMessage `json:"_webSocketMessages,omitzero"`
}

type harResponse struct {
	har.Response
	Content struct {
		Size     int     `json:"size"`
		MimeType string  `json:"mimeType"`
		Text     *string `json:"text,omitzero"`
		Encoding string  `json:"encoding,omitzero"`
		Comment  string  `json:"comment,omitzero"`
	} `json:"content"`
	TransferSize int64  `json:"_transferSize"`
	Error        string `json:"_error,omitzero"`
}

type harMessage struct {
	Type   string  `json:"type"`
	Time   float64 `json:"time"`
	Opcode int     `json:"opcode"`
	Data   string  `json:"data"`
}

// WriteHAR writes the listed requests as HAR 1.2, and returns how many. It holds one body at a time.
func WriteHAR(ctx context.Context, t *tabs.Tab, w io.Writer, list Requests, bodies bool, privacy Privacy) (int, error) {
	l, written := Of(t), 0
	creator := har.Creator{Name: "tabrepl", Version: "unknown"}
	if build, ok := debug.ReadBuildInfo(); ok {
		creator.Version = build.Main.Version
	}
	head, _ := json.Marshal(creator)
	if _, err := fmt.Fprintf(w, `{"log":{"version":"1.2","creator":%s,"entries":[`, head); err != nil {
		return 0, err
	}
	for _, entry := range list.Entries {
		r, err := l.settled(ctx, entry.ID, 0)
		if protocol.HasCode(err, protocol.CodeNotFound) {
			continue // dropped since it was listed
		} else if err != nil {
			return 0, err
		}
		d := l.describe(r, privacy)
		if bodies {
			if err := d.addBodies(ctx, t, l.copyOf(r), privacy); err != nil {
				return 0, err
			}
		}
		text, err := json.Marshal(d.har(), protocol.JSONOptions(), jsontext.WithIndent(" "))
		if err != nil {
			return 0, err
		}
		if _, err := io.WriteString(w, strings.Repeat(",", min(written, 1))+"\n"+string(privacy.Secrets.JSON(text))); err != nil {
			return 0, err
		}
		written++
	}
	_, err := io.WriteString(w, "\n]}}\n")
	return written, err
}

func (d *RequestDetail) har() harEntry {
	t := cmp.Or(d.Timing, &Timing{Wait: d.DurationMs})
	version := strings.ToUpper(d.Protocol)
	e := harEntry{Type: d.Type, Entry: har.Entry{
		StartedDateTime: time.UnixMilli(int64(d.Time)).UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            milliseconds(t.Blocked + t.DNS + t.Connect + t.Send + t.Wait + t.Receive),
		Timings:         &har.Timings{Blocked: &t.Blocked, DNS: &t.DNS, Connect: &t.Connect, Ssl: &t.TLS, Send: t.Send, Wait: t.Wait, Receive: t.Receive},
		Cache:           &har.Cache{},
		ServerIPAddress: d.RemoteAddress,
		Request: &har.Request{
			Method: d.Method, URL: d.URL, HTTPVersion: version, Headers: harHeaders(d.RequestHeaders), QueryString: harQuery(d.URL),
			HeadersSize: -1, BodySize: int64(d.requestSize), Comment: d.RequestMissing,
		},
	}}
	cookies, _ := http.ParseCookie(d.RequestHeaders["cookie"]) // the header itself is kept, whatever is in it
	e.Request.Cookies = harCookies(cookies)
	if d.RequestBody != nil {
		e.Request.PostData = &har.PostData{MimeType: d.RequestHeaders["content-type"], Text: *d.RequestBody, Comment: d.RequestEncoding}
	}

	cookies = (&http.Response{Header: http.Header{"Set-Cookie": strings.Split(d.ResponseHeaders["set-cookie"], "\n")}}).Cookies()
	e.Response = harResponse{TransferSize: d.Bytes, Error: d.Failure, Response: har.Response{
		Status: int64(d.Status), StatusText: d.StatusText, HTTPVersion: version, Headers: harHeaders(d.ResponseHeaders),
		Cookies: harCookies(cookies), RedirectURL: d.ResponseHeaders["location"], HeadersSize: -1, BodySize: -1,
	}}
	content := &e.Response.Content
	content.Size, content.MimeType = d.bodySize, cmp.Or(d.ResponseHeaders["content-type"], d.MimeType, "x-unknown")
	content.Text, content.Encoding, content.Comment = d.Body, d.Encoding, d.BodyMissing
	if d.Type == "websocket" {
		for _, m := range d.Messages {
			e.Messages = append(e.Messages, m.har())
		}
	}
	return e
}

func (m StreamMessage) har() harMessage {
	out := harMessage{Type: "receive", Time: m.Time / 1000, Opcode: textOpcode, Data: m.Data}
	if m.Direction == "sent" {
		out.Type = "send"
	}
	if m.Encoding != "" {
		out.Opcode = binaryOpcode
	}
	return out
}

func harHeaders(headers Headers) (pairs []*har.NameValuePair) {
	for _, entry := range headerEntries(headers) {
		pairs = append(pairs, &har.NameValuePair{Name: entry.Name, Value: entry.Value})
	}
	return pairs
}

func harQuery(address string) (pairs []*har.NameValuePair) {
	unescape := func(text string) string {
		plain, _ := url.QueryUnescape(text)
		return cmp.Or(plain, text)
	}
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, &har.NameValuePair{Name: unescape(name), Value: unescape(value)})
	}
	return pairs
}

func harCookies(cookies []*http.Cookie) (list []*har.Cookie) {
	for _, c := range cookies {
		cookie := &har.Cookie{Name: c.Name, Value: c.Value, Path: c.Path, Domain: c.Domain, HTTPOnly: c.HttpOnly, Secure: c.Secure}
		if !c.Expires.IsZero() {
			cookie.Expires = c.Expires.UTC().Format(time.RFC3339)
		}
		list = append(list, cookie)
	}
	return list
}
