package e2e

import (
	"context"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

// newLoopback serves a handler for the length of a test, and returns its URL.
func newLoopback(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// deadAddress is a loopback host:port that refuses connections. It is held as the near end of a
// connection, so that no other test's server is given the port.
func deadAddress(t *testing.T) string {
	conn, err := net.Dial("tcp", strings.TrimPrefix(newLoopback(t, http.NotFound), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}

// newGuest is a user whose channels and "auto" lead only to what the test sets up.
func newGuest(t *testing.T) *testbin.User {
	u := testbin.NewUser(t)
	_, port, _ := net.SplitHostPort(deadAddress(t))
	u.Env = []string{"HOME=" + u.Dir, "XDG_CONFIG_HOME=" + u.Dir, "LOCALAPPDATA=" + u.Dir, chrome.AutoPortVariable + "=" + port}
	return u
}

// ownChrome is a person's browser, from "tabrepl chrome". The test plays the person over CDP.
type ownChrome struct {
	chrome.Started
	t    *testing.T
	conn *cdp.Conn
	path string // of its websocket
}

func startOwnChrome(t *testing.T, u *testbin.User) *ownChrome {
	c := &ownChrome{t: t}
	// With no "Headless" in its user agent, it passes for one that has a window.
	program := u.Write("own-chrome", "#!/bin/sh\nexec '"+u.OK("chrome", "--path")+"' --user-agent=Own --disable-background-networking --disable-component-update \"$@\"\n")
	_ = os.Chmod(program, 0o700)
	if err := json.Unmarshal([]byte(u.OK("chrome", "--chrome", program, "--headless", "--json", "about:blank")), &c.Started); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(filepath.Join(c.Profile, "DevToolsActivePort"))
	_, c.path, _ = strings.Cut(string(written), "\n")
	transport, _, err := cdp.Dial(t.Context(), "ws://"+c.Endpoint+c.path, "")
	if err != nil {
		testbin.Kill(t, c.Pid)
		t.Fatal(err)
	}
	c.conn = cdp.NewConn(transport)
	t.Cleanup(func() {
		c.conn.Browser().Send("Browser.close", nil)
		chrome.AwaitRelease(context.Background(), c.Profile)
	})
	return c
}

func (c *ownChrome) call(method string, params map[string]any, result any) {
	c.t.Helper()
	if err := c.conn.Browser().Call(context.Background(), method, params, result); err != nil {
		c.t.Fatal(err)
	}
}

// open opens a tab as the person would, and waits for its title.
func (c *ownChrome) open(address, title string) (id string) {
	c.t.Helper()
	var created map[string]string
	c.call("Target.createTarget", map[string]any{"url": address}, &created)
	c.awaitTitle(title)
	return created["targetId"]
}

func (c *ownChrome) awaitTitle(title string) {
	c.t.Helper()
	testbin.Eventually(c.t, title+" has loaded", func() bool { _, open := c.tabs()[title]; return open })
}

// do starts a script in a tab, as if by the person's hand.
func (c *ownChrome) do(id, script string) *cdp.Session {
	var attached struct {
		ID target.SessionID `json:"sessionId"`
	}
	c.call("Target.attachToTarget", map[string]any{"targetId": id, "flatten": true}, &attached)
	s := c.conn.Session(attached.ID)
	s.Send("Page.enable", nil)
	s.Send("Runtime.evaluate", map[string]any{"expression": script, "userGesture": true})
	return s
}

// front is the title of the tab that the person sees.
func (c *ownChrome) front() (title string) {
	var found struct {
		Infos []struct {
			Title string         `json:"title"`
			Data  map[string]any `json:"embedderData"`
		} `json:"targetInfos"`
	}
	c.call("Target.getTargets", map[string]any{"filter": []any{map[string]any{"type": "tab"}}}, &found)
	for _, info := range found.Infos {
		if info.Data == nil {
			c.t.Skip("this Chrome does not say which tab is in front")
		}
		if info.Data["tabActive"] == true {
			title += info.Title
		}
	}
	return title
}

// tabs says of each tab, by its title, whether a debugger is attached to it.
func (c *ownChrome) tabs() map[string]bool {
	var found struct {
		Infos []struct {
			Type     string `json:"type"`
			Title    string `json:"title"`
			Attached bool   `json:"attached"`
		} `json:"targetInfos"`
	}
	c.call("Target.getTargets", map[string]any{}, &found)
	attached := map[string]bool{}
	for _, info := range found.Infos {
		if info.Type == "page" {
			attached[info.Title] = info.Attached
		}
	}
	return attached
}

// proxy passes requests, and websockets, on to the browser.
func (c *ownChrome) proxy() http.Handler {
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.Endpoint})
}

// consentDialog stands in front of a browser as Chrome does with the chrome://inspect toggle on: it
// has no discovery API, and parks each handshake until it is given an answer.
type consentDialog struct {
	port   string
	shown  atomic.Int32
	answer chan bool
}

func newConsentDialog(t *testing.T, c *ownChrome) *consentDialog {
	d := &consentDialog{answer: make(chan bool)}
	address := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/devtools/browser") {
			http.NotFound(w, r)
			return
		}
		d.shown.Add(1)
		select {
		case allowed := <-d.answer:
			if r.URL.Path = c.path; allowed {
				c.proxy().ServeHTTP(w, r)
			} else {
				http.Error(w, "Connection rejected", http.StatusForbidden)
			}
		case <-r.Context().Done():
		}
	})
	d.port = address[strings.LastIndex(address, ":")+1:]
	return d
}

// serveUntilCut serves a request until cutAll is called on the map.
func serveUntilCut(open *sync.Map, handler http.Handler, w http.ResponseWriter, r *http.Request) {
	ctx, cut := context.WithCancel(r.Context())
	open.Store(r, cut)
	handler.ServeHTTP(w, r.WithContext(ctx))
}

func cutAll(open *sync.Map) {
	for _, cut := range open.Range {
		cut.(context.CancelFunc)()
	}
}

func certificatePEM(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}
