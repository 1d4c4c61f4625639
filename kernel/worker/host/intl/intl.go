// Package intl is the Go side of Intl: locale data, time zones and collation.
//
// The patterns and names in locales.bin are what Node's Intl prints, and so
// come from Unicode's CLDR. generate.mjs collects them; lib/intl puts them
// together again, and refuses a locale or an option that they do not cover.
package intl

//go:generate node generate.mjs

import (
	"compress/gzip"
	_ "embed"
	"io"
	"os"
	"strings"
	"time"
	_ "time/tzdata" // for Windows, and containers without zone files

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"
)

//go:embed locales.bin
var tables string

// table gives one of the generator's tables as JSON, or "" if there is none of that name.
func table(name string) (string, error) {
	index, members, _ := strings.Cut(tables, "\n")
	var starts map[string]int
	err := json.Unmarshal([]byte(index), &starts)
	start, found := starts[name]
	if !found {
		return "", err
	}
	reader, err := gzip.NewReader(strings.NewReader(members[start:]))
	if err != nil {
		return "", err
	}
	reader.Multistream(false)
	text, err := io.ReadAll(reader)
	return string(text), err
}

// Natives are the functions of "go:intl".
func Natives() map[string]any {
	return map[string]any{
		"data":         table,
		"canonicalTag": canonicalTag,
		"defaultZone":  defaultZone,
		"zoneOffsets":  zoneOffsets,
		"collator":     newCollator,
	}
}

// canonicalTag gives "" for what is no language tag.
func canonicalTag(text string) string {
	tag, err := language.Raw.Parse(text)
	if err != nil || strings.Contains(text, "_") {
		return ""
	}
	return tag.String()
}

// defaultZone names the zone that Date uses, or gives "" if the system does not say.
func defaultZone() string {
	name, set := os.LookupEnv("TZ")
	if !set {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, inFolder, found := strings.Cut(name, "zoneinfo/"); found {
		name = inFolder
	}
	if zone, _ := time.Now().Zone(); name == "" && zone == "UTC" {
		return zone
	}
	return strings.TrimPrefix(name, ":")
}

// zoneOffsets gives a function from an instant to the zone's offset, both in
// milliseconds, or nil for an unknown zone. The empty name is Date's zone.
func zoneOffsets(name string) any {
	location, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	if name == "" {
		location = time.Local
	}
	return func(instant int64) int {
		_, seconds := time.UnixMilli(instant).In(location).Zone()
		return seconds * 1000
	}
}
