package bench

import (
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// BenchmarkMemory weighs each MCP server's own processes, at rest with one tab open.
func BenchmarkMemory(b *testing.B) {
	user, url := testbin.NewUser(b), serveShop(b)
	ours, playwright := startMCP(b, user.Command("mcp")), startMCP(b, playwrightMCP(b))
	ours.call("js", map[string]any{"code": `let tab = await browser.tabs.new('` + url + `'); await tab.observe()`})
	playwright.call("browser_navigate", map[string]any{"url": url})
	playwright.call("browser_snapshot", map[string]any{})
	status := user.Status("-s", "mcp")
	time.Sleep(5 * time.Second) // at rest, for both collectors

	for name, weigh := range map[string]func(*testing.B, ...int) float64{"RSS": residentMiB, "PSS": proportionalMiB} {
		report("memory without Chrome, "+name, "tabrepl %.0f MiB (server, supervisor and worker) | Playwright MCP %.0f MiB",
			weigh(b, ours.pid, status.SupervisorPid, status.WorkerPid), weigh(b, playwright.pid))
	}
}

// proportionalMiB adds up the memory of processes, with a page that several share split between them (PSS).
func proportionalMiB(b *testing.B, pids ...int) (total float64) {
	for _, pid := range pids {
		maps, err := (&process.Process{Pid: int32(pid)}).MemoryMaps(true)
		check(b, err)
		total += float64((*maps)[0].Pss) / (1 << 10)
	}
	return total
}
