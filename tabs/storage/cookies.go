// Package storage reads and writes what keeps a user signed in: cookies and localStorage.
// Its types are those of Playwright's storage-state JSON, so that a file serves both tools.
package storage

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	cdpstorage "github.com/chromedp/cdproto/storage"
	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// Cookie is one cookie.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain" doc:"with a leading dot, its subdomains too"`
	Path   string `json:"path"`
	// URL may stand for Domain and Path in a cookie to set.
	URL          string  `json:"url,omitzero"`
	Expires      float64 `json:"expires" doc:"seconds since 1970; -1 if it has no expiry"`
	HTTPOnly     bool    `json:"httpOnly"`
	Secure       bool    `json:"secure"`
	SameSite     string  `json:"sameSite" enum:"Strict,Lax,None"`
	PartitionKey string  `json:"partitionKey,omitzero" doc:"the top-level site of a partitioned cookie"`
	CrossSite    *bool   `json:"_crHasCrossSiteAncestor,omitzero"`
}

// chromeCookie is the part that Chrome's Cookie and CookieParam have in common.
type chromeCookie struct {
	Name         string                      `json:"name"`
	Value        string                      `json:"value"`
	URL          string                      `json:"url,omitzero"`
	Domain       string                      `json:"domain,omitzero"`
	Path         string                      `json:"path,omitzero"`
	Expires      float64                     `json:"expires,omitzero"`
	HTTPOnly     bool                        `json:"httpOnly"`
	Secure       bool                        `json:"secure"`
	SameSite     string                      `json:"sameSite,omitzero"`
	PartitionKey *network.CookiePartitionKey `json:"partitionKey,omitzero"`
}

type chromeCookies struct {
	Cookies []chromeCookie `json:"cookies"`
}

// Cookies returns all of the browser's cookies, by domain and name.
func Cookies(ctx context.Context, b *tabs.Browser) ([]Cookie, error) {
	raw, err := b.Send(ctx, cdpstorage.CommandGetCookies, nil, "")
	var found chromeCookies
	if err == nil {
		err = cdp.Unmarshal(raw, &found)
	}
	var cookies []Cookie
	for _, c := range found.Cookies {
		cookie := Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: cmp.Or(c.SameSite, "Lax"),
		}
		if key := c.PartitionKey; key != nil {
			cookie.PartitionKey, cookie.CrossSite = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, err
}

// SetCookies stores cookies, and reads them back: Chrome drops some without a word.
func SetCookies(ctx context.Context, b *tabs.Browser, cookies []Cookie) error {
	for _, c := range cookies {
		if c.host() == "" {
			return protocol.Errorf(protocol.CodeInvalidArgument, "the cookie %q needs a url or a domain", c.Name)
		}
		if c.Expires > lastSecond {
			return protocol.Errorf(protocol.CodeInvalidArgument, "the cookie %q expires after the year 9999", c.Name).WithHint("expires is in seconds, not milliseconds")
		}
	}
	if err := send(ctx, b, cookies); err != nil {
		return err
	}
	stored, err := Cookies(ctx, b)
	if err != nil {
		return err
	}
	kept := map[[3]string]bool{}
	for _, c := range stored {
		kept[[3]string{c.host(), c.Name, c.Value}] = true
	}
	var refused []string
	seen := map[[4]string]bool{}
	for _, c := range slices.Backward(cookies) { // a later one replaces an earlier
		slot := [4]string{c.host(), c.Name, c.Path, c.PartitionKey}
		if !seen[slot] && !c.expired() && !kept[[3]string{c.host(), c.Name, c.Value}] {
			refused = append(refused, c.Name+" of "+c.host())
		}
		seen[slot] = true
	}
	if len(refused) > 0 {
		return refusal("Chrome did not keep the cookie %s; any others are set", strings.Join(refused, ", ")).WithDispatched(true)
	}
	return nil
}

const lastSecond = 253402300799

func refusal(format string, args ...any) *protocol.Error {
	return protocol.Errorf(protocol.CodeInvalidArgument, format, args...).
		WithHint("a name or value may not hold ; or control characters, or pass 4096 bytes; sameSite 'None', __Secure- and __Host- need secure: true")
}

// DeleteCookies removes cookies that Cookies gave.
func DeleteCookies(ctx context.Context, b *tabs.Browser, cookies []Cookie) error {
	cookies = slices.Clone(cookies)
	for i := range cookies {
		cookies[i].Expires = 1
	}
	return send(ctx, b, cookies)
}

func send(ctx context.Context, b *tabs.Browser, cookies []Cookie) error {
	var list chromeCookies
	for _, c := range cookies {
		cookie := chromeCookie{
			Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: c.Path, Expires: max(c.Expires, 0),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite,
		}
		if c.PartitionKey != "" {
			cookie.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSite == nil || *c.CrossSite}
		}
		list.Cookies = append(list.Cookies, cookie)
	}
	params, err := json.Marshal(list, protocol.JSONOptions())
	if err == nil {
		_, err = b.Send(ctx, cdpstorage.CommandSetCookies, params, "")
	}
	if protocol.HasCode(err, protocol.CodeInvalidArgument) {
		return refusal("Chrome refused the cookies, and set none: %v", err)
	}
	return err
}

func (c Cookie) expired() bool { return c.Expires > 0 && c.Expires <= float64(time.Now().Unix()+1) }

func (c Cookie) host() string {
	host := strings.TrimPrefix(c.Domain, ".")
	if u, err := tabs.ResolveURL(cmp.Or(c.URL, "http://"+host), ""); err == nil && (host == "" || c.URL == "") {
		return u.Hostname()
	}
	return strings.ToLower(host)
}

// Within reports whether the cookie is of a domain or one of its subdomains.
func (c Cookie) Within(domain string) bool {
	return strings.HasSuffix("."+c.host(), "."+strings.ToLower(strings.TrimPrefix(domain, ".")))
}

// GoesTo reports whether a request to the URL, whose Path is still escaped, could carry the cookie.
func (c Cookie) GoesTo(u *url.URL) bool {
	host, path := u.Hostname(), cmp.Or(u.Path, "/")
	trusted := u.Scheme == "https" || u.Scheme == "wss" || host == "127.0.0.1" || strings.HasSuffix("."+host, ".localhost")
	return (host == strings.Trim(c.Domain, "[]") || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)) &&
		(path == c.Path || strings.HasPrefix(path, strings.TrimSuffix(c.Path, "/")+"/")) && (trusted || !c.Secure)
}
