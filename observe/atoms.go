package observe

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxAtom is the length, in bytes, past which a bracket is no longer kept whole.
const maxAtom = 4096

// atoms splits rendered text into the pieces that a page or a diff never cuts: a control, a link, a
// word, or one character of a script that has no spaces. Each takes the spaces after it.
func atoms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			rest := strings.TrimLeft(text[atomEnd(text):], " \n")
			if !yield(text[:len(text)-len(rest)]) {
				return
			}
			text = rest
		}
	}
}

func atomEnd(text string) int {
	if end := closing(text, '[', ']'); end > 0 {
		return end + closing(text[end:], '(', ')')
	}
	escaped := false
	for i, r := range text {
		switch {
		case r == ' ' || r == '\n' || r == '[' && i > 0 && !escaped:
			return i
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			return i + utf8.RuneLen(r)
		}
		escaped = r == '\\' && !escaped
	}
	return len(text)
}

// closing returns the length of the bracket that text starts with, or 0 if it starts with none.
func closing(text string, opener, closer byte) int {
	if text == "" || text[0] != opener {
		return 0
	}
	depth := 0
	for i := 0; i < min(len(text), maxAtom) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
