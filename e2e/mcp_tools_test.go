package e2e

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMCPAsksThroughElicitation(t *testing.T) {
	u := testbin.NewUser(t)
	const twoQuestions = `console.log('asking'); [await ask('Name?'), await ask('Code?').catch(error => error.code)].join()`
	agent := newMCPAgent(t, u, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		switch r.Params.Message {
		case "Name?":
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"answer": "Ada"}}, nil
		case "Code?":
			return &mcp.ElicitResult{Action: "decline"}, nil
		}
		return nil, context.Canceled
	}})
	agent.want(twoQuestions, "asking\nAda,input_required")
	// A question that the client drops holds up no later call.
	if _, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "js", Arguments: toolArguments{"code": `await ask('Dropped?')`}}); err == nil {
		t.Error("the call succeeded without an answer")
	}
	agent.want(`1 + 1`, "2")

	newMCPAgent(t, u, nil).fails("js", toolArguments{"code": `await ask('Name?')`}, "[input_required]")

	older := newRawMCP(t, u)
	defer older.close()
	older.js(1, `await ask('Name?')`)
	question := older.receive()
	testbin.Contains(t, question, `"elicitation/create"`, "Name?")
	older.send(regexp.MustCompile(`"id":\d+`).FindString(question) + `,"result":{"action":"accept","content":{"answer":"Bob"}}`)
	testbin.Contains(t, older.receive(), `"text":"Bob"`)
}

func TestMCPTypedToolsAreCells(t *testing.T) {
	u, shop := testbin.NewUser(t), shopURL(t)
	agent := newMCPAgent(t, u, nil, "--tools=all")
	if listed, err := agent.ListTools(t.Context(), nil); err != nil || len(listed.Tools) != 18 {
		t.Fatalf("a typed tool has lost its method: %+v, %v", listed, err)
	}
	onTab := func(tool string, arguments toolArguments) string {
		t.Helper()
		arguments["tab"] = "tab1"
		return agent.ok(tool, arguments)
	}
	ref := func(pattern string) string {
		t.Helper()
		return regexp.MustCompile(pattern + ` (e\d+)`).FindStringSubmatch(onTab("tab_observe", toolArguments{"viewport": false}))[1]
	}
	testbin.Contains(t, agent.ok("tab_open", toolArguments{"url": shop, "ready": toolArguments{"text": "Oak tray"}}), "tab1")
	const name = `A"); throw 1 //` + "`${x}`"
	onTab("tab_act", toolArguments{"action": "fill", "target": ref(`textbox "Name"`), "value": name, "files": nil})
	onTab("tab_act", toolArguments{"action": "click", "target": toolArguments{"role": "button", "name": "Place order"}})
	onTab("tab_expect", toolArguments{"text": "Thanks, " + name, "timeoutMs": 60000})
	onTab("tab_navigate", toolArguments{"url": "/orders.html", "ready": toolArguments{"text": "Bobby"}})
	testbin.Contains(t, onTab("tab_act", toolArguments{"action": "click", "target": ref(`button "Refund"`)}), "Refund $12.50 to Ada?")
	onTab("tab_dialog_accept", toolArguments{})
	testbin.Contains(t, onTab("tab_read", toolArguments{}), "Refunded")
	if _, content := agent.call("tab_screenshot", toolArguments{"tab": "tab1"}, false); len(content[1].(*mcp.ImageContent).Data) == 0 {
		t.Error("the screenshot is empty")
	}
	agent.fails("tab_act", toolArguments{"tab": "tab1", "action": "click", "target": "#none", "timeoutMs": 50}, "[not_found]", "hint: ", "/orders.html", `"Orders"`)
	agent.fails("tab_act", toolArguments{"tab": "tab1", "action": "click", "traget": "#none"}, `did you mean "target"?`)
	agent.fails("tab_observe", nil, `"tab" is missing`)
	testbin.Contains(t, agent.ok("tab_list", nil), `"title":"Orders"`)
	id := regexp.MustCompile(`"tabId":"(\w+)"`).FindStringSubmatch(agent.ok("tab_list_user", toolArguments{"query": "orders"}))[1]
	onTab("tab_close", toolArguments{})

	u.OK("-s", "mcp", "export", "-o", "task.js")
	script, _ := os.ReadFile(filepath.Join(u.Dir, "task.js"))
	testbin.Contains(t, string(script), `(await browser.tabs.get("tab1")).act({action: "fill", target: {`)
	u.OK("replay", "task.js")
	agent.fails("tab_claim", toolArguments{"tabId": id}, id)

	agent.want(`const rows = [1, 2]; await browser.tabs.new(); 0`, "0")
	if finished := agent.ok("session_finish", toolArguments{"expression": "rows;"}); !strings.Contains(finished, "[1,2]") || agent.ok("tab_list", nil) != "[]" {
		t.Errorf("finishing gave %s", finished)
	}
	testbin.Contains(t, agent.ok("doctor", nil), "mcp")
}
