package api

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
)

// consentWait is how long one call waits for a person to answer Chrome's dialog.
const consentWait = 20 * time.Second

// attempt is an attach in progress. It outlives the call that began it: each new connection would
// put another consent dialog on the user's screen.
type attempt struct {
	list   string
	cancel context.CancelFunc

	// parked closes, after endpoint is set, if the browser asks its user.
	parked   chan struct{}
	endpoint chrome.Endpoint

	// done closes after link or err is set.
	done chan struct{}
	link *chrome.Link
	err  error
}

// places reads the value of --connect, and keeps its credentials out of all output from then on.
func (s *Session) places(list string) (chrome.Places, error) {
	if strings.Contains(list, "…") {
		return nil, protocol.Errorf(protocol.CodeInputRequired, "the credentials in %s were not kept when the session last ended", list).
			WithHint("give --connect again")
	}
	places, err := chrome.ParsePlaces(list, s.OwnProfile())
	if failure, ok := errors.AsType[*chrome.Error](err); ok {
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%s", failure.Problem).WithHint("%s", failure.Remedy)
	}
	s.maskCredentials(places)
	return places, err
}

// reaches reports whether list means the endpoint that was found through another list.
func (s *Session) reaches(list, other string, e chrome.Endpoint) bool {
	if list == other || list == "auto" {
		return true
	}
	places, err := s.places(list)
	return err == nil && places.Reach(e)
}

// attach connects to a running browser. The caller holds the browser's lock.
func (c *Call) attach(ctx context.Context, list string, wait time.Duration) (*chrome.Link, error) {
	a, err := c.Session.attemptAt(list)
	if err != nil {
		return nil, err
	}
	var tired <-chan time.Time
	for parked := a.parked; !hasClosed(a.done); {
		select {
		case <-parked:
			c.Session.Notify("waiting for consent: click Allow in the dialog of the browser at %s", a.endpoint.Name)
			parked, tired = nil, time.After(wait)
		case <-tired:
			return nil, attachError(&chrome.Error{
				Reason:  chrome.ConsentPending,
				Problem: "the browser at " + a.endpoint.Name + " is waiting for consent to remote debugging",
				Remedy:  "have its user click Allow, and call again: the same request stays open, so no second dialog shows",
			})
		case <-a.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	c.Session.browsers.pending.Store(nil)
	a.cancel()
	return a.link, attachError(a.err)
}

// attemptAt returns the attempt in progress, or begins one.
func (s *Session) attemptAt(list string) (*attempt, error) {
	places, err := s.places(list)
	if err != nil {
		return nil, err
	}
	if a := s.browsers.pending.Load(); a != nil && !a.lapsed() && (list == a.list || hasClosed(a.parked) && s.reaches(list, a.list, a.endpoint)) {
		return a, nil
	}
	s.abandonAttempt()
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{list: list, cancel: cancel, parked: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(a.done)
		a.link, a.err = places.Attach(ctx, func(e chrome.Endpoint) {
			if !hasClosed(a.parked) {
				a.endpoint = e
				close(a.parked)
			}
		})
	}()
	s.browsers.pending.Store(a)
	return a, nil
}

// lapsed reports whether the attempt came to nothing while no call was waiting. A refusal has not
// lapsed: it is told once, instead of being answered with another dialog.
func (a *attempt) lapsed() bool {
	if !hasClosed(a.done) {
		return false
	}
	if failure, ok := errors.AsType[*chrome.Error](a.err); ok && failure.Reason == chrome.ConsentRefused {
		return false
	}
	return a.err != nil || a.link.Conn.Browser().Err() != nil
}

func (s *Session) abandonAttempt() {
	if a := s.browsers.pending.Swap(nil); a != nil {
		a.cancel()
		if <-a.done; a.link != nil {
			a.link.Conn.Close()
		}
	}
}

func attachError(err error) error {
	failure, ok := errors.AsType[*chrome.Error](err)
	if !ok {
		return err
	}
	code := protocol.CodeAttachFailed
	switch failure.Reason {
	case chrome.ConsentPending:
		code = protocol.CodeInputRequired
	case chrome.ConsentRefused:
		code = protocol.CodeDenied
	default:
	}
	return protocol.Errorf(code, "%s", failure.Problem).WithHint("%s", failure.Remedy).WithDetails(map[string]any{"reason": failure.Reason})
}

func hasClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
