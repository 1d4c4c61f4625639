package api

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	// describeLimit bounds what status and errors wait for the titles of tabs.
	describeLimit = 500 * time.Millisecond
	// leaveLimit bounds the closing of our tabs in somebody else's browser.
	leaveLimit = 5 * time.Second
)

// browsers is a session's browser, which starts on first use and again after it has gone.
type browsers struct {
	current  atomic.Pointer[running]
	pending  atomic.Pointer[attempt]
	files    atomic.Pointer[Cell] // the last cell that went to a file: URL
	state    *tabs.State
	starting chan struct{} // holds a token while one call starts or closes the browser
}

// running is a browser, and how the session came by it.
type running struct {
	*tabs.Browser
	// settings are as they were at its start. If we launched it, Headless and Chrome are filled in.
	settings protocol.Settings
	link     *chrome.Link // nil if we launched it
}

func (b *running) headless() bool {
	if b.link != nil {
		return b.link.Headless
	}
	return *b.settings.Headless
}

// leave quits a launched browser. In any other it closes only the tabs that we opened.
func (b *running) leave() {
	if b.link != nil {
		ctx, cancel := context.WithTimeout(context.Background(), leaveLimit)
		defer cancel()
		_, _, _ = b.Finish(ctx)
	}
	b.Close()
}

// lockBrowser makes the caller the only one who may replace the browser, until unlock.
func (s *Session) lockBrowser(ctx context.Context) (unlock func(), err error) {
	s.mu.Lock()
	if s.browsers.starting == nil {
		s.browsers.starting, s.browsers.state = make(chan struct{}, 1), tabs.NewState()
	}
	s.mu.Unlock()
	select {
	case s.browsers.starting <- struct{}{}:
		return func() { <-s.browsers.starting }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// RunningBrowser returns the session's browser, or nil if none is running. It starts nothing.
func (s *Session) RunningBrowser() *tabs.Browser {
	if b := s.browsers.current.Load(); b != nil && b.Session().Err() == nil {
		return b.Browser
	}
	return nil
}

// browser returns the running browser, and starts one if need be.
func (c *Call) browser(ctx context.Context) (*tabs.Browser, error) {
	if b := c.Session.RunningBrowser(); b != nil {
		return b, nil
	}
	return c.ensureBrowser(ctx, c.Session.Settings(), consentWait, nil)
}

// ensureBrowser starts a browser, with the cell's clock stopped, unless one is running that suits.
// With no test, any does. The old browser is given up only once the new one answers.
func (c *Call) ensureBrowser(ctx context.Context, settings protocol.Settings, wait time.Duration, suits func(*running) bool) (*tabs.Browser, error) {
	s := c.Session
	defer c.Cell.PauseDeadline()()
	unlock, err := s.lockBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	old := s.browsers.current.Load()
	switch {
	case old == nil:
	case old.Session().Err() != nil:
		old.Close() // its process must let go of the profile
	case suits == nil || suits(old):
		return old.Browser, nil
	}
	b, err := c.startBrowser(ctx, settings, wait)
	if err != nil {
		return nil, err
	}
	if old != nil {
		if old.link == nil && old.Session().Err() != nil {
			s.Notify("the browser had exited, so another was started; its tabs are lost, and bindings are kept")
		}
		old.leave()
		b.Succeed(ctx, old.Browser)
	}
	s.browsers.current.Store(b)
	s.guardFiles()
	return b.Browser, nil
}

func (c *Call) startBrowser(ctx context.Context, settings protocol.Settings, wait time.Duration) (_ *running, err error) {
	s := c.Session
	options := tabs.Options{
		State:             s.browsers.state,
		Highlight:         isOn(settings.Highlight),
		IgnoreHTTPSErrors: isOn(settings.IgnoreHTTPSErrors),
		Hooks:             s.hooks(),
		Mask:              s.maskText,
		Denial:            s.denial,
		DownloadDir:       s.Files("downloads"),
	}
	b := &running{settings: settings}
	if attaches(settings) {
		if b.link, err = c.attach(ctx, settings.Connect, wait); err == nil {
			// Not ctx: an interrupt must not cost a connection that a person allowed.
			joining, cancel := context.WithTimeout(context.Background(), versionLimit)
			defer cancel()
			b.Browser, err = tabs.Join(joining, b.link.Conn, options)
		}
		return b, err
	}
	s.abandonAttempt()
	b.settings.Headless = cmp.Or(settings.Headless, new(!chrome.HasDisplay()))
	if !b.headless() {
		options.Hooks = append(options.Hooks, tabs.QuitWithLastWindow)
	}
	found, _ := chrome.Choose(settings.Chrome, s.Browsers()) // Launch reports
	b.settings.Chrome = cmp.Or(found, settings.Chrome)
	b.Browser, err = tabs.Launch(ctx, tabs.LaunchOptions{Options: options, Chrome: chrome.Options{
		Path: b.settings.Chrome, ProfileDir: s.Profile(), Headless: b.headless(), Flags: s.Hosts().ChromeFlags(),
	}})
	return b, err
}

// guardFiles holds what file: pages load to the fence, once a cell has gone to one.
func (s *Session) guardFiles() {
	if b := s.RunningBrowser(); b != nil && s.browsers.files.Load() != nil {
		b.GuardFiles()
	}
}

// denial is why a page may not load an address, or nil.
func (s *Session) denial(address string) error {
	cell := s.browsers.files.Load()
	if cell == nil || !strings.HasPrefix(address, "file:") {
		return s.Hosts().Check(address)
	}
	u, err := tabs.ResolveURL(address, "")
	if err != nil {
		return err
	}
	return cell.checkFileURL(u)
}

// BrowserStatus says which browser the session has. It asks no browser.
func (s *Session) BrowserStatus() protocol.BrowserStatus {
	attached := func(link *chrome.Link) protocol.BrowserStatus {
		return protocol.BrowserStatus{State: protocol.BrowserAttached, Endpoint: link.Name, Headless: link.Headless, Consented: link.Consented}
	}
	b, a := s.browsers.current.Load(), s.browsers.pending.Load()
	switch alive := b != nil && b.Session().Err() == nil; {
	case alive && b.link != nil:
		return attached(b.link)
	case alive:
		return protocol.BrowserStatus{State: protocol.BrowserLaunched, Headless: b.headless()}
	case a != nil && hasClosed(a.done) && a.link != nil && !a.lapsed():
		return attached(a.link)
	case a != nil && hasClosed(a.parked) && !hasClosed(a.done):
		return protocol.BrowserStatus{State: protocol.BrowserAwaitsConsent, Endpoint: a.endpoint.Name}
	}
	return protocol.BrowserStatus{State: protocol.BrowserNone}
}

// tab returns the tab that the method was called on. An old handle never starts a browser.
func (c *Call) tab() (*tabs.Tab, error) {
	b := c.Session.browsers.current.Load()
	if b == nil {
		return nil, closedTab()
	}
	t, err := b.Tab(c.This)
	if protocol.HasCode(err, protocol.CodeNotFound) {
		return nil, closedTab()
	}
	if err == nil {
		c.Cell.touch(t)
	}
	return t, err
}

func closedTab() error {
	return protocol.Errorf(protocol.CodeTabClosed, "this tab was closed with its browser").WithHint("open another with browser.tabs.new(url)")
}

// BrowserPid returns the process id of the browser that the session launched, or 0.
func (s *Session) BrowserPid() int {
	if b := s.RunningBrowser(); b != nil {
		return b.Pid()
	}
	return 0
}

// Tabs describes the session's tabs. It starts no browser, and waits for no page.
func (s *Session) Tabs() []protocol.TabInfo {
	if b := s.RunningBrowser(); b != nil {
		return s.describeTabs(b.Tabs())
	}
	return nil
}

// Close quits the session's browser, or lets go of one that it attached to.
func (s *Session) Close() {
	unlock, _ := s.lockBrowser(context.Background())
	defer unlock()
	s.abandonAttempt()
	if b := s.browsers.current.Load(); b != nil {
		b.leave()
	}
}

func (c *Cell) touch(t *tabs.Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.touched = slices.DeleteFunc(c.touched, func(old *tabs.Tab) bool { return old == t || old.Session().Err() != nil })
	c.touched = append(c.touched, t)
}

// Touched describes the open tabs that the cell used.
func (c *Cell) Touched(s *Session) []protocol.TabInfo {
	c.mu.Lock()
	touched := slices.Clone(c.touched)
	c.mu.Unlock()
	return s.describeTabs(touched)
}

func (s *Session) describeTabs(list []*tabs.Tab) []protocol.TabInfo {
	ctx, cancel := context.WithTimeout(context.Background(), describeLimit)
	defer cancel()
	var infos []protocol.TabInfo
	for _, t := range list {
		if t.Session().Err() == nil {
			info := t.Describe(ctx)
			info.URL, info.Title, info.Stuck = s.maskText(info.URL), s.maskText(info.Title), t.KnownStuck()
			infos = append(infos, info)
		}
	}
	return infos
}
