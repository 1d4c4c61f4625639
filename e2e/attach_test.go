//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/creack/pty"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
)

// answerAtTerminal runs tabrepl at a terminal, and types each answer once its prompt has shown.
func answerAtTerminal(t *testing.T, u *testbin.User, args []string, promptsAndAnswers ...string) (screen string, exit int) {
	t.Helper()
	command := u.Command(args...)
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	for chunk := make([]byte, 4096); ; {
		n, err := terminal.Read(chunk)
		if screen += string(chunk[:n]); err != nil {
			break
		}
		if len(promptsAndAnswers) > 0 && strings.Contains(screen, promptsAndAnswers[0]) {
			_, _ = io.WriteString(terminal, promptsAndAnswers[1])
			promptsAndAnswers = promptsAndAnswers[2:]
		}
	}
	_ = command.Wait()
	return screen, command.ProcessState.ExitCode()
}

func TestFailedAttachesAreToldApart(t *testing.T) {
	t.Parallel()
	u := newGuest(t)
	dead, missing := deadAddress(t), newLoopback(t, http.NotFound)
	website := newLoopback(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Welcome</h1>") })
	locked := newLoopback(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	otherSocket := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("hello"))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	ws := func(address string) string { return strings.Replace(address, "http", "ws", 1) }
	for endpoint, want := range map[string]string{
		dead:                                  "nothing_listening",
		"ws://" + dead + "/devtools/browser":  "nothing_listening",
		"auto":                                "nothing_listening",
		"chrome":                              "nothing_listening",
		missing:                               "no_discovery",
		dead + "," + missing:                  "no_discovery",
		website:                               "wrong_endpoint",
		ws(missing) + "/devtools/browser/old": "wrong_endpoint",
		ws(missing) + "/devtools/page/1":      "wrong_endpoint",
		ws(otherSocket):                       "wrong_endpoint",
		locked:                                "unauthorized",
	} {
		u.Want("await browser.connect('"+endpoint+"').catch(e => [e.code, e.reason, e.hint !== ''])", `["attach_failed","`+want+`",true]`)
	}
	u.Want("await browser.connect('crome').catch(e => e.code)", "invalid_argument")
	testbin.Contains(t, u.Fails(1, "--connect", dead, "-e", "await browser.tabs.new()"), "nothing is listening at "+dead)
	testbin.Contains(t, u.Fails(2, "--allow-host", "localhost", "-e", "1"), "--allow-host cannot be used with --connect")
}

func TestAttaching(t *testing.T) {
	t.Parallel()
	owner := newGuest(t)
	own := startOwnChrome(t, owner)
	var spinning atomic.Bool
	site := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>%s</title><button onclick="window.open('/Popup')">Open</button><input aria-label=Draft>`, r.URL.Path[1:])
		if r.URL.Path == "/Spinning" {
			fmt.Fprint(w, "<script>setTimeout(() => { const x = new XMLHttpRequest; x.open('GET', '/spun', false); x.send(); for (;;); }, 50)</script>")
		}
		spinning.CompareAndSwap(false, r.URL.Path == "/spun")
	})
	run := func(name string, test func(*testing.T, *testbin.User)) {
		t.Run(name, func(t *testing.T) { test(t, newGuest(t)) })
	}

	t.Run("every form of endpoint", func(t *testing.T) {
		u := owner.With(t)
		testbin.Contains(t, u.OK("chrome", "--headless"), "already running at "+own.Endpoint)
		secure := httptest.NewTLSServer(own.proxy())
		defer secure.Close()
		u.Env = append(u.Env, "SSL_CERT_FILE="+u.Write("ca.pem", certificatePEM(secure)))
		_, port, _ := strings.Cut(own.Endpoint, ":")
		forms := []string{
			port, "localhost:" + port, "http://" + own.Endpoint + "/json/version", "ws://" + own.Endpoint + own.path,
			deadAddress(t) + ", " + port, own.Profile, "auto",
		}
		if runtime.GOOS == "linux" { // where SSL_CERT_FILE is read
			forms = append(forms, secure.URL, strings.Replace(secure.URL, "https", "wss", 1)+own.path)
		}
		for _, form := range forms {
			if got := u.OK("--connect", form, "-e", "(await browser.user.openTabs()).total"); got != "1" {
				t.Errorf("%s: got %s tabs", form, got)
			}
			u.OK("stop")
		}
		u.OK("--connect", "-e", "await browser.tabs.new()")
		u.OK("--connect", "localhost:"+port, "-e", "0")
		testbin.Contains(t, u.Fails(2, "--connect", deadAddress(t), "-e", "0"), "it is attached to "+own.Endpoint)
		u.OK("stop")
	})

	run("consent is asked for once", func(t *testing.T, u *testbin.User) {
		dialog := newConsentDialog(t, own)
		folder := map[string]string{"darwin": "Library/Application Support/Google/Chrome", "linux": "google-chrome"}[runtime.GOOS]
		u.Write(filepath.Join(folder, "DevToolsActivePort"), dialog.port+"\r\n/devtools/browser/abc\r\n")
		u.OK("--connect", "chrome", "-e", "await browser.status()")
		if u.Status(); dialog.shown.Load() != 0 {
			t.Fatal("status connected")
		}
		for _, endpoint := range []string{"chrome", "auto", dialog.port} {
			outcome := u.Run("-e", "await browser.connect('"+endpoint+"', {timeoutMs: 10}).catch(e => [e.code, e.reason])")
			testbin.Contains(t, outcome.String(), `["input_required","consent_pending"]`, "click Allow")
		}
		testbin.Contains(t, u.OK("status"), "waiting for consent")
		dialog.answer <- false
		testbin.Contains(t, u.Fails(1, "-e", "await browser.tabs.new()"), "[denied]", "refused")

		wait := u.Start(u.Command("-e", "await browser.tabs.new(); (await browser.status()).consented"))
		testbin.Eventually(t, "the dialog shows", func() bool { return u.Status().Browser.State == protocol.BrowserAwaitsConsent })
		dialog.answer <- true
		testbin.Contains(t, wait().String(), "exit 0", "true", "click Allow")
		u.OK("reset")
		u.Want("(await browser.reconnect()).tabs", "1")
		if shown := dialog.shown.Load(); shown != 2 {
			t.Errorf("the dialog showed %d times, not once to be refused and once to be allowed", shown)
		}

		testbin.Contains(t, u.Fails(1, "stop"), "--force")
		u.Fails(1, "stop", "--all")
		if _, exit := answerAtTerminal(t, u, []string{"stop"}, "[y/N]", "\r"); exit != 1 || !u.Status().Running {
			t.Error("stopped without a yes")
		}
		if screen, exit := answerAtTerminal(t, u, []string{"stop"}, "[y/N]", "y\r"); exit != 0 || u.Status().Running {
			t.Errorf("not stopped: %s", screen)
		}

		u.Eval("await browser.connect('chrome', {timeoutMs: 10}).catch(() => {})")
		dialog.answer <- true // while no call is waiting
		testbin.Eventually(t, "it is attached", func() bool { return u.Status().Browser.Consented })
		u.Want("await browser.user.openTabs(); (await browser.status()).consented", "true")
		u.OK("stop", "--force")
	})

	run("credentials stay out of everything", func(t *testing.T, u *testbin.User) {
		gate := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "canary-password" || r.URL.Query().Get("token") != "canary-token" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			r.URL.RawQuery = ""
			own.proxy().ServeHTTP(w, r)
		})
		withCredentials := func(address string) string {
			return strings.Replace(address, "//", "//me:canary-password@", 1) + "/?token=canary-token"
		}
		said := u.Fails(1, "-e", "await browser.connect('"+withCredentials("ws://"+deadAddress(t))+"')")
		said += u.OK("--connect", withCredentials(gate), "-e", "await browser.tabs.new(); browser.status()")
		said += u.OK("status") + u.OK("sessions", "--json") + u.OK("doctor", "--connect", withCredentials(gate))
		u.Eval("await browser.connect('" + withCredentials(gate) + "')")
		u.OK("export", "-o", "flow.js")
		exported, _ := os.ReadFile(filepath.Join(u.Dir, "flow.js"))
		testbin.Contains(t, string(exported), "browser.connect(secret('CONNECT'))")
		said += string(exported)
		idleOut(t, u)
		said += u.Fails(1, "-e", "await browser.tabs.new()")
		testbin.Contains(t, said, "attached", "give --connect again")
		wantNoCanary(t, said, u.Home)
	})

	run("a lost connection is made again", func(t *testing.T, u *testbin.User) {
		var cut sync.Map
		relay := newLoopback(t, func(w http.ResponseWriter, r *http.Request) { serveUntilCut(&cut, own.proxy(), w, r) })
		u.OK("--connect", relay, "-e", "var tab = await browser.tabs.new('"+site+"/Mine')")
		cutAll(&cut)
		testbin.Eventually(t, "the link is lost", func() bool { return u.Status().Browser.State == protocol.BrowserNone })
		u.Want("[await tab.title().catch(e => e.code), (await browser.reconnect()).tabs, await tab.title()]", `["browser_gone",1,"Mine"]`)
		u.Want("[(await browser.connect('launch')).state, await tab.title().catch(e => e.code)]", `["launched","browser_gone"]`)
		if _, open := own.tabs()["Mine"]; open {
			t.Error("our tab was left behind")
		}
	})

	run("a guest's manners", func(t *testing.T, u *testbin.User) {
		own.open(site+"/Inbox", "Inbox")
		own.open(strings.Replace(site, "127.0.0.1", "localhost", 1)+"/Spinning", "Spinning")
		testbin.Eventually(t, "the page spins", spinning.Load)
		own.open(site+"/Front", "Front")
		u.OK("--connect", own.Endpoint, "-e", "var mine = await browser.tabs.new('"+site+"/Mine'), {user} = browser")
		if got := fmt.Sprint(own.tabs()); got != "map[Front:false Inbox:false Mine:true Spinning:false about:blank:false]" {
			t.Errorf("attached to %s", got)
		}
		u.Eval(`var list = async options => { const r = await user.openTabs(options); return [r.items.map(i => i.title).join(), r.matched, r.hasMore, r.nextOffset] }
			var claim = async query => user.claimTab({tabId: (await user.openTabs({query})).items[0].tabId})`)
		u.Want("await list({query: 'HTTP', limit: 3})", `["Front,Inbox,Mine",4,true,3]`)
		u.Want("await list({query: 'HTTP', limit: 3, offset: 3})", `["Spinning",4,false,null]`)
		u.Want("[await list({scope: 'session'}), await list({scope: 'user', query: 'mine'}), await list({offset: 99})]", `[["Mine",1,false,null],["",0,false,null],["",5,false,null]]`)
		u.Want("await user.claimTab({tabId: 'none'}).catch(e => e.code)", "not_found")
		u.Want("await browser.cookies.clear().catch(e => e.code)", "denied")

		u.Eval("var inbox = await claim('inbox'); await inbox.fill({label: 'Draft'}, 'unsent'); await inbox.click({text: 'Open'})")
		u.Eval("await inbox.evaluate(() => { onbeforeunload = e => e.preventDefault() })")
		u.Want("[await inbox.goto('/Away').catch(e => e.code), await inbox.dialog.dismiss() && await inbox.title()]", `["dialog_open","Inbox"]`)
		u.Want("await inbox.release(); await inbox.title().catch(e => e.message.endsWith('was released'))", "true")
		u.Want("inbox = await claim('inbox'); await inbox.evaluate(() => document.querySelector('input').value)", "unsent")
		testbin.Contains(t, u.Run("-e", "await claim('spinning'); await mine.title()").String(), "exit 0", "Mine", "does not answer")
		testbin.Contains(t, u.OK("tabs"), `"Inbox" (claimed)`)

		u.Want("await session.finish({rows: [1]})", `{"value":{"rows":[1]},"closed":2,"released":2}`)
		u.Eval("await browser.tabs.new('" + site + "/Mine'); await claim('front')")
		u.OK("stop")
		testbin.Eventually(t, "only the user's tabs are left", func() bool {
			return fmt.Sprint(own.tabs()) == "map[Front:false Inbox:false Spinning:false about:blank:false]"
		})
	})

	run("the user keeps their focus, popups and dialogs", func(t *testing.T, u *testbin.User) {
		form, reading := own.open(site+"/Form", "Form"), own.open(site+"/Reading", "Reading")
		u.OK("--connect", own.Endpoint, "-e", "var form = await browser.user.claimTab('"+form+"'), mine = await browser.tabs.new('"+site+"/Mine')")
		own.do(form, "open('/Theirs')")
		own.awaitTitle("Theirs")
		u.Want("(await browser.tabs.list()).map(tab => tab.title)", `["Form","Mine"]`)
		own.call("Target.activateTarget", map[string]any{"targetId": reading}, nil)

		u.Eval("await sleep(500); await form.fill({label: 'Draft'}, 'x'); await form.screenshot(); await mine.observe(); await mine.click({text: 'Open'})")
		testbin.Eventually(t, "the user's tab is in front", func() bool { return own.front() == "Reading" })

		asking := own.do(reading, "document.title = 'Answer: ' + confirm()")
		u.Eval("await browser.user.openTabs()")
		testbin.Eventually(t, "the user answers their dialog", func() bool {
			return asking.Call(t.Context(), "Page.handleJavaScriptDialog", map[string]any{"accept": false}, nil) == nil
		})
		own.awaitTitle("Answer: false")

		wait := u.Start(u.Command("-e", "await form.handoff('Enter the code', {until: {text: 'Signed in'}}); 'done'"))
		testbin.Eventually(t, "the tab is brought forward", func() bool { return own.front() == "Form" })
		own.do(form, "document.body.append('Signed in')")
		testbin.Contains(t, wait().String(), "exit 0", "done", "Enter the code")
	})
}

func TestFinishDeliversALargeValueAsAFile(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	data, err := os.ReadFile(u.Eval("(await session.finish('é'.repeat(60000))).path"))
	if err != nil || string(data) != strings.Repeat("é", 60000) {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
	u.Want("JSON.parse(require('fs').readFileSync((await session.finish(Array(9000).fill({a: 1}))).path, 'utf8')).length", "9000")
	if u.Status().BrowserPid != 0 {
		t.Error("finish launched a browser")
	}
}

func TestAskAndHandoff(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Want("await ask('Who?').catch(e => e.code)", "input_required")
	u.Want(`var tab = await browser.tabs.new('data:text/html,<input>'); await tab.handoff('Solve it', {until: {text: 'Done'}}).catch(e => e.code)`, "input_required")
	screen, exit := answerAtTerminal(t, u, []string{"-e", `const name = await ask('Name?'), pin = await ask('PIN?', {secret: true})
		await tab.fill('input', pin);
		[name.toUpperCase(), await tab.evaluate(() => [document.querySelector('input').value].flatMap(v => [v, v.length]))]`},
		"Name?", "ada\r", "PIN?", "canary-pin\r")
	if testbin.Contains(t, screen, `["ADA",["[secret ANSWER_`, `",10]]`); exit != 0 {
		t.Errorf("exit %d", exit)
	}
	wantNoCanary(t, screen, u.Home)
	screen, _ = answerAtTerminal(t, u, []string{"-e", "await ask('Sure?').catch(e => e.code)"}, "Sure?", "\x03")
	testbin.Contains(t, screen, "input_required")
}
