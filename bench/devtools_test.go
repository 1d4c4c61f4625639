package bench

import (
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
	"github.com/tabrepl/tabrepl/tabs/network"
	"github.com/tabrepl/tabrepl/tabs/pagetools"
)

// BenchmarkCollection loads a page of 300 requests in three ways: with Chrome's
// network events off, with them on as navigation and expect need, and with all that we collect.
// The server answers at once, which is the worst case, and then after 20 ms, as a near one would.
func BenchmarkCollection(b *testing.B) {
	// Each has a browser of its own, so that each is the tab in front.
	open := func(hooks ...tabs.Hook) *tabs.Tab {
		browser, err := tabs.Launch(b.Context(), tabs.LaunchOptions{
			Options: tabs.Options{Hooks: hooks}, Chrome: chrome.Options{ProfileDir: b.TempDir(), Headless: true},
		})
		check(b, err)
		b.Cleanup(browser.Close)
		t, err := browser.NewTab(b.Context(), "")
		check(b, err)
		return t
	}
	bare := open(func(_ *tabs.Tab, s *cdp.Session, _ string) { s.Send("Network.disable", nil) })
	driven, collecting := open(), open(console.Hook, network.Hook, pagetools.Hook)

	for _, run := range []struct {
		delay  time.Duration
		rounds int
	}{{0, 15}, {20 * time.Millisecond, 5}} {
		url := serveWith(b, manyRequests(run.delay))
		load := func(name string, t *tabs.Tab) contender {
			return timed(name, func() {
				_, err := t.Goto(b.Context(), url, tabs.NavigateOptions{WaitUntil: "load", TimeoutMs: new(tabs.Millis(1e5))})
				check(b, err)
			})
		}
		compare(fmt.Sprintf("load 300 requests, server delay %v", run.delay), run.rounds, load("events off", bare), load("events on", driven), load("collecting", collecting))
	}
	if list, _ := network.Of(collecting).List(network.ListOptions{}); list.Cursor < 16*300 {
		b.Fatalf("only %d requests were collected", list.Cursor)
	}
}

func manyRequests(delay time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		time.Sleep(delay)
		switch filepath.Ext(r.URL.Path) {
		case ".js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, strings.Repeat("window.n = (window.n ?? 0) + 1;\n", 100))
		case ".png": // with SVG, each load would take Chrome longer than the last
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 20, 20)))
		default:
			fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,">`)
			for i := range 150 {
				fmt.Fprintf(w, `<script defer src="%d.js"></script><img src="%d.png">`, i, i)
			}
		}
	}
}

// BenchmarkHeapCompare times the command on snapshots that Chrome took, of two sizes.
func BenchmarkHeapCompare(b *testing.B) {
	for _, objects := range []int{110_000, 440_000} {
		s := newSession(b).open(serve(b, `<script>
			class Row { constructor(i) { this.name = 'row ' + i; this.cells = [i, {}]; this.previous = kept.at(-1) } }
			const kept = [], grow = count => { while (count--) kept.push(new Row(kept.length)) }</script>`))
		s.cell(fmt.Sprintf(`await tab.evaluate('grow(%d)', {timeoutMs: 6e4}); await tab.heap.snapshot({path: 'a'})
			await tab.evaluate('grow(5000)'); await tab.heap.snapshot({path: 'b'})`, objects))
		s.OK("stop")
		file, err := os.Stat(filepath.Join(s.Dir, "a"))
		check(b, err)

		command, start := s.Command("heap", "compare", "a", "b"), time.Now()
		wait := s.Start(command)
		peak := watchMemory(command.Process.Pid)
		outcome, took := wait(), time.Since(start)
		if !strings.Contains(outcome.Stdout, "+5000") {
			b.Fatal(outcome)
		}
		report(fmt.Sprintf("compare two heaps of %d MB", file.Size()/1e6), "%.0f ms, peak %.0f MiB", millis(took), peak())
	}
}

// BenchmarkFloods gives the supervisor's peak memory under what a page can throw at it.
func BenchmarkFloods(b *testing.B) {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") })
	mux.HandleFunc("/large", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		for block, left := []byte(strings.Repeat("x", 1e6)), 500; left > 0; left-- {
			_, _ = w.Write(block)
		}
	})
	s := newSession(b).open(serveWith(b, mux))
	pid := s.Status().SupervisorPid
	report("supervisor before any flood", "%.0f MiB", residentMiB(b, pid))
	for _, flood := range []struct{ name, code string }{
		{"100,000 logs", `await tab.evaluate(() => { for (let i = 0; i < 1e5; i++) console.log('line', i) }, {timeoutMs: 1e5}); 'dropped ' + (await tab.console.read()).dropped`},
		// Over HTTP as many would take minutes. The events and the buffers are the same.
		{"20,000 fetches", `await tab.evaluate(async () => { for (let i = 0; i < 200; i++) await Promise.all(Array.from({length: 100}, () => fetch('data:,' + i))) }, {timeoutMs: 1e5})
			'dropped ' + (await tab.network.list({limit: 1})).dropped`},
		{"500 MB response", `await tab.evaluate(async () => { for await (const _ of (await fetch('/large?type=text/plain')).body); }, {timeoutMs: 1e5});
			(await tab.network.detail((await tab.network.list({filter: '/large'})).entries[0])).bodyMissing`},
		{"500 MB download", `(await tab.download((await tab.goto('/large?type=application/zip')).download)).bytes + ' bytes'`},
	} {
		peak := watchMemory(pid)
		said := strings.TrimSpace(s.cell(flood.code))
		report("supervisor under "+flood.name, "peak %.0f MiB; %s", peak(), said)
	}
}

// watchMemory samples a process until peak is called, which gives the most that was resident, in MiB.
func watchMemory(pid int) (peak func() float64) {
	result := make(chan float64)
	go func() {
		var most float64
		for {
			if memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo(); err == nil {
				most = max(most, float64(memory.RSS)/(1<<20))
			}
			select {
			case result <- most:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() float64 { return <-result }
}
