package emulation

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

const maxViewport = 10_000

// Emulation is what a tab pretends. A zero field is the browser's own.
type Emulation struct {
	Device        string       `json:"device,omitzero" doc:"sets viewport and userAgent: such as 'iPhone 15', 'Pixel 8' or 'iPad landscape'"`
	Viewport      *Viewport    `json:"viewport,omitzero"`
	UserAgent     string       `json:"userAgent,omitzero"`
	Geolocation   *Geolocation `json:"geolocation,omitzero" doc:"the tab's sites are also allowed to read it"`
	Locale        string       `json:"locale,omitzero" doc:"such as de-DE: for Intl, navigator.language and Accept-Language"`
	Timezone      string       `json:"timezone,omitzero" doc:"such as Asia/Tokyo"`
	ColorScheme   string       `json:"colorScheme,omitzero" enum:"light,dark"`
	ReducedMotion string       `json:"reducedMotion,omitzero" enum:"reduce,no-preference"`
	Media         string       `json:"media,omitzero" enum:"screen,print"`
	Offline       bool         `json:"offline,omitzero"`
	Network       *throttle    `json:"network,omitzero" doc:"'Slow 3G', 'Fast 3G', 'Slow 4G', 'Fast 4G', or figures"`
	CPU           float64      `json:"cpu,omitzero" doc:"how many times slower"`
}

// Viewport is a screen, in CSS pixels.
type Viewport struct {
	Width             uint    `json:"width"`
	Height            uint    `json:"height"`
	DeviceScaleFactor float64 `json:"deviceScaleFactor,omitzero" doc:"default 1"`
	Mobile            bool    `json:"mobile,omitzero" doc:"obeys the page's meta viewport"`
	Touch             bool    `json:"touch,omitzero"`
}

// Geolocation is a place.
type Geolocation struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Accuracy  float64 `json:"accuracy,omitzero" doc:"in metres"`
}

// NetworkSpeed is a slow connection. Zero is no limit.
type NetworkSpeed struct {
	LatencyMs    uint `json:"latencyMs,omitzero"`
	DownloadKbps uint `json:"downloadKbps,omitzero"`
	UploadKbps   uint `json:"uploadKbps,omitzero"`
}

type throttle struct{ NetworkSpeed }

func (*throttle) Forms() []any { return []any{"", NetworkSpeed{}} }

func (t *throttle) Decode(v schema.Value) error {
	var name string
	if v.Into(&name) != nil {
		return v.Into(&t.NetworkSpeed)
	}
	// The figures are those of DevTools' presets, whose Slow 4G was once called Fast 3G.
	presets := map[string]NetworkSpeed{"Slow 3G": {2000, 400, 400}, "Fast 3G": {563, 1440, 675}, "Slow 4G": {563, 1440, 675}, "Fast 4G": {165, 8100, 1350}}
	for preset, speed := range presets {
		if plain(preset) == plain(name) {
			t.NetworkSpeed = speed
			return nil
		}
	}
	return v.Invalid("cannot be %q", name).WithHint("%s", protocol.Suggest(name, slices.Sorted(maps.Keys(presets))))
}

// plain is a name without its case, spaces and dashes.
func plain(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(name))
}

// Change is the settings that a cell gave. One that is null goes back to the browser's own.
type Change struct {
	to    Emulation
	given []int // the indexes of its fields
}

// Forms implements schema.Custom.
func (*Change) Forms() []any { return []any{Emulation{}} }

// Decode implements schema.Custom.
func (c *Change) Decode(v schema.Value) error {
	if err := v.Into(&c.to); err != nil {
		return err
	}
	for field := range reflect.TypeFor[Emulation]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !v.Member(name).IsUndefined() {
			c.given = append(c.given, field.Index[0])
		}
	}
	screen, place := c.to.Viewport, c.to.Geolocation
	switch {
	case screen != nil && (min(screen.Width, screen.Height) < 1 || max(screen.Width, screen.Height) > maxViewport):
		return v.Member("viewport").Invalid("must be from 1 to %d pixels each way", maxViewport)
	case screen != nil && (screen.DeviceScaleFactor < 0 || screen.DeviceScaleFactor > 10):
		return v.Member("viewport").Invalid("must have a deviceScaleFactor from 0 to 10")
	case place != nil && (max(place.Latitude, -place.Latitude) > 90 || max(place.Longitude, -place.Longitude) > 180 || place.Accuracy < 0):
		return v.Member("geolocation").Invalid("must have a latitude within ±90, a longitude within ±180, and no negative accuracy")
	case v.Member("cpu").IsNumber() && (c.to.CPU < 1 || c.to.CPU > 100):
		return v.Member("cpu").Invalid("must be from 1, which is full speed, to 100")
	}
	if c.to.Locale != "" {
		tag, err := language.Raw.Parse(c.to.Locale)
		if err != nil {
			return v.Member("locale").Invalid("cannot be %q", c.to.Locale).WithHint("write a language tag, such as de-DE")
		}
		c.to.Locale = tag.String()
	}
	if c.to.Device != "" {
		d, known := deviceNamed(c.to.Device)
		if !known {
			return v.Member("device").Invalid("cannot be %q", c.to.Device).WithHint("use one of these, alone or followed by ' landscape': %s", strings.Join(deviceNames(), ", "))
		}
		c.to.Device = d.name
	}
	return nil
}

func (c Change) applyTo(e Emulation) Emulation {
	if slices.Contains(c.given, 0) { // a device replaces what an earlier call said of its parts
		e.Viewport, e.UserAgent = nil, ""
	}
	for _, i := range c.given {
		reflect.ValueOf(&e).Elem().Field(i).Set(reflect.ValueOf(c.to).Field(i))
	}
	return e
}

// Reset is the Change that ends all emulation.
func Reset() (c Change) {
	for i := range reflect.TypeFor[Emulation]().NumField() {
		c.given = append(c.given, i)
	}
	return c
}
