package bench

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

// BenchmarkColdStart goes from no process at all to a first observation. The floor is Chrome alone,
// with the same flags, from its launch to the same page's DOMContentLoaded.
func BenchmarkColdStart(b *testing.B) {
	url, u, profile := serveShop(b), testbin.NewUser(b), b.TempDir()
	bare := contender{"bare Chrome", func() time.Duration {
		start := time.Now()
		process, err := chrome.Launch(b.Context(), chrome.Options{Path: os.Getenv("TABREPL_CHROME"), ProfileDir: profile, Headless: true})
		check(b, err)
		defer process.Close()
		s, loaded := openBare(b, process.Conn), make(chan bool, 1)
		s.Handle(cdppage.DomContentEventFired.Method, func(jsontext.Value) { loaded <- true })
		s.Send(cdppage.CommandEnable, nil)
		_, err = cdp.Call(b.Context(), s, cdppage.Navigate, cdppage.NavigateParams{URL: url})
		check(b, err)
		<-loaded
		return time.Since(start)
	}}
	ours := contender{"tabrepl", func() time.Duration {
		defer u.OK("stop")
		start := time.Now()
		u.Eval("(await browser.tabs.new('" + url + "')).observe()")
		return time.Since(start)
	}}
	medians := compare("from nothing to a first observation", 9, bare, ours)
	report("  over bare Chrome", "%.0f ms", millis(medians[1]-medians[0]))
}

func openBare(b *testing.B, conn *cdp.Conn) *cdp.Session {
	created, err := cdp.Call(b.Context(), conn.Browser(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	check(b, err)
	attached, err := cdp.Call(b.Context(), conn.Browser(), target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	check(b, err)
	return conn.Session(attached.SessionID)
}

// BenchmarkMap reads pages that each take 300 ms to serve.
func BenchmarkMap(b *testing.B) {
	s := newSession(b).open("about:blank")
	url := serveWith(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			time.Sleep(300 * time.Millisecond)
		}
		fmt.Fprint(w, "<!doctype html><title>Slow</title>")
	}))
	with := func(tabs int) contender {
		return timed(fmt.Sprintf("%d at once", tabs), func() {
			s.cell(fmt.Sprintf(`assert.deepEqual(await browser.map([...Array(16).keys()], async (t, n) => (await t.goto('%s/' + n)).title, {concurrency: %d}),
				Array(16).fill('Slow'))`, url, tabs))
		})
	}
	compare("browser.map, 16 pages of 300 ms", 3, with(4), with(1))
}

// BenchmarkControlWhileSpinning times whole CLI calls while a cell is in an endless loop.
func BenchmarkControlWhileSpinning(b *testing.B) {
	s := newSession(b).open(serveShop(b))
	wait := func() testbin.Outcome { return testbin.Outcome{} }
	spin := func() {
		s.OK("interrupt")
		wait()
		wait = s.Start(s.Command("-e", "for (;;);"))
		testbin.Eventually(b, "the cell spins", func() bool { return s.Status().Busy })
	}
	compare("while a cell spins", 15,
		timed("status", func() { s.OK("status") }).after(spin),
		timed("interrupt", func() { s.OK("interrupt") }).after(spin))
	s.OK("interrupt")
	wait()
}

// BenchmarkAttach times browser.connect beside few tabs and beside many.
func BenchmarkAttach(b *testing.B) {
	beside := func(tabs int) contender {
		s := newSession(b)
		var started chrome.Started
		check(b, json.Unmarshal([]byte(s.OK("chrome", "--headless", "--json", "about:blank")), &started))
		places, err := chrome.ParsePlaces(started.Endpoint, "")
		check(b, err)
		link, err := places.Attach(context.Background(), func(chrome.Endpoint) {})
		check(b, err)
		b.Cleanup(func() {
			link.Conn.Browser().Send("Browser.close", nil)
			testbin.Eventually(b, "the browser has quit", func() bool { return !testbin.Alive(started.Pid) })
		})
		// Popups of one page share its process, so that 200 fit in memory.
		opener := openBare(b, link.Conn)
		for range tabs - 2 {
			check(b, opener.Call(b.Context(), "Runtime.evaluate", map[string]any{"expression": "void open()", "userGesture": true}, nil))
		}
		connect := "await browser.connect('" + started.Endpoint + "')"
		s.cell(fmt.Sprintf("%s; assert.equal((await browser.user.openTabs()).total, %d)", connect, tabs))
		return timed(fmt.Sprintf("%d tabs", tabs), func() { s.cell(connect) }).after(func() {
			s.OK("stop")
			s.Eval("0")
			s.cell("0")
		})
	}
	compare("browser.connect", 11, beside(2), beside(200))
}
