package tabs

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/inspector"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

func clickOn(selector string) Action {
	return Action{Action: "click", Target: new(ParseTarget(selector)), ActOptions: ActOptions{TimeoutMs: new(Millis(patient.Milliseconds()))}}
}

// pending starts a call that never ends by itself, and returns once the page is running it.
func pending(t *testing.T, tab *Tab) <-chan error {
	t.Helper()
	result := make(chan error, 1)
	go func() {
		_, err := tab.Evaluate(t.Context(), Script{Source: "new Promise(() => { window.result = 'running' })"}, EvaluateOptions{})
		result <- err
	}()
	wantResult(t, tab, `"running"`)
	return result
}

func TestCrashIsNotTakenForANavigation(t *testing.T) {
	t.Parallel()
	tab := ownBrowser(t, Options{})(site.Page("<button>Go</button>"))
	call := pending(t, tab)
	// Holding the event makes the caller wake after its document is dropped, and before its command is failed.
	woken := make(chan struct{})
	defer close(woken)
	cdp.On(tab.session, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { <-woken })
	tab.session.Send("Page.crash", nil)
	wantError(t, <-call, protocol.CodeTabCrashed, true)
}

func TestClosedTabFailsItsCalls(t *testing.T) {
	t.Parallel()
	tab := openHTML(t, "<button>Go</button>")
	call := pending(t, tab)
	if err := tab.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantError(t, <-call, protocol.CodeTabClosed, true)
	_, err := tab.Act(t.Context(), clickOn("button"))
	wantError(t, err, protocol.CodeTabClosed, false)
	_, err = testBrowser.Tab(tab.ID())
	wantError(t, err, protocol.CodeTabClosed, false)
}

func TestPopupThatClosesItself(t *testing.T) {
	t.Parallel()
	tab := openHTML(t, fmt.Sprintf(`<button onclick="window.open('%s')">Sign in</button>`, site.Page(`<button onclick="window.close()">Done</button>`)))
	opened, err := tab.Act(t.Context(), clickOn("button"))
	if err != nil || len(opened.OpenedTabs) != 1 {
		t.Fatalf("%+v, %v", opened, err)
	}
	popup, _ := testBrowser.Tab(opened.OpenedTabs[0].Name)
	if _, err := popup.Act(t.Context(), clickOn("button")); err != nil {
		t.Fatal(err)
	}
	<-popup.session.Done()
}

// ownBrowser is for a test that needs the default patience, or that would disturb other tabs.
func ownBrowser(t *testing.T, o Options) (open func(url string) *Tab) {
	t.Helper()
	b, err := Launch(t.Context(), LaunchOptions{o, chrome.Options{ProfileDir: t.TempDir(), Headless: true, Flags: []string{"--force-device-scale-factor=2.5"}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return func(url string) *Tab {
		tab, err := b.NewTab(t.Context(), "")
		if err == nil {
			_, err = tab.Goto(t.Context(), url, NavigateOptions{WaitUntil: "load", TimeoutMs: new(Millis(60_000))})
		}
		if err != nil {
			t.Fatal(err)
		}
		return tab
	}
}

func TestStuckTabsFailAndOthersGoOn(t *testing.T) {
	t.Parallel()
	open := ownBrowser(t, Options{})
	ctx := WithPatience(t.Context(), patient)
	child := site.Page(`<button style="margin:90px" onclick="top.postMessage('hit', '*')">Go</button>`)
	healthy := open(site.Other(site.Page(fmt.Sprintf(`<iframe src=%s></iframe><script>onmessage = e => result = e.data</script>`, child))))
	if _, err := healthy.Act(ctx, clickOn("button")); err != nil { // through a frame, at a high pixel ratio
		t.Fatal(err)
	}
	wantResult(t, healthy, `"hit"`)
	_, _ = healthy.Goto(ctx, site.Other(site.Page("<button>Go</button>")), NavigateOptions{})

	tab := open(site.Page(`<button onclick="for (;;);">Spin</button>`))
	spin := clickOn("button")
	if _, err := tab.Find(ctx, *spin.Target); err != nil {
		t.Fatal(err)
	}
	spin.TimeoutMs = new(Millis(3000))
	_, err := tab.Act(t.Context(), spin)
	wantError(t, err, protocol.CodeTabUnresponsive, true)
	_, err = tab.Act(t.Context(), spin)
	wantError(t, err, protocol.CodeTabUnresponsive, false)
	if list, err := tab.browser.List(ctx); err != nil || list[1].Reason != protocol.CodeTabUnresponsive {
		t.Errorf("listed as %+v, %v", list, err)
	}
	if _, err := healthy.Act(ctx, clickOn("button")); err != nil {
		t.Fatal(err)
	}
	if _, err := tab.Reload(ctx, NavigateOptions{}); err != nil {
		t.Fatal("reload after spinning:", err)
	}

	tab.session.Send("Runtime.evaluate", map[string]string{"expression": "for (;;);"})
	if _, err := tab.Goto(ctx, tab.URL(), NavigateOptions{}); err != nil {
		t.Fatal("goto from a page that nobody knew to be spinning:", err)
	}

	call := pending(t, tab)
	tab.session.Send("Page.crash", nil)
	wantError(t, <-call, protocol.CodeTabCrashed, true)
	_, err = tab.Act(ctx, spin)
	wantError(t, err, protocol.CodeTabCrashed, false)
	if _, err := tab.Reload(ctx, NavigateOptions{}); err != nil || evalJSON(t, tab, "document.body.textContent") != `"Spin"` {
		t.Fatal("reload after a crash:", err)
	}

	call = pending(t, tab)
	tab.browser.conn.Close()
	wantError(t, <-call, protocol.CodeBrowserGone, true)
}

func TestSpinningFrameDoesNotBlockThePage(t *testing.T) {
	t.Parallel()
	advert := site.Other(site.Page(`<script>onmessage = () => { top.postMessage('spinning', '*'); setTimeout(() => { for (;;); }) }</script>`))
	tab := ownBrowser(t, Options{})(site.Page(fmt.Sprintf(
		`<button onclick="result = 1">Go</button><iframe src=%s></iframe><script>onmessage = e => result = e.data</script>`, advert)))
	evalJSON(t, tab, "frames[0].postMessage(0, '*')")
	wantResult(t, tab, `"spinning"`)
	if _, err := tab.Act(t.Context(), clickOn("button")); err != nil {
		t.Fatal(err)
	}
	wantResult(t, tab, "1")
}

func TestCancelledActionOnlyLetsGo(t *testing.T) {
	t.Parallel()
	tab := openHTML(t, `<input onclick="result.push('click')"><script>result = []
		for (const type of ['keydown', 'keyup', 'mousedown', 'mouseup']) addEventListener(type, () => result.push(type))</script>`)
	hour := new(Millis(time.Hour.Milliseconds()))
	held := clickOn("input")
	held.DelayMs, held.Modifiers = hour, &schema.List[string]{"Shift"}
	typing := Action{Action: "type", Target: held.Target, Value: Texts(schema.Text{Value: "ab"}), ActOptions: ActOptions{DelayMs: hour}}
	for _, c := range []struct {
		action        Action
		before, after string
	}{
		{held, `["keydown","mousedown"]`, `["keydown","mousedown","mouseup","keyup"]`},
		{typing, `["keydown","keyup"]`, `["keydown","keyup"]`},
	} {
		evalJSON(t, tab, "result = []")
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		go func() {
			_, err := tab.Act(ctx, c.action)
			done <- err
		}()
		wantResult(t, tab, c.before)
		cancel()
		wantError(t, <-done, protocol.CodeFailed, true)
		wantResult(t, tab, c.after)
	}
}

func TestHighlightIsOnlyForTheEye(t *testing.T) {
	t.Parallel()
	tab := ownBrowser(t, Options{Highlight: true, MinPatience: patient})(site.Page(`<button>Go</button><script>
		changes = 0; new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true})
		onclick = e => result = [getComputedStyle(document.documentElement, '::after').position, e.target.localName, changes]</script>`))
	before, _ := tab.Observe(t.Context(), ObserveOptions{Format: "nodes"})
	if _, err := tab.Act(t.Context(), clickOn("button")); err != nil {
		t.Fatal(err)
	}
	wantResult(t, tab, `["fixed","button",0]`)
	if after, err := tab.Observe(t.Context(), ObserveOptions{Format: "nodes"}); err != nil || len(after.Nodes) != len(before.Nodes) {
		t.Errorf("observed %+v, then %+v, %v", before.Nodes, after.Nodes, err)
	}
	gone := Condition{Expectation{Fn: &Script{Source: "!document.adoptedStyleSheets.length"}}}
	if err := tab.Expect(t.Context(), gone, patient); err != nil {
		t.Error(err)
	}
}

func TestFrameThatSpinsOnInputFailsTheAction(t *testing.T) {
	t.Parallel()
	child := site.Other(site.Page(`<button onclick="for (;;);">Pay</button>`))
	tab := ownBrowser(t, Options{})(site.Page(`<iframe src=` + child + `></iframe>`))
	if err := tab.Expect(t.Context(), Condition{Expectation{Target: new(ParseTarget("button"))}}, patient); err != nil {
		t.Fatal(err)
	}
	_, err := tab.Act(t.Context(), clickOn("button"))
	wantError(t, err, protocol.CodeTabUnresponsive, true)
}
