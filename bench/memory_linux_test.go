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

	for _, measure := range []struct {
		name string
		kiB  func(process.MemoryMapsStat) uint64
	}{
		{"RSS", func(m process.MemoryMapsStat) uint64 { return m.Rss }},
		// A page that several processes share is split between them.
		{"PSS", func(m process.MemoryMapsStat) uint64 { return m.Pss }},
		// Without the pages of the programs' files, which the system can drop at any time.
		{"anonymous", func(m process.MemoryMapsStat) uint64 { return m.Anonymous }},
	} {
		weigh := func(pids ...int) (mebibytes float64) {
			for _, pid := range pids {
				maps, err := (&process.Process{Pid: int32(pid)}).MemoryMaps(true)
				check(b, err)
				mebibytes += float64(measure.kiB((*maps)[0])) / (1 << 10)
			}
			return mebibytes
		}
		report("memory without Chrome, "+measure.name, "tabrepl %.0f MiB (server, supervisor and worker) | Playwright MCP %.0f MiB",
			weigh(ours.pid, status.SupervisorPid, status.WorkerPid), weigh(playwright.pid))
	}
}
