//go:build unix

package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
)

func defaultSession(u *testbin.User) protocol.Session {
	return protocol.Session{Home: u.Home, Name: "default"}
}

func waitUntilGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		if pid == 0 {
			t.Fatalf("one of the processes %v never ran", pids)
		}
		testbin.Eventually(t, "the process has gone", func() bool { return !testbin.Alive(pid) })
	}
}

// idleOut makes the session end for want of clients. Asking for its status must not keep it alive.
func idleOut(t *testing.T, u *testbin.User) {
	t.Helper()
	u.OK("--idle-timeout", "150ms", "-e", "0")
	testbin.Eventually(t, "the session is idle", func() bool { return !u.Status().Running })
}

func TestTwentyClientsGetOneSupervisor(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	var waits []func() testbin.Outcome
	for range 20 {
		waits = append(waits, u.Start(u.Command("-e", "globalThis.n = (globalThis.n ?? 0) + 1")))
	}
	for _, wait := range waits {
		if outcome := wait(); outcome.Exit != 0 || outcome.Stderr != "" {
			t.Error(outcome)
		}
	}
	u.Want("n", "20")
	for range 5 {
		u.OK("stop")
		u.Want("typeof n", "undefined")
	}
}

func TestLongAndForeignNames(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Home = filepath.Join(u.Home, strings.Repeat("дом и сад ", 12))
	t.Cleanup(func() { testbin.StopAll(u.Home) })
	name := strings.Repeat("作業", 30)
	u.OK("-s", name, "-e", "var who = 'long'; await browser.tabs.new('data:text/html,<title>Here</title>', {name: 'one'})")
	u.Eval("var who = 'default'")
	if got := u.OK("-e", "who", "-s", name); got != "long" {
		t.Errorf("got %q", got)
	}
	testbin.Contains(t, u.OK("sessions"), name, "launched, headless", "default")
	testbin.Contains(t, u.OK("tabs", "-s", name), "one", `"Here"`)
	status := u.Status("-s", name)
	u.OK("stop", "--all")
	waitUntilGone(t, status.SupervisorPid, status.WorkerPid, status.BrowserPid)
	if listed := u.OK("sessions"); strings.Count(listed, "not running") != 2 {
		t.Errorf("after stop --all:\n%s", listed)
	}
	testbin.Contains(t, u.Fails(2, "-s", "../up", "-e", "1"), "cannot name a session")
}

func TestLookingStartsNothing(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	for _, command := range []string{"status", "sessions", "tabs", "interrupt", "reset", "stop"} {
		u.OK(command)
	}
	if _, err := os.Stat(u.Home); err == nil {
		t.Error("the home was created")
	}
	if got := u.OK("tabs", "--json"); got != "[]" {
		t.Errorf("got %s", got)
	}
}

func TestSocketAndFolderHeal(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	session := defaultSession(u)
	u.Eval("0")
	testbin.Kill(t, u.Status().SupervisorPid) // leaves its socket and its locks
	u.Eval("var kept = 1")

	socket, _ := session.Socket()
	if err := os.Remove(socket); err != nil {
		t.Fatal(err)
	}
	u.Want("kept", "1")

	status := u.Status()
	if err := os.RemoveAll(u.Home); err != nil {
		t.Fatal(err)
	}
	waitUntilGone(t, status.SupervisorPid, status.WorkerPid)
	u.Want("typeof kept", "undefined")
}

func TestSupervisorKeepsNothingOfItsFirstCaller(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	ours, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	first := u.Command("-e", "0")
	first.ExtraFiles, first.Env = []*os.File{theirs}, append(first.Env, "API_TOKEN=first", "DISPLAY=:987")
	if outcome := u.Start(first)(); outcome.Exit != 0 {
		t.Fatal(outcome)
	}
	_ = theirs.Close()
	_ = ours.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(ours); err != nil {
		t.Errorf("the first caller's pipe is still held: %v", err)
	}
	u.Env = []string{"TMPDIR=" + t.TempDir()}
	u.Want("[process.env.API_TOKEN ?? null, 'TMPDIR=' + require('os').tmpdir()]", fmt.Sprintf("[null,%q]", u.Env[0]))
	if runtime.GOOS != "linux" {
		return
	}
	if folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", u.Status().SupervisorPid)); folder != defaultSession(u).Path() {
		t.Errorf("the supervisor is in %s", folder)
	}
	u.Want("await browser.tabs.new(); (await browser.status()).headless", "true") // this client has no display
}

func TestSupervisorOfAnotherVersion(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	session := defaultSession(u)
	socket, _ := session.Socket()
	_ = os.MkdirAll(session.Path(), 0o700)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Write([]byte{protocol.Version + 1, 0, 0, 0, 0})
			_ = conn.Close()
		}
	}()
	testbin.Contains(t, u.Fails(1, "-e", "1"), "another version of tabrepl", "stop --force")
	testbin.Contains(t, u.OK("sessions"), "another version")
	_ = listener.Close()
}

func TestKillEndsASupervisorThatHangs(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Eval("var x = 1")
	status := u.Status()
	if err := syscall.Kill(status.SupervisorPid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if err := defaultSession(u).Kill(); err != nil {
		t.Error(err)
	}
	waitUntilGone(t, status.SupervisorPid, status.WorkerPid)
	u.Want("typeof x", "undefined")
}

func TestLoginAndBindingsOutlastTheirProcesses(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true}) // with no expiry
		}
		fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.Header.Get("Cookie"))
	})
	signedIn := func() {
		t.Helper()
		u.Want(`var tab = await browser.tabs.new('`+site+`');
			[await tab.title(), await tab.evaluate('localStorage.token'), (await browser.tabs.list()).length]`, `["sid=1","t",1]`)
	}
	u.Eval(`var tab = await browser.tabs.new('` + site + `/login'); await tab.evaluate('localStorage.token = "t"')`)
	u.Eval("await browser.tabs.new(); await session.finish()") // the last window closes
	signedIn()
	u.OK("stop")
	signedIn()

	u.Eval("await tab.network.route('**', {body: '<title>Routed</title>'})")
	u.OK("reset")
	u.Want("[typeof tab, (await (await browser.tabs.get((await browser.tabs.list())[0])).reload()).title]", `["undefined","sid=1"]`)

	u.Eval("var kept = new Map([[1, 2]]), old = await browser.tabs.new()")
	status := u.Status()
	idleOut(t, u)
	waitUntilGone(t, status.SupervisorPid, status.WorkerPid, status.BrowserPid)
	back := u.Run("--idle-timeout", "0", "-e", "[kept.get(1), await old.title().catch(e => e.code)]")
	testbin.Contains(t, back.String(), `[2,"tab_closed"]`, "it was idle", "its tabs closed")
	signedIn()

	testbin.Kill(t, u.Status().BrowserPid)
	u.Want("old = tab; [kept.get(1), await old.title().catch(e => e.code)]", `[2,"browser_gone"]`)
	signedIn()
	u.Want("await old.title().catch(e => e.code)", "browser_gone")

	waitForCheckpoint(t, u)
	status = u.Status()
	testbin.Kill(t, status.SupervisorPid)
	testbin.Contains(t, u.Run("-e", "1").Stderr, "ended unexpectedly", "bindings and tabs are lost", "lost: kept, old, tab\n")
	signedIn() // while the last browser may still be saving
	waitUntilGone(t, status.WorkerPid, status.BrowserPid)
}

func TestFlagsBeatVariablesBeatTheFile(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	configure := func(text string) {
		_ = os.MkdirAll(u.Home, 0o700)
		if err := os.WriteFile(filepath.Join(u.Home, "config.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	configure("\uFEFF# mine\r\n\r\nSession = 'file'\r\nallow_host = ['a.localhost', 'b.localhost']\r\ntimeout = 90\r\n")
	names := []string{u.Status().Session}
	u.Env = []string{"TABREPL_SESSION=variable"}
	names = append(names, u.Status().Session, u.Status("-s", "flag").Session)
	if got := strings.Join(names, " "); got != "file variable flag" {
		t.Errorf("got %s", got)
	}

	const denied = "await browser.tabs.new('http://other.localhost/')"
	testbin.Contains(t, u.Fails(1, "-e", denied), "(a.localhost, b.localhost)")
	testbin.Contains(t, u.Fails(1, "-e", denied, "--allow-host", "c.localhost"), "(c.localhost)")
	testbin.Contains(t, u.Fails(1, "-e", denied), "(c.localhost)") // as the session has it

	configure("hedless = true")
	testbin.Contains(t, u.Fails(2, "status"), "config.toml", `did you mean "headless"?`)
	configure("\n\nheadless = ")
	testbin.Contains(t, u.Fails(2, "status"), "line 3")
}

func TestFlagThatContradictsTheBrowser(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.OK("--headless", "-e", "await browser.tabs.new()")
	pid := u.Status().BrowserPid
	for flags, difference := range map[string]string{
		"--headed":                "--headed was given, but it is headless",
		"--connect=1":             "tabrepl launched it",
		"--chrome=/bin/sh":        "--chrome /bin/sh was given",
		"--allow-host=localhost":  "it may reach any host",
		"--ignore-https-errors":   "without --ignore-https-errors",
		"--highlight":             "without --highlight",
		"--connect=ftp://nowhere": "is not a browser endpoint",
		"--allow-host=":           "is not a host",
		"--allow-host=a/b":        "is not a host",
	} {
		testbin.Contains(t, u.Fails(2, flags, "-e", "var ran = true"), difference)
	}
	u.OK("--headless", "--chrome", u.OK("chrome", "--path"), "--max-memory", "1GiB", "-e", "0")
	u.Want("typeof ran", "undefined")
	if now := u.Status().BrowserPid; now != pid {
		t.Errorf("the browser went from pid %d to %d", pid, now)
	}
}

func TestStateIsPrivateAndSwept(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	session := defaultSession(u)
	artifact := u.OK("--allow-path", u.Dir, "-e", "artifact('rows.json', [1])")
	u.OK("--max-output", "100", "-e", "'x'.repeat(1000)")
	spilled, _ := filepath.Glob(session.Files("scratch", "*"))
	if len(spilled) != 1 {
		t.Fatalf("spill files: %v", spilled)
	}
	socket, _ := session.Socket()
	for _, path := range []string{u.Home, session.Path(), socket, session.Path("log"), session.Path(protocol.FlagsFile), spilled[0]} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v %v", path, info.Mode(), err)
		}
	}
	u.OK("stop")
	_ = os.Truncate(session.Path("log"), 2<<20)
	lastYear := time.Now().AddDate(-1, 0, 0)
	_ = filepath.WalkDir(session.Files(), func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, lastYear, lastYear) })
	u.Eval("0")
	testbin.Eventually(t, "the old spill file has gone", func() bool { _, err := os.Stat(spilled[0]); return err != nil })
	u.Want("JSON.parse(require('fs').readFileSync("+strconv.Quote(artifact)+", 'utf8'))", "[1]")
	u.OK("stop")
	if info, err := os.Stat(session.Path("log")); err != nil || info.Size() > 1<<20 {
		t.Errorf("the log was not cut: %v", err)
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	testbin.Contains(t, u.OK("doctor"), "ok    worker", "ok    launch", "ok    page")
	broken := u.Write("chrome", "#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n")
	_ = os.Chmod(broken, 0o700)
	for flag, findings := range map[string][]string{
		"--chrome=" + broken:          {"FAIL  launch", "libnss3.so", "install the missing library"},
		"--chrome=" + broken + "-not": {"FAIL  browser", "tabrepl install"},
		"--connect=" + deadAddress(t): {"FAIL  endpoint", "nothing is listening", "--remote-debugging-port"},
	} {
		outcome := u.Run("doctor", flag)
		testbin.Contains(t, outcome.String(), append(findings, "exit 1")...)
	}
	u.Fails(1, "chrome", "--path", "--chrome", broken+"-not")
	if left, _ := os.ReadDir(filepath.Join(u.Home, "sessions")); len(left) > 0 {
		t.Errorf("doctor left %v", left)
	}
}

func TestMapRunsTabsAtOnce(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	var arrived sync.WaitGroup
	arrived.Add(4)
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/meet" { // answered only once all four are waiting
			arrived.Done()
			arrived.Wait()
		}
		fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.URL.RawQuery)
	})
	u.Want(`var urls = [0, 1, 2, 3].map(n => '`+site+`/meet?' + n).concat('http://`+deadAddress(t)+`/', '`+site+`/?last');
		[(await browser.map(urls, async (tab, url) => (await tab.goto(url)).title, {concurrency: 4})).map(r => r.code ?? r), await browser.tabs.list()]`,
		`[["0","1","2","3","navigation_failed","last"],[]]`)
}

func TestStopDuringALaunchThatHangs(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	silent := u.Write("chrome", "#!/bin/sh\necho $$ > '"+u.Dir+"/pid'\nexec sleep 600\n")
	_ = os.Chmod(silent, 0o700)
	wait := u.Start(u.Command("--chrome", silent, "-e", "await browser.tabs.new()"))
	var pid int
	testbin.Eventually(t, "the browser is starting", func() bool {
		written, _ := os.ReadFile(filepath.Join(u.Dir, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(written)))
		return pid != 0
	})
	if !u.Status().Busy {
		t.Error("the cell is not running")
	}
	u.OK("stop")
	testbin.Contains(t, wait().String(), "exit 130", "the session was stopped")
	waitUntilGone(t, pid)
}

func TestStopWaitsForTheBrowsersHelpers(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	late := filepath.Join(u.Dir, "late")
	program := u.Write("chrome", `#!/bin/sh
sh -c 'while ps -o args= -p $0 | grep -q user-data-dir; do sleep 0.05; done; sleep 0.5; : >"$1"' $$ '`+late+`' "$@" 2>&- 3>&- 4>&- &
exec '`+u.OK("chrome", "--path")+`' "$@"`)
	_ = os.Chmod(program, 0o700)
	for name, first := range map[string]func(protocol.Status){
		"stop":                   func(protocol.Status) {},
		"stop after the browser": func(status protocol.Status) { testbin.Kill(t, status.BrowserPid) },
		"stop after its parent":  func(status protocol.Status) { testbin.Kill(t, status.SupervisorPid) },
	} {
		u.OK("--chrome", program, "-e", "await browser.tabs.new()")
		socket, err := os.Readlink(filepath.Join(defaultSession(u).Profile(), "SingletonSocket"))
		if err != nil {
			t.Fatal(err)
		}
		first(u.Status())
		u.OK("stop")
		if err := os.Remove(late); err != nil {
			t.Errorf("%s: it returned before the helper had ended: %v", name, err)
		}
		if _, err := os.Stat(filepath.Dir(socket)); err == nil {
			t.Errorf("%s: %s is left", name, filepath.Dir(socket))
		}
	}
}
