package download

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	// maxName leaves room for a number, within the 255 bytes that file systems allow.
	maxName      = 200
	maxExtension = 20
)

// SafeName turns the name that a site suggests into that of a plain, visible file in one folder.
func SafeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested)
	if len(name) > maxName {
		extension := filepath.Ext(name)
		if len(extension) > maxExtension {
			extension = ""
		}
		name = strings.ToValidUTF8(name[:maxName-len(extension)], "") + extension
	}
	name = cmp.Or(strings.TrimRight(strings.TrimLeft(name, ". -"), ". "), "download")
	if !filepath.IsLocal(name) { // a device of Windows, such as NUL
		name = "_" + name
	}
	return name
}
