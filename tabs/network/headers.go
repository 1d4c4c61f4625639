package network

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
)

const masked = "[masked]"

// Headers has its names in lower case. The values of a repeated header are on separate lines.
type Headers map[string]string

// parseHeaders reads the first of Chrome's header objects that is there.
func parseHeaders(candidates ...jsontext.Value) Headers {
	headers := Headers{}
	for _, raw := range candidates {
		var given map[string]string
		if cdp.Unmarshal(raw, &given) != nil || len(given) == 0 {
			continue
		}
		for name, value := range given {
			if name = strings.ToLower(name); headers[name] != "" {
				value = headers[name] + "\n" + value
			}
			headers[name] = value
		}
		break
	}
	return headers
}

// Privacy says what may be shown of a request.
type Privacy struct {
	// Reveal shows cookies, authorization and passwords.
	Reveal bool
	// Passwords hides what the session has put in password fields.
	Passwords interface{ Text(string) string }
	// Secrets hides the session's secrets. We use it on files, and on what we are about to encode,
	// where the masking of our results could no longer find them.
	Secrets interface {
		Text(string) string
		JSON([]byte) []byte
	}
}

func (p Privacy) headers(headers Headers) Headers {
	shown := Headers{}
	for name, value := range headers {
		if !p.Reveal || p.holdsSecret(value) {
			lines := strings.Split(value, "\n")
			for i, line := range lines {
				lines[i] = maskHeader(name, line)
			}
			value = strings.Join(lines, "\n")
		}
		if name == "referer" || name == "location" || name == ":path" {
			value = p.URL(value)
		}
		shown[name] = value
	}
	return shown
}

func (p Privacy) holdsSecret(value string) bool {
	encoded, isBasic := strings.CutPrefix(value, "Basic ")
	login, err := base64.StdEncoding.DecodeString(encoded)
	return isBasic && err == nil && p.Secrets.Text(string(login)) != string(login)
}

// maskHeader keeps what helps to debug: the names and attributes of cookies, and the scheme of a login.
func maskHeader(name, value string) string {
	switch name {
	case "cookie":
		pairs := strings.Split(value, "; ")
		for i, pair := range pairs {
			pairs[i] = maskCookie(pair)
		}
		return strings.Join(pairs, "; ")
	case "set-cookie":
		pair, _, _ := strings.Cut(value, ";")
		return maskCookie(pair) + value[len(pair):]
	case "authorization", "proxy-authorization":
		switch scheme, _, _ := strings.Cut(value, " "); strings.ToLower(scheme) {
		case "basic", "bearer", "digest", "negotiate", "ntlm", "token":
			return scheme + " " + masked
		}
	}
	if isCredential(name) {
		return masked
	}
	return value
}

func maskCookie(pair string) string {
	if name, _, named := strings.Cut(pair, "="); named {
		return name + "=" + masked
	}
	return masked
}

func isCredential(name string) bool {
	endings := []string{"authorization", "api-key", "api_key", "apikey", "token", "secret", "password"}
	return name == "cookie" || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
