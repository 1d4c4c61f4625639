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
	root *cdp.Session
	path string // of its websocket
}

func startOwnChrome(t *testing.T, u *testbin.User) *ownChrome {
	c := &ownChrome{t: t}
	if err := json.Unmarshal([]byte(u.OK("chrome", "--headless", "--json", "about:blank")), &c.Started); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(filepath.Join(c.Profile, "DevToolsActivePort"))
	_, c.path, _ = strings.Cut(string(written), "\n")
	transport, _, err := cdp.Dial(t.Context(), "ws://"+c.Endpoint+c.path, "")
	if err != nil {
		testbin.Kill(t, c.Pid)
		t.Fatal(err)
	}
	c.root = cdp.NewConn(transport).Browser()
	t.Cleanup(func() {
		c.root.Send("Browser.close", nil)
		testbin.Eventually(t, "the browser has quit", func() bool { return !testbin.Alive(c.Pid) })
	})
	return c
}

func (c *ownChrome) call(method string, params map[string]any, result any) {
	c.t.Helper()
	if err := c.root.Call(context.Background(), method, params, result); err != nil {
		c.t.Fatal(err)
	}
}

// open opens a tab as the person would, and waits for its title.
func (c *ownChrome) open(address, title string) {
	c.t.Helper()
	c.call("Target.createTarget", map[string]any{"url": address}, nil)
	testbin.Eventually(c.t, title+" has loaded", func() bool { _, open := c.tabs()[title]; return open })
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
