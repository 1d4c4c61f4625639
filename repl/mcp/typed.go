package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
)

// typedTool stands for one method. Its arguments are the method's parameters, with the fields of
// those that are objects in their place, and the tab if the method has one.
type typedTool struct {
	name        string
	method      string
	annotations *sdk.ToolAnnotations
}

func typedTools() []typedTool {
	return []typedTool{
		{"tab_act", "Tab.act", changes(true, true)}, // first, as the one to spell Target out
		{"tab_list", "browser.tabs.list", reads(false)},
		{"tab_open", "browser.tabs.new", changes(true, false)},
		{"tab_list_user", "browser.user.openTabs", reads(false)},
		{"tab_claim", "browser.user.claimTab", changes(false, false)},
		{"tab_navigate", "Tab.goto", changes(true, true)},
		{"tab_close", "Tab.close", changes(false, true)},
		{"tab_observe", "Tab.observe", reads(true)},
		{"tab_read", "Tab.read", reads(true)},
		{"tab_expect", "Tab.expect", reads(true)},
		{"tab_screenshot", "Tab.screenshot", changes(false, false)}, // it can write a file
		{"tab_dialog_accept", "Tab.dialog.accept", changes(true, true)},
		{"tab_dialog_dismiss", "Tab.dialog.dismiss", changes(true, false)},
	}
}

type arguments = map[string]jsontext.Value

func (s *server) addTypedTools(mcp *sdk.Server) {
	written := map[*protocol.Type]string{}
	for _, tool := range typedTools() {
		at := slices.IndexFunc(s.Table, func(m protocol.Method) bool { return m.Name == tool.method })
		if at < 0 {
			continue
		}
		method := s.Table[at]
		fields := fieldsOf(method)
		mcp.AddTool(
			&sdk.Tool{Name: tool.name, Description: method.Doc, Annotations: tool.annotations, InputSchema: schemaWriter{tool.name, written}.object(fields)},
			handler(func(ctx context.Context, request *sdk.CallToolRequest, given arguments) (*sdk.CallToolResult, error) {
				maps.DeleteFunc(given, func(_ string, value jsontext.Value) bool { return value.Kind() == 'n' })
				if err := check(given, fields); err != nil {
					return nil, err
				}
				return s.run(ctx, request, func(cell *protocol.Cell) {
					s.nameTab(ctx, method, given)
					cell.Code = cellFor(method, given)
				})
			}))
	}
}

func fieldsOf(method protocol.Method) (fields []protocol.Field) {
	if method.Class() != "" {
		fields = append(fields, protocol.Field{Name: "tab", Type: &protocol.Type{Kind: protocol.KindString}, Doc: "The tab's name or id"})
	}
	for _, param := range method.Params {
		if form := objectForm(param.Type); form != nil {
			fields = append(fields, form.Fields...)
		} else {
			fields = append(fields, param)
		}
	}
	return fields
}

// check looks at the names only. The method checks the values.
func check(given arguments, fields []protocol.Field) error {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return protocol.Errorf(protocol.CodeInvalidArgument, "there is no argument %q", name).WithHint("%s", protocol.Suggest(name, names))
		}
	}
	for _, field := range fields {
		if !field.Optional && given[field.Name] == nil {
			return protocol.Errorf(protocol.CodeInvalidArgument, "the argument %q is missing", field.Name)
		}
	}
	return nil
}

// nameTab makes the cell mean its tab by a name that a replay will give it too. Ids and made-up
// names differ from run to run.
func (s *server) nameTab(ctx context.Context, method protocol.Method, given arguments) {
	open := s.link.tabs(ctx)
	for _, tab := range open {
		if string(given["tab"]) == string(quoted(tab.ID)) {
			given["tab"] = quoted(tab.Name)
		}
	}
	for method.Name == "browser.tabs.new" && given["name"] == nil {
		s.opened++
		name := fmt.Sprintf("tab%d", s.opened)
		if !slices.ContainsFunc(open, func(tab protocol.TabInfo) bool { return tab.Name == name }) {
			given["name"] = quoted(name)
		}
	}
}

func quoted(text string) jsontext.Value {
	value, _ := jsontext.AppendQuote(nil, text) // it replaces invalid UTF-8
	return value
}

// cellFor writes the call as a person would. The values are JSON, so they stay data.
func cellFor(method protocol.Method, given arguments) string {
	var list []string
	for _, param := range method.Params {
		argument := string(given[param.Name])
		if form := objectForm(param.Type); form != nil {
			var members []string
			for _, field := range form.Fields {
				if value := given[field.Name]; value != nil {
					members = append(members, field.Name+": "+string(value))
				}
			}
			if argument = ""; members != nil || !param.Optional {
				argument = "{" + strings.Join(members, ", ") + "}"
			}
		}
		if argument == "" {
			argument = "undefined"
		}
		list = append(list, argument)
	}
	for len(list) > 0 && list[len(list)-1] == "undefined" {
		list = list[:len(list)-1]
	}
	callee := method.Name
	if class := method.Class(); class != "" {
		callee = fmt.Sprintf("(await browser.tabs.get(%s))%s", given["tab"], strings.TrimPrefix(callee, class))
	}
	return fmt.Sprintf("await %s(%s)", callee, strings.Join(list, ", "))
}
