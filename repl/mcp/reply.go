package mcp

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Models refuse a whole conversation that holds a larger image, and clients a much larger message.
const (
	maxImageBytes = 3_750_000
	maxImageEdge  = 8000
	maxImagesSize = 7_000_000
	maxImages     = 20
)

// reply gathers a cell's events as a tool's result: text, with images in their places.
type reply struct {
	mu         sync.Mutex
	content    []sdk.Content
	text       strings.Builder
	lastLine   string
	images     int
	imagesSize int
	failed     bool
}

func (r *reply) add(event protocol.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := display.Text(event)
	r.text.WriteString(text)
	if event.Kind == protocol.EventStarted {
		text = "running"
	}
	text = strings.TrimSuffix(text, "\n")
	r.lastLine = text[strings.LastIndexByte(text, '\n')+1:]
	if event.Kind == protocol.EventImage {
		if err := r.attach(event.Image); err != nil {
			fmt.Fprintf(&r.text, "[tabrepl] this image is not attached: %v\n", err)
		}
	}
}

func (r *reply) attach(image *protocol.Image) error {
	file, err := os.Open(image.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxImageBytes+1))
	switch {
	case err != nil:
		return err
	case len(data) > maxImageBytes || max(image.Width, image.Height) > maxImageEdge:
		return fmt.Errorf("it is past %d bytes or %d pixels a side", maxImageBytes, maxImageEdge)
	case r.images == maxImages || r.imagesSize+len(data) > maxImagesSize:
		return fmt.Errorf("one result holds at most %d images and %d bytes", maxImages, maxImagesSize)
	}
	r.flush()
	r.images, r.imagesSize = r.images+1, r.imagesSize+len(data)
	r.content = append(r.content, &sdk.ImageContent{Data: data, MIMEType: http.DetectContentType(data)})
	return nil
}

func (r *reply) flush() {
	if text := strings.TrimSuffix(r.text.String(), "\n"); text != "" {
		r.content = append(r.content, &sdk.TextContent{Text: text})
	}
	r.text.Reset()
}

func (r *reply) end(result *protocol.Result, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		result = &protocol.Result{Error: protocol.AsError(err)}
	}
	if r.failed = result.Error != nil; r.failed {
		r.text.WriteString(display.Failure(result))
	}
	r.flush()
}

// latest is what a progress notification says.
func (r *reply) latest() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastLine == "" {
		return "waiting"
	}
	return fmt.Sprintf("%.200s", r.lastLine)
}

// result may be called once the reply has ended.
func (r *reply) result() *sdk.CallToolResult {
	if r.content == nil {
		return textResult("(ok, no output)")
	}
	return &sdk.CallToolResult{Content: r.content, IsError: r.failed}
}

func textResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSuffix(text, "\n")}}}
}
