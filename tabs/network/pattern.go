package network

import (
	"regexp"
	"strings"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

// URLPattern is a glob or a RegExp.
//
// In a glob, * is any run of characters and {a,b} is either. It matches the end of a URL, with or
// without the query, and the start too if it names a scheme. One with no *, scheme or leading slash
// is a substring.
type URLPattern struct {
	given   schema.Pattern
	matches func(url string) bool
}

// Forms implements schema.Custom.
func (*URLPattern) Forms() []any { return new(schema.Pattern).Forms() }

// Decode implements schema.Custom.
func (p *URLPattern) Decode(v schema.Value) (err error) {
	if err := v.Into(&p.given); err != nil {
		return err
	}
	switch {
	case p.given.RegExp != nil:
		p.matches, err = p.given.Matcher()
	case p.given.Text == "":
		err = v.Invalid("is empty").WithHint("'*' matches every URL")
	default:
		var glob *regexp.Regexp
		if glob, err = compileGlob(p.given.Text); err != nil {
			return v.Invalid("has a { that is not closed")
		}
		p.matches = func(url string) bool {
			bare, _, _ := strings.Cut(url, "?")
			return glob.MatchString(bare) || glob.MatchString(url)
		}
	}
	return err
}

func (p URLPattern) String() string { return p.given.String() }

func compileGlob(glob string) (*regexp.Regexp, error) {
	var source strings.Builder
	hasScheme := strings.Contains(glob, "://")
	if hasScheme {
		source.WriteString("^")
	}
	depth := 0
	for _, r := range glob {
		switch {
		case r == '*':
			source.WriteString(".*")
		case r == '{':
			source.WriteString("(?:")
			depth++
		case r == '}' && depth > 0:
			source.WriteString(")")
			depth--
		case r == ',' && depth > 0:
			source.WriteString("|")
		default:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	if hasScheme || glob[0] == '/' || strings.Contains(glob, "*") {
		source.WriteString("/?$")
	}
	return regexp.Compile(source.String())
}

// wide is a pattern of Chrome's that matches at least the same URLs. Only those pay for a pause.
func (p URLPattern) wide() string {
	if p.given.RegExp != nil {
		return "*"
	}
	plain, _, _ := strings.Cut(p.given.Text, "{")
	return "*" + strings.ReplaceAll(plain, `\`, `\\`) + "*"
}
