package bench

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// BenchmarkMCPStart times a server from its start to the answer to tools/list, and counts what
// that answer and the instructions cost.
func BenchmarkMCPStart(b *testing.B) {
	user, counter := testbin.NewUser(b), newNode(b)
	var contenders []contender
	texts := map[string]string{}
	add := func(name string, command func() *exec.Cmd) {
		contenders = append(contenders, contender{name, func() time.Duration {
			prepared, start := command(), time.Now()
			server := startMCP(b, prepared)
			defer server.Close()
			listed, err := server.ListTools(context.Background(), nil)
			took := time.Since(start)
			check(b, err)
			schemas, err := json.Marshal(listed.Tools)
			check(b, err)
			texts[name] = string(schemas) + server.InitializeResult().Instructions
			return took
		}})
	}
	add("tabrepl", func() *exec.Cmd { return user.Command("mcp") })
	add("Playwright MCP", func() *exec.Cmd { return playwrightMCP(b) })
	add("chrome-devtools-mcp", func() *exec.Cmd { return devtoolsMCP(b) })
	compare("MCP start to tools/list", 7, contenders...)
	for _, c := range contenders {
		report("MCP tools and instructions: "+c.name, "%d tokens", counter.tokens(texts[c.name]))
	}
}

// BenchmarkMCPClick times one tool call that clicks and shows the outcome.
func BenchmarkMCPClick(b *testing.B) {
	user := testbin.NewUser(b)
	url := serve(b, `<title>Cart</title><h1>Cart</h1><button onclick="count.textContent++">Add to cart</button><p>Items: <span id=count>0</span></p>`+
		strings.Repeat(`<p>Another product, with <a href="#">its page</a>.</p>`, 20))
	ours, devtools := startMCP(b, user.Command("mcp")), startMCP(b, devtoolsMCP(b))
	find := func(pattern, text string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if match == nil {
			b.Fatalf("%s is not in:\n%s", pattern, text)
		}
		return match[1]
	}
	js := func(code string) string { return ours.call("js", map[string]any{"code": code}) }
	ref := find(`"Add to cart" (e\d+)`, js(`let tab = await browser.tabs.new('`+url+`'); await tab.observe()`))
	devtools.call("navigate_page", map[string]any{"type": "url", "url": url})
	uid := find(`uid=(\S+) button "Add to cart"`, devtools.call("take_snapshot", map[string]any{}))

	// Each answer must show that very click.
	clicking := func(name string, click func() string) contender {
		clicks := 0
		return timed(name, func() {
			clicks++
			find(fmt.Sprintf(`(Items: |\d ")%d\b`, clicks), click())
		})
	}
	compare("MCP click, and what it changed", 15,
		clicking("tabrepl", func() string { return js(`await tab.click('` + ref + `'); await tab.observe({diff: true})`) }),
		clicking("chrome-devtools-mcp", func() string {
			return devtools.call("click", map[string]any{"uid": uid, "includeSnapshot": true})
		}))
}
