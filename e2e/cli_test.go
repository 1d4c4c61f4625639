package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMainJob(t *testing.T) {
	user := testbin.NewUser(t)
	user.Want(`const a = await Promise.resolve(20)`, "")
	if pid := user.Status().BrowserPid; pid != 0 {
		t.Errorf("a browser (pid %d) started for a cell that needs none", pid)
	}
	seen := user.Eval(`let tab = await browser.tabs.new('` + shopURL(t) + `'); await tab.observe()`)
	button := regexp.MustCompile(`button "Place order" (e\d+)`).FindStringSubmatch(seen)
	if button == nil {
		t.Fatalf("the observation has no ref for the button:\n%s", seen)
	}
	testbin.Contains(t, user.Eval(`await tab.fill({label: "Name"}, "Ada"); await tab.click("`+button[1]+`"); `+
		`await tab.expect({text: "Thanks"}); await tab.read()`), "# Corner Shop", "Thanks, Ada.")
	testbin.Contains(t, user.Fails(124, "-t", "1", "-e", "for (;;) {}"), "deadline", "cell4:1")

	screen := openTerminal(t, user)
	screen.enter("[a + 1, await tab.title()]", "[ 21, 'Corner Shop' ]")

	status := user.Status()
	user.OK("stop")
	for _, pid := range []int{status.SupervisorPid, status.WorkerPid, status.BrowserPid} {
		testbin.Eventually(t, "the session's processes have gone", func() bool { return pid != 0 && !testbin.Alive(pid) })
	}
}

func TestWaysToSendACell(t *testing.T) {
	user := testbin.NewUser(t)
	user.Want(`-1`, "-1")
	piped := user.Command()
	piped.Stdin = strings.NewReader("\ufeffconst piped = 'in'\r\npiped\r\n")
	if outcome := user.Start(piped)(); outcome.Stdout != "in\n" {
		t.Errorf("stdin: %v", outcome)
	}
	user.Write("typed.ts", "const n: number = 2\nn * 21")
	if got := user.OK("run", "typed.ts", "-t", "2m"); got != "42" {
		t.Errorf("run: %q", got)
	}
	testbin.Contains(t, user.Fails(124, "-e", "// @timeout 50ms\nawait sleep(60_000)"), "50ms")
	user.Want("// @timeout 5\r6 * 7", "42")
	testbin.Contains(t, user.Fails(1, "-e", "// @timeout soon\n1"), `"soon" is not a time`)
}

func TestJSONFrames(t *testing.T) {
	user := testbin.NewUser(t)
	outcome := user.Run("--json", "-e", `console.log('hi'); ({n: 1})`)
	got := regexp.MustCompile(`,"durationMs":[\d.]+`).ReplaceAllString(outcome.Stdout, "")
	want := `{"type":"stdout","text":"hi\n"}
{"type":"value","text":"{\"n\":1}\n","value":{"n":1}}
{"type":"done","ok":true,"cell":1}
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for exit, args := range map[int][]string{1: {"-e", "throw new Error('no')"}, 2: {"--nope"}, 124: {"-t", "0.05", "-e", "for (;;);"}} {
		outcome := user.Run(append(args, "--json")...)
		if outcome.Exit != exit || outcome.Stderr != "" || !strings.HasPrefix(outcome.Stdout, `{"type":"done","ok":false`) {
			t.Errorf("%q: %v", args, outcome)
		}
	}
}

func TestBadInputLosesNoBinding(t *testing.T) {
	user := testbin.NewUser(t)
	user.Eval(`let kept = 7`)
	testbin.Contains(t, user.Fails(1, "-e", "await browser.tabs.new()\nlet x = ;"), "SyntaxError", "let x = ;\n        ^")
	testbin.Contains(t, user.Fails(1, "-e", "\n\nnull.x"), "TypeError", "cell3:3")
	testbin.Contains(t, user.Fails(1, "-e", "throw Object.assign(new Error('mine'), {code: 'deadline'})"), "mine")
	testbin.Contains(t, user.Fails(1, "-e", "browser.tabs.new('about:blank', {nane: 'x'})"), `did you mean "name"`)
	if user.Status().BrowserPid != 0 {
		t.Error("a refused cell started a browser")
	}
	testbin.Contains(t, user.Fails(2, "--nope"), "--nope")
	testbin.Contains(t, user.Fails(2, "-t", "soon", "-e", "1"), "soon")
	testbin.Contains(t, user.Fails(2, "run", "absent.js"), "absent.js")

	testbin.Contains(t, user.Fails(1, "--chrome", "absent-chrome", "-e", "browser.tabs.new()"), "absent-chrome", "hint:")
	dying := user.Write("dying-chrome", "#!/bin/sh\necho 'libnss3.so: cannot open shared object' >&2\nexit 127\n")
	if err := os.Chmod(dying, 0o700); err != nil {
		t.Fatal(err)
	}
	testbin.Contains(t, user.Fails(1, "--chrome", dying, "-e", "browser.tabs.new()"), "libnss3.so", "hint:")
	user.Want("kept", "7")
}

func TestControlNeverQueues(t *testing.T) {
	user := testbin.NewUser(t)
	if user.Status().Running || user.OK("interrupt")+user.OK("stop") != "" || user.Status().Running {
		t.Fatal("a control command started the session")
	}
	user.Eval(`const order = []`)
	spinning := user.Start(user.Command("-t", "0", "-e", "for (;;) {}"))
	testbin.Eventually(t, "the cell runs", func() bool { return user.Status().Busy })
	var queued []func() testbin.Outcome
	for i, name := range []string{"a", "b", "c"} {
		queued = append(queued, user.Start(user.Command("-e", "order.push('"+name+"')")))
		testbin.Eventually(t, "the cell is queued", func() bool { return user.Status().Queued == i+1 })
	}
	user.OK("interrupt")
	if outcome := spinning(); outcome.Exit != 130 {
		t.Errorf("the interrupted cell: %v", outcome)
	}
	for _, wait := range queued {
		wait()
	}
	user.Want(`order.join('')`, "abc")

	user.OK("reset")
	user.Want(`typeof order`, "undefined")
	spinning = user.Start(user.Command("-t", "0", "-e", "for (;;) {}"))
	testbin.Eventually(t, "the cell runs", func() bool { return user.Status().Busy })
	user.OK("stop")
	if outcome := spinning(); outcome.Exit != 130 || !strings.Contains(outcome.Stderr, "stopped") {
		t.Errorf("the cell of a stopped session: %v", outcome)
	}
}

func TestOutputCap(t *testing.T) {
	user := testbin.NewUser(t)
	const code = `for (let i = 0; i < 20000; i++) console.log('line', i)`
	outcome := user.Run("-e", code)
	path := regexp.MustCompile(`all of it is in (\S+)`).FindStringSubmatch(outcome.Stderr)
	if path == nil || len(outcome.Stdout) > 51_000 {
		t.Fatalf("the output was not cut: %v", outcome)
	}
	testbin.Contains(t, outcome.Stdout, "line 0\n", path[1], "line 19999\n")
	whole, _ := os.ReadFile(path[1])
	if lines := strings.Count(string(whole), "\n"); lines != 20000 {
		t.Errorf("the file has %d lines", lines)
	}
	if got := user.OK("--max-output", "0", "-e", code) + "\n"; got != string(whole) {
		t.Errorf("--max-output 0 printed %d of %d bytes", len(got), len(whole))
	}

	file, err := os.Create(filepath.Join(user.Dir, "out.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	redirected := user.Command("-e", code)
	redirected.Stdout = file
	err = redirected.Run()
	if got, _ := os.ReadFile(file.Name()); err != nil || string(got) != string(whole) {
		t.Errorf("a redirected stdout got %d of %d bytes (%v)", len(got), len(whole), err)
	}
}

func TestShellCompletion(t *testing.T) {
	user := testbin.NewUser(t)
	script := user.Write("completion.bash", user.OK("completion", "bash"))
	for typed, want := range map[string]string{"-s work inter": "interrupt", "jupyter i": "install", "--ignore": "--ignore-https-errors"} {
		got, err := exec.Command("bash", "-c", `. "$0"; COMP_WORDS=(tabrepl $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tabrepl; echo -n "${COMPREPLY[@]}"`,
			script, typed).CombinedOutput()
		if err != nil || string(got) != want {
			t.Errorf("tabrepl %s<Tab> offers %q (%v), want %q", typed, got, err, want)
		}
	}
}

func TestAStalledReaderHoldsUpNoOne(t *testing.T) {
	user := testbin.NewUser(t)
	stalled := user.Command("-t", "1", "--max-output", "4000000", "-e", `for (const line = 'x'.repeat(999); ; ) console.log(line)`)
	unread, err := stalled.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := stalled.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := unread.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	user.Want("1 + 1", "2")
	_ = unread.Close()
	_ = stalled.Wait() // it ends on the broken pipe
}
