package e2e

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// mcpAgent is the official Go client, connected to tabrepl mcp.
type mcpAgent struct {
	t *testing.T
	*mcp.ClientSession
}

type toolArguments = map[string]any

func newMCPAgent(t *testing.T, u *testbin.User, options *mcp.ClientOptions, flags ...string) mcpAgent {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: u.Command(append([]string{"mcp"}, flags...)...), TerminateDuration: 1 << 36}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return mcpAgent{t, session}
}

// call returns a result's text, once it has checked whether the tool failed.
func (a mcpAgent) call(tool string, arguments toolArguments, wantError bool) (string, []mcp.Content) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatalf("%s %v: %v", tool, arguments, err)
	}
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	if result.IsError != wantError {
		a.t.Fatalf("%s %v: isError is %v: %s", tool, arguments, result.IsError, texts)
	}
	return strings.Join(texts, "\n"), result.Content
}

func (a mcpAgent) ok(tool string, arguments toolArguments) string {
	a.t.Helper()
	text, _ := a.call(tool, arguments, false)
	return text
}

func (a mcpAgent) fails(tool string, arguments toolArguments, parts ...string) {
	a.t.Helper()
	text, _ := a.call(tool, arguments, true)
	testbin.Contains(a.t, text, parts...)
}

func (a mcpAgent) want(code, want string) {
	a.t.Helper()
	if got := a.ok("js", toolArguments{"code": code}); got != want {
		a.t.Errorf("%s\n got: %s\nwant: %s", code, got, want)
	}
}

func TestMCPListsSmallToolsAndStartsNothing(t *testing.T) {
	u := testbin.NewUser(t)
	agent := newMCPAgent(t, u, nil)
	listed, err := agent.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
		if tool.Annotations == nil || len(tool.Description) > 2048 {
			t.Errorf("%s has annotations %v and a description of %d bytes", tool.Name, tool.Annotations, len(tool.Description))
		}
	}
	if got := strings.Join(names, " "); got != "docs_get doctor js js_reset session_finish" {
		t.Errorf("the tools are %s", got)
	}
	// The interop tests count real tokens. This text takes more than three bytes for each.
	schemas, _ := json.Marshal(listed.Tools)
	if size := len(schemas) + len(agent.InitializeResult().Instructions); size > 3*2000 {
		t.Errorf("tools and instructions take %d bytes", size)
	}
	if got, want := agent.ok("docs_get", toolArguments{"topic": "Tab.goto"}), u.OK("help", "Tab.goto"); got != want {
		t.Errorf("docs_get gives %s\nand the command %s", got, want)
	}
	if u.Status("-s", "mcp").Running {
		t.Error("the session runs before any cell")
	}
	agent.want(`help('Tab.goto')`, u.OK("help", "Tab.goto"))
}

func TestMCPCells(t *testing.T) {
	u := testbin.NewUser(t)
	var progress atomic.Value
	agent := newMCPAgent(t, u, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		progress.Store(r.Params.Message)
	}})
	agent.want(`let n = 20`, "(ok, no output)")
	agent.want(`console.log('first'); console.error('second'); ({n})`, "first\nsecond\n"+`{"n":20}`)
	agent.fails("js", toolArguments{"code": `console.log('before'); null.x`}, "before\nTypeError")
	agent.fails("js", toolArguments{"code": `for (;;) {}`, "timeoutMs": 50}, "[deadline]", "hint: ")
	agent.fails("js", toolArguments{"code": `1`, "timeout": 50}, "[invalid_argument]", "timeoutMs")
	agent.fails("js", toolArguments{"code": `1`, "timeoutMs": -1}, "[invalid_argument]")
	agent.fails("js", nil, "code")
	agent.fails("docs_get", toolArguments{"topic": "Tab.gotto"}, "help('Tab.goto')")

	if long := agent.ok("js", toolArguments{"code": `'x'.repeat(100000)`}); len(long) > 21_000 || !strings.Contains(long, "output-") {
		t.Errorf("a long value came as %d bytes: %.200s", len(long), long)
	}

	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2)))
	u.Write("dot.png", picture.String())
	text, content := agent.call("js", toolArguments{"code": `await showImage('dot.png'); 'after'`}, false)
	testbin.Contains(t, text, "dot.png (3x2)\nafter")
	if shown, ok := content[1].(*mcp.ImageContent); !ok || shown.MIMEType != "image/png" || !bytes.Equal(shown.Data, picture.Bytes()) {
		t.Errorf("the image came as %#v", content[1])
	}

	// A long cell sends progress, and cancelling it keeps the bindings.
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		params := &mcp.CallToolParams{Name: "js", Arguments: toolArguments{"code": `n++; console.log('step 1'); await sleep(1e6)`, "timeoutMs": 0}}
		params.SetProgressToken("long")
		_, _ = agent.CallTool(ctx, params)
	}()
	testbin.Eventually(t, "progress comes", func() bool { return strings.HasSuffix(fmt.Sprint(progress.Load()), "step 1") })
	cancel()
	agent.want(`n`, "21")

	// A person joins, and a second agent does not.
	if got := u.OK("-s", "mcp", "-e", "n *= 2"); got != "42" {
		t.Errorf("the terminal sees %s", got)
	}
	agent.want(`n`, "42")
	newMCPAgent(t, u, nil).want(`typeof n`, "undefined")
	if !u.Status("-s", "mcp-2").Running {
		t.Error("the second server is not on mcp-2")
	}
	agent.ok("js_reset", nil)
	agent.want(`typeof n`, "undefined")
}

// rawMCP is a server that is spoken to in bare lines, in an older version of the protocol.
type rawMCP struct {
	t       *testing.T
	stdin   io.WriteCloser
	stdout  *bufio.Scanner
	process *os.Process
	wait    func() error
}

func newRawMCP(t *testing.T, u *testbin.User, flags ...string) *rawMCP {
	command := u.Command(append([]string{"mcp"}, flags...)...)
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	r := &rawMCP{t, stdin, bufio.NewScanner(stdout), command.Process, command.Wait}
	r.send(`"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"raw","version":"1"}}`)
	r.receive()
	r.send(`"method":"notifications/initialized"`)
	return r
}

func (r *rawMCP) send(members string) { fmt.Fprintf(r.stdin, `{"jsonrpc":"2.0",%s}`+"\n", members) }

func (r *rawMCP) js(id int, code string) {
	r.send(fmt.Sprintf(`"id":%d,"method":"tools/call","params":{"name":"js","arguments":{"code":%q}}`, id, code))
}

func (r *rawMCP) receive() string {
	r.t.Helper()
	if !r.stdout.Scan() || !strings.HasPrefix(r.stdout.Text(), `{"jsonrpc":"2.0"`) {
		r.t.Fatalf("stdout has %q", r.stdout.Text())
	}
	return r.stdout.Text()
}

func (r *rawMCP) close() {
	r.t.Helper()
	_ = r.stdin.Close()
	if err := r.wait(); err != nil {
		r.t.Errorf("the server ended with %v", err)
	}
}

func TestMCPRunsCallsInTheOrderSent(t *testing.T) {
	server := newRawMCP(t, testbin.NewUser(t), "--json")
	defer server.close()
	const calls = 200
	go func() {
		server.js(1, `var seen = []`)
		server.send(`"id":"unknown","method":"tools/call","params":{"name":"nothing"}`)
		for id := 2; id <= calls; id++ {
			server.js(id, fmt.Sprintf(`seen.push(%d); process.stdout.write('not protocol')`, id))
		}
	}()
	for range calls + 1 {
		server.receive()
	}
	server.js(calls+1, `seen.length + ' ' + seen.every((id, i) => id === i + 2)`)
	testbin.Contains(t, server.receive(), `"199 true"`)
}

func TestMCPOutlivesBadLinesAndAnswersAPipe(t *testing.T) {
	u := testbin.NewUser(t)
	server := newRawMCP(t, u)
	for line, code := range map[string]string{"not json": "-32700", `{"a":1}`: "-32600", `[]`: "-32600", `[1]`: "-32600"} {
		fmt.Fprint(server.stdin, "\r\n"+line+"\r\n")
		testbin.Contains(t, server.receive(), `"id":null`, code)
	}
	server.js(1, `6 * 7`)
	testbin.Contains(t, server.receive(), `"text":"42"`)
	server.close()

	piped := u.Command("mcp")
	piped.Stdin = strings.NewReader("\uFEFF" + `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
		{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	testbin.Contains(t, u.Start(piped)().Stdout, `"name":"js_reset"`)
}

func TestMCPLeavesNothingThatOnlyItUsed(t *testing.T) {
	u := testbin.NewUser(t)
	server := newRawMCP(t, u)
	server.js(1, `let kept = 1; let tab = await browser.tabs.new('`+shopURL(t)+`'); await tab.evaluate(() => missing)`)
	testbin.Contains(t, server.receive(), `"isError":true`, "missing is not defined", "127.0.0.1", "Corner Shop")
	server.js(2, `await sleep(1e6)`)
	testbin.Eventually(t, "the cell runs", func() bool { return u.Status("-s", "mcp").Busy })
	status := u.Status("-s", "mcp")
	server.close()
	for _, pid := range []int{status.SupervisorPid, status.WorkerPid, status.BrowserPid} {
		testbin.Eventually(t, "the session's processes end", func() bool { return !testbin.Alive(pid) })
	}

	// The next server starts with no bindings, and a signal ends it as well as closed stdin does.
	server = newRawMCP(t, u)
	server.js(1, `typeof kept`)
	testbin.Contains(t, server.receive(), `"text":"undefined"`)
	_ = server.process.Signal(syscall.SIGTERM)
	if err := server.wait(); err != nil || u.Status("-s", "mcp").Running {
		t.Errorf("after SIGTERM: %v, %+v", err, u.Status("-s", "mcp"))
	}

	// A session that someone else started, or is in, goes on.
	u.OK("-s", "mine", "-e", "let mine = 7")
	server = newRawMCP(t, u, "-s", "mine")
	server.js(1, `mine`)
	testbin.Contains(t, server.receive(), `"text":"7"`)
	server.close()
	server = newRawMCP(t, u)
	wait := u.Start(u.Command("-s", "mcp", "-t", "0", "-e", "await sleep(1e6)"))
	testbin.Eventually(t, "the person's cell runs", func() bool { return u.Status("-s", "mcp").Busy })
	server.close()
	if !u.Status("-s", "mine").Running || !u.Status("-s", "mcp").Busy {
		t.Error("the server ended a session that was not only its own")
	}
	u.OK("-s", "mcp", "interrupt")
	wait()
}
