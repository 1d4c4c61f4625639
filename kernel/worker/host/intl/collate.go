package intl

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// newCollator compares as Intl.Collator does. Where x/text lacks an option or a
// character, or gets it wrong, the text is rewritten into one that sorts the same.
func newCollator(locale, sensitivity string, numeric, ignorePunctuation, upperFirst bool) func(a, b string) int {
	rewrite := func(text string) string {
		if numeric {
			text = digitRun().ReplaceAllStringFunc(text, lengthFirst)
		}
		var out strings.Builder
		for _, r := range text {
			switch {
			case ignorePunctuation && (unicode.IsPunct(r) || unicode.IsSpace(r)):
			case r > unicode.MaxLatin1 && !unicode.IsLetter(r) && standIns()[r] != "":
				out.WriteString(standIns()[r])
			default:
				out.WriteRune(r)
			}
		}
		return out.String()
	}
	tag := language.Make(locale)
	exact, loose := collate.New(tag).CompareString, collate.New(tag, collate.Loose).CompareString
	caseless := collate.New(tag, collate.IgnoreCase, collate.IgnoreWidth).CompareString
	byCase := func(a, b string) int {
		if upperFirst {
			return strings.Compare(casePattern(a), casePattern(b))
		}
		return exact(casePattern(a), casePattern(b))
	}
	levels := map[string][]func(a, b string) int{"base": {loose}, "accent": {caseless}, "case": {loose, byCase}, "variant": {exact}}[sensitivity]
	if upperFirst && sensitivity == "variant" {
		levels = []func(a, b string) int{caseless, byCase, exact}
	}
	return func(a, b string) (order int) {
		a, b = rewrite(a), rewrite(b)
		for _, compare := range levels {
			if order = compare(a, b); order != 0 {
				break
			}
		}
		return order
	}
}

var digitRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })

// lengthFirst makes numbers sort by value when compared digit by digit.
func lengthFirst(digits string) string {
	digits = strings.TrimLeft(digits, "0")
	return fmt.Sprintf("%09d%s", len(digits), digits)
}

// casePattern keeps of a text only which of its letters are capitals.
func casePattern(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsLower(r):
			return 'a'
		}
		return -1
	}, norm.NFD.String(strings.NewReplacer("ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE").Replace(text)))
}

// standIns covers the symbols that are newer than x/text's tables, such as most
// emoji. Each sorts just after the nearest older one, in its own order.
var standIns = sync.OnceValue(func() map[rune]string {
	var symbols string
	text, _ := table("symbolOrder") // embedded, and read by the tests
	_ = json.Unmarshal([]byte(text), &symbols)
	root := collate.New(language.Und)
	byRune, older := map[rune]string{}, ""
	for rank, symbol := range symbols {
		if root.CompareString(string(symbol), "0") < 0 {
			older = string(symbol)
		} else {
			byRune[symbol] = fmt.Sprintf("%s%c%06d", older, unicode.MaxRune-2, rank)
		}
	}
	return byRune
})
