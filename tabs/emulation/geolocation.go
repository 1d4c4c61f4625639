package emulation

import (
	"slices"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/tabs"
)

// permits lets the sites that a tab visits read its location. The permission is the browser's, not
// the tab's, so it is given an origin at a time, and taken back when no tab needs it.
type permits struct {
	mu     sync.Mutex
	grants []grant
	stops  map[*tabs.Tab]func()
}

type grant struct {
	tab    *tabs.Tab
	origin string
}

// permitLocation starts or ends the permission for a tab.
func permitLocation(t *tabs.Tab, wanted bool) []*cdp.Pending {
	p := tabs.Part[permits](t.Browser())
	p.mu.Lock()
	defer p.mu.Unlock()
	if !wanted {
		return p.revoke(t)
	}
	if p.stops == nil {
		p.stops = map[*tabs.Tab]func(){}
	}
	if p.stops[t] == nil {
		p.stops[t] = p.follow(t)
	}
	return p.grant(t, t.URL())
}

// permitPopup starts the permission for a popup, whose first request may be under way already.
func permitPopup(t *tabs.Tab) {
	permitLocation(t, true)
	p := tabs.Part[permits](t.Browser())
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grant(t, t.Opener().URL())
}

// follow permits each page before it arrives, redirects included.
func (p *permits) follow(t *tabs.Tab) (stop func()) {
	unlisten := cdp.On(t.Session(), network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stops[t] != nil && e.Type == "Document" && e.FrameID == t.MainFrame().ID() {
			p.grant(t, e.DocumentURL)
		}
	})
	stopped := make(chan struct{})
	go func() {
		select {
		case <-t.Session().Done():
			permitLocation(t, false)
		case <-stopped:
		}
	}()
	return func() { unlisten(); close(stopped) }
}

func (p *permits) grant(t *tabs.Tab, url string) []*cdp.Pending {
	g := grant{t, tabs.Origin(url)}
	if g.origin == "" || slices.Contains(p.grants, g) {
		return nil
	}
	p.grants = append(p.grants, g)
	return []*cdp.Pending{g.set("granted")}
}

func (p *permits) revoke(t *tabs.Tab) (sent []*cdp.Pending) {
	if stop := p.stops[t]; stop != nil {
		stop()
		delete(p.stops, t)
	}
	all := p.grants
	p.grants = slices.DeleteFunc(slices.Clone(all), func(g grant) bool { return g.tab == t })
	for _, g := range all {
		if !slices.ContainsFunc(p.grants, func(kept grant) bool { return kept.origin == g.origin }) {
			sent = append(sent, g.set("prompt"))
		}
	}
	return sent
}

func (g grant) set(setting browser.PermissionSetting) *cdp.Pending {
	return cdp.Send(g.tab.Browser().Session(), browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: setting, Origin: g.origin,
	})
}
