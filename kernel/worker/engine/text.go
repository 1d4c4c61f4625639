package engine

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/unistring"
)

// Text returns a JavaScript string without loss, as WTF-8: UTF-8 in which a lone surrogate is
// encoded like any other code point. Property names in this package are in the same form.
func Text(v sobek.Value) string {
	text := v.String()
	s, ok := v.(sobek.String)
	if !ok || !strings.Contains(text, "\uFFFD") {
		return text
	}
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return fromUnits(units)
}

// NewString is the inverse of Text.
func NewString(vm *sobek.Runtime, text string) sobek.Value {
	if utf8.ValidString(text) {
		return vm.ToValue(text)
	}
	return sobek.StringFromUTF16(toUnits(nil, text))
}

// Identity returns the same for two copies of one string value, so that a long string is recognised without reading it.
func Identity(s sobek.Value) unsafe.Pointer { return dataOf(s) }

// DecodeRune is utf8.DecodeRuneInString for WTF-8.
func DecodeRune(text string) (r rune, size int) {
	if len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(text)
}

// AppendRune is utf8.AppendRune for WTF-8.
func AppendRune(text []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(text, r)
}

func fromUnits(units []uint16) string {
	text := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if i+1 < len(units) {
			if pair := utf16.DecodeRune(r, rune(units[i+1])); pair != utf8.RuneError {
				r = pair
				i++
			}
		}
		text = AppendRune(text, r)
	}
	return string(text)
}

func toUnits(units []uint16, text string) []uint16 {
	for text != "" {
		r, size := DecodeRune(text)
		if text = text[size:]; utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return units
}

func nameOf(key unistring.String) string {
	if units := key.AsUtf16(); units != nil {
		return fromUnits(units[1:])
	}
	return string(key)
}

func keyOf(name string) unistring.String {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return unistring.FromUtf16(toUnits([]uint16{unistring.BOM}, name))
		}
	}
	return unistring.String(name)
}
