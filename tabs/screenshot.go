package tabs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"golang.org/x/sync/errgroup"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// maxEdge is the longest edge that vision models take without shrinking the image themselves.
	maxEdge = 1568
	// Below leastScale text cannot be read, so a larger area is cut instead.
	leastScale     = 0.5
	defaultQuality = 80
)

// ScreenshotOptions say what to picture.
type ScreenshotOptions struct {
	Target   *Target      `json:"target,omitzero" doc:"only this element, scrolled into view"`
	FullPage bool         `json:"fullPage,omitzero"`
	Clip     *observe.Box `json:"clip,omitzero" doc:"in CSS pixels of the viewport; with fullPage, of the page"`
	Format   string       `json:"format,omitzero" enum:"png,jpeg"`
	Quality  *uint        `json:"quality,omitzero" doc:"0 to 100, for jpeg"`
	Annotate bool         `json:"annotate,omitzero" doc:"outline each control and write its ref"`
}

// Screenshot is a picture of the page. Its point (px, py) is (x + px/scale, y + py/scale) in the viewport.
type Screenshot struct {
	Width    int             `json:"width"`
	Height   int             `json:"height"`
	Scale    float64         `json:"scale" doc:"image pixels to a CSS pixel"`
	X        float64         `json:"x" doc:"the image's left edge in the viewport"`
	Y        float64         `json:"y" doc:"the image's top edge in the viewport"`
	Complete bool            `json:"complete" doc:"false if the area was too large to stay legible, and was cut"`
	Next     *NextScreenshot `json:"next,omitzero" doc:"the options that picture what lies below the cut"`
	Note     string          `json:"note,omitzero"`
	Marks    []observe.Entry `json:"marks,omitzero" doc:"with annotate: the controls that it marked"`
}

// NextScreenshot is the options for the rest of an area.
type NextScreenshot struct {
	FullPage bool        `json:"fullPage"`
	Clip     observe.Box `json:"clip"`
}

// Check refuses options that contradict each other.
func (o ScreenshotOptions) Check() error {
	switch {
	case o.Target != nil && (o.FullPage || o.Clip != nil):
		return invalid("leave out one of them", "a screenshot has either a target, or fullPage or clip")
	case o.Clip != nil && (o.Clip.Width < 1 || o.Clip.Height < 1):
		return invalid("give it in CSS pixels", "clip must be at least 1 wide and 1 high")
	case o.Quality != nil && *o.Quality > 100:
		return invalid("80 is usual", "quality must be from 0 to 100")
	case o.Quality != nil && o.Format != "jpeg":
		return invalid("pass format: 'jpeg'", "quality applies only to jpeg")
	}
	return nil
}

// screen is the page's geometry, in CSS pixels of the page.
type screen struct {
	viewport, content observe.Box
	zoom, pixelRatio  float64
	hasScrollbar      bool
}

// Screenshot pictures the page, and returns the encoded image too.
func (t *Tab) Screenshot(ctx context.Context, options ScreenshotOptions) (shot Screenshot, data []byte, err error) {
	if err := options.Check(); err != nil {
		return shot, nil, err
	}
	if options.FullPage || options.Target != nil {
		// Else such sections would be blank, or change size while Chrome looks beyond the viewport.
		d, err := t.main.Document(ctx)
		if err != nil {
			return shot, nil, err
		}
		defer d.undo("renderAll", false)
		if err := d.Call(ctx, "renderAll", nil, true); err != nil && !errors.Is(err, ErrDocumentGone) {
			return shot, nil, err
		}
	}
	s, wanted, err := t.areaToPicture(ctx, options)
	// Chrome takes the scroll bar away when it first looks beyond the viewport, and the page spreads into its room.
	if err == nil && s.hasScrollbar && overlapOf(wanted, s.viewport) != wanted {
		if _, err = t.photograph(ctx, s, observe.Box{Y: s.viewport.Y + s.viewport.Height, Width: 8, Height: 8}, 1, ScreenshotOptions{}); err == nil {
			s, wanted, err = t.areaToPicture(ctx, options)
		}
	}
	if err != nil {
		return shot, nil, err
	}
	area := wanted
	if area != s.viewport {
		area.Width, area.Height = min(area.Width, maxEdge/leastScale), min(area.Height, maxEdge/leastScale)
	}
	scale := min(1, maxEdge/max(area.Width, area.Height))
	if data, err = t.photograph(ctx, s, area, scale, options); err != nil {
		return shot, nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return shot, nil, err
	}
	shot = Screenshot{Width: size.Width, Height: size.Height, Scale: scale, X: area.X - s.viewport.X, Y: area.Y - s.viewport.Y, Complete: area == wanted}
	if !shot.Complete {
		shot.Note = fmt.Sprintf("the screenshot is cut to stay legible: it shows %.0fx%.0f of %.0fx%.0f CSS pixels", area.Width, area.Height, wanted.Width, wanted.Height)
	}
	if area.Height < wanted.Height {
		shot.Next = &NextScreenshot{true, observe.Box{X: wanted.X, Y: area.Y + area.Height, Width: wanted.Width, Height: wanted.Height - area.Height}}
		shot.Note += "; screenshot(result.next) shows the part below"
	}
	if options.Annotate {
		shown := observe.Box{X: shot.X, Y: shot.Y, Width: area.Width, Height: area.Height}
		shot.Marks, data, err = t.annotate(ctx, data, shown, overlapOf(area, s.viewport) == area, options)
	}
	return shot, data, err
}

func (t *Tab) areaToPicture(ctx context.Context, options ScreenshotOptions) (s screen, area observe.Box, err error) {
	if options.Target != nil {
		if area, err = t.reveal(ctx, options.Target); err != nil {
			return s, area, err
		}
	} else if options.Clip != nil {
		area = *options.Clip
	}
	if s, err = t.measureScreen(ctx); err != nil {
		return s, area, err
	}
	switch {
	case options.Target == nil && options.Clip == nil && options.FullPage:
		area = s.content
	case options.Target == nil && options.Clip == nil:
		return s, s.viewport, nil
	case !options.FullPage:
		area.X, area.Y = area.X+s.viewport.X, area.Y+s.viewport.Y
	}
	left, top := math.Floor(area.X), math.Floor(area.Y)
	area = overlapOf(observe.Box{X: left, Y: top, Width: math.Ceil(area.X+area.Width-0.01) - left, Height: math.Ceil(area.Y+area.Height-0.01) - top}, s.content)
	if area.Width < 1 || area.Height < 1 {
		return s, area, invalid(fmt.Sprintf("the page is %.0fx%.0f", s.content.Width, s.content.Height), "the area to picture lies outside the page")
	}
	return s, area, nil
}

func overlapOf(a, b observe.Box) observe.Box {
	if a.X >= b.X && a.Y >= b.Y && a.X+a.Width <= b.X+b.Width && a.Y+a.Height <= b.Y+b.Height {
		return a
	}
	x, y := max(a.X, b.X), max(a.Y, b.Y)
	return observe.Box{X: x, Y: y, Width: min(a.X+a.Width, b.X+b.Width) - x, Height: min(a.Y+a.Height, b.Y+b.Height) - y}
}

// reveal scrolls an element into view, and returns its box in the viewport of the tab.
func (t *Tab) reveal(ctx context.Context, target *Target) (box observe.Box, err error) {
	err = t.atRoot(ctx, target, func(root localID) error {
		// A frame in another process scrolls its ancestors only some time later.
		for f := root.doc.Frame(); f != nil && f.Parent() != nil; f = f.Parent() {
			owner, err := f.Owner(ctx)
			if err != nil {
				return err
			}
			if err := f.Parent().Call(ctx, "bringIntoView", nil, owner); err != nil {
				return err
			}
		}
		var own *observe.Box
		if err := root.doc.Call(ctx, "reveal", &own, root.id); err != nil {
			return err
		}
		if own == nil {
			return fail(protocol.CodeNotFound, "make it visible first, or picture the viewport", "the element is not visible, so there is nothing to picture")
		}
		// Nor is it drawn until the page has rendered with it in view, and it has then rendered itself.
		if root.doc.session != t.session {
			if err := cmp.Or(t.main.Call(ctx, "afterFrames", nil), root.doc.Call(ctx, "afterFrames", nil)); err != nil {
				return err
			}
		}
		origin, err := root.doc.origin(ctx)
		box = origin.Outside(*own)
		return err
	})
	return box, err
}

func (t *Tab) measureScreen(ctx context.Context) (s screen, err error) {
	var window struct {
		Width      float64 `json:"width"`
		Height     float64 `json:"height"`
		PixelRatio float64 `json:"pixelRatio"`
	}
	var metrics struct {
		Visual  page.VisualViewport `json:"cssVisualViewport"`
		Content dom.Rect            `json:"cssContentSize"`
	}
	var asking errgroup.Group
	asking.Go(func() error { return t.main.Call(ctx, "measureWindow", &window) })
	asking.Go(func() error { return t.Call(ctx, t.session, page.CommandGetLayoutMetrics, nil, &metrics) })
	if err := asking.Wait(); err != nil {
		return s, err
	}
	visual := metrics.Visual
	s.viewport = observe.Box{X: visual.PageX, Y: visual.PageY, Width: window.Width, Height: window.Height}
	s.content = observe.Box{Width: max(metrics.Content.Width, visual.PageX+visual.ClientWidth), Height: max(metrics.Content.Height, visual.PageY+visual.ClientHeight)}
	s.hasScrollbar = window.Width > visual.ClientWidth+1
	s.zoom, s.pixelRatio = max(visual.Zoom, 0.1), window.PixelRatio
	return s, nil
}

func (t *Tab) photograph(ctx context.Context, s screen, area observe.Box, scale float64, options ScreenshotOptions) ([]byte, error) {
	params := page.CaptureScreenshotParams{Format: "png"}
	if options.Format == "jpeg" && !options.Annotate {
		params.Format, params.Quality = "jpeg", new(int64(options.quality()))
	}
	if area != s.viewport || scale != s.pixelRatio {
		// Chrome takes the clip in device-independent pixels, and multiplies its scale by the screen's own.
		params.Clip = &page.Viewport{X: area.X * s.zoom, Y: area.Y * s.zoom, Width: area.Width * s.zoom, Height: area.Height * s.zoom, Scale: scale / s.pixelRatio}
		params.CaptureBeyondViewport = new(overlapOf(area, s.viewport) != area)
	}
	// The fast encoder saves a frame's time and costs up to half as many bytes again, which a large area cannot afford.
	params.OptimizeForSpeed = new(options.Annotate || area.Width*area.Height <= s.viewport.Width*s.viewport.Height)
	shot, err := call(WithPatience(ctx, navigationTimeout), t, t.session, page.CaptureScreenshot, params)
	return shot.Data, err
}

func (o ScreenshotOptions) quality() int {
	if o.Quality == nil {
		return defaultQuality
	}
	return max(int(*o.Quality), 1)
}

func (t *Tab) annotate(ctx context.Context, data []byte, shown observe.Box, inViewport bool, options ScreenshotOptions) ([]observe.Entry, []byte, error) {
	c, _, err := t.look(ctx, ObserveOptions{Viewport: &inViewport, Interactive: true, Boxes: true})
	if err != nil {
		return nil, nil, err
	}
	plain, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	picture := image.NewRGBA(plain.Bounds())
	draw.Draw(picture, picture.Bounds(), plain, image.Point{}, draw.Src)
	marks := observe.Annotate(picture, c, shown)
	var out bytes.Buffer
	if options.Format == "jpeg" {
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: options.quality()})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	}
	return marks, out.Bytes(), err
}
