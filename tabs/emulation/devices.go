package emulation

import (
	"strings"

	"github.com/chromedp/cdproto/emulation"
)

type system int

const (
	desktop system = iota
	iPhone
	iPad
	androidPhone
	androidTablet
)

// device has the size of its whole screen, as in DevTools' device toolbar.
type device struct {
	name          string
	width, height uint
	scale         float64
	system        system
}

func devices() []device {
	return []device{
		{"iPhone SE", 375, 667, 2, iPhone},
		{"iPhone X", 375, 812, 3, iPhone},
		{"iPhone 11", 414, 896, 2, iPhone},
		{"iPhone 12", 390, 844, 3, iPhone},
		{"iPhone 12 Pro", 390, 844, 3, iPhone},
		{"iPhone 13", 390, 844, 3, iPhone},
		{"iPhone 13 Pro", 390, 844, 3, iPhone},
		{"iPhone 14", 390, 844, 3, iPhone},
		{"iPhone 14 Pro", 393, 852, 3, iPhone},
		{"iPhone 14 Pro Max", 430, 932, 3, iPhone},
		{"iPhone 15", 393, 852, 3, iPhone},
		{"iPhone 15 Pro", 393, 852, 3, iPhone},
		{"iPhone 15 Pro Max", 430, 932, 3, iPhone},
		{"iPhone 16", 393, 852, 3, iPhone},
		{"iPhone 16 Pro", 402, 874, 3, iPhone},
		{"iPhone 16 Pro Max", 440, 956, 3, iPhone},
		{"iPad", 810, 1080, 2, iPad},
		{"iPad Mini", 768, 1024, 2, iPad},
		{"iPad Air", 820, 1180, 2, iPad},
		{"iPad Pro", 1024, 1366, 2, iPad},
		{"Pixel 5", 393, 851, 2.75, androidPhone},
		{"Pixel 7", 412, 915, 2.625, androidPhone},
		{"Pixel 8", 412, 915, 2.625, androidPhone},
		{"Galaxy S8", 360, 740, 3, androidPhone},
		{"Galaxy S24", 360, 780, 3, androidPhone},
		{"Galaxy Tab S4", 712, 1138, 2.25, androidTablet},
		{"Laptop", 1366, 768, 1, desktop},
		{"Desktop", 1920, 1080, 1, desktop},
	}
}

func deviceNames() (names []string) {
	for _, d := range devices() {
		names = append(names, d.name)
	}
	return names
}

func deviceNamed(name string) (device, bool) {
	name, landscape := strings.CutSuffix(plain(name), "landscape")
	for _, d := range devices() {
		if plain(d.name) != name {
			continue
		}
		if landscape && d.system != desktop {
			d.name, d.width, d.height = d.name+" landscape", d.height, d.width
		}
		return d, true
	}
	return device{}, false
}

func (d device) viewport() *Viewport {
	return &Viewport{Width: d.width, Height: d.height, DeviceScaleFactor: d.scale, Mobile: d.system != desktop, Touch: d.system != desktop}
}

// identity is how the device's browser presents itself. Chrome on it is of our own major version.
func (d device) identity(major string) (id emulation.SetUserAgentOverrideParams) {
	const safari = " OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	switch d.system {
	case iPhone:
		id.UserAgent, id.Platform = "Mozilla/5.0 (iPhone; CPU iPhone"+safari, "iPhone"
	case iPad:
		id.UserAgent, id.Platform = "Mozilla/5.0 (iPad; CPU"+safari, "iPad"
	case androidPhone, androidTablet:
		model, mobile := strings.TrimSuffix(d.name, " landscape"), ""
		if d.system == androidPhone {
			mobile = " Mobile"
		}
		id.UserAgent = "Mozilla/5.0 (Linux; Android 14; " + model + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + major + ".0.0.0" + mobile + " Safari/537.36"
		id.Platform = "Linux armv81"
		id.UserAgentMetadata = &emulation.UserAgentMetadata{Platform: "Android", PlatformVersion: "14.0.0", Model: model, Mobile: mobile != ""}
	case desktop:
	}
	return id
}
