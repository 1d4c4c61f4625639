package api

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/go-json-experiment/json"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding/charmap"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

const (
	maxRedirects    = 20
	maxResponseBody = 100 << 20
)

// fetchMethods holds the request behind the global fetch, whose classes are in the worker.
func fetchMethods() []method {
	return []method{{Name: "fetch", Params: "request", Hidden: true, AtOnce: true, Verbatim: true, Handler: fetch}}
}

type fetchRequest struct {
	URL      string        `json:"url"`
	Method   string        `json:"method"`
	Redirect string        `json:"redirect" enum:"follow,manual,error"`
	Headers  []fetchHeader `json:"headers"`
	Body     []byte        `json:"body"`
}

// A fetchHeader's name is in lower case.
type fetchHeader struct {
	Name  string      `json:"name"`
	Value schema.Text `json:"value"`
}

type fetchResponse struct {
	URL        string          `json:"url"`
	Status     int             `json:"status"`
	StatusText string          `json:"statusText"`
	Redirected bool            `json:"redirected"`
	Headers    [][]string      `json:"headers"`
	Body       protocol.Tagged `json:"body"`
}

// fetch follows redirects itself: each hop is held to --allow-host, and the rules are the web's, not Go's.
func fetch(ctx context.Context, c *Call, request fetchRequest) (*fetchResponse, error) {
	address, err := whatwg.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	for hops := 0; hops <= maxRedirects; hops++ {
		response, err := request.send(ctx, c, address)
		if err != nil {
			return nil, err
		}
		location := response.Header.Get("Location")
		if location == "" || request.Redirect == "manual" || !slices.Contains([]int{301, 302, 303, 307, 308}, response.StatusCode) {
			return readResponse(response, address, hops > 0)
		}
		response.Body.Close()
		next, err := address.Parse(location)
		if err != nil || request.Redirect == "error" {
			return nil, fmt.Errorf("unexpected redirect to %q", location)
		}
		request.follow(response.StatusCode, next.Scheme() != address.Scheme() || next.Host() != address.Host())
		address = next
	}
	return nil, fmt.Errorf("more than %d redirects", maxRedirects)
}

// follow changes the request for its next hop. Credentials and secrets stay with their origin.
func (r *fetchRequest) follow(status int, otherOrigin bool) {
	dropBody := status == http.StatusSeeOther && r.Method != http.MethodHead || status < http.StatusSeeOther && r.Method == http.MethodPost
	if dropBody {
		r.Method, r.Body = http.MethodGet, nil
	}
	r.Headers = slices.DeleteFunc(r.Headers, func(h fetchHeader) bool {
		private := h.Value.Secret != "" || h.Name == "cookie" || strings.HasSuffix(h.Name, "authorization")
		return otherOrigin && private || dropBody && strings.HasPrefix(h.Name, "content-")
	})
}

func (r *fetchRequest) send(ctx context.Context, c *Call, address *whatwg.Url) (*http.Response, error) {
	if address.Scheme() != "http" && address.Scheme() != "https" {
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "the scheme %s is not supported", address.Protocol()).
			WithHint("fetch takes http, https and data URLs; read files with node:fs")
	}
	if err := c.Session.Hosts().Check(address.Href(true)); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, address.Scheme()+"://"+address.Host(), bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.URL.RawPath, request.URL.RawQuery = address.Pathname(), address.Query()
	if request.URL.Path, _ = url.PathUnescape(address.Pathname()); request.URL.EscapedPath() != address.Pathname() {
		request.URL.Opaque = address.Pathname() // Go would escape it further, or refuse it
	}
	request.Header = r.header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		c.Cell.Did(fmt.Sprintf("fetch %s %s", r.Method, address.Href(true)))
	}
	response, err := transports()[isOn(c.Session.Settings().IgnoreHTTPSErrors)].RoundTrip(request)
	return response, networkError(err)
}

func (r *fetchRequest) header() http.Header {
	header := http.Header{"Accept": {"*/*"}, "Accept-Language": {"*"}, "User-Agent": {"tabrepl"}}
	for _, h := range r.Headers {
		value := h.Value.Value
		if h.Value.Secret == "" {
			value, _ = charmap.ISO8859_1.NewEncoder().String(value) // Headers lets nothing else in
		}
		header.Set(h.Name, value)
	}
	// Headers copied from a browser ask for codings that we cannot undo.
	if header.Get("Accept-Encoding") != "identity" && header.Get("Range") == "" {
		header.Set("Accept-Encoding", "gzip, deflate")
	}
	return header
}

// transports are keyed by whether they accept any certificate.
var transports = sync.OnceValue(func() map[bool]*http.Transport {
	checking := http.DefaultTransport.(*http.Transport).Clone()
	checking.DisableCompression = true
	trusting := checking.Clone()
	trusting.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	return map[bool]*http.Transport{false: checking, true: trusting}
})

// networkError gives the commonest failures the codes that they have in Node.
func networkError(err error) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return protocol.AsError(err).WithHint("to accept the certificate, start the session with --ignore-https-errors")
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return protocol.Errorf("ENOTFOUND", "%v", err)
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return protocol.Errorf("ECONNREFUSED", "%v", err)
	}
	return err
}

func readResponse(response *http.Response, address *whatwg.Url, redirected bool) (*fetchResponse, error) {
	defer response.Body.Close()
	body, err := readBody(response)
	if err != nil {
		return nil, err
	}
	out := &fetchResponse{URL: address.Href(true), Status: response.StatusCode, Redirected: redirected}
	out.StatusText = strings.TrimSpace(strings.TrimPrefix(response.Status, strconv.Itoa(response.StatusCode)))
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		for _, value := range response.Header[name] {
			value, _ = charmap.ISO8859_1.NewDecoder().String(value) // every byte is a character
			out.Headers = append(out.Headers, []string{name, value})
		}
	}
	out.Body.Tag = protocol.TagBytes
	out.Body.Value, err = json.Marshal(body)
	return out, err
}

func readBody(response *http.Response) (body []byte, err error) {
	tooLarge := protocol.Errorf(protocol.CodeTooLarge, "the response is past the limit of %d MiB", maxResponseBody>>20).
		WithHint("ask for parts with a Range header, or let the browser download it")
	if response.ContentLength > maxResponseBody && response.Request.Method != http.MethodHead {
		return nil, tooLarge
	}
	raw := bufio.NewReader(response.Body)
	var decoded io.Reader = raw
	first, err := raw.Peek(1)
	switch coding := strings.ToLower(response.Header.Get("Content-Encoding")); {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
	case coding == "gzip" || coding == "x-gzip":
		decoded, err = gzip.NewReader(raw)
	case coding == "deflate" && first[0]&0x0f == 8:
		decoded, err = zlib.NewReader(raw)
	case coding == "deflate":
		decoded = flate.NewReader(raw)
	case coding == "br" || coding == "zstd":
		err = fmt.Errorf("it is compressed as %s, which was not asked for", coding)
	}
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(decoded, maxResponseBody+1))
	}
	if err != nil {
		return nil, fmt.Errorf("reading the response: %w", err)
	}
	if len(body) > maxResponseBody {
		return nil, tooLarge
	}
	return body, nil
}
