package network

import (
	"path"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

func glob(t interface{ Fatal(...any) }, text string) (p URLPattern) {
	if err := p.Decode(schema.NewValue("pattern", []byte(strconv.Quote(text)), nil)); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestGlobs(t *testing.T) {
	const url = "https://shop.example/api/items.json?page=2"
	for text, want := range map[string]bool{
		"*": true, "**/api/**": true, "**/items.json": true, "*.{png,json}": true, "/api/items.json": true, "shop.example": true, "*?page=2": true,
		"https://shop.example/*": true, url: true,
		"/api": false, "*.js": false, "*?page=": false, "http://*": false, "https://shop.example": false, "items.jsonp": false,
	} {
		if got := glob(t, text).matches(url); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestChromeIsAskedForAllThatAGlobMatches(t *testing.T) {
	pieces := func(t *rapid.T, name string, from ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(from), 1, 4).Draw(t, name), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		p, url := glob(t, pieces(t, "glob", "a", "b", "*", "?", "{a,b}")), pieces(t, "url", "a", "b", "?")
		if paused, _ := path.Match(p.wide(), url); p.matches(url) && !paused {
			t.Fatalf("%s matches %s, and %s does not", p, url, p.wide())
		}
	})
}
