package mask

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// escapeStarts holds the first byte of every spelling of a character but the plain one.
	escapeStarts = `%\&`
	// maxLayers is how many encodings may lie on top of each other, as for JSON in a URL in JSON.
	maxLayers = 3
	// leastStub is the shortest start of a secret that is masked where a text was cut short.
	leastStub = 6
	// maxGap bounds the white space that one space of a secret stands for.
	maxGap = 64
)

// spelledLength returns the length of the longest spelling of value that text starts with, or 0.
func spelledLength(text, value string) (length int) {
	var buffers [2][8]int
	ends, next := append(buffers[0][:0], 0), buffers[1][:0]
	for matched, want := range value {
		next = next[:0]
		for _, at := range ends {
			if rest := text[at:]; matched >= leastStub && (strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...")) {
				length = max(length, at)
			}
			next = appendEnds(next, text, at, want)
		}
		for i := 0; want == ' ' && i < min(len(next), maxGap); i++ {
			next = appendEnds(next, text, next[i], want)
		}
		if len(next) == 0 {
			return length
		}
		ends, next = next, ends
	}
	return max(length, slices.Max(ends))
}

// appendEnds adds the offsets at which a spelling of want that starts at text[at] can end.
func appendEnds(ends []int, text string, at int, want rune) []int {
	for layers := 0; layers <= maxLayers && at < len(text); layers++ {
		got, end := decode(text, at, layers)
		if (got == want || want == ' ' && (got == '+' || unicode.IsSpace(got))) && !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
		if strings.IndexByte(escapeStarts, text[at]) < 0 {
			break
		}
	}
	return ends
}

// decode reads the character at text[at] through this many layers of percent signs, backslashes or
// HTML entities. What is no escape passes through a layer as it is.
func decode(text string, at, layers int) (r rune, end int) {
	if at >= len(text) {
		return -1, at
	}
	if layers == 0 {
		r, size := utf8.DecodeRuneInString(text[at:])
		return r, at + size
	}
	in := layer{text, at, layers - 1}
	first := in.next()
	end = in.at
	switch first {
	case '%':
		r = in.percent()
	case '\\':
		r = in.backslash()
	case '&':
		r = in.entity()
	default:
		return first, end
	}
	if r < 0 {
		return first, end
	}
	return r, in.at
}

// layer reads the rest of one escape. Its methods return -1 if it is none after all.
type layer struct {
	text       string
	at, layers int
}

func (l *layer) next() (r rune) {
	r, l.at = decode(l.text, l.at, l.layers)
	return r
}

func (l *layer) hex(digits int) (value rune) {
	for range digits {
		digit := strings.IndexRune("0123456789abcdef", unicode.ToLower(l.next()))
		if digit < 0 {
			return -1
		}
		value = value<<4 | rune(digit)
	}
	return value
}

func (l *layer) percent() rune {
	encoded := make([]byte, 0, utf8.UTFMax)
	for {
		b := l.hex(2)
		if b < 0 {
			return -1
		}
		if encoded = append(encoded, byte(b)); utf8.FullRune(encoded) {
			r, _ := utf8.DecodeRune(encoded)
			return r
		}
		if l.next() != '%' {
			return -1
		}
	}
}

// backslash reads the escapes of JSON, JavaScript and Markdown.
func (l *layer) backslash() rune {
	switch r := l.next(); {
	case r == 'x':
		return l.hex(2)
	case r == 'u':
		if r = l.hex(4); utf16.IsSurrogate(r) && l.next() == '\\' && l.next() == 'u' {
			return utf16.DecodeRune(r, l.hex(4))
		}
		return r
	case strings.ContainsRune("bfnrt", r):
		control, _, _, _ := strconv.UnquoteChar(`\`+string(r), 0)
		return control
	case unicode.IsPunct(r) || unicode.IsSymbol(r):
		return r
	}
	return -1
}

func (l *layer) entity() rune {
	name := make([]byte, 0, 10)
	for r := l.next(); r != ';'; r = l.next() {
		if len(name) == cap(name) || r != '#' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		name = append(name, byte(r))
	}
	if plain := []rune(html.UnescapeString("&" + string(name) + ";")); len(plain) == 1 {
		return plain[0]
	}
	return -1
}
