package observe

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// neighbours is how many controls before and after one its tag keeps clear of.
const neighbours = 100

// Annotate outlines each control of a capture, and writes its ref beside it. The picture shows
// area, in the coordinates of the boxes. It is drawn here so that the page is never touched.
// It returns the controls that it marked.
func Annotate(picture draw.Image, c *Capture, area Box) (marked []Entry) {
	palette := []color.RGBA{{200, 0, 60, 255}, {0, 90, 200, 255}, {0, 120, 60, 255}, {150, 60, 0, 255}, {120, 40, 180, 255}}
	bounds := picture.Bounds()
	scale := float64(bounds.Dx()) / area.Width
	var boxes, tags []image.Rectangle
	for n := range inFront(c.Nodes).All() {
		if n.Box == nil || n.Kind == kindRegion {
			continue
		}
		x, y := (n.Box.X-area.X)*scale, (n.Box.Y-area.Y)*scale
		box := image.Rect(int(x), int(y), int(x+n.Box.Width*scale), int(y+n.Box.Height*scale))
		if box.Inset(-1).Overlaps(bounds) {
			boxes, marked = append(boxes, box), append(marked, Entry{Ref: n.Ref(), Role: n.Role, Name: n.Name, Box: n.Box})
		}
	}
	for i, box := range boxes {
		outline(picture, box, image.NewUniform(palette[i%len(palette)]))
		first := max(0, i-neighbours)
		tags = append(tags, placeTag(box, len(marked[i].Ref), bounds, tags[first:], boxes[first:min(len(boxes), i+neighbours)]))
	}
	for i, tag := range tags {
		draw.Draw(picture, tag, image.NewUniform(palette[i%len(palette)]), image.Point{}, draw.Src)
		pen := font.Drawer{Dst: picture, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(tag.Min.X+1, tag.Max.Y-1)}
		pen.DrawString(marked[i].Ref)
	}
	return marked
}

// inFront returns the open modal, as nothing behind it can be used, or else all the nodes.
func inFront(nodes Nodes) Nodes {
	if len(nodes) > 0 && nodes[0].Modal {
		return nodes[:1]
	}
	return nodes
}

func outline(picture draw.Image, box image.Rectangle, ink image.Image) {
	for _, edge := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), image.Rect(box.Min.X, box.Max.Y, box.Max.X+1, box.Max.Y+1),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), image.Rect(box.Max.X, box.Min.Y, box.Max.X+1, box.Max.Y),
	} {
		draw.Draw(picture, edge, ink, image.Point{}, draw.Src)
	}
}

// placeTag finds a corner of the box where a tag lies in the picture, hides no other tag, and cannot be taken for
// that of another control.
func placeTag(box image.Rectangle, letters int, bounds image.Rectangle, tags, boxes []image.Rectangle) image.Rectangle {
	size := image.Pt(letters*basicfont.Face7x13.Advance+2, 11)
	inside := box.Intersect(bounds).Min
	corners := []image.Point{{box.Min.X, box.Min.Y - size.Y}, {box.Max.X - size.X, box.Min.Y - size.Y}, {box.Min.X, box.Max.Y}}
	if box.Dx() > 3*size.X && box.Dy() > 2*size.Y { // it has room to spare
		corners = append(corners, inside, image.Pt(box.Min.X, box.Max.Y-size.Y))
	}
	corners = append(corners, image.Pt(box.Min.X-size.X, box.Min.Y), image.Pt(box.Max.X, box.Min.Y))
	for _, crowded := range []bool{false, true} {
		for _, at := range corners {
			tag := image.Rectangle{at, at.Add(size)}
			misleads := func(other image.Rectangle) bool { return !box.In(other) && tag.Overlaps(other.Inset(1)) }
			if tag.In(bounds) && !slices.ContainsFunc(tags, tag.Overlaps) && (crowded || !slices.ContainsFunc(boxes, misleads)) {
				return tag
			}
		}
	}
	return image.Rectangle{inside, inside.Add(size)}
}
