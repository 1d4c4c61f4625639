package network

import (
	"regexp"
	"sync"
)

// passwordFields find the value of a field that is named like a password, in a form, in JSON and in a multipart body.
var passwordFields = sync.OnceValue(func() []*regexp.Regexp {
	const name = `[\w.%\[\]-]*(?:password|passwd|passphrase|passcode|pwd)[\w.%\[\]-]*`
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|&)` + name + `=)[^&\r\n]+`),
		regexp.MustCompile(`(?i)("` + name + `"\s*:\s*")(?:\\.|[^"\\])+`),
		regexp.MustCompile(`(?i)(; name="` + name + `"\r\n\r\n)[^\r]+`),
	}
})

// requestBody takes out the passwords that we filled in, and those that someone else did, as far as their names tell.
func (p Privacy) requestBody(body []byte) []byte {
	if p.Reveal {
		return body
	}
	for _, field := range passwordFields() {
		body = field.ReplaceAll(body, []byte("${1}"+masked))
	}
	return []byte(p.Passwords.Text(string(body)))
}
