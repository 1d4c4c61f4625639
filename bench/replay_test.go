package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/kernel/journal"
	"github.com/tabrepl/tabrepl/protocol"
)

// BenchmarkJournal sets a click by ref beside the same cell with the journal and durable targets off.
func BenchmarkJournal(b *testing.B) {
	s := newSession(b)
	compareClicks := func(what, url, target string) {
		ref := strings.TrimSpace(s.open(url).cell(`(await tab.find(` + target + `))[0].ref`))
		moveAway := func() { s.unrecorded(`await tab.mouse.move(1, 1)`) }
		click := func(name string, unrecorded bool) contender {
			return timed(name, func() {
				result, err := s.client.Run(context.Background(), protocol.Cell{Code: `await tab.click('` + ref + `')`, Dir: s.Dir, Unrecorded: unrecorded}, nil)
				if check(b, err); result.Error != nil {
					b.Fatal(result.Error)
				}
			})
		}
		s.cell(`await tab.evaluate(() => addEventListener('click', event => event.preventDefault()))`)
		off, on := click("unrecorded", true), click("recorded", false)
		compare("click by ref, "+what, 200, off.after(moveAway), on.after(moveAway))
		compare("  with the pointer already there", 200, off, on)
	}
	for _, rows := range []int{10, 5000} {
		var page strings.Builder
		for row := range rows {
			fmt.Fprintf(&page, `<tr><td>Customer %d<td>c%[1]d@example.com<td>$%[1]d.00<td><button>Delete</button>`, row)
		}
		compareClicks(fmt.Sprintf("table of %d rows", rows), serve(b, "<!doctype html><table>"+page.String()), fmt.Sprintf(`{selector: 'button', nth: %d}`, rows/40))
	}
	for _, page := range savedPages(b) {
		if page.name == "wikipedia.html" {
			compareClicks(page.name, page.url, `{role: 'link', nth: 40}`)
		}
	}
}

// BenchmarkReplay records 30 actions by ref, and times their replay as a whole process, browser included.
func BenchmarkReplay(b *testing.B) {
	url := serve(b, `<!doctype html><form onsubmit="list.insertAdjacentHTML('beforeend',
		'<li><input type=checkbox aria-label=Done> <span>' + task.value + '</span>'); task.value = ''; return false">
		<label>Task <input id=task></label> <button>Create</button></form><ul id=list></ul>`)
	s := newSession(b)
	ref := func(target string) string {
		return strings.TrimSpace(s.unrecorded(`(await tab.find(` + target + `))[0].ref`))
	}
	s.open(url)
	flags, _ := json.Marshal(chromeFlags())
	script := fmt.Sprintf(`const {chromium} = require(%q); (async () => {
		const browser = await chromium.launch({executablePath: %q, args: %s}); const page = await browser.newPage(); await page.goto(%q)
		`, installed(b, "playwright-core"), chromePath(b), flags, url)
	for i := range 10 {
		task := fmt.Sprintf("Task number %d", i)
		s.cell(fmt.Sprintf(`await tab.fill('%s', '%s')`, ref(`{label: 'Task'}`), task))
		s.cell(fmt.Sprintf(`await tab.click('%s')`, ref(`{role: 'button'}`)))
		s.cell(fmt.Sprintf(`await tab.check('%s')`, ref(`{role: 'checkbox', nth: -1}`)))
		script += fmt.Sprintf(`await page.getByRole('textbox', {name: 'Task'}).fill('%s'); await page.getByRole('button', {name: 'Create'}).click()
			await page.getByRole('listitem').filter({hasText: '%[1]s'}).getByRole('checkbox', {name: 'Done'}).check()
			`, task)
	}
	s.cell(`await tab.expect({target: {role: 'checkbox', checked: true}, count: 10})`)
	path := s.Write("playwright.cjs", script+`if (await page.getByRole('checkbox', {checked: true}).count() !== 10) process.exit(1)
		await browser.close() })()`)
	s.OK("export", "-o", "flow.js")
	s.OK("stop")
	compare("replay 30 actions, start to exit", 7, timed("tabrepl", func() { s.OK("replay", "flow.js") }), timed("Playwright", func() {
		if output, err := exec.Command("node", path).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}))
}

// unrecorded is cell, for what an export should leave out.
func (s *session) unrecorded(code string) (value string) {
	_, err := s.client.Run(context.Background(), protocol.Cell{Code: code, Unrecorded: true}, func(event protocol.Event) { value += event.Text })
	check(s.b, err)
	return value
}

// BenchmarkExport exports journals of two lengths, in which each cell clicks a ref.
func BenchmarkExport(b *testing.B) {
	for _, cells := range []int{1000, 10_000} {
		u := testbin.NewUser(b)
		writer := journal.NewWriter(protocol.Session{Home: u.Home, Name: "default"}, b.Fatalf)
		for number := 1; number <= cells; number++ {
			ref := fmt.Sprintf("e%d", number)
			entry := writer.Begin(number, &protocol.Cell{Code: `await tab.click('` + ref + `')`})
			entry.Use(journal.Use{Ref: ref, URL: "https://example.com/", Target: &protocol.Durable{Role: "button", Name: "Delete", Item: []string{fmt.Sprint("Row ", number)}}})
			entry.Action(`click button "Delete"`)
			entry.Output(protocol.Event{Kind: protocol.EventValue, Text: `{"action":"click","role":"button","name":"Delete"}` + "\n"})
			entry.End(&protocol.Result{}, 0)
		}
		writer.Close()
		for _, file := range []string{"out.js", "out.ipynb", "out.html"} {
			command := u.Command("export", "-o", file)
			start := time.Now()
			wait := u.Start(command)
			peak := make(chan uint64)
			go func() { peak <- peakResident(command.Process.Pid) }()
			outcome := wait()
			took := time.Since(start)
			written, err := os.Stat(filepath.Join(u.Dir, file))
			if err != nil {
				b.Fatal(outcome)
			}
			report(fmt.Sprintf("export %d cells as %s", cells, filepath.Ext(file)), "%.0f ms, %d MiB resident, %d KiB written", millis(took), <-peak>>20, written.Size()>>10)
		}
	}
}

// peakResident samples a process until it ends.
func peakResident(pid int) (peak uint64) {
	for ; ; time.Sleep(2 * time.Millisecond) {
		memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
		if err != nil || memory.RSS == 0 && peak > 0 {
			return peak
		}
		peak = max(peak, memory.RSS)
	}
}
