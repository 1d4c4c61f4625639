package tabs

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/internal/testsite"
	"github.com/tabrepl/tabrepl/protocol"
)

// One browser and one site serve the whole run. Each test has a tab of its own.
var (
	testBrowser *Browser
	site        *testsite.Site
)

// patient is the limit for what must happen, however loaded the machine is.
const patient = 20 * time.Second

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "tabrepl-tabs-")
	if err != nil {
		log.Fatal(err)
	}
	testBrowser, err = Launch(context.Background(), LaunchOptions{
		Options: Options{DownloadDir: filepath.Join(dir, "downloads"), MinPatience: 30 * time.Second},
		Chrome:  chrome.Options{ProfileDir: filepath.Join(dir, "profile"), Headless: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	site = testsite.New(testsite.Dir())
	m.Run()
	testBrowser.Close()
	site.Close()
	_ = os.RemoveAll(dir)
}

// openURL gives the test a tab that has loaded url, frames included.
func openURL(t testing.TB, url string) *Tab {
	t.Helper()
	tab, err := testBrowser.NewTab(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tab.Close(context.Background()) })
	if _, err := tab.Goto(t.Context(), url, NavigateOptions{WaitUntil: "load"}); err != nil {
		t.Fatal(err)
	}
	return tab
}

// openHTML gives the test a tab that shows html.
func openHTML(t testing.TB, html string) *Tab {
	t.Helper()
	return openURL(t, site.Page(html))
}

// evalJSON returns the value of source in the page, as JSON.
func evalJSON(t testing.TB, tab *Tab, source string) string {
	t.Helper()
	value, err := tab.Evaluate(t.Context(), Script{Source: source}, EvaluateOptions{})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return string(value)
}

// wantError checks the code of a failure, and what it says of the page having been touched.
func wantError(t testing.TB, err error, code protocol.Code, dispatched bool) protocol.Error {
	t.Helper()
	got := protocol.AsError(err)
	if got == nil || got.Code != code || got.Dispatched != dispatched {
		t.Fatalf("got the error %#v, want %s with dispatched %v", got, code, dispatched)
	}
	return *got
}
