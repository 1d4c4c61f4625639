package host

import (
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

func urlNatives() natives {
	return natives{"parse": parseURL, "change": changeURL, "formEncode": formEncode, "formDecode": formDecode}
}

// parseURL gives the parts of a URL in the order that web/url.js reads them, or nil.
func parseURL(input string, base *string) any {
	var parsed *whatwg.Url
	var err error
	if base == nil {
		parsed, err = whatwg.Parse(input)
	} else if parsed, err = whatwg.Parse(*base); err == nil {
		parsed, err = parsed.Parse(input)
	}
	if err != nil {
		return nil
	}
	return urlParts(parsed)
}

func urlParts(u *whatwg.Url) []string {
	return []string{u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Host(), u.Hostname(), u.Port(), u.Pathname(), u.Search(), u.Hash()}
}

func changeURL(href, part, value string) ([]string, error) {
	u, err := whatwg.Parse(href)
	if err != nil {
		return nil, err
	}
	map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
		"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[part](value)
	return urlParts(u), nil
}

// formEncode is application/x-www-form-urlencoded, which differs from Go's in two characters.
func formEncode(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(text), "%2A", "*"), "~", "%7E")
}

// formDecode leaves a malformed escape as it is, where Go's would fail.
func formDecode(text string) any {
	data := make([]byte, 0, len(text))
	for text != "" {
		size := 1
		if text[0] == '%' {
			size = min(3, len(text))
		}
		plain, err := url.QueryUnescape(text[:size])
		if err != nil {
			plain, size = "%", 1
		}
		data, text = append(data, plain...), text[size:]
	}
	return decode(data, "utf8")
}
