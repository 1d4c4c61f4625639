package tabs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

// ReadOptions say what to read.
type ReadOptions struct {
	Target  *Target `json:"target,omitzero" doc:"only this element"`
	Format  string  `json:"format,omitzero" enum:"markdown,text,html"`
	Article bool    `json:"article,omitzero" doc:"only the main content"`
	Scrolling
	Paging
}

// Reading is the content of a page.
type Reading struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Excerpt
}

// Read gives the content of the page as it is rendered, or continues an earlier reading.
func (t *Tab) Read(ctx context.Context, options ReadOptions) (Reading, error) {
	if options.Cursor != "" {
		text, excerpt, err := t.continueText("read", options.Paging)
		if err != nil {
			return Reading{}, err
		}
		return Reading{text.url, text.title, excerpt}, nil
	}
	request := captureRequest{Attributes: options.Article || options.Format == "html"}
	c, err := t.captureMarkup(ctx, options.Target, request, options.Scrolling)
	if err != nil {
		return Reading{}, err
	}
	if options.Article {
		observe.KeepArticle(c)
	}
	if options.Format != "html" {
		observe.PartDigits(c)
	}
	text := &pagedText{method: "read", url: c.URL, title: observe.Sanitize(c.Title), omitted: c.Omissions()}
	switch options.Format {
	case "text":
		text.text = observe.PlainText(c)
	case "html":
		text.text, err = observe.HTML(c)
	default:
		text.text, err = observe.Markdown(c)
	}
	if err != nil {
		return Reading{}, err
	}
	excerpt := t.firstPage(text, options.Paging)
	if options.MaxChars == nil { // only the printing is paged
		excerpt.Text, excerpt.Next, excerpt.Complete = text.text, nil, len(text.omitted) == 0
	}
	return Reading{text.url, text.title, excerpt}, nil
}

func (t *Tab) captureMarkup(ctx context.Context, target *Target, request captureRequest, scrolling Scrolling) (c *observe.Capture, err error) {
	request.markup = true
	err = t.atRoot(ctx, target, func(root localID) (err error) {
		if scrolling.isOn() {
			c, err = t.gather(ctx, root, request, scrolling)
		} else {
			c, err = t.captureAt(ctx, root, request)
		}
		return err
	})
	return c, err
}

// Table gives the rows of the one table in target, or around it, and says what it had to leave out.
// A list of rows cannot say that it was cut short, so it is cut short only if the caller asks for a part.
func (t *Tab) Table(ctx context.Context, target *Target, scrolling Scrolling) (rows []observe.Row, omitted []string, err error) {
	c, err := t.captureMarkup(ctx, target, captureRequest{Table: true}, Scrolling{})
	if err != nil {
		return nil, nil, err
	}
	table, err := onlyTable(c)
	if err != nil {
		return nil, nil, err
	}
	if scrolling.Scroll == nil && table.IsPartial() {
		scrolling.Scroll = new(true)
	}
	if scrolling.isOn() {
		if target == nil && table.IsOnePiece() { // so that only its own scroller is moved
			target = new(ParseTarget(table.Node.Ref()))
		}
		if c, err = t.captureMarkup(ctx, target, captureRequest{Table: true}, scrolling); err != nil {
			return nil, nil, err
		}
		if table, err = onlyTable(c); err != nil {
			return nil, nil, err
		}
	}
	if cut := slices.IndexFunc(c.Omitted, isCutShort); cut >= 0 && !scrolling.wantsPart() {
		err := fail(protocol.CodeTooLarge, "raise timeoutMs, or ask for a part: {maxScrolls: 10}, or {scroll: false} for what is rendered now",
			"the table could not be read to its end: %s", c.Omitted[cut])
		if scrolling.isOn() {
			return nil, nil, touched(err)
		}
		return nil, nil, err
	}
	if missing := table.Missing(); missing > 0 {
		c.Omitted = append(c.Omitted, fmt.Sprintf("it says that it has %d more rows, which may be on other pages", missing))
	}
	if missing := table.MissingColumns(); missing > 0 {
		c.Omitted = append(c.Omitted, fmt.Sprintf("it says that it has %d more columns, which may be hidden", missing))
	}
	observe.PartDigits(c)
	return table.Rows(), c.Omissions(), nil
}

// isCutShort tells a capture that ended early from one that left out something beside the table, such as a frame.
func isCutShort(omission string) bool {
	return strings.HasPrefix(omission, "scrolling stopped short") || strings.HasPrefix(omission, "the rest of the page")
}

func onlyTable(c *observe.Capture) (*observe.Table, error) {
	const listed = 10
	tables := observe.Tables(c)
	switch len(tables) {
	case 0:
		return nil, fail(protocol.CodeNotFound, "tab.read() gives content that is only laid out like a table", "there is no visible HTML or ARIA table there")
	case 1:
		return tables[0], nil
	}
	var lines []string
	var candidates []observe.Entry
	for _, table := range tables[:min(len(tables), listed)] {
		lines = append(lines, "  "+table.String())
		candidates = append(candidates, observe.Entry{Ref: table.Node.Ref(), Role: table.Node.Role, Name: table.Node.Name})
	}
	return nil, fail(protocol.CodeAmbiguous, fmt.Sprintf("name one: tab.table('%s')", candidates[0].Ref),
		"there are %d tables:\n%s", len(tables), strings.Join(lines, "\n")).WithDetails(map[string]any{"candidates": candidates})
}
