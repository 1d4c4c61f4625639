package tabs

import (
	"net"
	"regexp"
	"strings"
	"sync"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/tabrepl/tabrepl/protocol"
)

var hostAndPort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(localhost|[\pL\d-]+(?:\.[\pL\d-]+)+|\[[\da-fA-F:]+\])(:\d+)?([/?#]|$)`)
})

// ResolveURL returns the absolute form of an address, as Chrome will read it. A bare host gets a
// scheme, and one that starts with "/", ".", "?" or "#" is relative to base.
func ResolveURL(address, base string) (*whatwg.Url, error) {
	full := strings.TrimSpace(address)
	if match := hostAndPort().FindStringSubmatch(full); match != nil {
		scheme := "https://"
		if host := match[1]; strings.HasSuffix(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")) != nil {
			scheme = "http://"
		}
		full = scheme + full
	}
	u, err := whatwg.Parse(full)
	if err != nil && full != "" && strings.ContainsRune("/.?#", rune(full[0])) {
		u, err = whatwg.ParseRef(base, full)
	}
	if err != nil {
		return nil, invalid("give a whole address, such as https://example.com/ or file:///path/page.html", "%q is not a URL", protocol.Clip(address, 200))
	}
	if u.Scheme() == "javascript" {
		return nil, invalid("run scripts with tab.evaluate", "a javascript: URL is not a page to go to")
	}
	return u, nil
}
