package observe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sanitize makes page text safe to print: valid UTF-8, with no terminal escapes, no overrides of
// direction, and none of the invisible characters that can hide a message or draw an icon.
func Sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
			return r
		case r == '\u00a0', r == '\u2028', r == '\u2029', r == '\u0085':
			return ' '
		case r == '\u200c', r == '\u200d': // they shape Persian words and emoji
			return r
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
			return -1
		}
		return r
	}, text)
}

// partTildes keeps a name from passing for struck text. page/flow.js does the same for running text.
func partTildes(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~~", `~\~`), "~~", `~\~`)
}

// escape keeps sanitized page text from passing for our own: it breaks each word that looks like a
// ref, and puts a backslash before each bracket that is unmatched or opens like a control, a picture
// or a note. Backslashes that would undo one of these, or escape what follows the text, are doubled.
func escape(text string) string { return escapeMarks(text, true) }

func escapeMarks(text string, backslashes bool) string {
	var marks []int // offsets that get a backslash
	var open []int
	for i, r := range text {
		switch r {
		case '\\':
			if backslashes && (i == 0 || text[i-1] != '\\') {
				marks = append(marks, backslashesBeforeBracket(text, i)...)
			}
		case '[':
			if opensLikeOurs(text[i+1:]) || strings.HasSuffix(strings.TrimRightFunc(text[:i], isInvisible), "!") {
				marks = append(marks, i)
			} else {
				open = append(open, i)
			}
		case '［': // full width
			if opensLikeOurs(text[i+utf8.RuneLen(r):]) {
				marks = append(marks, i)
			}
		case ']':
			if len(open) == 0 {
				marks = append(marks, i)
			} else {
				open = open[:len(open)-1]
			}
		case 'e', 'е', 'ｅ': // Latin, Cyrillic and full width
			if end := i + utf8.RuneLen(r); (i == 0 || !isAlphanumeric(text[i-1])) && isNumberAlone(text[end:]) {
				marks = append(marks, end)
			}
		}
	}
	return insertBackslashes(text, append(marks, open...))
}

// backslashesBeforeBracket returns the offsets of the run of backslashes at start, if a bracket may follow it.
func backslashesBeforeBracket(text string, start int) (offsets []int) {
	rest := strings.TrimLeft(text[start:], `\`)
	if rest != "" && rest[0] != '[' && rest[0] != ']' {
		return nil
	}
	for i := start; i < len(text)-len(rest); i++ {
		offsets = append(offsets, i)
	}
	return offsets
}

func insertBackslashes(text string, offsets []int) string {
	if len(offsets) == 0 {
		return text
	}
	marked := make([]bool, len(text))
	for _, offset := range offsets {
		marked[offset] = true
	}
	var out strings.Builder
	for i := range len(text) {
		if marked[i] {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// opensLikeOurs reports whether text starts as `note:`, `button "` or the tag of a notice does.
func opensLikeOurs(text string) bool {
	text = strings.TrimLeftFunc(text[:min(len(text), 64)], func(r rune) bool { return r == ' ' || isInvisible(r) })
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || isInvisible(r) })
	if tag, after, closed := strings.Cut(text, "] "); closed && isNoticeTag(tag, after) {
		return true
	}
	return len(rest) < len(text) && (strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "://") || strings.HasPrefix(rest, ` "`))
}

// isNoticeTag knows the lines that a front end prints beside a cell's value, such as `[page warm-squid] error: …`.
func isNoticeTag(tag, after string) bool {
	word, _, _ := strings.Cut(after, " ")
	return tag == "tabrepl" || tag == "image" || tag == "page" || strings.HasPrefix(tag, "page ") && strings.HasSuffix(word, ":")
}

// isNumberAlone reports whether text starts with digits that end a word.
func isNumberAlone(text string) bool {
	text = strings.TrimLeftFunc(text, isInvisible)
	rest := strings.TrimLeftFunc(text, unicode.IsDigit)
	return len(rest) < len(text) && (rest == "" || !isAlphanumeric(rest[0]))
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// isPlainName reports whether an attribute's name can be printed as it is.
func isPlainName(name string) bool {
	return name == escape(name) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !isAlphanumeric(byte(r)) && !strings.ContainsRune("-_:.@", r)
	})
}

// quote writes page text as a string on one line.
func quote(text string) string {
	if !strings.ContainsAny(text, "\\\"\n\t") {
		return `"` + escape(text) + `"`
	}
	text = escapeMarks(strings.ReplaceAll(text, `\`, `\\`), false)
	return `"` + strings.NewReplacer(`"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(text) + `"`
}

// Quote writes any text of a page as a string that cannot pass for a ref, a control or a note.
func Quote(text string) string { return quote(Sanitize(text)) }

// escapeURL keeps an address usable, while no part of it can close or open a bracket of ours.
func escapeURL(url string) string {
	if !strings.ContainsAny(url, " \n\t\"()[]") {
		return url
	}
	if !strings.ContainsAny(url, " \n\t\"[]") && url == escape(url) && strings.Count(url, "(") == strings.Count(url, ")") {
		return url
	}
	host := 0 // the brackets of an IPv6 host stay
	if strings.HasPrefix(url, "http://[") || strings.HasPrefix(url, "https://[") {
		host = strings.IndexByte(url, ']') + 1
	}
	encode := strings.NewReplacer(" ", "%20", "\n", "", "\t", "", `"`, "%22", "(", "%28", ")", "%29", "[", "%5B", "]", "%5D")
	return url[:host] + encode.Replace(url[host:])
}

// shorten cuts text to at most limit characters and an ellipsis.
func shorten(text string, limit int) string {
	for i := range text {
		if limit--; limit < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
