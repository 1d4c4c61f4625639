package e2e

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// staffSite lists people, and keeps what was done to them.
type staffSite struct {
	url string

	mu     sync.Mutex
	people []string
	done   []string
}

func newStaffSite(t *testing.T, people ...string) *staffSite {
	s := &staffSite{people: people}
	s.url = newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Method == http.MethodPost {
			s.done = append(s.done, r.FormValue("who")+r.FormValue("password"))
		}
		fmt.Fprint(w, `<!doctype html><title>Staff</title><script>console.error('no avatars')</script><h1>Staff</h1>
			<form method=post><label>Password <input type=password name=password></label><button>Unlock</button></form><table>`)
		for _, name := range s.people {
			fmt.Fprintf(w, `<tr><td>%s<td><form method=post><button name=who value="%[1]s">Delete</button></form>`, name)
		}
	})
	return s
}

// reset gives what has been done, and starts over with these people.
func (s *staffSite) reset(people ...string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := strings.Join(s.done, ",")
	s.people, s.done = people, nil
	return done
}

func textOfFile(t *testing.T, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// nothingRunsIn waits until no process has the folder in its command line.
func nothingRunsIn(t *testing.T, folder string) {
	t.Helper()
	testbin.Eventually(t, "the replay's processes have gone", func() bool {
		all, _ := process.Processes()
		for _, p := range all {
			if line, _ := p.Cmdline(); strings.Contains(line, folder) {
				return false
			}
		}
		return true
	})
}

func TestReplayDeletesBobOrNoOne(t *testing.T) {
	t.Parallel()
	u, site := testbin.NewUser(t), newStaffSite(t, "Ann", "Bob")
	u.Eval(`const tab = await browser.tabs.new('` + site.url + `'); const ref = async target => (await tab.find(target))[0]?.ref`)
	u.Eval(`const password = 'hunter2!'`)
	u.Eval(`await tab.fill('` + u.Eval(`ref({label: 'Password'})`) + `', password); await tab.press('Enter'); await tab.screenshot()`)
	bob := u.Eval(`ref({role: 'button', name: 'Delete', nth: 1})`)
	u.Fails(1, "-e", `console.log('<script>alert(1)</script>')`+"\n"+`await tab.click({ref: '`+bob+`'}, {timeoutMs: 2000})`+"\n"+`await tab.click('`+bob+`')`)
	u.OK("stop")
	for _, file := range []string{"flow.js", "flow.ipynb", "flow.html"} {
		u.OK("export", "-o", file)
	}
	testbin.Contains(t, textOfFile(t, u.Dir, "flow.js"), `const password = secret('PASSWORD')`,
		`await tab.click({role: 'button', name: 'Delete', item: 'Bob'}, {timeoutMs: 2000})`, `// | await tab.click('`+bob+`')`)
	testbin.Contains(t, textOfFile(t, u.Dir, "flow.ipynb"), `"image/png": "iVBOR`, `"name": "tabrepl"`, `"nbformat_minor": 5`)
	testbin.Contains(t, textOfFile(t, u.Dir, "flow.html"), `src="data:image/png;base64,iVBOR`, `&lt;script&gt;alert(1)`)
	for _, folder := range []string{u.Dir, filepath.Join(u.Home, "sessions", "default", "journal")} {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() && strings.Contains(textOfFile(t, path), "hunter2") {
				t.Errorf("%s holds the password", path)
			}
			return nil
		})
	}

	u.Env = []string{"TABREPL_SECRET_PASSWORD=other-password"}
	site.reset("Bobby", "Cy", "Bob", "Ann")
	u.OK("replay", "flow.ipynb")
	if done := site.reset("Bobby"); done != "other-password,Bob" {
		t.Errorf("the replay did %q", done)
	}
	stderr := u.Fails(1, "replay", "flow.js", "--artifacts", "out", "--junit", "out/junit.xml", "-o", "out/run.ipynb")
	if done := site.reset(); done != "other-password" {
		t.Errorf("with Bob gone, the replay did %q", done)
	}
	testbin.Contains(t, stderr, "flow.js stopped at cell 6 of 6", "recorded:\n  | click button \"Delete\" on "+site.url, "not_found", "the page now:", "Bobby", "screenshot: out/flow/screenshot.png")
	testbin.Contains(t, textOfFile(t, u.Dir, "out/flow/screenshot.png"), "PNG")
	testbin.Contains(t, textOfFile(t, u.Dir, "out/flow/observation.txt"), "Bobby")
	testbin.Contains(t, textOfFile(t, u.Dir, "out/flow/console.txt"), "[error] no avatars")
	testbin.Contains(t, textOfFile(t, u.Dir, "out/junit.xml"), `tests="6" failures="1"`, `type="not_found"`)
	testbin.Contains(t, textOfFile(t, u.Dir, "out/run.ipynb"), `"output_type": "error"`)
	nothingRunsIn(t, u.Home)
}

func TestExportRewritesRefsWhereverTheyStand(t *testing.T) {
	t.Parallel()
	url := newLoopback(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><ul aria-label=Fruit><li draggable=true>Apple<li>Pear</ul>
			<section aria-label=Basket ondragover="return false" ondrop="this.append(' full')">Basket</section>
			<table><caption>Prices</caption><tr><th>Fruit<tr><td>Apple</table>
			<button onclick="this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play'">Play</button> <button onclick="this.remove()">Close</button>
			<iframe title=Help srcdoc="<title>Inner</title><input aria-label=Question>"></iframe> <button>Twin</button> <button>Twin</button>
			<div><b>Count 0</b> <a href=# onclick="this.previousElementSibling.append(1)">Up</a></div>`)
	})
	u := testbin.NewUser(t)
	refs := strings.Fields(u.Eval(`const tab = await browser.tabs.new('` + url + `', {waitUntil: 'load'})
		;(await Promise.all(['ul', 'li', 'section', 'table', 'button', 'button + button', 'iframe', 'input', 'iframe + button', 'a'].map(s => tab.find(s)))).map(found => found[0].ref).join(' ')`))
	var pairs []string
	for i, name := range []string{"LIST", "APPLE", "BASKET", "TABLE", "PLAY", "CLOSE", "FRAME", "FIELD", "TWIN", "MORE"} {
		pairs = append(pairs, name, "'"+refs[i]+"'")
	}
	run := func(code string) { u.Eval(strings.NewReplacer(pairs...).Replace(code)) }
	run(`const play = PLAY`)
	run(`await tab.drag(APPLE, BASKET); await tab.expect({target: BASKET, text: 'full'})
		assert.equal((await tab.find({role: 'listitem', within: LIST})).length, 2)
		assert.match((await tab.read({target: LIST})).text, /Pear/)
		assert.match((await tab.observe({target: {ref: LIST}})).text, /Pear/)
		assert.deepEqual(await tab.table(TABLE), [{Fruit: 'Apple'}])
		assert.equal(await tab.evaluate(e => e.localName, {target: TABLE}), 'table')
		assert.equal(await tab.evaluate(() => document.title, {frame: FRAME}), 'Inner')
		await tab.screenshot({target: TABLE}); await tab.cdp.node(TABLE)
		await tab.fill(FIELD, 'why'); await tab.expect({target: {label: 'Question', frame: FRAME}, value: 'why'})
		for (const _ of [1, 2]) await tab.click(MORE)
		await tab.click({ref: play}); await tab.click(play)
		await tab.click(CLOSE, {until: {target: CLOSE, visible: false}})`)
	run(`await tab.expect({target: CLOSE, visible: false})`)
	u.OK("export", "-o", "flow.js", "--verify")
	if script := textOfFile(t, u.Dir, "flow.js"); regexp.MustCompile(`\be\d+\b`).MatchString(script) {
		t.Errorf("a ref is left in:\n%s", script)
	}

	run(`await tab.click(TWIN)`)
	testbin.Contains(t, u.Fails(1, "export", "-o", "twin.js"), "cell 5, line 1: the ref "+refs[8], "only its position", "{role: 'button', name: 'Save'}")
	if _, err := os.Stat(filepath.Join(u.Dir, "twin.js")); err == nil {
		t.Error("a failed export left a file")
	}
	u.Eval(`session.mark('late'); await browser.tabs.get('` + u.Eval(`tab.name`) + `')`)
	testbin.Contains(t, u.Fails(0, "export", "-o", "late.js", "--from", "late"), "opened before the mark", "browser.tabs.new('"+url)
}

func TestJournalOutlivesAKilledSupervisor(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Eval(`console.log('before')`)
	wait := u.Start(u.Command("-e", `console.log('during'); await sleep(60000)`))
	testbin.Eventually(t, "the journal has the running cell's output", func() bool {
		return strings.Contains(textOfFile(t, u.Home, "sessions/default/journal/journal.jsonl"), `during\n`)
	})
	testbin.Kill(t, u.Status().SupervisorPid)
	wait()
	u.Eval(`console.log('after')`)
	if output := u.OK("export", "-o", "flow.js", "--verify"); !strings.HasSuffix(output, "\nbefore\nafter") {
		t.Errorf("the replay printed %q", output)
	}
	testbin.Contains(t, textOfFile(t, u.Dir, "flow.js"), "the cell had not ended", "// | console.log(…")
}

func TestReplayASuite(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	for _, name := range []string{"a", "b", "c"} {
		u.Write("suite/"+name+".js", "\uFEFF#!/usr/bin/env tabrepl\r\nassert.equal(globalThis.seen, undefined)\r\n// %%\r\nconst seen = '"+name+"' + params.x\r\n// %%\r\nconsole.log(seen)\r\n")
	}
	u.Write("suite/d.js", "1\n// %%\n\nthrow new TypeError('<&\\0>')\n// %%\nconsole.log('never')")

	t.Run("shards", func(t *testing.T) {
		u := u.With(t)
		if got := u.OK("replay", "suite", "--shard", "1/2", "--param", "x==1;2"); got != "a=1;2\nc=1;2" {
			t.Errorf("got %q", got)
		}
		outcome := u.Run("replay", "suite/d.js", "suite/c.js", "suite/b.js", "suite/a.js", "--shard", "2/2", "--jobs", "2", "--junit", "junit.xml", "--param=x=")
		testbin.Contains(t, outcome.Stderr, "ok   suite/b.js cell 3/3", "FAIL suite/d.js cell 2/3", "d.js:4:", "2 files: 1 passed, 1 failed")
		var report struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Skipped  int `xml:"skipped,attr"`
		}
		err := xml.Unmarshal([]byte(textOfFile(t, u.Dir, "junit.xml")), &report)
		if err != nil || fmt.Sprint(report) != "{6 1 1}" || outcome.Exit != 1 || strings.Contains(outcome.Stdout, "never") {
			t.Errorf("%v, %v, %v", report, err, outcome)
		}
		if left, _ := os.ReadDir(filepath.Join(u.Home, "sessions")); len(left) > 0 {
			t.Errorf("sessions are left: %v", left)
		}
		nothingRunsIn(t, u.Home)
	})
	t.Run("until", func(t *testing.T) {
		u := u.With(t)
		lines := strings.Split(u.OK("replay", "suite/a.js", "--until", "2", "--param", "x=!", "--json"), "\n")
		var summary struct {
			Session string `json:"session"`
		}
		if err := json.Unmarshal([]byte(lines[len(lines)-1]), &summary); err != nil || len(lines) != 3 {
			t.Fatalf("%v: %q", err, lines)
		}
		if got := u.OK("-s", summary.Session, "-e", "seen"); got != "a!" {
			t.Errorf("the session has %q", got)
		}
		testbin.Contains(t, u.Fails(1, "replay", "suite/b.js", "-s", summary.Session), "AssertionError")
	})
	t.Run("refusals", func(t *testing.T) {
		u := u.With(t)
		u.Write("python.ipynb", `{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}`)
		for cause, args := range map[string][]string{
			`notebook in "python"`:   {"replay", "suite/a.js", "python.ipynb"},
			"no such file":           {"replay", "suite/a.js", "missing.js"},
			"is not a shard":         {"replay", "suite", "--shard", "0/2"},
			"--jobs must be 1":       {"replay", "suite", "--jobs", "0"},
			"-o takes one file":      {"replay", "suite", "-o", "x.ipynb"},
			"past the end":           {"replay", "suite/a.js", "--until", "4"},
			"cannot tell the format": {"export", "-o", "x.pdf"},
		} {
			if outcome := u.Run(args...); outcome.Exit != 2 || outcome.Stdout != "" || !strings.Contains(outcome.Stderr, cause) {
				t.Errorf("%q: want %q, got %v", args, cause, outcome)
			}
		}
	})
}

func TestAKilledReplayLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Write("slow.js", `require('fs').writeFileSync('started', ''); await sleep(25000)`)
	command := u.Command("replay", "slow.js")
	wait := u.Start(command)
	testbin.Eventually(t, "the cell runs", func() bool {
		_, err := os.Stat(filepath.Join(u.Dir, "started"))
		return err == nil
	})
	_ = command.Process.Kill()
	wait()
	nothingRunsIn(t, u.Home)
}

func TestReplayWaitsForWhatACellSetOff(t *testing.T) {
	t.Parallel()
	saved := make(chan string, 2)
	url := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/token":
			time.Sleep(100 * time.Millisecond) // longer than a replay takes to get to its next cell
		case "/save":
			saved <- r.URL.RawQuery
		default:
			fmt.Fprint(w, `<!doctype html><button onclick="fetch('/token').then(() => fetch('/save' + location.search))">Save</button>`)
		}
	})
	u := testbin.NewUser(t)
	u.Write("flow.js", `const tab = await browser.tabs.new('`+url+`?first'); await tab.click('button')
		// %%
		await tab.goto('/?last'); await tab.click('button')`)
	if u.OK("replay", "flow.js"); len(saved) != 2 {
		t.Errorf("%d of 2 saves reached the server", len(saved))
	}
}

func TestASessionThatDidNothingDoesNotPass(t *testing.T) {
	t.Parallel()
	user := testbin.NewUser(t)
	user.Fails(1, "-e", "missing()")
	if got := user.Fails(2, "export", "-o", "none.js", "--verify"); !strings.Contains(got, "1 cell failed") || !strings.Contains(got, "no code to run") {
		t.Errorf("got %s", got)
	}
}
