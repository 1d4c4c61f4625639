package api

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

func lookMethods() []method {
	return []method{
		{
			Name: "Tab.observe", Params: "options?", Handler: (*tabs.Tab).Observe,
			Doc:     "Shows the page as text, with a ref for each control and region. It covers the viewport unless viewport is false, and pages at 12,000 characters: observe(result.next) continues. diff gives only what changed.",
			Example: `await tab.observe({viewport: false})`,
		},
		{
			Name: "Tab.settle", Handler: (*tabs.Tab).Settle,
			Doc:     "Waits up to 2 s for requests to end and the page to stop changing. Clocks and spinners do not hold it, and it never throws.",
			Example: `await tab.settle()`,
		},
		{
			Name: "Tab.read", Params: "options?", Handler: (*tabs.Tab).Read,
			Doc:     "Gives the rendered page as Markdown, text or HTML, with frames, shadow roots and field values. text is whole unless maxChars is given; only its printing is paged.",
			Example: `await tab.read({target: {role: 'main'}})`,
		},
		{
			Name: "Tab.table", Params: "target?, options?", Handler: readTable,
			Doc:     "Gives the rows of an HTML or ARIA table as objects keyed by header. Spans are resolved, and cells stay strings. Without a target the page must have one table. One that is seen to be partly rendered is scrolled through, unless scroll is false.",
			Example: `await tab.evaluate(() => { document.body.innerHTML = '<table><tr><th>Item<th>Price<tr><td>Kettle<td>$40</table>' }); await tab.table()`,
		},
		{
			Name: "Tab.screenshot", Params: "options?", Handler: screenshot,
			Doc:     "Saves a picture of the viewport, an element, a clip or the full page. Its longest edge is at most 1568 px. The image's point (px, py) is clicked at {x: x + px / scale, y: y + py / scale}.",
			Example: `await tab.screenshot({annotate: true})`,
		},
	}
}

// tableArgument is the first argument of table: a target, or the options if there is no target.
type tableArgument struct {
	target  *tabs.Target
	options *tabs.Scrolling
}

// Forms implements schema.Custom.
func (*tableArgument) Forms() []any { return []any{tabs.Target{}, tabs.Scrolling{}} }

// Decode implements schema.Custom.
func (a *tableArgument) Decode(v schema.Value) error {
	isOption := func(name string) bool { return !v.Member(name).IsUndefined() }
	if !v.IsObject() || !slices.ContainsFunc([]string{"scroll", "maxScrolls", "timeoutMs", "target"}, isOption) && len(v.Raw) > len("{}") {
		return v.Into(&a.target)
	}
	var both struct {
		tabs.Scrolling
		Target *tabs.Target `json:"target,omitzero"`
	}
	err := v.Into(&both)
	a.target, a.options = both.Target, &both.Scrolling
	return err
}

// tableRows is typed as records, but keeps the order of the columns, which a map would lose.
type tableRows struct{ jsontext.Value }

// Forms implements schema.Custom.
func (*tableRows) Forms() []any { return []any{[]map[string]string{}} }

// Decode implements schema.Custom.
func (*tableRows) Decode(schema.Value) error { return errors.ErrUnsupported }

func readTable(ctx context.Context, c *Call, tab *tabs.Tab, first tableArgument, options tabs.Scrolling) (tableRows, error) {
	rows, omitted, err := tab.Table(ctx, first.target, *cmp.Or(first.options, &options))
	if err != nil {
		return tableRows{}, err
	}
	for _, what := range omitted {
		c.Session.Notify("the table is not complete: %s", what)
	}
	encoded, err := json.Marshal(rows, protocol.JSONOptions())
	return tableRows{encoded}, err
}

type screenshotOptions struct {
	tabs.ScreenshotOptions
	Path schema.Path `json:"path,omitzero" doc:"where to save it; its extension sets the format"`
}

// Screenshot is a saved picture.
type Screenshot struct {
	Path string `json:"path"`
	tabs.Screenshot
}

// Picture implements Picture.
func (s Screenshot) Picture() protocol.Image {
	return protocol.Image{Path: s.Path, Width: s.Width, Height: s.Height}
}

func screenshot(ctx context.Context, c *Call, tab *tabs.Tab, options screenshotOptions) (Screenshot, error) {
	path := string(options.Path)
	extension := strings.ToLower(filepath.Ext(path))
	named := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}[extension]
	if options.Format == "" && named == "" && options.Quality != nil {
		options.Format = "jpeg"
	}
	options.Format = cmp.Or(options.Format, named, "png")
	if extension != "" && named != options.Format {
		return Screenshot{}, protocol.Errorf(protocol.CodeInvalidArgument, "a %s screenshot cannot be saved as %s", options.Format, filepath.Base(path)).
			WithHint("end the path with .png or .jpg, to match the format")
	}
	shot, data, err := tab.Screenshot(ctx, options.ScreenshotOptions)
	if err != nil {
		return Screenshot{}, err
	}
	if shot.Note != "" {
		c.Session.Notify("%s", shot.Note)
	}
	if path != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return Screenshot{}, err
		}
		return Screenshot{path, shot}, os.WriteFile(path, data, 0o600)
	}
	path, err = c.saveScratch("screenshot-*."+options.Format, writing(data))
	return Screenshot{path, shot}, err
}
