package tabs

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const redSpotPage = `<body style="margin:0;width:3000px;height:5000px"><button id=spot style="position:absolute;left:900px;top:1500px;width:40px;height:20px;border:0;background:#f00"></button>`

func picture(t *testing.T, tab *Tab, options ScreenshotOptions) (Screenshot, image.Image) {
	t.Helper()
	shot, data, err := tab.Screenshot(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Size() != image.Pt(shot.Width, shot.Height) || max(shot.Width, shot.Height) > maxEdge {
		t.Fatalf("%v: the image is not as %+v says", err, shot)
	}
	return shot, decoded
}

// redArea returns the bounds of the red pixels.
func redArea(picture image.Image) (area image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xe000 && g < 0x2000 && b < 0x2000 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

func TestAPointOfTheImageIsAPointOfThePage(t *testing.T) {
	tab := openHTML(t, redSpotPage)
	openHTML(t, "in front")
	for _, screen := range []struct{ width, ratio float64 }{{800, 1}, {800, 2.5}, {2000, 2}} {
		metrics := map[string]any{"width": screen.width, "height": 600, "deviceScaleFactor": screen.ratio, "mobile": false}
		if err := tab.Call(t.Context(), tab.session, "Emulation.setDeviceMetricsOverride", metrics, nil); err != nil {
			t.Fatal(err)
		}
		evalJSON(t, tab, "scrollTo(500, 1200)")
		for _, options := range []ScreenshotOptions{{}, {Clip: &observe.Box{X: 300, Y: 200, Width: 200, Height: 200}, Format: "jpeg"}, {Target: new(ParseTarget("#spot"))}} {
			shot, decoded := picture(t, tab, options)
			red := redArea(decoded)
			x, y := shot.X+float64(red.Min.X+red.Max.X)/2/shot.Scale, shot.Y+float64(red.Min.Y+red.Max.Y)/2/shot.Scale
			if x < 418 || x > 422 || y < 308 || y > 312 || (shot.Scale == 1) != (screen.width < maxEdge || options != ScreenshotOptions{}) {
				t.Errorf("on %v, %+v puts the spot at %v,%v", screen, shot, x, y)
			}
		}
		wantText(t, evalJSON(t, tab, "[innerWidth, devicePixelRatio, scrollY]"), fmt.Sprintf("[%v,%v,1200]", screen.width, screen.ratio))
	}
}

func TestATallPageIsCutAndSaysSo(t *testing.T) {
	tab := openHTML(t, `<body style="margin:0;height:5000px"><div style="position:absolute;top:4000px;left:0;width:100px;height:100px;background:#f00"></div>`)
	shot, _ := picture(t, tab, ScreenshotOptions{FullPage: true})
	if shot.Complete || shot.Scale != leastScale || shot.Next == nil {
		t.Fatalf("got %+v", shot)
	}
	rest, decoded := picture(t, tab, ScreenshotOptions{FullPage: true, Clip: &shot.Next.Clip})
	if top := rest.Y + float64(redArea(decoded).Min.Y)/rest.Scale; !rest.Complete || top < 3997 || top > 4003 {
		t.Errorf("%+v shows the square at %v", rest, top)
	}
}

func TestAFullPageKeepsItsRightEdge(t *testing.T) {
	tab := openHTML(t, `<body style="margin:0;height:1500px"><div style="float:right;width:10px;height:10px;background:#f00"></div>`)
	if shot, decoded := picture(t, tab, ScreenshotOptions{FullPage: true}); redArea(decoded).Dx() != 10 {
		t.Errorf("%+v is red in %v", shot, redArea(decoded))
	}
}

func TestScreenshotOfAnElementInAFrame(t *testing.T) {
	tab := openHTML(t, `<div style="height:2000px"></div><iframe style="border:7px solid" src="`+site.Other(site.Page(redSpotPage))+`"></iframe>`)
	shot, decoded := picture(t, tab, ScreenshotOptions{Target: new(ParseTarget("#spot"))})
	if red := redArea(decoded); red.Dx() < 39 || red.Dy() < 19 || shot.Width > 41 || shot.Height > 21 {
		t.Errorf("%+v is red in %v", shot, red)
	}
}

func TestAnnotateDrawsTheRefs(t *testing.T) {
	tab := openHTML(t, `<button style="position:absolute;left:100px;top:100px">Pay</button><div style="height:3000px"></div><button>Far</button>`)
	shot, decoded := picture(t, tab, ScreenshotOptions{Annotate: true})
	if len(shot.Marks) != 1 || shot.Marks[0].Ref != entryNamed(t, tab, ObserveOptions{}, "Pay").Ref {
		t.Errorf("marked %+v", shot.Marks)
	}
	if r, g, _, _ := decoded.At(100, 92).RGBA(); r>>8 != 200 || g != 0 {
		t.Errorf("there is no tag above the button: %v", decoded.At(100, 92))
	}
}

func TestScreenshotRefusals(t *testing.T) {
	tab := openHTML(t, "<p>")
	for _, options := range []ScreenshotOptions{
		{Target: new(ParseTarget("p")), FullPage: true}, {Clip: &observe.Box{}}, {Clip: &observe.Box{X: 1e5, Width: 9, Height: 9}},
		{Format: "png", Quality: new(uint(50))}, {Format: "jpeg", Quality: new(uint(101))},
	} {
		_, _, err := tab.Screenshot(t.Context(), options)
		wantError(t, err, protocol.CodeInvalidArgument, false)
	}
}

func TestSectionsThatRenderLazilyArePictured(t *testing.T) {
	section := `<section style="content-visibility:auto"><div style="height:700px"></div></section>`
	tab := openHTML(t, `<body style="margin:0">`+strings.Repeat(section, 4)+`<section style="content-visibility:auto"><div style="height:100px;background:#f00"></div></section>`)
	shot, decoded := picture(t, tab, ScreenshotOptions{FullPage: true})
	if top := float64(redArea(decoded).Min.Y) / shot.Scale; top < 2795 || top > 2805 {
		t.Errorf("%+v shows the last section at %v", shot, top)
	}
	wantText(t, evalJSON(t, tab, "document.getAnimations().length"), "0")
}
