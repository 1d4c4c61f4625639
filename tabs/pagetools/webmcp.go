package pagetools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	maxTools = 1000
	// lookInterval is how often a call that waits for its tool checks that the page can still answer.
	lookInterval = 200 * time.Millisecond
)

// registry is a tab's WebMCP tools. Chrome announces those of an iframe only as they are registered.
type registry struct {
	mu    sync.Mutex
	tools []PageTool
}

// Hook is the tabs.Hook that follows WebMCP tools.
func Hook(t *tabs.Tab, s *cdp.Session, kind string) {
	if kind != "page" && kind != "iframe" {
		return
	}
	r := tabs.Part[registry](t)
	cdp.On(s, webmcp.ToolsAdded, func(e *webmcp.EventToolsAdded) {
		for _, w := range e.Tools {
			tool := PageTool{Name: w.Name, Description: w.Description, InputSchema: w.InputSchema, Source: "webmcp", session: s, frameID: w.FrameID, id: w.ToolID}
			if w.Annotations != nil {
				tool.ReadOnly, tool.Consequential = w.Annotations.ReadOnly, w.Annotations.Consequential
			}
			r.replace(w.FrameID, w.Name, tool)
		}
	})
	cdp.On(s, webmcp.ToolsRemoved, func(e *webmcp.EventToolsRemoved) {
		for _, w := range e.Tools {
			r.replace(w.FrameID, w.Name)
		}
	})
	cdp.On(s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		if e.Frame.ParentID == "" {
			r.replace("", "")
		}
		r.replace(e.Frame.ID, "")
		if e.Type == "BackForwardCacheRestore" {
			s.Send(webmcp.CommandEnable, nil) // which announces the page's tools again
		}
	})
	s.Send(webmcp.CommandEnable, nil)
}

// replace drops the tools of a frame and a name, where "" is any, and adds others.
func (r *registry) replace(frame proto.FrameID, name string, with ...PageTool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tools = slices.DeleteFunc(r.tools, func(old PageTool) bool {
		return old.frameID == cmp.Or(frame, old.frameID) && old.Name == cmp.Or(name, old.Name)
	})
	r.tools = append(r.tools[max(0, len(r.tools)-maxTools):], with...)
}

func listWebMCP(ctx context.Context, t *tabs.Tab) (tools []PageTool) {
	t.Flush(ctx)
	r := tabs.Part[registry](t)
	r.mu.Lock()
	all := slices.Clone(r.tools)
	r.mu.Unlock()
	for _, f := range t.Frames() {
		for _, tool := range all {
			if tool.frameID != f.ID() {
				continue
			}
			if f.Parent() != nil {
				tool.Frame = f.URL()
			}
			tools = append(tools, tool)
		}
	}
	return tools
}

// invoke runs a WebMCP tool. If we stop waiting, the page is told, through the tool's signal.
func (tool PageTool) invoke(ctx context.Context, t *tabs.Tab, args schema.JSON) (jsontext.Value, error) {
	responses, cancel := tool.session.Subscribe(webmcp.ToolResponded.Method)
	defer cancel()
	// Chrome first knew a tool by its name, and later by an id.
	params := map[string]any{"frameId": tool.frameID, "toolName": tool.Name, "toolId": tool.id, "input": args}
	var started webmcp.InvokeToolResult
	if err := t.Call(ctx, tool.session, webmcp.CommandInvokeTool, params, &started); err != nil {
		return nil, protocol.AsError(err).WithDispatched(true)
	}
	for {
		var err error
		select {
		case raw, open := <-responses:
			var response webmcp.EventToolResponded
			if !open {
				err = cmp.Or(t.Ready(ctx), tool.failure("its frame has gone"))
			} else if cdp.Unmarshal(raw, &response) == nil && response.InvocationID == started.InvocationID {
				return tool.outcome(response)
			}
		case <-time.After(lookInterval):
			if err = t.Ready(ctx); err == nil && !slices.ContainsFunc(t.Frames(), func(f *tabs.Frame) bool { return f.ID() == tool.frameID }) {
				err = tool.failure("its frame has gone")
			}
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
		if err != nil {
			cdp.Send(tool.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(started))
			return nil, protocol.AsError(err).WithDispatched(true)
		}
	}
}

func (tool PageTool) outcome(response webmcp.EventToolResponded) (jsontext.Value, error) {
	switch {
	case response.Status == webmcp.InvocationStatusCanceled:
		return nil, tool.failure("it was cancelled")
	case response.Status != webmcp.InvocationStatusError:
		return response.Output, nil
	case response.Exception != nil:
		thrown, _, _ := strings.Cut(cmp.Or(response.Exception.Description, string(response.Exception.Value)), "\n    at ")
		return nil, tool.failure(thrown)
	}
	return nil, tool.failure(response.ErrorText)
}

func (tool PageTool) failure(why string) error {
	return protocol.Errorf(protocol.CodeFailed, "the page's tool %q failed: %.2000s", tool.Name, why).WithDispatched(true)
}
