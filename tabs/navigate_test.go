package tabs

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tabrepl/tabrepl/protocol"
)

func serveStatus(code int, body string) string {
	return site.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	})
}

func serveDownload() string {
	return site.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		fmt.Fprint(w, "a,b\n")
	})
}

func serveNothing() string {
	return site.Handle(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
}

func deadURL() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL + "/"
}

func TestGotoReportsWhereItArrived(t *testing.T) {
	home, end := site.Page("<title>Home</title>"), site.Page("<title>End</title>")
	missing, empty := serveStatus(404, "<title>Missing</title>"), serveStatus(500, "")
	redirect := site.Handle(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, site.Other(end), http.StatusFound) })
	tab := openURL(t, home)
	for _, c := range []struct {
		name, url string
		want      Navigation
	}{
		{"fragment", home + "#a", Navigation{URL: home + "#a", Title: "Home", Status: 200}},
		{"same fragment", home + "#a", Navigation{URL: home + "#a", Title: "Home", Status: 200}},
		{"no content", serveStatus(204, ""), Navigation{URL: home + "#a", Title: "Home", Status: 204}},
		{"redirect to another site", redirect, Navigation{URL: site.Other(end), Title: "End", Status: 200}},
		{"redirect by script", site.Page(fmt.Sprintf("<script>location.replace(%q)</script>", end)), Navigation{URL: end, Title: "End", Status: 200}},
		{"HTTP error", missing, Navigation{URL: missing, Title: "Missing", Status: 404}},
		{"HTTP error with no body", empty, Navigation{URL: empty, Title: "127.0.0.1", Status: 500}},
		{"blank", "about:blank", Navigation{URL: "about:blank"}},
	} {
		if got, err := tab.Goto(t.Context(), c.url, NavigateOptions{}); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, c.want)
		}
	}
	got, err := tab.Goto(t.Context(), serveDownload(), NavigateOptions{})
	if err != nil || got.Download == nil || got.Download.Filename != "report.csv" {
		t.Errorf("download: got %+v, %v", got, err)
	}
}

func TestFailedNavigationLeavesTheTabUsable(t *testing.T) {
	tab := openHTML(t, "<title>Home</title>")
	_, err := tab.Goto(t.Context(), serveNothing(), NavigateOptions{TimeoutMs: new(Millis(200))})
	wantError(t, err, protocol.CodeTimeout, true)
	if got := evalJSON(t, tab, "document.title"); got != `"Home"` {
		t.Errorf("after a timeout the title is %s", got)
	}
	_, err = tab.Goto(t.Context(), deadURL(), NavigateOptions{})
	wantError(t, err, protocol.CodeNavigationFailed, true)
	if got, err := tab.Goto(t.Context(), site.Page("<title>Next</title>"), NavigateOptions{}); err != nil || got.Title != "Next" {
		t.Errorf("after a network error: %+v, %v", got, err)
	}
}

func TestGotoFailsIfThePageCancelsIt(t *testing.T) {
	home := site.Page("<script>navigation.onnavigate = e => !e.destination.url.endsWith('#no')</script>")
	tab := openURL(t, home)
	_, err := tab.Goto(t.Context(), home+"#no", NavigateOptions{})
	wantError(t, err, protocol.CodeNavigationFailed, true)
	if got, err := tab.Goto(t.Context(), home+"#yes", NavigateOptions{}); err != nil || got.URL != home+"#yes" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestHistoryRestoresPagesWithTheirFrames(t *testing.T) {
	child := site.Page("<title>Child</title>")
	first := site.Page(fmt.Sprintf(`<title>First</title><iframe src=%q></iframe><iframe src=%q></iframe>`, child, site.Other(child)))
	tab := openURL(t, first)
	evalJSON(t, tab, "window.kept = 1; history.pushState(0, '', '?pushed')")
	if _, err := tab.Goto(t.Context(), site.Other(site.Page("<title>Second</title>")), NavigateOptions{}); err != nil {
		t.Fatal(err)
	}
	_, err := tab.Traverse(t.Context(), 1, NavigateOptions{})
	wantError(t, err, protocol.CodeNavigationFailed, false)
	for _, url := range []string{first + "?pushed", first} {
		got, err := tab.Traverse(t.Context(), -1, NavigateOptions{WaitUntil: "load"})
		if want := (Navigation{URL: url, Title: "First", Status: 200}); err != nil || got != want {
			t.Fatalf("back: got %+v, %v; want %+v", got, err, want)
		}
	}
	t.Log("restored from the cache:", evalJSON(t, tab, "window.kept === 1"))
	frames := tab.Frames()
	if len(frames) != 3 {
		t.Fatalf("%d frames after going back", len(frames))
	}
	for _, f := range frames[1:] {
		var title string
		if err := f.Call(t.Context(), "title", &title); err != nil || title != "Child" {
			t.Errorf("frame %s: %q, %v", f.URL(), title, err)
		}
	}
	if got, err := tab.Reload(t.Context(), NavigateOptions{}); err != nil || got.Title != "First" || evalJSON(t, tab, "'kept' in window") != "false" {
		t.Errorf("reload: %+v, %v", got, err)
	}
}

func TestResolveURL(t *testing.T) {
	for address, want := range map[string]string{
		"example.com":         "https://example.com/",
		"localhost:3000/a":    "http://localhost:3000/a",
		"127.0.0.1:80":        "http://127.0.0.1/",
		"/cart?x=1":           "https://shop.example/cart?x=1",
		" FILE:///a/%2e%2e/b": "file:///b",
		"not a url":           "",
		"":                    "",
		"javascript:1":        "",
	} {
		got := ""
		if u, err := ResolveURL(address, "https://shop.example/orders/1"); err == nil {
			got = u.Href(false)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}

func TestClaimedTabKeepsItsUnsavedWork(t *testing.T) {
	t.Parallel()
	tab := openHTML(t, `<button>Edit</button><script>onbeforeunload = e => e.preventDefault()</script>`)
	tab.claimed.Store(true)
	next := site.Page("")
	for _, leave := range []bool{false, true} {
		if _, err := tab.Act(t.Context(), clickOn("button")); err != nil {
			t.Fatal(err)
		}
		_, err := tab.Goto(t.Context(), next, NavigateOptions{})
		wantError(t, err, protocol.CodeDialogOpen, true)
		if effects, err := tab.AnswerDialog(t.Context(), DialogAnswer{Accept: leave}); err != nil || effects.Navigated != leave {
			t.Fatalf("answering %v: %+v, %v", leave, effects, err)
		}
	}
}

func TestHeadlessPagesSeeADesktop(t *testing.T) {
	const desktop = `[screen.width >= outerWidth, screen.height >= outerHeight, matchMedia('(hover: hover)').matches]`
	if got := evalJSON(t, openHTML(t, "<body>"), desktop); got != "[true,true,true]" {
		t.Errorf("%s is %s", desktop, got)
	}
}
