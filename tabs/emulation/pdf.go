package emulation

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	printPatience = 2 * time.Minute
	pixelsPerInch = 96
	millimetre    = 1 / 25.4
)

// PDFOptions say how a page is laid out on paper.
type PDFOptions struct {
	Paper      *paper   `json:"paper,omitzero" doc:"Letter, Legal, Tabloid, A0 to A6, or {width, height}; default: the page's @page size, or else Letter"`
	Landscape  bool     `json:"landscape,omitzero"`
	Margins    *margins `json:"margins,omitzero" doc:"one length, or {top, right, bottom, left}: pixels, or such as '1cm'; default 1cm"`
	Background bool     `json:"background,omitzero" doc:"prints background colours and images"`
	Scale      float64  `json:"scale,omitzero" doc:"from 0.1 to 2"`
	Pages      string   `json:"pages,omitzero" doc:"such as '1-3, 7'"`
}

// PDF prints the page to w.
func PDF(ctx context.Context, t *tabs.Tab, w io.Writer, o PDFOptions) error {
	params := page.PrintToPDFParams{
		TransferMode: "ReturnAsStream", Landscape: &o.Landscape, PrintBackground: &o.Background, Scale: o.Scale, PageRanges: o.Pages,
		PreferCSSPageSize: new(o.Paper == nil),
	}
	if o.Paper != nil {
		params.PaperWidth, params.PaperHeight = float64(o.Paper.Width), float64(o.Paper.Height)
	}
	if m := o.Margins; m != nil {
		params.MarginTop, params.MarginRight = new(float64(m.Top)), new(float64(m.Right))
		params.MarginBottom, params.MarginLeft = new(float64(m.Bottom)), new(float64(m.Left))
	}
	var printed page.PrintToPDFResult
	err := t.Call(tabs.WithPatience(ctx, printPatience), t.Session(), page.CommandPrintToPDF, params, &printed)
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		return protocol.Errorf(protocol.CodeInvalidArgument, "Chrome cannot print this: %s", refusal.Message).WithHint("check paper, margins, scale and pages")
	} else if err != nil {
		return err
	}
	stream := cdp.OpenStream(ctx, t.Session(), printed.Stream)
	defer stream.Close()
	_, err = io.Copy(w, stream)
	return err
}

// length is in inches. It is written as CSS pixels, or with a unit.
type length float64

func (*length) Forms() []any { return []any{0, ""} }

func (l *length) Decode(v schema.Value) error {
	text := string(v.Raw)
	_ = v.Into(&text) // a number stays as it was written
	number := strings.TrimRight(text, "pxtinmc")
	unit := map[string]float64{"px": 1.0 / pixelsPerInch, "pt": 1.0 / 72, "in": 1, "cm": 10 * millimetre, "mm": millimetre}[cmp.Or(text[len(number):], "px")]
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := value >= 0 && value < 1e6; err != nil || unit == 0 || !inRange {
		return v.Invalid("must be a number of pixels, or a length in px, pt, in, cm or mm, not %s", v.Raw)
	}
	*l = length(value * unit)
	return nil
}

type sheet struct {
	Width  length `json:"width"`
	Height length `json:"height"`
}

type paper struct{ sheet }

func (*paper) Forms() []any { return []any{"", sheet{}} }

func (p *paper) Decode(v schema.Value) error {
	var name string
	if v.Into(&name) != nil {
		err := v.Into(&p.sheet)
		if err == nil && min(p.Width, p.Height) == 0 {
			return v.Invalid("has no area")
		}
		return err
	}
	sizes := map[string]sheet{"letter": {8.5, 11}, "legal": {8.5, 14}, "tabloid": {11, 17}}
	for n, width, height := 0, 841, 1189; n <= 6; n, width, height = n+1, height/2, width {
		sizes["a"+strconv.Itoa(n)] = sheet{length(width) * millimetre, length(height) * millimetre}
	}
	if p.sheet = sizes[plain(name)]; p.Width == 0 {
		return v.Invalid("cannot be %q", name).WithHint("use one of: %s", strings.Join(slices.Sorted(maps.Keys(sizes)), ", "))
	}
	return nil
}

type sides struct {
	Top    length `json:"top,omitzero"`
	Right  length `json:"right,omitzero"`
	Bottom length `json:"bottom,omitzero"`
	Left   length `json:"left,omitzero"`
}

type margins struct{ sides }

func (*margins) Forms() []any { return []any{0, "", sides{}} }

func (m *margins) Decode(v schema.Value) error {
	if v.IsObject() {
		return v.Into(&m.sides)
	}
	var all length
	err := v.Into(&all)
	m.sides = sides{all, all, all, all}
	return err
}
