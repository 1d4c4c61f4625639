package protocol

import "fmt"

// Head is the first limit characters of text.
func Head(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset]
		}
	}
	return text
}

// Clip is Head, with an ellipsis if that leaves anything out.
func Clip(text string, limit int) string {
	if head := Head(text, limit); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// Counted is "1 cell" or "2 cells".
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
