package chrome

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	// A handshake that a local browser leaves unanswered for this long is waiting for its user.
	parkedIfAsking = 100 * time.Millisecond
	parkedIfLocal  = time.Second
	// handshakeLimit allows for a service that starts a browser on demand.
	handshakeLimit = 30 * time.Second
)

var errNoAnswer = errors.New("no answer")

// Link is a connection to a browser that was already running.
type Link struct {
	Endpoint
	Conn *cdp.Conn
	// Consented says that a person allowed this connection, and would be asked again for another.
	Consented bool
	Headless  bool
}

// Attach connects to the first of the places that has a browser. If that shows its consent dialog,
// Attach calls parked, and waits for the answer for as long as ctx lasts.
func (places Places) Attach(ctx context.Context, parked func(Endpoint)) (*Link, error) {
	return first(places, func(p place) (*Link, error) {
		e, err := p.locate(ctx)
		if err != nil {
			return nil, err
		}
		if strings.Contains(e.url.Path, "/devtools/page/") {
			return nil, failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s is one page, not a browser", e.Name)
		}
		transport, waited, err := e.dial(ctx, parked)
		if err != nil {
			return nil, err
		}
		link := &Link{Endpoint: e, Conn: cdp.NewConn(transport), Consented: waited || e.Asks}
		if err := link.verify(ctx); err != nil {
			link.Conn.Close()
			return nil, err
		}
		return link, nil
	})
}

func (e Endpoint) dial(ctx context.Context, parked func(Endpoint)) (_ cdp.Transport, waited bool, _ error) {
	dialing, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	sent, answered, watched := make(chan struct{}), make(chan struct{}), make(chan bool)
	wrote := sync.OnceFunc(func() { close(sent) })
	go func() {
		waiting := e.isParked(sent, answered, giveUp)
		if waiting {
			parked(e)
		}
		watched <- waiting
	}()
	traced := httptrace.WithClientTrace(dialing, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { wrote() }})
	transport, status, err := cdp.Dial(traced, e.url.String(), e.host)
	close(answered)
	waited = <-watched

	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case status == http.StatusForbidden && (waited || e.Asks):
		err = failed(ConsentRefused, "try again only if its user wants that: it shows the dialog again", "the connection to %s was refused in the browser's dialog", e.Name)
	case status == 0 && waited:
		err = failed(NothingListening, turnOnDebugging, "%s went away before the connection was allowed", e.Name)
	case e.guessed:
		err = failed(NoDiscovery, "if it is Chrome, give its channel (--connect chrome) or its ws:// URL; otherwise check the port",
			"%s has no discovery API: /json/version is not found, and no browser answers at %s", e.Name, browserPath)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = unauthorized(e.Name, status)
	case status != 0:
		err = failed(WrongEndpoint, "a browser's ws:// URL changes each time that it starts: give its port instead",
			"wrong endpoint: %s answered the websocket handshake with status %d", e.Name, status)
	default:
		err = unreachable(e.Name, err)
	}
	return transport, waited, err
}

// isParked watches a handshake until it is answered, looks parked, or has taken too long.
func (e Endpoint) isParked(sent, answered <-chan struct{}, giveUp context.CancelCauseFunc) bool {
	var parked <-chan time.Time
	for limit := time.After(handshakeLimit); ; {
		select {
		case <-sent:
			if sent = nil; e.Asks {
				parked = time.After(parkedIfAsking)
			} else if isLocal(e.url) {
				parked = time.After(parkedIfLocal)
			}
		case <-parked:
			return true
		case <-limit:
			giveUp(errNoAnswer)
		case <-answered:
			return false
		}
	}
}

// verify tells a browser from any other websocket, such as Node's inspector.
func (l *Link) verify(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, discoveryLimit)
	defer cancel()
	version, err := cdp.Call(limited, l.Conn.Browser(), browser.GetVersion, proto.Empty{})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil || version.Product == "":
		return failed(WrongEndpoint, giveBrowserURL, "wrong endpoint: %s is a websocket, but no browser answers on it", l.Name)
	}
	l.Headless = strings.Contains(version.UserAgent, "Headless")
	return nil
}
