package tabs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// isFormatOf reports whether a field that holds got, and held before, has the wanted text in the
// page's own format. A page may change case, and add, change or drop what only groups digits. It may
// not lose a letter, a digit, a symbol, a line, a sign, a decimal point or a break between words.
func isFormatOf(got, wanted, before string) bool {
	got, wanted = normal(got), normal(wanted)
	switch {
	case got == wanted:
		return true
	case wanted == "":
		return content(got) == "" || isMaskOnly(got)
	case strings.HasPrefix(wanted, got), countLines(got) < countLines(wanted):
		return false
	case isPadded(got, wanted), isSameAddress(got, wanted):
		return true
	}
	if same, isAmount := isSameAmount(got, wanted, normal(before)); isAmount {
		return same
	}
	have, want := content(got), content(wanted)
	if strings.HasPrefix(got, "+") && !strings.HasPrefix(wanted, "+") && len(have) > len(want) && len(have) <= len(want)+3 {
		return strings.HasSuffix(have, want) && want != "" // it has added a country code
	}
	return have == want && want != "" && signOf(got) == signOf(wanted) && keepsBreaks(got, wanted)
}

func countLines(text string) int {
	return len(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }))
}

// signOf returns the plus or minus that text starts with, in brackets or not.
func signOf(text string) string {
	if text = strings.TrimLeft(text, "( "); strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		return text[:1]
	}
	return ""
}

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b,(\d{3})\b`) })

// keepsBreaks reports whether two texts of the same content still say the same.
func keepsBreaks(got, wanted string) bool {
	have, want := breaks(got), breaks(thousands().ReplaceAllString(wanted, " $1"))
	lost, isCode := false, isDigitCode(wanted)
	for at, tells := range want {
		if _, kept := have[at]; !kept {
			if lost = true; tells && !isCode {
				return false
			}
		}
	}
	for at, tells := range have { // a mask for 11/22/2031 makes another date of 1/12/2031
		if _, meant := want[at]; lost && tells && !meant {
			return false
		}
	}
	return true
}

// digitGroups returns the numbers of a text that has nothing else but separators.
func digitGroups(text string) []string {
	if strings.Trim(content(text), "0123456789") != "" || signOf(text) != "" {
		return nil
	}
	return strings.FieldsFunc(text, isSeparator)
}

// isDigitCode reports whether text is a date, or a phone or tax number, that reads the same without its separators.
func isDigitCode(text string) bool {
	groups := digitGroups(text)
	isAddress := len(groups) == 4 && strings.Count(text, ".") == 3
	return len(groups) > 2 && !isAddress && !isCents(text) && !slices.ContainsFunc(groups, func(group string) bool { return len(group) < 2 })
}

// isPadded reports whether got is a date or a time with zeros put before its parts.
func isPadded(got, wanted string) bool {
	want := digitGroups(wanted)
	return (len(want) > 2 && !strings.Contains(wanted, ",") || len(want) == 2 && strings.ContainsAny(wanted, ":/")) &&
		slices.EqualFunc(digitGroups(got), want, func(have, part string) bool { return have == part || len(part) == 1 && have == "0"+part })
}

// isSameAddress allows for an email field, which writes a domain in Punycode.
func isSameAddress(got, wanted string) bool {
	user, domain, _ := strings.Cut(got, "@")
	if !strings.Contains(domain, "xn--") {
		return false
	}
	domain, err := idna.ToUnicode(domain)
	return err == nil && user+"@"+domain == wanted
}

// showsEndOf reports whether an editor that renders only the lines in view shows the last screenful of a long text.
func showsEndOf(got, wanted string) bool {
	const screenful = 10
	return strings.Count(got, "\n") >= screenful && strings.HasSuffix(content(normal(wanted)), content(normal(got)))
}

// normal is text without the differences that no reader sees.
func normal(text string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(norm.NFC.String(text), "\r\n", "\n")))
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("-–()./,:_+'’", r)
}

// content is text without its separators.
func content(text string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return r
	}, text)
}

// isMaskOnly reports whether an emptied field shows only its mask's fixed start, as "+1 (___)" or "$" does.
func isMaskOnly(text string) bool {
	rest := content(text)
	return strings.TrimFunc(rest, unicode.IsSymbol) == "" || strings.HasPrefix(text, "+") && len(rest) <= 3
}

// breaks returns where separators stand, counted in content, and whether each tells something. A
// space, dash or bracket beside a digit does not.
func breaks(text string) map[int]bool {
	found := map[int]bool{}
	var last rune
	length, parted, tells := 0, false, false
	for _, r := range text {
		if isSeparator(r) {
			parted, tells = true, tells || strings.ContainsRune("./,:_'’", r)
			continue
		}
		if parted {
			found[length] = tells || unicode.IsLetter(last) && unicode.IsLetter(r)
		}
		last, parted, tells = r, false, false
		length++
	}
	return found
}

// isSameAmount compares numbers by value, so that 1234.5 may become "$1,234.50" but not "12345".
// isAmount is false if the texts are better compared as strings of digits, such as a date or a phone number.
func isSameAmount(got, wanted, before string) (same, isAmount bool) {
	if at := strings.LastIndexAny(wanted, ".,"); isCents(wanted) { // it is written with its own grouping, or a decimal comma
		wanted = strings.NewReplacer(",", "", ".", "", " ", "").Replace(wanted[:at]) + "." + wanted[at+1:]
	}
	want, ok := amount(wanted)
	if !ok {
		return false, false
	}
	digits := strings.TrimFunc(got, func(r rune) bool { return !unicode.IsDigit(r) })
	prefix, suffix, _ := strings.Cut(got, digits)
	if affixes := content(prefix + suffix); digits == "" || before != "" && strings.ContainsFunc(affixes, unicode.IsLetter) && affixes == content(before) {
		return false, true // what stands beside the number is the old text, not a unit
	}
	if strings.HasSuffix(prefix, ".") && len(prefix) == 1 {
		digits = "0." + digits
	}
	if strings.ContainsAny(prefix, "-−") {
		digits = "-" + digits
	}
	// Either of the point and the comma may be the decimal one.
	for _, reading := range []*strings.Replacer{strings.NewReplacer(",", ""), strings.NewReplacer(".", "", ",", ".")} {
		compact := strings.Join(strings.FieldsFunc(digits, func(r rune) bool { return unicode.IsSpace(r) || r == '\'' }), "")
		value, ok := amount(reading.Replace(compact))
		// Leading zeros belong to a code, and only a cents field writes exactly one or two digits after its point.
		if ok && value == want && !lostZeros(got, wanted) && (!isCents(digits) || strings.Contains(reading.Replace(compact), ".")) {
			return len(content(wanted)) < 16 || content(digits) == content(wanted), true
		}
	}
	return false, strings.ContainsAny(wanted, "-.") || strings.HasPrefix(digits, "-") || isCents(digits)
}

// amount parses plain decimal notation, and nothing else that Go would take for a number.
func amount(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && strings.Trim(text, "-.0123456789") == ""
}

func lostZeros(got, wanted string) bool {
	return len(wanted) > 1 && wanted[0] == '0' && wanted[1] != '.' && !strings.Contains(content(got), content(wanted))
}

// isCents reports whether digits end in a decimal part of one or two places.
func isCents(digits string) bool {
	at := strings.LastIndexAny(digits, ".,")
	return at >= 0 && len(digits)-at <= 3 && strings.Count(digits, digits[at:at+1]) == 1
}

// holdsTyped reports whether typed text has arrived in a field, among whatever it held before. An
// editor turns punctuation into formatting.
func holdsTyped(got, typed, before string, replaced, isEditor bool) bool {
	if before == "" && !isEditor {
		return isFormatOf(got, typed, "") || strings.HasPrefix(normal(got), normal(typed)) // it may complete what is typed
	}
	essence := func(text string) string {
		return strings.Map(func(r rune) rune {
			if isSeparator(r) || isEditor && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				return -1
			}
			return r
		}, normal(text))
	}
	have, want, had := essence(got), essence(typed), essence(before)
	if want == "" {
		return got != before || replaced || isEditor
	}
	if !isEditor && !isDigitCode(typed) && countMarks(got) < countMarks(typed) {
		return false
	}
	return strings.Contains(have, want) && (replaced || len(have) >= len(had)+len(want) || !strings.Contains(had, want))
}

// countMarks counts the separators that tell something.
func countMarks(text string) (n int) {
	for _, tells := range breaks(text) {
		if tells {
			n++
		}
	}
	return n
}
