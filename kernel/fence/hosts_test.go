package fence

import (
	"strings"
	"testing"
)

func TestHosts(t *testing.T) {
	hosts, err := ParseHosts([]string{" Shop.Example , *.cdn.example", "https://api.example:8443/", "bücher.example", "::1", "plain.example:80", "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	for address, allowed := range map[string]bool{
		"https://SHOP.example:444/x":          true,
		"wss://a.b.cdn.example/":              true,
		"https://api.example:8443/":           true,
		"https://xn--bcher-kva.example/":      true,
		"http://[::1]:3000/":                  true,
		"http://plain.example/":               true,
		"http://0x7f.1/":                      true,
		"data:text/html,hi":                   true,
		"https://www.shop.example/":           false,
		"https://notcdn.example/":             false,
		"https://cdn.example/":                false,
		"https://api.example/":                false,
		"https://plain.example/":              false,
		"https://shop.example@other.example/": false,
		`https://other.example\@shop.example`: false,
		"https://shop.example.other.example/": false,
	} {
		if err := hosts.Check(address); (err == nil) != allowed {
			t.Errorf("%s: got %v", address, err)
		}
	}
	for _, entry := range []string{"", "*", "a b", "a,", "a.*.b", "*.a:80", "a/b", "me@a", "a:99999"} {
		if _, err := ParseHosts([]string{entry}); err == nil || !strings.Contains(err.Error(), "is not a host") {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}
