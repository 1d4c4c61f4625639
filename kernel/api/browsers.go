package api

import (
	"context"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// describeLimit bounds what status and errors wait for the titles of tabs.
const describeLimit = 500 * time.Millisecond

// browsers is a session's browser, which starts on first use and again after it has gone.
type browsers struct {
	current  atomic.Pointer[tabs.Browser]
	state    *tabs.State
	starting chan struct{} // holds a token while one call starts or closes the browser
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
		return b
	}
	return nil
}

// browser returns the running browser, and starts one, with the cell's clock stopped, if need be.
func (c *Call) browser(ctx context.Context) (*tabs.Browser, error) {
	s := c.Session
	if b := s.RunningBrowser(); b != nil {
		return b, nil
	}
	defer c.Cell.PauseDeadline()()
	unlock, err := s.lockBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b := s.RunningBrowser(); b != nil {
		return b, nil
	}
	if gone := s.browsers.current.Load(); gone != nil {
		gone.Close() // its process must let go of the profile
	}
	b, err := s.startBrowser(ctx)
	if err == nil {
		s.browsers.current.Store(b)
	}
	return b, err
}

func (s *Session) startBrowser(ctx context.Context) (*tabs.Browser, error) {
	settings := s.Settings()
	options := tabs.Options{
		State:             s.browsers.state,
		Highlight:         settings.Highlight != nil && *settings.Highlight,
		IgnoreHTTPSErrors: settings.IgnoreHTTPSErrors != nil && *settings.IgnoreHTTPSErrors,
		DownloadDir:       s.Files("downloads"),
	}
	if settings.Connect != "" {
		return tabs.Connect(ctx, settings.Connect, options)
	}
	headless := !hasDisplay()
	if settings.Headless != nil {
		headless = *settings.Headless
	}
	return tabs.Launch(ctx, tabs.LaunchOptions{
		Options: options,
		Chrome:  chrome.Options{Path: settings.Chrome, ProfileDir: s.Path("profile"), Headless: headless},
	})
}

func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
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
		return describeTabs(b.Tabs())
	}
	return nil
}

// Close quits the session's browser, or lets go of one that it attached to.
func (s *Session) Close() {
	unlock, _ := s.lockBrowser(context.Background())
	defer unlock()
	if b := s.browsers.current.Load(); b != nil {
		b.Close()
	}
}

func (c *Cell) touch(t *tabs.Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.touched = slices.DeleteFunc(c.touched, func(old *tabs.Tab) bool { return old == t || old.Session().Err() != nil })
	c.touched = append(c.touched, t)
}

// Touched describes the open tabs that the cell used.
func (c *Cell) Touched() []protocol.TabInfo {
	c.mu.Lock()
	touched := slices.Clone(c.touched)
	c.mu.Unlock()
	return describeTabs(touched)
}

func describeTabs(list []*tabs.Tab) []protocol.TabInfo {
	ctx, cancel := context.WithTimeout(context.Background(), describeLimit)
	defer cancel()
	var infos []protocol.TabInfo
	for _, t := range list {
		if t.Session().Err() == nil {
			l := t.Describe(ctx)
			infos = append(infos, protocol.TabInfo{ID: l.ID, Name: l.Name, URL: l.URL, Title: l.Title})
		}
	}
	return infos
}
