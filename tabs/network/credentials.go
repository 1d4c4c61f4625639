package network

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/fetch"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/internal/ring"
)

const keptChallenges = 200

// audience is the origins that may have a credential, which the third parties of a page must not get.
// While it is empty, it waits to become the origin of the tab's first page.
type audience []string

func newAudience(t *tabs.Tab, given []string) (audience, error) {
	var origins audience
	for _, address := range given {
		u, err := tabs.ResolveURL(address, t.URL())
		if err != nil {
			return nil, err
		}
		origin := tabs.Origin(u.Href(true))
		if origin == "" {
			return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%q has no origin", address).WithHint("write one as https://example.com")
		}
		origins = append(origins, origin)
	}
	if current := tabs.Origin(t.URL()); origins == nil && current != "" {
		origins = audience{current}
	}
	return origins, nil
}

func (a audience) has(url string) bool { return slices.Contains(a, tabs.Origin(url)) }

// bindTo gives the credentials that were set on a blank tab to the page that it is loading.
func (r *rules) bindTo(url string) {
	first := audience{tabs.Origin(url)}
	if first[0] == "" {
		return
	}
	if r.guarded.audience == nil {
		r.guarded.audience = first
	}
	if r.login != nil && r.login.audience == nil {
		r.login.audience = first
	}
}

type guardedHeaders struct {
	audience audience
	headers  Headers
}

func (g guardedHeaders) headersFor(url string) Headers {
	if len(g.headers) > 0 && g.audience.has(url) {
		return g.headers
	}
	return nil
}

// HeaderOptions say who gets extra headers.
type HeaderOptions struct {
	Origin schema.List[string] `json:"origin,omitzero" doc:"sends all of the headers to these origins alone"`
}

// SetHeaders replaces the headers that a tab adds to its requests. Unless the options say
// otherwise, credentials and secrets go only to the origin of the page.
func SetHeaders(ctx context.Context, t *tabs.Tab, given GivenHeaders, o HeaderOptions) error {
	origins, err := newAudience(t, o.Origin)
	if err != nil {
		return err
	}
	open, guarded := Headers{}, Headers{}
	for name, value := range given.values() {
		if o.Origin != nil || given[name].Secret != "" || isCredential(name) {
			guarded[name] = value
		} else {
			open[name] = value
		}
	}
	r := rulesOf(t)
	return r.change(ctx, t, func() { r.headers, r.guarded = open, guardedHeaders{origins, guarded} })
}

// Credentials answer a server's request for HTTP authentication.
type Credentials struct {
	Username schema.Text         `json:"username"`
	Password schema.Text         `json:"password"`
	Origin   schema.List[string] `json:"origin,omitzero" doc:"who may have them; default: the origin of the page, or in a blank tab of its first one"`
}

type login struct {
	Credentials
	audience audience
	tried    ring.Ring[fetch.RequestID]
}

// Authenticate sets a tab's credentials, or with nil takes them away.
func Authenticate(ctx context.Context, t *tabs.Tab, credentials *Credentials) error {
	var l *login
	if credentials != nil {
		origins, err := newAudience(t, credentials.Origin)
		if err != nil {
			return err
		}
		l = &login{Credentials: *credentials, audience: origins}
	}
	r := rulesOf(t)
	return r.change(ctx, t, func() { r.login = l })
}

// onChallenge offers the credentials once. After a refusal the page gets the server's 401.
func (r *rules) onChallenge(s *cdp.Session, e *fetch.EventAuthRequired) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.login
	if l == nil || e.AuthChallenge == nil {
		return
	}
	answer := fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if l.audience.has(e.AuthChallenge.Origin) && !slices.Contains(slices.Collect(l.tried.After(0)), e.RequestID) {
		l.tried.Add(e.RequestID, 0)
		l.tried.Trim(ring.Limit{Items: keptChallenges}, nil)
		answer = fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: l.Username.Value, Password: l.Password.Value}
	}
	cdp.Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: &answer})
}
