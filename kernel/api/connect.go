package api

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

// versionLimit is how long a browser may take over a trivial question before it counts as lost.
const versionLimit = 5 * time.Second

func connectMethods() []method {
	return []method{
		{
			Name: "browser.connect", Params: "endpoint, options?", Handler: connect,
			Doc: "Attaches to a running browser: a port, host:port, URL, channel such as 'chrome', 'auto', or a list with commas. " +
				"'launch' goes back to a browser of our own. Once the new browser answers, the tabs that we opened in the old one close.",
			Example: `await browser.connect('launch')`,
		},
		{
			Name: "browser.reconnect", Params: "options?", Handler: reconnect,
			Doc:     "Attaches or launches again if the browser has gone or does not answer. Handles of tabs that are still open work again.",
			Example: `await browser.reconnect()`,
		},
		{
			Name: "browser.status", Handler: browserStatus,
			Doc:     "Says which browser the session has. It never launches or connects.",
			Example: `await browser.status()`,
		},
	}
}

type connectOptions struct {
	TimeoutMs *tabs.Millis `json:"timeoutMs,omitzero" doc:"how long to wait for a person to allow it; default 20000"`
}

type browserReport struct {
	protocol.BrowserStatus
	Connected bool   `json:"connected"`
	Version   string `json:"version,omitzero"`
	Tabs      int    `json:"tabs" doc:"how many we control"`
}

func browserStatus(ctx context.Context, c *Call) browserReport {
	report := browserReport{BrowserStatus: c.Session.BrowserStatus()}
	report.Connected = report.State == protocol.BrowserLaunched || report.State == protocol.BrowserAttached
	if b := c.Session.RunningBrowser(); b != nil {
		ctx, cancel := context.WithTimeout(ctx, versionLimit)
		defer cancel()
		version, _ := cdp.Call(ctx, b.Session(), browser.GetVersion, proto.Empty{})
		report.Version, report.Tabs = version.Product, len(b.Tabs())
	}
	return report
}

func connect(ctx context.Context, c *Call, endpoint schema.Text, o connectOptions) (browserReport, error) {
	s := c.Session
	next := s.currentFlags().with(protocol.Settings{Connect: cmp.Or(endpoint.Value, " ")})
	if attaches(next.Settings) && len(next.Settings.AllowHosts) > 0 {
		return browserReport{}, hostsNeedLaunch(protocol.CodeDenied)
	}
	_, err := c.ensureBrowser(ctx, next.Settings, o.TimeoutMs.Or(consentWait), func(b *running) bool {
		if b.link == nil {
			return !attaches(next.Settings)
		}
		return s.reaches(endpoint.Value, b.settings.Connect, b.link.Endpoint)
	})
	// While its user is being asked, the next call must wait for that browser too, and not launch another.
	if err == nil || s.browsers.pending.Load() != nil && s.RunningBrowser() == nil {
		s.keepFlags(next)
	}
	if err != nil {
		return browserReport{}, err
	}
	return browserStatus(ctx, c), nil
}

func reconnect(ctx context.Context, c *Call, o connectOptions) (browserReport, error) {
	// A connection that works is kept: another would need consent again.
	if b := c.Session.browsers.current.Load(); b != nil && b.link != nil && browserStatus(ctx, c).Version == "" && ctx.Err() == nil {
		b.Close()
	}
	_, err := c.ensureBrowser(ctx, c.Session.Settings(), o.TimeoutMs.Or(consentWait), nil)
	return browserStatus(ctx, c), err
}
