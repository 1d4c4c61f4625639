package observe

import (
	"strings"
	"unicode/utf16"
)

// PageEnd returns how many bytes of text make a page of at most limit characters, as JavaScript
// counts them. It ends the page after a line if it can, else between words outside any bracket.
func PageEnd(text string, limit int) int {
	end := -1
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 0 && i > 0 {
			end = i
			break
		}
	}
	if end < 0 {
		return len(text)
	}
	if line := strings.LastIndexByte(text[:end], '\n'); line > 0 && (line >= end/2 || strings.Contains(text[end:min(len(text), line+1+end)], "\n")) {
		return line + 1
	}
	whole := 0
	for atom := range atoms(text[:min(len(text), end+maxAtom)]) {
		if whole+len(atom) > end {
			break
		}
		whole += len(atom)
	}
	if whole > 0 {
		return whole
	}
	// An escape stays with what it escapes.
	if kept := len(strings.TrimRight(text[:end], `\`)); kept > 0 {
		return kept
	}
	return end
}
