package network

import (
	"regexp"
	"strings"
	"sync"
)

// passwordName matches the name of a field that holds a password, or what serves as one.
const passwordName = `[\w.%\[\]-]*(?:password|passwd|passphrase|passcode|pwd|client[_-]?secret|(?:access|refresh|auth|id)[_-]?token|api[_-]?key)[\w.%\[\]-]*`

// passwordField finds a value after its first group, and has what replaces the two.
type passwordField struct {
	*regexp.Regexp
	replacement string
}

var bodyFields = sync.OnceValue(func() []passwordField {
	field := func(pattern, value string) passwordField {
		return passwordField{regexp.MustCompile(`(?i)` + strings.Replace(pattern, "NAME", passwordName, 1)), "${1}" + value}
	}
	return []passwordField{
		field(`((?:^|&)NAME=)[^&\r\n]+`, masked),
		field(`("NAME"\s*:\s*")(?:\\.|[^"\\])+`, masked),
		field(`("NAME"\s*:\s*)\d+(?:\.\d+)?`, `"`+masked+`"`),
		field(`(\\"NAME\\"\s*:\s*\\")(?:\\\\\\.|\\\\[^\\]|\\[^"\\]|[^"\\])+`, masked), // JSON in a JSON string
		field(`(; name="NAME"\r\n\r\n)[^\r]+`, masked),
	}
})

var queryField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([?&#]` + passwordName + `=)[^&#\s]+`)
})

// requestBody takes out the passwords that we filled in, and those that someone else did, as far as their names tell.
func (p Privacy) requestBody(body []byte) []byte {
	if p.Reveal {
		return body
	}
	for _, field := range bodyFields() {
		body = field.ReplaceAll(body, []byte(field.replacement))
	}
	return []byte(p.Passwords.Text(string(body)))
}

// URL does for an address's query and fragment what requestBody does for a body.
func (p Privacy) URL(address string) string {
	at := strings.IndexAny(address, "?#")
	if p.Reveal || at < 0 {
		return address
	}
	return address[:at] + p.Passwords.Text(queryField().ReplaceAllString(address[at:], "${1}"+masked))
}

// Entries masks the URLs of entries, in place.
func (p Privacy) Entries(entries []NetworkEntry) {
	for i := range entries {
		entries[i].URL = p.URL(entries[i].URL)
	}
}

// IsMasked reports whether a part of text was taken out, so that it cannot be sent again.
func IsMasked(text string) bool {
	return strings.Contains(text, masked) || strings.Contains(text, "[secret ")
}
