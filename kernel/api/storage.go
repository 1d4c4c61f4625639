package api

import (
	"context"
	"net/url"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/storage"
)

func storageMethods() []method {
	return []method{
		{
			Name: "browser.cookies.get", Params: "filter?", Handler: getCookies, Verbatim: true,
			Doc:     "Gives the cookies, HttpOnly ones too: all, or those for a URL, several URLs, or {name, domain, url}.",
			Example: `await browser.cookies.get(await tab.url())`,
		},
		{
			Name: "browser.cookies.set", Params: "cookies", Handler: setCookies,
			Doc:     "Sets a cookie or a list of them, each with a url or a domain. It throws if Chrome does not keep one.",
			Example: `await browser.cookies.set({name: 'theme', value: 'dark', url: await tab.url()})`,
		},
		{
			Name: "browser.cookies.clear", Params: "filter?", Handler: clearCookies,
			Doc:     "Deletes the cookies that get would give, and gives their number. In a browser that we attached to, it needs a filter.",
			Example: `await browser.cookies.clear({name: 'theme'})`,
		},
		{
			Name: "browser.saveState", Params: "path, options?", Handler: saveState,
			Doc: "Writes all cookies, and the localStorage of the origins that our tabs have shown, as Playwright's storage-state JSON. " +
				"The file signs in whoever has it, so only you may read it.",
			Example: `await browser.saveState('state.json')`,
		},
		{
			Name: "browser.loadState", Params: "path", Handler: loadState,
			Doc:     "Adds the cookies and localStorage of a storage-state file, ours or Playwright's, to the browser. The sites get no request.",
			Example: `await browser.saveState('state.json'); await browser.loadState('state.json')`,
		},
	}
}

type cookieFields struct {
	Name   *string             `json:"name,omitzero"`
	Domain *string             `json:"domain,omitzero" doc:"with its subdomains"`
	URL    schema.List[string] `json:"url,omitzero" doc:"those that a request to it could carry"`
}

type cookieFilter struct {
	fields cookieFields
	urls   []*url.URL
}

func (*cookieFilter) Forms() []any { return []any{"", []string{}, cookieFields{}} }

func (f *cookieFilter) Decode(v schema.Value) error {
	var into any = &f.fields.URL
	if v.IsObject() {
		into = &f.fields
	}
	if err := v.IntoFilter(into); err != nil {
		return err
	}
	for _, address := range f.fields.URL {
		whole, err := tabs.ResolveURL(address, "")
		if err != nil {
			return err
		}
		f.urls = append(f.urls, &url.URL{Scheme: whole.Scheme(), Host: whole.Host(), Path: whole.Pathname()})
	}
	return nil
}

func (f cookieFilter) excludes(c storage.Cookie) bool {
	return f.fields.Name != nil && c.Name != *f.fields.Name || f.fields.Domain != nil && !c.Within(*f.fields.Domain) ||
		f.fields.URL != nil && !slices.ContainsFunc(f.urls, c.GoesTo)
}

func getCookies(ctx context.Context, b *tabs.Browser, filter cookieFilter) ([]storage.Cookie, error) {
	cookies, err := storage.Cookies(ctx, b)
	return slices.DeleteFunc(cookies, filter.excludes), err
}

type newCookie struct {
	Name         string      `json:"name"`
	Value        schema.Text `json:"value"`
	URL          string      `json:"url,omitzero"`
	Domain       string      `json:"domain,omitzero" doc:"with a leading dot, its subdomains too"`
	Path         string      `json:"path,omitzero" doc:"default /"`
	Expires      float64     `json:"expires,omitzero" doc:"seconds since 1970"`
	HTTPOnly     bool        `json:"httpOnly,omitzero"`
	Secure       bool        `json:"secure,omitzero"`
	SameSite     string      `json:"sameSite,omitzero" enum:"Strict,Lax,None"`
	PartitionKey string      `json:"partitionKey,omitzero"`
	CrossSite    *bool       `json:"_crHasCrossSiteAncestor,omitzero"`
}

func setCookies(ctx context.Context, c *Call, b *tabs.Browser, given schema.List[newCookie]) error {
	var cookies []storage.Cookie
	for _, n := range given {
		cookies = append(cookies, storage.Cookie{
			Name: n.Name, Value: n.Value.Value, URL: n.URL, Domain: n.Domain, Path: n.Path, Expires: n.Expires,
			HTTPOnly: n.HTTPOnly, Secure: n.Secure, SameSite: n.SameSite, PartitionKey: n.PartitionKey, CrossSite: n.CrossSite,
		})
	}
	return c.did("set cookies", storage.SetCookies(ctx, b, cookies))
}

func clearCookies(ctx context.Context, c *Call, b *tabs.Browser, filter cookieFilter) (int, error) {
	if fields := filter.fields; !b.Launched() && fields.Name == nil && fields.Domain == nil && fields.URL == nil {
		return 0, protocol.Errorf(protocol.CodeDenied, "that would sign the user of this browser out of every site").
			WithHint("name the site: browser.cookies.clear({domain: 'example.com'})")
	}
	cookies, err := getCookies(ctx, b, filter)
	if err != nil {
		return 0, err
	}
	return len(cookies), c.did("clear cookies", storage.DeleteCookies(ctx, b, cookies))
}

type saveStateOptions struct {
	Origins []string `json:"origins,omitzero" doc:"more origins whose localStorage to save"`
}

type stateSummary struct {
	Path    string   `json:"path"`
	Cookies int      `json:"cookies"`
	Origins []string `json:"origins" doc:"those with localStorage"`
}

func summarize(path schema.Path, state storage.State) stateSummary {
	summary := stateSummary{Path: string(path), Cookies: len(state.Cookies)}
	for _, origin := range state.Origins {
		summary.Origins = append(summary.Origins, origin.Origin)
	}
	return summary
}

func saveState(ctx context.Context, b *tabs.Browser, path schema.Path, o saveStateOptions) (stateSummary, error) {
	state, err := storage.Save(ctx, b, o.Origins)
	if err != nil {
		return stateSummary{}, err
	}
	data, err := json.Marshal(state, protocol.JSONOptions(), jsontext.WithIndent("  "))
	if info, missing := os.Stat(string(path)); err == nil && missing == nil && info.Mode().IsRegular() {
		err = os.Chmod(string(path), 0o600) // the new file gets the mode of the one that it replaces
	}
	if err == nil {
		err = protocol.ReplaceFile(string(path), 0o600, writing(append(data, '\n')))
	}
	return summarize(path, state), err
}

func loadState(ctx context.Context, c *Call, path schema.Path) (stateSummary, error) {
	text, err := protocol.ReadFile(string(path))
	if err != nil {
		return stateSummary{}, protocol.Errorf(protocol.CodeInvalidArgument, "cannot read the state: %v", err)
	}
	state, err := storage.Parse(text)
	if err != nil {
		return stateSummary{}, protocol.Errorf(protocol.CodeInvalidArgument, "%s is not a storage-state file: %v", path, err).
			WithHint("browser.saveState and Playwright's storageState write one")
	}
	if slices.ContainsFunc(state.Origins, func(o storage.Origin) bool { return len(o.IndexedDB) > 0 }) {
		c.Session.Notify("%s holds IndexedDB data, which loadState leaves out", path)
	}
	b, err := c.browser(ctx)
	if err != nil {
		return stateSummary{}, err
	}
	return summarize(path, state), c.did("load state", storage.Load(ctx, b, state))
}
