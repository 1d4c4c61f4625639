package bench

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
)

// chromeFlags keep a peer's Chromium off the network, as ours is.
func chromeFlags() []string {
	flags := []string{"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

func chromePath(b *testing.B) string {
	path, err := chrome.Find(os.Getenv("TABREPL_CHROME"))
	check(b, err)
	return path
}

func installed(b *testing.B, path string) string {
	path, err := filepath.Abs(filepath.Join("node_modules", path))
	check(b, err)
	if _, err := os.Stat(path); err != nil {
		b.Fatalf("%v: make bench installs the peers", err)
	}
	return path
}

// node is peer.js. Code runs in it as an async function's body, with browser, page and arg in scope.
type node struct {
	b   *testing.B
	in  io.Writer
	out *bufio.Reader
}

func newPlaywright(b *testing.B) *node {
	return newNode(b, append([]string{chromePath(b)}, chromeFlags()...)...)
}

func newNode(b *testing.B, args ...string) *node {
	installed(b, "playwright-core")
	command := exec.Command("node", append([]string{"peer.js"}, args...)...)
	command.Stderr = os.Stderr
	in, _ := command.StdinPipe() // Start reports
	out, _ := command.StdoutPipe()
	check(b, command.Start())
	b.Cleanup(func() {
		_ = in.Close()
		_ = command.Wait()
	})
	return &node{b, in, bufio.NewReader(out)}
}

// run gives what the code returns, as a string, and the time that it took inside Node.
func (n *node) run(code string, arg any) (string, time.Duration) {
	n.b.Helper()
	request, err := json.Marshal(map[string]any{"code": code, "arg": arg}, protocol.JSONOptions())
	check(n.b, err)
	_, err = n.in.Write(append(request, '\n'))
	check(n.b, err)
	line, err := n.out.ReadBytes('\n')
	check(n.b, err)
	var reply struct {
		Ms    float64 `json:"ms"`
		Value string  `json:"value"`
		Error string  `json:"error"`
	}
	check(n.b, json.Unmarshal(line, &reply))
	if reply.Error != "" {
		n.b.Fatalf("%.500s\n%s", code, reply.Error)
	}
	return reply.Value, time.Duration(reply.Ms * float64(time.Millisecond))
}

func (n *node) open(url string) *node {
	n.run(`await page.goto(arg)`, url)
	return n
}

func (n *node) doing(code string) contender {
	return contender{"Playwright", func() time.Duration {
		_, took := n.run(code, nil)
		return took
	}}
}

// tokens counts by o200k.
func (n *node) tokens(text string) int {
	value, _ := n.run(`return countTokens(arg)`, text)
	count, err := strconv.Atoi(value)
	check(n.b, err)
	return count
}

// newAgentBrowser gives a function that runs its native binary, not the slower Node launcher.
func newAgentBrowser(b *testing.B) func(args ...string) string {
	binary := installed(b, "agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	check(b, os.Chmod(binary, 0o755))
	home, err := os.MkdirTemp("", "peer") // short, for its socket
	check(b, err)
	env := append(os.Environ(), "HOME="+home, "XDG_RUNTIME_DIR="+home, "DO_NOT_TRACK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH="+chromePath(b), "AGENT_BROWSER_ARGS="+strings.Join(chromeFlags(), ","))
	run := func(args ...string) string {
		b.Helper()
		command := exec.Command(binary, args...)
		command.Env = env
		output, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("agent-browser %q: %v\n%s", args, err, output)
		}
		return string(output)
	}
	b.Cleanup(func() {
		run("close")
		_ = os.RemoveAll(home)
	})
	return run
}

func playwrightMCP(b *testing.B) *exec.Cmd {
	folder := b.TempDir()
	config, _ := json.Marshal(map[string]any{"browser": map[string]any{"launchOptions": map[string]any{"args": chromeFlags()}}})
	check(b, os.WriteFile(filepath.Join(folder, "config.json"), config, 0o600))
	command := exec.Command("node", installed(b, ".bin/playwright-mcp"), "--config", "config.json",
		"--headless", "--isolated", "--no-sandbox", "--executable-path", chromePath(b))
	command.Dir = folder
	return command
}

func devtoolsMCP(b *testing.B) *exec.Cmd {
	command := exec.Command("node", installed(b, ".bin/chrome-devtools-mcp"), "--headless", "--isolated",
		"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing", "--executablePath", chromePath(b))
	for _, flag := range chromeFlags() {
		command.Args = append(command.Args, "--chromeArg="+flag)
	}
	command.Env = append(os.Environ(), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1")
	return command
}

// mcpServer is any MCP server, ours too, behind the official Go client.
type mcpServer struct {
	*mcp.ClientSession
	b   *testing.B
	pid int
}

func startMCP(b *testing.B, command *exec.Cmd) *mcpServer {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: command}, nil)
	check(b, err)
	b.Cleanup(func() { _ = session.Close() })
	return &mcpServer{session, b, command.Process.Pid}
}

// call gives a tool's text.
func (s *mcpServer) call(tool string, args map[string]any) string {
	s.b.Helper()
	result, err := s.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	check(s.b, err)
	var text strings.Builder
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	if result.IsError {
		s.b.Fatalf("%s %v: %s", tool, args, text.String())
	}
	return text.String()
}
