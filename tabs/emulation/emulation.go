// Package emulation makes a tab pretend to be another device, place or connection, and prints it.
//
// The settings belong to the tab. Each becomes a CDP command, and a session is sent the commands
// that differ from those that it had: at a change, or when a frame or worker starts.
package emulation

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

type state struct {
	mu       sync.Mutex
	settings Emulation
	major    string // Chrome's version
}

// Hook is the tabs.Hook that carries a tab's settings into its new frames, workers and popups.
func Hook(t *tabs.Tab, s *cdp.Session, kind string) {
	st := tabs.Part[state](t)
	st.mu.Lock()
	defer st.mu.Unlock()
	if kind == "page" && t.Opener() != nil {
		opener := tabs.Part[state](t.Opener())
		opener.mu.Lock()
		st.settings, st.major = opener.settings, opener.major
		opener.mu.Unlock()
		if st.settings.Geolocation != nil {
			permitPopup(t)
		}
	}
	if st.settings != (Emulation{}) {
		st.send(tabs.Attachment{Session: s, Kind: kind}, Emulation{})
	}
}

// Emulate changes a tab's settings, and returns them all. If Chrome refuses one, none changes.
func Emulate(ctx context.Context, t *tabs.Tab, change Change) (Emulation, error) {
	if err := t.Ready(ctx); err != nil {
		return Emulation{}, err
	}
	version, err := cdp.Call(ctx, t.Browser().Session(), browser.GetVersion, struct{}{})
	if err != nil {
		return Emulation{}, err
	}
	st := tabs.Part[state](t)
	st.mu.Lock()
	_, number, _ := strings.Cut(version.Product, "/")
	st.major, _, _ = strings.Cut(number, ".")
	before, now := st.settings, change.applyTo(st.settings)
	st.mu.Unlock()

	err = st.set(ctx, t, now)
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		_ = st.set(ctx, t, before) // the first refusal is the news
		return before, explain(refusal, now)
	}
	return now, err
}

func explain(refusal *cdp.Error, e Emulation) error {
	switch {
	case strings.Contains(refusal.Message, "already in effect"):
		return protocol.Errorf(protocol.CodeFailed, "another tab shares this one's process, and has set its locale or timezone").
			WithHint("open the page with browser.tabs.new(url), which gives it a process of its own")
	case refusal.Method == emulation.CommandSetTimezoneOverride:
		return protocol.Errorf(protocol.CodeInvalidArgument, "%q is not a timezone", e.Timezone).WithHint("use an IANA name, such as Europe/Berlin")
	}
	return protocol.Errorf(protocol.CodeInvalidArgument, "Chrome refused the setting: %v", refusal)
}

func (st *state) set(ctx context.Context, t *tabs.Tab, now Emulation) error {
	st.mu.Lock()
	before := st.settings
	st.settings = now
	var own, others []*cdp.Pending
	for _, a := range t.Sessions() {
		if sent := st.send(a, before); a.Kind == "page" {
			own = sent
		} else if a.Kind == "iframe" { // a busy worker must not hold up the call
			others = append(others, sent...)
		}
	}
	st.mu.Unlock()
	others = append(others, permitLocation(t, now.Geolocation != nil)...)
	if err := t.Await(ctx, own...); err != nil {
		return err
	}
	for _, sent := range others {
		// A frame refuses a setting that it shares with the page, which has it already.
		if err := t.Await(ctx, sent); err != nil && !errors.As(err, new(*cdp.Error)) {
			return err
		}
	}
	if !reflect.DeepEqual(before.screen(), now.screen()) {
		return t.MainFrame().Call(ctx, "afterFrames", nil) // the page has seen its resize event
	}
	return nil
}

func (st *state) send(a tabs.Attachment, before Emulation) (sent []*cdp.Pending) {
	had := before.commands(a.Kind, st.major)
	for i, c := range st.settings.commands(a.Kind, st.major) {
		if reflect.DeepEqual(c, had[i]) {
			continue
		}
		if c.method == emulation.CommandSetTimezoneOverride && before.Timezone != "" && st.settings.Timezone != "" {
			a.Session.Send(c.method, object{"timezoneId": ""}) // Chrome checks a name only when it replaces none
		}
		sent = append(sent, a.Session.Send(c.method, c.params))
	}
	return sent
}

type command struct {
	method string
	params any
}

type object = map[string]any

// commands brings a session of this kind to these settings, whatever it had. Those of two
// Emulations correspond, one for one.
func (e Emulation) commands(kind, major string) []command {
	d, _ := deviceNamed(e.Device)
	identity := d.identity(major)
	if e.UserAgent != "" {
		identity = emulation.SetUserAgentOverrideParams{UserAgent: e.UserAgent}
	}
	identity.AcceptLanguage = e.Locale
	if base, _, regional := strings.Cut(e.Locale, "-"); regional {
		identity.AcceptLanguage += "," + base
	}
	speed := cmp.Or(e.Network, &throttle{})
	const bytesPerKilobit = 125
	conditions := command{"Network.emulateNetworkConditions", object{
		"offline": e.Offline, "latency": speed.LatencyMs,
		"downloadThroughput": speed.DownloadKbps * bytesPerKilobit, "uploadThroughput": speed.UploadKbps * bytesPerKilobit,
	}}
	if kind != "page" && kind != "iframe" {
		return []command{conditions, {"Network.setUserAgentOverride", identity}}
	}
	screen := cmp.Or(e.screen(), &Viewport{})
	place := command{emulation.CommandClearGeolocationOverride, nil}
	if g := e.Geolocation; g != nil {
		place = command{emulation.CommandSetGeolocationOverride, object{"latitude": g.Latitude, "longitude": g.Longitude, "accuracy": cmp.Or(g.Accuracy, 1)}}
	}
	list := []command{
		conditions, place,
		{emulation.CommandSetUserAgentOverride, identity},
		{emulation.CommandSetLocaleOverride, object{"locale": e.Locale}},
		{emulation.CommandSetTimezoneOverride, object{"timezoneId": e.Timezone}},
		{emulation.CommandSetCPUThrottlingRate, object{"rate": max(e.CPU, 1)}},
		{emulation.CommandSetTouchEmulationEnabled, object{"enabled": screen.Touch, "maxTouchPoints": 5}},
		{emulation.CommandSetEmulatedMedia, object{"media": e.Media, "features": []object{
			{"name": "prefers-color-scheme", "value": e.ColorScheme}, {"name": "prefers-reduced-motion", "value": e.ReducedMotion},
		}}},
	}
	if kind == "page" {
		list = append(list, screen.command())
	}
	return list
}

func (e Emulation) screen() *Viewport {
	if d, known := deviceNamed(e.Device); known && e.Viewport == nil {
		return d.viewport()
	} else if known && e.Viewport.DeviceScaleFactor == 0 { // the same device at another size
		resized := d.viewport()
		resized.Width, resized.Height = e.Viewport.Width, e.Viewport.Height
		return resized
	}
	return e.Viewport
}

func (v *Viewport) command() command {
	if v.Width == 0 {
		return command{emulation.CommandClearDeviceMetricsOverride, nil}
	}
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: int64(v.Width), Height: int64(v.Height), ScreenWidth: int64(v.Width), ScreenHeight: int64(v.Height),
		DeviceScaleFactor: cmp.Or(v.DeviceScaleFactor, 1), Mobile: v.Mobile,
	}
	if v.Mobile && v.Width > v.Height {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
	} else if v.Mobile {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
	}
	return command{emulation.CommandSetDeviceMetricsOverride, params}
}
