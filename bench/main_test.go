// Package bench measures tabrepl beside its peers, in one run, on one Chromium binary and the
// same loopback pages. Run it with "make bench"; docs/performance.md has the method.
//
// Each benchmark runs once, takes its own samples, and prints lines of a report.
package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabrepl/tabrepl/examples/shop"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMain(m *testing.M) { os.Exit(testbin.Main(m)) }

// contender does the work once, and says how long the part that counts took.
type contender struct {
	name string
	run  func() time.Duration
}

// timed is a contender whose whole run counts.
func timed(name string, work func()) contender {
	return contender{name, func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}}
}

// after runs prepare, untimed, before each of a contender's runs.
func (c contender) after(prepare func()) contender {
	return contender{c.name, func() time.Duration {
		prepare()
		return c.run()
	}}
}

// compare runs the contenders in turn, after a round that is not counted. It prints each one's
// median and quartiles, and how many times the first one's time the others take.
func compare(work string, rounds int, contenders ...contender) (medians []time.Duration) {
	samples := make([][]time.Duration, len(contenders))
	order := rand.New(rand.NewPCG(1, 2)) // each pays for what the one before it left running, so that must vary
	for round := range rounds + 1 {
		for _, i := range order.Perm(len(contenders)) {
			if took := contenders[i].run(); round > 0 {
				samples[i] = append(samples[i], took)
			}
		}
	}
	var parts []string
	for i, taken := range samples {
		slices.Sort(taken)
		medians = append(medians, taken[rounds/2])
		part := fmt.Sprintf("%s %.2f ms (%.2f–%.2f)", contenders[i].name, millis(medians[i]), millis(taken[rounds/4]), millis(taken[rounds*3/4]))
		if i > 0 {
			part += fmt.Sprintf(" %.2fx", float64(medians[i])/float64(medians[0]))
		}
		parts = append(parts, part)
	}
	report(work, "%s", strings.Join(parts, " | "))
	return medians
}

// report prints one line of figures.
func report(work, format string, args ...any) {
	fmt.Printf("  %-44s %s\n", work, fmt.Sprintf(format, args...))
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// serve gives the URL of a page, for the length of the benchmark.
func serve(b *testing.B, html string) string {
	return serveWith(b, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, html)
	}))
}

func serveShop(b *testing.B) string { return serveWith(b, shop.Handler()) }

func serveWith(b *testing.B, handler http.Handler) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

type page struct{ name, url string }

// savedPages serves the .html files in the folder that BENCH_PAGES names, if it names one.
func savedPages(b *testing.B) (pages []page) {
	folder := os.Getenv("BENCH_PAGES")
	if folder == "" {
		return nil
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.html"))
	check(b, err)
	for _, path := range paths {
		html, err := os.ReadFile(path)
		check(b, err)
		pages = append(pages, page{filepath.Base(path), serve(b, string(html))})
	}
	return pages
}
