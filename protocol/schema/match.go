package schema

import (
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/tabrepl/tabrepl/protocol"
)

// matchLimit ends a backtracking match, which then counts as none. The text may be a page's.
const matchLimit = time.Second

// Matcher returns the test of whether a text contains the pattern. The zero Pattern matches all.
func (p Pattern) Matcher() (func(text string) bool, error) {
	if p.RegExp == nil {
		return func(text string) bool { return strings.Contains(text, p.Text) }, nil
	}
	options := regexp2.ECMAScript
	for _, flag := range p.RegExp.Flags {
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u', 'v':
			options |= regexp2.Unicode
		}
	}
	compiled, err := regexp2.Compile(p.RegExp.Source, options)
	if err != nil {
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "cannot use %s: %v", p, err)
	}
	compiled.MatchTimeout = matchLimit
	return func(text string) bool {
		matches, _ := compiled.MatchString(text)
		return matches
	}, nil
}
