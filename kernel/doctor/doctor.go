// Package doctor checks each link between a client and a page, and names the remedy for one that is broken.
//
// It tries the real thing in a session of its own, which it then removes. It disturbs no other
// session, and opens no connection to a browser that could ask its user for consent.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
)

const trialTimeout = 30 * time.Second

// Check is the finding on one link.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
}

// Report is the findings, in the order of the links. Those after a broken one may be missing.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func (r Report) String() string {
	var text strings.Builder
	for _, check := range r.Checks {
		verdict := map[bool]string{true: "ok", false: "FAIL"}[check.OK]
		fmt.Fprintf(&text, "%-4s  %-10s  %s\n", verdict, check.Name, strings.ReplaceAll(check.Detail, "\n", "\n"+strings.Repeat(" ", 18)))
		if check.Remedy != "" {
			fmt.Fprintf(&text, "%6s%-10s  %s\n", "", "remedy:", check.Remedy)
		}
	}
	return text.String()
}

func (r *Report) add(name, detail string, err error) bool {
	check := Check{Name: name, OK: err == nil, Detail: detail}
	if failure, ok := errors.AsType[*chrome.Error](err); ok {
		check.Detail, check.Remedy = failure.Problem, failure.Remedy
	} else if failure := protocol.AsError(err); failure != nil {
		check.Detail, check.Remedy = failure.Message, cmp.Or(failure.Hint, "see docs/troubleshooting.md")
	}
	r.OK, r.Checks = r.OK && check.OK, append(r.Checks, check)
	return check.OK
}

// Run examines the way from this process to a page, for a session with these settings.
func Run(ctx context.Context, session protocol.Session, settings protocol.Settings) Report {
	r := Report{OK: true}
	r.add("tabrepl", fmt.Sprintf("%s, %s/%s", protocol.Build, runtime.GOOS, runtime.GOARCH), nil)
	trial := protocol.Session{Home: session.Home, Name: fmt.Sprintf(".doctor-%d", os.Getpid())}
	defer os.RemoveAll(trial.Path())
	if err := os.MkdirAll(trial.Path(), 0o700); err != nil {
		r.add("home", "", protocol.AsError(err).WithHint("set TABREPL_HOME to a folder that you can write to"))
		return r
	}
	r.add("home", session.Home, nil)
	attached := r.examineSession(ctx, session)

	client, err := protocol.Connect(trial)
	if !r.add("supervisor", "starts, and answers on its socket", err) {
		return r
	}
	defer client.Close()
	defer client.Stop(context.Background()) //nolint:errcheck // it ends by itself once its folder has gone
	connect := settings.Connect
	settings.Connect = ""
	if !r.add("worker", "runs a cell", try(ctx, client, settings, "1 + 1")) {
		return r
	}
	switch {
	case connect != "" && connect != "launch":
		r.examineEndpoint(ctx, session, connect)
	case !attached:
		r.examineLaunch(ctx, client, session, settings)
	}
	return r
}

func (r *Report) examineSession(ctx context.Context, session protocol.Session) (attached bool) {
	status, err := session.Status(ctx)
	switch {
	case err != nil:
		r.add("session", "", err)
		return false
	case status.Browser.State == protocol.BrowserAwaitsConsent:
		r.add("session", "", protocol.Errorf(protocol.CodeInputRequired, "%s is %s", session.Name, status.Browser).WithHint("click Allow in the browser's dialog"))
	case status.Running:
		r.add("session", fmt.Sprintf("%s is running; browser: %s; log: %s", session.Name, status.Browser, session.Path("log")), nil)
	default:
		r.add("session", session.Name+" is not running; the first cell starts it", nil)
	}
	return status.Browser.Endpoint != ""
}

func (r *Report) examineEndpoint(ctx context.Context, session protocol.Session, list string) {
	var found chrome.Endpoint
	places, err := chrome.ParsePlaces(list, session.OwnProfile())
	if err == nil {
		found, err = places.Locate(ctx)
	}
	detail := "something listens at " + found.Name + "; no connection was made"
	if found.Asks {
		detail += "; it has no discovery API, as with a Chrome that will ask for consent"
	}
	r.add("endpoint", detail, err)
}

func (r *Report) examineLaunch(ctx context.Context, client *protocol.Client, session protocol.Session, settings protocol.Settings) {
	path, err := chrome.Choose(settings.Chrome, session.Browsers())
	if !r.add("browser", path, err) {
		return
	}
	switch {
	case chrome.HasDisplay():
		r.add("display", "there is one, so Chrome is headed unless --headless", nil)
	case settings.Headless != nil && !*settings.Headless:
		r.add("display", "", chrome.NoDisplay())
	default:
		r.add("display", "there is none, so Chrome is headless", nil)
	}
	settings.Headless = new(true)
	if r.add("launch", "Chrome starts, and opens a tab", try(ctx, client, settings, "var tab = await browser.tabs.new()")) {
		r.add("page", "a page loads, and is read", try(ctx, client, settings,
			`await tab.goto('data:text/html,<title>well</title>'); assert.equal(await tab.title(), 'well')`))
	}
}

func try(ctx context.Context, client *protocol.Client, settings protocol.Settings, code string) error {
	result, err := client.Run(ctx, protocol.Cell{Code: code, Timeout: trialTimeout, Settings: settings, Unrecorded: true}, nil)
	if err == nil && result.Error != nil {
		return result.Error
	}
	return err
}
