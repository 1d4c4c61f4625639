package api

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/network"
)

const (
	// detailTimeout is how long detail waits for a request to end.
	detailTimeout = 5 * time.Second
	// handlerTimeout is how long a request waits for a route's function.
	handlerTimeout = 30 * time.Second
)

func networkMethods() []method {
	return []method{
		{
			Name: "Tab.network.list", Params: "options?", Handler: listRequests,
			Doc:     "Lists the requests of the page, its frames and its workers, oldest first and across navigations. Pass the result's cursor to get only later ones.",
			Example: `await tab.network.list({filter: '/api/'})`,
		},
		{
			Name: "Tab.network.detail", Params: "entry, options?", Handler: requestDetail, Verbatim: true,
			Doc: "Gives a request's headers, bodies, timing, redirects and failure, or the messages of a WebSocket or event stream. " +
				"Cookies, authorization and sent passwords are masked unless reveal is set.",
			Example: `const {entries} = await tab.network.list({type: 'document'}); await tab.network.detail(entries[0])`,
		},
		{
			Name: "Tab.network.route", Params: "pattern, reply", Handler: addRoute, Callbacks: true,
			Doc: "Answers, changes or aborts the requests whose URL matches a glob or RegExp, until the subscription's off(). " +
				"A function gets {url, method, type, headers, body} and gives a reply, or nothing to let the request pass; if it throws, the request fails. The latest route comes first.",
			Example: `const mock = await tab.network.route('**/api/products', {json: {products: []}}); await tab.reload(); await mock.off()`,
		},
		{
			Name: "Tab.network.block", Params: "patterns", Handler: blockRequests,
			Doc:     "Fails the requests whose URL matches a glob or RegExp, before they are sent, until the subscription's off().",
			Example: `const blocked = await tab.network.block(['*.{png,jpg}', 'ads.example']); await blocked.off()`,
		},
		{
			Name: "Tab.network.unroute", Params: "pattern?", Handler: network.Unroute,
			Doc:     "Ends the tab's routes and blocks that have this pattern, or all of them, and gives how many.",
			Example: `await tab.network.block('*.css'); await tab.network.unroute()`,
		},
		{
			Name: "Tab.network.setHeaders", Params: "headers, options?", Handler: network.SetHeaders,
			Doc: "Adds headers to the tab's requests, in place of those set before. " +
				"Secrets, cookies and authorization go only to the page's origin (in a blank tab, its first page's), or to those in origin.",
			Example: `await tab.network.setHeaders({'X-Debug': '1'}); await tab.reload(); await tab.network.setHeaders({})`,
		},
		{
			Name: "Tab.network.authenticate", Params: "credentials?", Handler: authenticate,
			Doc:     "Answers HTTP authentication, such as Basic, for one origin. The password may be a secret; null takes the credentials away.",
			Example: `await tab.network.authenticate({username: 'ada', password: 'lovelace'}); await tab.network.authenticate(null)`,
		},
		{
			Name: "Tab.network.har", Params: "options?", Handler: saveHAR,
			Doc:     "Saves the requests that list would give as a HAR 1.2 file, with their bodies. Cookies, authorization and sent passwords are masked unless reveal is set.",
			Example: `await tab.network.har({filter: '/api/'})`,
		},
	}
}

func listRequests(ctx context.Context, c *Call, t *tabs.Tab, o network.ListOptions) (network.Requests, error) {
	t.Flush(ctx)
	list, err := network.Of(t).List(o)
	c.privacy(false).Entries(list.Entries)
	return list, err
}

// requestKey is the id of a request, also taken from its entry.
type requestKey int

func (*requestKey) Forms() []any { return []any{network.NetworkEntry{}, 0} }

func (k *requestKey) Decode(v schema.Value) error {
	if memberOrSelf(v, "id").Into((*int)(k)) != nil {
		return v.Expected("an entry of tab.network.list(), or its id")
	}
	return nil
}

type revealOption struct {
	Reveal bool `json:"reveal,omitzero" doc:"shows cookie, authorization and password values; secrets stay masked"`
}

func (c *Call) privacy(reveal bool) network.Privacy {
	return network.Privacy{Reveal: reveal, Passwords: &c.Session.Passwords, Secrets: &c.Session.Secrets}
}

type detailOptions struct {
	revealOption
	TimeoutMs *tabs.Millis `json:"timeoutMs,omitzero" doc:"how long to wait for a request that has not ended; default 5000"`
}

func requestDetail(ctx context.Context, c *Call, t *tabs.Tab, id requestKey, o detailOptions) (network.RequestDetail, error) {
	c.Yield()
	return network.Detail(ctx, t, int(id), o.TimeoutMs.Or(detailTimeout), c.privacy(o.Reveal))
}

// routeAnswer is a reply, or a function that gives one.
type routeAnswer struct {
	reply    *network.RouteReply
	function *schema.Function
}

func (*routeAnswer) Forms() []any { return []any{network.RouteReply{}, schema.Function{}} }

func (a *routeAnswer) Decode(v schema.Value) (err error) {
	if v.Tag() == protocol.TagFunction {
		return v.Into(&a.function)
	}
	a.reply, err = network.DecodeReply(v)
	return err
}

func addRoute(ctx context.Context, c *Call, t *tabs.Tab, pattern network.URLPattern, answer routeAnswer) (Subscription, error) {
	if answer.function == nil {
		return c.fixedRoute(ctx, t, []network.URLPattern{pattern}, answer.reply)
	}
	subscription, lasts, off := c.Session.subscribe("route " + pattern.String())
	context.AfterFunc(lasts, answer.function.Release)
	route := network.Route{Patterns: []network.URLPattern{pattern}, Lasts: lasts, Off: off, Answer: c.routeHandler(pattern, answer.function)}
	return subscription, route.Add(ctx, t)
}

func (c *Call) routeHandler(pattern network.URLPattern, function *schema.Function) func(network.RoutedRequest) (*network.RouteReply, error) {
	var failures atomic.Int64
	return func(request network.RoutedRequest) (reply *network.RouteReply, err error) {
		// The route's own end does not cut this short: a function may turn it off and then answer.
		ctx, cancel := context.WithTimeoutCause(context.Background(), handlerTimeout, errors.New("it gave no answer within "+handlerTimeout.String()))
		defer cancel()
		defer c.Session.turns.handling()()
		value, err := function.Invoke(ctx, request.Shown(c.privacy(false)))
		if err == nil && !value.IsNullish() {
			reply, err = network.DecodeReply(value)
		}
		if err != nil && failures.Add(1) <= maxFailureNotices {
			c.Session.Notify("the route for %s failed, so the request for %.200q was aborted: %v", pattern, request.URL, err)
		}
		return reply, err
	}
}

// fixedRoute needs nothing of the worker, so it lasts when that is replaced.
func (c *Call) fixedRoute(ctx context.Context, t *tabs.Tab, patterns []network.URLPattern, reply *network.RouteReply) (Subscription, error) {
	subscription, lasts, off := c.Session.subscribeWithin(context.Background(), "route "+patterns[0].String())
	route := network.Route{
		Patterns: patterns, Lasts: lasts, Off: off,
		Answer: func(network.RoutedRequest) (*network.RouteReply, error) { return reply, nil },
	}
	return subscription, route.Add(ctx, t)
}

func blockRequests(ctx context.Context, c *Call, t *tabs.Tab, patterns schema.List[network.URLPattern]) (Subscription, error) {
	if len(patterns) == 0 {
		return Subscription{}, protocol.Errorf(protocol.CodeInvalidArgument, "%s needs a pattern", c.Method).WithHint("tab.network.unroute() ends every block")
	}
	return c.fixedRoute(ctx, t, patterns, network.Blocked())
}

type harOptions struct {
	pathOption
	Bodies *bool `json:"bodies,omitzero" doc:"default true"`
	revealOption
	network.ListOptions
}

type savedHAR struct {
	SavedFile
	Entries int `json:"entries"`
	Dropped int `json:"dropped" doc:"how many requests had been pushed out of the buffer"`
}

func saveHAR(ctx context.Context, c *Call, t *tabs.Tab, o harOptions) (saved savedHAR, err error) {
	list, err := listRequests(ctx, c, t, o.ListOptions)
	if err != nil {
		return saved, err
	}
	saved.SavedFile, err = c.saveStream(o.Path, "network-*.har", func(w io.Writer) (err error) {
		saved.Entries, err = network.WriteHAR(ctx, t, w, list, o.Bodies == nil || *o.Bodies, c.privacy(o.Reveal))
		return err
	})
	saved.Dropped = list.Dropped + len(list.Entries) - saved.Entries
	return saved, err
}

func authenticate(ctx context.Context, c *Call, t *tabs.Tab, credentials *network.Credentials) error {
	if credentials != nil && credentials.Password.Secret == "" {
		c.learnPassword(credentials.Password.Value)
	}
	return network.Authenticate(ctx, t, credentials)
}
