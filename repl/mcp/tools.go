package mcp

import (
	"context"
	_ "embed"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/help"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Some clients drop the instructions, and some cut a description at 2,048 characters. So the
// description of js is whole in itself and within that, and the instructions only add to it.
var (
	//go:embed instructions.md
	instructions string
	//go:embed js.md
	jsDescription string
)

type (
	jsArguments struct {
		Code      string   `json:"code"`
		TimeoutMs *float64 `json:"timeoutMs,omitzero" doc:"The cell's deadline (default 30000)"`
	}
	docsArguments struct {
		Topic string `json:"topic,omitzero"`
	}
	finishArguments struct {
		Expression string `json:"expression,omitzero" doc:"JavaScript for a final result, such as a variable's name. It is delivered whole, as a file if large"`
	}
)

// What a tool may do.
func reads(web bool) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: &web}
}

func changes(web, destructive bool) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{IdempotentHint: !web, OpenWorldHint: &web, DestructiveHint: &destructive}
}

func (s *server) addTools(mcp *sdk.Server) {
	addTool(mcp, &sdk.Tool{Name: "js", Description: strings.TrimSpace(jsDescription), Annotations: changes(true, true)}, s.js)
	addTool(mcp, &sdk.Tool{
		Name: "js_reset", Annotations: changes(false, true),
		Description: "Discard all variables and end any running cell. Tabs stay open. Not needed after an error or a timeout.",
	}, s.reset)
	addTool(mcp, &sdk.Tool{
		Name: "docs_get", Annotations: reads(false),
		Description: "Short help with an example, on a method ('Tab.act'), an error code, a saved site ('example.com') or a guide: " +
			strings.Join(help.Guides(), ", ") + ". No topic lists every method.",
	}, s.docs)
	addTool(mcp, &sdk.Tool{
		Name: "doctor", Annotations: reads(false),
		Description: "Check the session and Chrome, and name the remedy. Use it when the browser does not start or connect.",
	}, s.doctor)
	addTool(mcp, &sdk.Tool{
		Name: "session_finish", Annotations: changes(false, true),
		Description: "Call when the task is done: closes the tabs that you opened, and releases those that you claimed.",
	}, s.finish)
}

// addTool adds a tool whose arguments are described and checked as a method's are.
func addTool[In any](mcp *sdk.Server, tool *sdk.Tool, handle func(context.Context, *sdk.CallToolRequest, In) (*sdk.CallToolResult, error)) {
	tool.InputSchema = schemaWriter{}.object(schema.Of(reflect.TypeFor[In]()).Fields)
	mcp.AddTool(tool, handler(handle))
}

// handler makes every failure a result, which the model sees, and not an error of the protocol.
func handler[In any](handle func(context.Context, *sdk.CallToolRequest, In) (*sdk.CallToolResult, error)) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, err error) {
		var in In
		raw := jsontext.Value(request.Params.Arguments)
		if raw.Kind() == 0 || raw.Kind() == 'n' {
			raw = jsontext.Value("{}")
		}
		if err = raw.Compact(protocol.JSONOptions()); err == nil {
			err = schema.NewValue("arguments", raw, nil).Into(&in)
		}
		if err == nil {
			result, err = handle(ctx, request, in)
		}
		if err != nil {
			var failure reply
			failure.end(nil, err)
			return failure.result(), nil
		}
		return result, nil
	}
}

func (s *server) js(ctx context.Context, request *sdk.CallToolRequest, in jsArguments) (*sdk.CallToolResult, error) {
	timeout := s.Cell.Timeout
	if ms := in.TimeoutMs; ms != nil {
		if *ms < 0 {
			return nil, protocol.Errorf(protocol.CodeInvalidArgument, "timeoutMs cannot be negative").WithHint("0 is no deadline")
		}
		timeout = time.Duration(math.Ceil(min(*ms, math.MaxInt32))) * time.Millisecond
	}
	return s.run(ctx, request, func(cell *protocol.Cell) { cell.Code, cell.Timeout = in.Code, timeout })
}

func (s *server) reset(ctx context.Context, _ *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, error) {
	return textResult("The variables are gone. Open tabs remain: see browser.tabs.list()."), s.link.reset(ctx)
}

func (s *server) docs(_ context.Context, _ *sdk.CallToolRequest, in docsArguments) (*sdk.CallToolResult, error) {
	text, err := s.Help(in.Topic)
	return textResult(text), err
}

func (s *server) doctor(ctx context.Context, _ *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, error) {
	report, healthy := s.Doctor(ctx)
	result := textResult(report)
	result.IsError = !healthy
	return result, nil
}

func (s *server) finish(ctx context.Context, request *sdk.CallToolRequest, in finishArguments) (*sdk.CallToolResult, error) {
	argument := strings.TrimRight(in.Expression, "; \t\r\n")
	if argument != "" {
		argument = "await (" + argument + "\n)" // the line may end in a comment
	}
	return s.run(ctx, request, func(cell *protocol.Cell) { cell.Code = "await session.finish(" + argument + ")" })
}
