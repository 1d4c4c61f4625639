package intl

import (
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

func newCollator(locale, sensitivity string, numeric bool) func(a, b string) int {
	options := map[string][]collate.Option{
		"base":   {collate.IgnoreCase, collate.IgnoreDiacritics, collate.IgnoreWidth},
		"accent": {collate.IgnoreCase, collate.IgnoreWidth},
		"case":   {collate.IgnoreDiacritics, collate.IgnoreWidth},
	}[sensitivity]
	if numeric {
		options = append(options, collate.Numeric)
	}
	return collate.New(language.Make(locale), options...).CompareString
}
