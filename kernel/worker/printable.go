package worker

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var controls = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\r\n|[\x00-\x08\x0b-\x1f\x7f-\x9f]`)
})

// printable makes text safe for a terminal, since any string may have come from a page. It drops
// escape sequences, but for colours if asked, and shows other control characters as symbols.
func printable(text string, keepColors bool) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return text
	}
	return controls().ReplaceAllStringFunc(text, func(control string) string {
		switch isSequence := strings.HasPrefix(control, "\x1b["); {
		case control == "\r\n", isSequence && keepColors && strings.HasSuffix(control, "m"):
			return control
		case isSequence:
			return ""
		case control[0] < ' ':
			return string('␀' + rune(control[0]))
		}
		return "\uFFFD"
	})
}
