package api

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that every front end can show
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	_ "golang.org/x/image/webp"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// imageSource is a file, or else an image's bytes.
type imageSource struct {
	path  schema.Path
	bytes []byte
}

func (*imageSource) Forms() []any {
	return []any{"", []byte{}, struct {
		Path string `json:"path"`
	}{}}
}

func (s *imageSource) Decode(v schema.Value) error {
	switch {
	case v.Tag() == protocol.TagBytes:
		return v.Into(&s.bytes)
	case v.IsObject():
		return v.Member("path").Into(&s.path)
	}
	return v.Into(&s.path)
}

func showImage(c *Call, source imageSource) error {
	path, content := string(source.path), io.Reader(bytes.NewReader(source.bytes))
	if path != "" {
		// Opening a pipe would wait for a writer.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return protocol.Errorf(protocol.CodeNotFound, "showImage: there is no file %s", path)
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	size, format, err := image.DecodeConfig(content)
	if err != nil {
		return protocol.Errorf(protocol.CodeInvalidArgument, "showImage: this is not a PNG, JPEG, GIF or WebP image (%v)", err)
	}
	if path == "" {
		if path, err = c.saveScratch("image-*."+format, writing(source.bytes)); err != nil {
			return err
		}
	}
	c.Cell.Emit(protocol.Event{Kind: protocol.EventImage, Image: &protocol.Image{Path: path, Width: size.Width, Height: size.Height}})
	return nil
}
