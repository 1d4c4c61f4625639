package chrome

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	discoveryLimit = 5 * time.Second
	browserPath    = "/devtools/browser"

	turnOnDebugging = "turn on chrome://inspect/#remote-debugging in Chrome, or run `tabrepl chrome`"
	giveBrowserURL  = "give the port of --remote-debugging-port, or the webSocketDebuggerUrl of its /json/version"
)

// Reason tells the failures of an attach apart.
type Reason string

// The reasons.
const (
	NothingListening Reason = "nothing_listening"
	NoDiscovery      Reason = "no_discovery"
	WrongEndpoint    Reason = "wrong_endpoint"
	Unauthorized     Reason = "unauthorized"
	ConsentPending   Reason = "consent_pending"
	ConsentRefused   Reason = "consent_refused"
)

// Endpoint is where a browser takes connections.
type Endpoint struct {
	// Name is safe to show.
	Name string
	// Asks is set for a browser with no discovery API: it is one that asks its user about each connection.
	Asks bool

	url     *url.URL
	host    string // the Host header, if not the URL's
	guessed bool   // nothing named the URL's path
}

// Locate finds the first place where a browser listens. It opens no connection to it, so no dialog shows.
func (places Places) Locate(ctx context.Context) (Endpoint, error) {
	return first(places, func(p place) (Endpoint, error) {
		e, err := p.locate(ctx)
		if err == nil && e.url == p.address { // a websocket's URL, which nothing has tried yet
			plain := url.URL{Scheme: strings.Replace(e.url.Scheme, "ws", "http", 1), Host: e.url.Host}
			if _, err := discover(ctx, e.Name, &plain); hasReason(err, NothingListening) {
				return e, err
			}
		}
		return e, err
	})
}

// first tries the places in order. If all fail, its error tells of each.
func first[T any](places Places, try func(place) (T, error)) (none T, _ error) {
	var failures []*Error
	for _, p := range places {
		found, err := try(p)
		failure, known := errors.AsType[*Error](err)
		if !known || failure.Reason == ConsentRefused {
			return found, err
		}
		if !p.guessed || failure.Reason != NothingListening {
			failures = append(failures, failure)
		}
	}
	if len(failures) == 0 {
		return none, failed(NothingListening, turnOnDebugging,
			"nothing is listening: no browser that is running has remote debugging on, and none is at %s", places[len(places)-1].name)
	}
	var problems []string
	for _, failure := range failures {
		problems = append(problems, failure.Problem)
	}
	telling := *failures[max(0, slices.IndexFunc(failures, func(e *Error) bool { return e.Reason != NothingListening }))]
	telling.Problem = strings.Join(problems, "\n")
	return none, &telling
}

func hasReason(err error, reason Reason) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Reason == reason
}

func failed(reason Reason, remedy, format string, args ...any) *Error {
	return &Error{Reason: reason, Problem: fmt.Sprintf(format, args...), Remedy: remedy}
}

func (p place) locate(ctx context.Context) (Endpoint, error) {
	if p.address == nil {
		return p.locateByFile(ctx)
	}
	if strings.HasPrefix(p.address.Scheme, "ws") {
		return Endpoint{Name: p.name, url: p.address}, nil
	}
	e, err := discover(ctx, p.name, p.address)
	if err == nil && e.Asks && isLocal(p.address) {
		for _, known := range channels() {
			if written, err := activeAddress(known.folder()); err == nil && written.Port() == p.address.Port() {
				e.url.Path, e.guessed = written.Path, false
			}
		}
	}
	return e, err
}

func (p place) locateByFile(ctx context.Context) (Endpoint, error) {
	file := filepath.Join(p.folder, activePortFile)
	written, err := activeAddress(p.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return Endpoint{}, failed(NothingListening, turnOnDebugging, "nothing is listening for %s: there is no %s", p.name, file)
	}
	if err != nil {
		return Endpoint{}, failed(WrongEndpoint, turnOnDebugging, "cannot read %s: %v", file, err)
	}
	name := fmt.Sprintf("%s (%s)", written.Host, p.name)
	e, err := discover(ctx, name, &url.URL{Scheme: "http", Host: written.Host})
	if err == nil && !e.Asks && e.url.Path != written.Path {
		// The file outlives its browser, and the port may now be that of somebody else's.
		return Endpoint{}, failed(NothingListening, turnOnDebugging, "nothing is listening for %s: %s is out of date", p.name, file)
	}
	e.url, e.guessed = written, false
	return e, err
}

// discover asks /json/version for the browser's websocket.
func discover(ctx context.Context, name string, base *url.URL) (Endpoint, error) {
	limited, cancel := context.WithTimeout(ctx, discoveryLimit)
	defer cancel()
	socket := *base
	socket.Scheme, socket.Path = strings.Replace(base.Scheme, "http", "ws", 1), strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/json/version")
	version := *base
	version.Path = socket.Path + "/json/version"
	e := Endpoint{Name: name, url: &socket}

	status, body, err := get(limited, &version, "")
	if status == http.StatusInternalServerError {
		// Chrome refuses any host name but this, such as that of its container.
		e.host = "localhost"
		status, body, err = get(limited, &version, e.host)
	}
	var answer struct {
		URL string `json:"webSocketDebuggerUrl"`
	}
	switch {
	case ctx.Err() != nil:
		return e, context.Cause(ctx)
	case err != nil:
		return e, unreachable(name, err)
	case status == http.StatusNotFound:
		e.Asks, e.guessed, socket.Path = true, true, socket.Path+browserPath
		return e, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return e, unauthorized(name, status)
	case json.Unmarshal(body, &answer) != nil || answer.URL == "":
		return e, failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s is not a browser (/json/version gave status %d and no webSocketDebuggerUrl)", name, status)
	}
	named, err := parseAddress(answer.URL)
	switch {
	case err != nil:
		return e, failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s names no websocket in /json/version", name)
	case named.Host == base.Host || isLocal(named) && !isLocal(base) || e.host != "":
		// Behind a tunnel or a proxy, the browser does not know its own address, nor our credentials.
		socket.Path = named.Path
		if named.RawQuery != "" {
			socket.RawQuery = named.RawQuery
		}
	default:
		e.url = named
	}
	return e, nil
}

func get(ctx context.Context, address *url.URL, host string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return 0, nil, err
	}
	request.Host, request.Close = host, true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return response.StatusCode, body, err
}

func unauthorized(name string, status int) error {
	return failed(Unauthorized, "check the password or token in the URL", "%s refused the credentials (status %d)", name, status)
}

// unreachable explains a request that got no HTTP answer.
func unreachable(name string, err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err // it quotes the URL, with its token
	}
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		return failed(NothingListening, "start Chrome with --remote-debugging-port and a --user-data-dir of its own, or "+turnOnDebugging,
			"nothing is listening at %s (%v)", name, network.Err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failed(WrongEndpoint, "name its authority's certificate in SSL_CERT_FILE", "cannot trust %s: %v", name, err)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errNoAnswer) {
		return failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s does not answer", name)
	}
	return failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s is not a browser (%v)", name, err)
}
