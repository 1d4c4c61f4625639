// Package pagetools lists and calls the tools that a page offers to agents.
//
// WebMCP tools, registered with document.modelContext or declared on a form, are reached through
// Chrome's WebMCP domain. Developer tools answer the devtoolstooldiscovery event, which is sent
// at each call, so a page that nobody asks hears nothing.
package pagetools

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

//go:embed discover.js
var discoverModule string

// PageTool is a tool of a page. The page wrote its name, description and hints.
type PageTool struct {
	Name          string         `json:"name"`
	Description   string         `json:"description"`
	InputSchema   jsontext.Value `json:"inputSchema,omitzero"`
	Source        string         `json:"source" enum:"webmcp,devtools"`
	Group         string         `json:"group,omitzero" doc:"of a developer tool"`
	Frame         string         `json:"frame,omitzero" doc:"the URL of the iframe that offers it"`
	ReadOnly      bool           `json:"readOnly,omitzero"`
	Consequential bool           `json:"consequential,omitzero"`

	session *cdp.Session
	frameID proto.FrameID
	id      webmcp.ToolID
}

// List returns the tools of the page and its frames.
func List(ctx context.Context, t *tabs.Tab) ([]PageTool, error) {
	value, err := discover(ctx, t, nil)
	if err != nil {
		return nil, err
	}
	tools := listWebMCP(ctx, t)
	var (
		text  string
		found []PageTool
	)
	if cdp.Unmarshal(value, &text) != nil || cdp.Unmarshal([]byte(text), &found) != nil {
		return nil, protocol.Errorf(protocol.CodeFailed, "the page's developer tools cannot be read")
	}
	for _, tool := range found {
		tool.Source = "devtools"
		tools = append(tools, tool)
	}
	return tools, nil
}

func discover(ctx context.Context, t *tabs.Tab, call schema.JSON) (jsontext.Value, error) {
	_, source, _ := strings.Cut(discoverModule, "\nexport ")
	return t.Evaluate(ctx, tabs.Script{Source: source, IsFunction: true}, tabs.EvaluateOptions{Arg: call})
}

// Key is a tool's name, or its entry in the list, which tells apart tools of one name.
type Key struct{ PageTool }

// Forms implements schema.Custom.
func (*Key) Forms() []any { return []any{"", PageTool{}} }

// Decode implements schema.Custom.
func (k *Key) Decode(v schema.Value) error {
	if v.IsString() {
		return v.Into(&k.Name)
	}
	return v.Into(&k.PageTool)
}

// Call runs a tool, after checking the arguments against its schema, and returns its result as wire JSON.
func Call(ctx context.Context, t *tabs.Tab, key Key, args schema.JSON) (jsontext.Value, error) {
	tools, err := List(ctx, t)
	if err != nil {
		return nil, err
	}
	tool, err := key.among(tools)
	if err != nil {
		return nil, err
	}
	if args == nil {
		args = schema.JSON("{}")
	}
	if err := tool.check(args); err != nil {
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "the arguments do not fit the tool %q: %v", tool.Name, err).WithHint("see its inputSchema in tab.tools.list()")
	}
	if tool.Source == "webmcp" {
		return tool.invoke(ctx, t, args)
	}
	call, _ := json.Marshal(map[string]any{"group": tool.Group, "name": tool.Name, "args": args}, protocol.JSONOptions())
	return discover(ctx, t, call)
}

func (k Key) among(tools []PageTool) (PageTool, error) {
	var (
		names []string
		found []PageTool
	)
	for _, tool := range tools {
		names = append(names, tool.Name)
		if tool.Name == k.Name && (k.Source == "" || tool.Source == k.Source && tool.Group == k.Group && tool.Frame == k.Frame) {
			found = append(found, tool)
		}
	}
	switch {
	case len(tools) == 0:
		return PageTool{}, protocol.Errorf(protocol.CodeNotFound, "the page offers no tools").
			WithHint("in a browser that you attached to, WebMCP needs --enable-features=WebMCP or the site's origin trial")
	case len(found) == 0:
		return PageTool{}, protocol.Errorf(protocol.CodeNotFound, "the page offers no tool %q", k.Name).WithHint("%.500s", protocol.Suggest(k.Name, names))
	case len(found) > 1:
		return PageTool{}, protocol.Errorf(protocol.CodeAmbiguous, "the page offers %d tools named %q", len(found), k.Name).WithHint("pass an entry of tab.tools.list()")
	}
	return found[0], nil
}

// check leaves to the tool a schema that cannot be read, or that has references: a page could make them endless.
func (tool PageTool) check(args schema.JSON) error {
	var (
		rules jsonschema.Schema
		value map[string]any
	)
	if json.Unmarshal(args, &value) != nil {
		return errors.New("they must be an object")
	}
	text := tool.InputSchema.Clone()
	if text.Canonicalize() != nil || bytes.Contains(text, []byte(`"$ref"`)) || bytes.Contains(text, []byte(`"$dynamicRef"`)) || rules.UnmarshalJSON(text) != nil {
		return nil //nolint:nilerr // see above
	}
	rules.Schema = "" // an unknown draft is no fault of the arguments
	resolved, err := rules.Resolve(nil)
	if err != nil {
		return nil //nolint:nilerr // see above
	}
	return resolved.Validate(value)
}
