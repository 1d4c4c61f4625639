package tabs

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/observe"
)

const (
	defaultPageSize = 12_000
	// keptTexts is how many paged texts of a tab can be continued.
	keptTexts = 8
)

// Paging says which part of a long text to give.
type Paging struct {
	MaxChars *uint  `json:"maxChars,omitzero" doc:"the size of a page; 0 for no paging"`
	Cursor   string `json:"cursor,omitzero" doc:"continue an earlier result: pass its next"`
}

// Cursor is the options that continue a text.
type Cursor struct {
	Cursor string `json:"cursor"`
}

// Excerpt is one page of a text. The pages, joined, are the whole.
type Excerpt struct {
	Text     string   `json:"text"`
	Complete bool     `json:"complete" doc:"false if there is a next page, or something was left out"`
	Next     *Cursor  `json:"next,omitzero" doc:"pass it to the same method for the next page"`
	Omitted  []string `json:"omitted,omitzero" doc:"what was left out to stay within bounds"`

	printed string
}

// Printed is the page, with a note of how to go on.
func (e Excerpt) Printed() string { return e.printed }

// pagedText is a text whose later pages may be asked for, whatever has become of the page.
type pagedText struct {
	id         int
	method     string
	text       string
	url, title string
	omitted    []string
	size       int
}

func (p Paging) sizeOr(fallback int) int {
	if p.MaxChars == nil {
		return fallback
	}
	return int(min(*p.MaxChars, 1<<30))
}

func (t *Tab) firstPage(text *pagedText, paging Paging) Excerpt {
	text.size = paging.sizeOr(defaultPageSize)
	if text.size > 0 && observe.PageEnd(text.text, text.size) < len(text.text) {
		t.looks.Lock()
		t.looks.lastText++
		text.id = t.looks.lastText
		t.looks.texts = append(t.looks.texts[max(0, len(t.looks.texts)-keptTexts+1):], text)
		t.looks.Unlock()
	}
	return text.page(0, text.size, t.cursorPrefix())
}

// cursorPrefix keeps a cursor of one tab from being taken for another's.
func (t *Tab) cursorPrefix() string { return strings.ToLower(string(t.id[:min(4, len(t.id))])) }

func (t *Tab) continueText(method string, paging Paging) (*pagedText, Excerpt, error) {
	var id, offset int
	_, err := fmt.Sscanf(paging.Cursor, t.cursorPrefix()+"-%d-%d", &id, &offset)
	t.looks.Lock()
	defer t.looks.Unlock()
	at := slices.IndexFunc(t.looks.texts, func(text *pagedText) bool { return text.id == id && text.method == method })
	if err != nil || at < 0 || offset < 0 || offset >= len(t.looks.texts[at].text) || !utf8.RuneStart(t.looks.texts[at].text[offset]) {
		return nil, Excerpt{}, invalid(fmt.Sprintf("call tab.%s() again; a tab keeps its last %d paged texts", method, keptTexts),
			"the cursor %q continues no %s of this tab", paging.Cursor, method)
	}
	text := t.looks.texts[at]
	return text, text.page(offset, paging.sizeOr(text.size), t.cursorPrefix()), nil
}

func (p *pagedText) page(offset, size int, prefix string) Excerpt {
	rest := p.text[offset:]
	end := len(rest)
	if size > 0 {
		end = observe.PageEnd(rest, size)
	}
	e := Excerpt{Text: rest[:end], Complete: end == len(rest) && len(p.omitted) == 0, Omitted: p.omitted}
	lines := []string{strings.TrimSuffix(e.Text, "\n")}
	if p.method == "read" {
		lines[0] = observe.Printable(lines[0])
	}
	for _, omitted := range p.omitted {
		// An observation's last page has these notes already.
		if note := observe.Note("%s", omitted); p.method == "read" || !strings.Contains(e.Text, "\n"+note) {
			lines = append(lines, note)
		}
	}
	if end < len(rest) {
		e.Next = &Cursor{fmt.Sprintf("%s-%d-%d", prefix, p.id, offset+end)}
		lines = append(lines, observe.Note("%d more characters: tab.%s({cursor: '%s'})", utf8.RuneCountInString(rest[end:]), p.method, e.Next.Cursor))
	}
	e.printed = strings.Join(lines, "\n")
	if e.printed == "" {
		e.printed = observe.Note("no text")
	}
	return e
}
