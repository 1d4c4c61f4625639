package habits

import (
	"regexp"
	"strings"
)

// maxCall is the longest piece of source that a hint repeats, in bytes.
const maxCall = 2000

// A link is one step of a chain such as page.locator('a').click(): a name and its arguments' source.
type link struct {
	name string
	args []string
}

func (l link) arg(i int) string {
	if i < len(l.args) {
		return l.args[i]
	}
	return ""
}

// readChain reads the chain that text starts with, and says how long it is. It only matches
// brackets and quotes, so it also takes TypeScript and code that does not parse.
func readChain(text string) (links []link, length int) {
	text = text[:min(len(text), maxCall)]
	step := regexp.MustCompile(`^(?:\s*\??\.\s*)?([\w$]+)`)
	for {
		match := step.FindStringSubmatch(text[length:])
		if match == nil || links != nil && match[0] == match[1] {
			return links, length
		}
		next := link{name: match[1]}
		length += len(match[0])
		if strings.HasPrefix(text[length:], "(") {
			args, size := readList(text[length:])
			next.args, length = args, length+size
		}
		links = append(links, next)
	}
}

// readList splits the bracketed list that text starts with at its commas. The length is 0 if it has no end.
func readList(text string) (items []string, length int) {
	depth, start, previous := 0, 1, byte('(')
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\'' || c == '"' || c == '`' || c == '/' && strings.IndexByte("(,:=[!&|>", previous) >= 0:
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		if depth == 0 || depth == 1 && c == ',' {
			if item := strings.TrimSpace(text[start:min(i, len(text))]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
		if depth == 0 {
			return items, i + 1
		}
		if c > ' ' {
			previous = c
		}
	}
	return nil, 0
}

// option is the source of one property's value in an object literal, or "".
func option(object, name string) string {
	if !strings.HasPrefix(object, "{") {
		return ""
	}
	members, _ := readList(object)
	for _, member := range members {
		key, value, keyed := strings.Cut(member, ":")
		if strings.Trim(key, `'" `) == name {
			if !keyed {
				return name
			}
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// A Site is where a cell failed. Line counts from 1.
type Site struct {
	Source string
	Line   int
}

// find returns the source from the first group of pattern on, at its first match from the site's
// line on, or else its last one before.
func (s Site) find(pattern string) (rest string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatchIndex(s.Source, 1000) {
		rest = s.Source[match[2]:]
		if 1+strings.Count(s.Source[:match[1]], "\n") >= s.Line {
			break
		}
	}
	return rest
}

// chainWith is the source from the start of a path that ends in the member name.
func (s Site) chainWith(name string) string {
	return s.find(`((?:[\w$]+\s*\??\.\s*)+` + regexp.QuoteMeta(name) + `)\s*\(`)
}

func (s Site) lineText() string {
	lines := strings.Split(s.Source, "\n")
	if s.Line < 1 || s.Line > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[s.Line-1])
}
