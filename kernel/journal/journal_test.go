package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

// diary plays a supervisor's part.
type diary struct {
	*Writer
	cells   int
	notices []string
}

func newDiary(t *testing.T) *diary {
	return openDiary(t, protocol.Session{Home: t.TempDir(), Name: "s"})
}

func openDiary(t *testing.T, session protocol.Session) *diary {
	d := &diary{}
	d.Writer = NewWriter(session, func(format string, args ...any) { d.notices = append(d.notices, fmt.Sprintf(format, args...)) })
	t.Cleanup(d.Close)
	return d
}

func (d *diary) begin(source string) *Entry {
	d.cells++
	return d.Begin(d.cells, &protocol.Cell{Code: source})
}

func (d *diary) run(source string, during ...func(*Entry)) protocol.Result {
	e := d.begin(source)
	for _, do := range during {
		do(e)
	}
	var result protocol.Result
	e.End(&result, 0)
	return result
}

// code is what an export of the session replays, or why it is refused.
func (d *diary) code(from string) string {
	export, err := Read(d.session, from)
	if err == nil {
		err = export.Unreplayable
	}
	if err != nil {
		return err.Error()
	}
	var cells []string
	for _, step := range export.Steps {
		cells = append(cells, step.Code)
	}
	return strings.Join(cells, "\n%%\n")
}

func button(ref, name string, column int) func(*Entry) {
	return func(e *Entry) {
		e.Use(Use{Ref: ref, Site: Site{Cell: e.number, Line: 1, Column: column}, Target: &protocol.Durable{Role: "button", Name: name}})
	}
}

func typed(password string) func(*Entry) { return func(e *Entry) { e.Password(password) } }

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

func TestLiteralRefsBecomeTargets(t *testing.T) {
	for _, c := range [][2]string{
		{`tab.click('e1')`, `tab.click(GO)`},
		{"tab?.click(`e1`)", `tab?.click(GO)`},
		{`tab.act({action: 'click', target: {ref: "e1"}})`, `tab.act({action: 'click', target: GO})`},
		{`tab.click({"ref": "e1", allowChanged: true})`, `tab.click({role: 'button', name: 'Go', allowChanged: true})`},
		{`tab.fill('e1', 'e1') // 'e1'`, `tab.fill(GO, 'e1') // 'e1'`},
		{`tab.find({text: 'e1', within: 'e1', frame: 'e1'})`, `tab.find({text: 'e1', within: GO, frame: GO})`},
		{`for (const ref of ['e1', 'e4']) use(ref, () => 'e1')`, `for (const ref of [GO, 'e4']) use(ref, () => (GO))`},
		{`tab.click(a ? 'e1' : b); x === 'e1'; ({'e1': 1})`, `tab.click(a ? GO : b); x === 'e1'; ({'e1': 1})`},
		{`tab.click('e' + 1); tab.click(nodes[0].ref)`, `tab.click('e' + 1); tab.click(nodes[0].ref)`},
		{"const é: number = 1\r\nawait tab.click('e1' as string)", "const é: number = 1\nawait tab.click(GO as string)"},
		{`{a: await tab.click('e1')}`, `{a: await tab.click(GO)}`},
		{`if (no) tab.click('e2')`, `cell 1, line 1: the ref e2 has no durable target: no call ever resolved it`},
		{`nodes.find(n => n.ref === 'e1')`, `cell 1, line 1: the ref e1 has no durable target: it is compared with a ref, and a fresh session gives out others`},
	} {
		d := newDiary(t)
		d.run(c[0], button("e1", "Go", 0))
		equal(t, d.code(""), strings.ReplaceAll(c[1], "GO", `{role: 'button', name: 'Go'}`))
	}
}

func TestARefThatIsRenamed(t *testing.T) {
	d := newDiary(t)
	d.run(`f('e1'); f('e1')`, button("e1", "Play", 2), button("e1", "Pause", 11))
	d.run(`const r = 'e2'`)
	d.run(`f(r); f(r)`, button("e2", "On/off (1)", 2), button("e2", "Off", 8))
	equal(t, d.code(""), `f({role: 'button', name: 'Play'}); f({role: 'button', name: 'Pause'})
%%
const r = {role: 'button', name: /^(On\/off \(1\)|Off)$/}
%%
f(r); f(r)`)
}

func TestAFailedCellKeepsWhatCompleted(t *testing.T) {
	d := newDiary(t)
	source := "fill(pw, 'hunter2')\nconst n = f()\ntab.click('e9')\nfunction f() {}\nlater()"
	e := d.begin(source)
	e.Password("hunter2")
	e.End(&protocol.Result{Error: protocol.AsError(errors.New("no"))}, strings.Index(source, "tab.click"))
	export, _ := Read(d.session, "")
	equal(t, d.code(""), "fill(pw, secret('PASSWORD'))\nconst n = f()\nfunction f() {}")
	equal(t, export.Steps[0].Rest, "tab.click('e9')\nlater()")
}

func TestACallThatFailedUnawaitedIsLeftOut(t *testing.T) {
	d := newDiary(t)
	source := "before()\ntab.click('e9')\nafter()\nlast()"
	d.begin(source).End(&protocol.Result{Error: &protocol.Error{Stack: "    at cell1:2:10"}}, strings.Index(source, "last"))
	equal(t, d.code(""), "before()\nafter()")
}

func TestFromAMark(t *testing.T) {
	d := newDiary(t)
	mark := func(column int) func(*Entry) {
		return func(e *Entry) { e.Mark("go", Site{Cell: e.number, Line: 1, Column: column}) }
	}
	d.run(`session.mark('go')`, mark(13), func(e *Entry) { e.Tab(Tab{Method: "browser.tabs.new", ID: "T", Name: "warm-squid"}) })
	d.run(`a(); session.mark('go'); b()`, mark(18))
	d.run(`tab.reload()`, func(e *Entry) { e.Tab(Tab{ID: "T", URL: "https://example.com/"}) })
	equal(t, d.code("go"), "b()\n%%\ntab.reload()")
	export, _ := Read(d.session, "go")
	equal(t, strings.Join(export.Warnings, "\n"), `cell 3 uses the tab warm-squid, which was opened before the mark; begin with await browser.tabs.new('https://example.com/')`)
	equal(t, d.code("stop"), `the session has no mark "stop"`)
}

func TestPasswordsLeaveTheJournal(t *testing.T) {
	d := newDiary(t)
	d.run(`const pw = "it's \"a\" secret" // it's "a" secret`, func(e *Entry) {
		e.Output(protocol.Event{Kind: protocol.EventValue, Text: "/?p=it%27s+%22a%22+secret\n"})
	})
	d.run(`fill(field, pw)`, typed(`it's "a" secret`))
	result := d.run(`tab.fill({label: 'password'}, 'password'); tab.fill(pin, 1234); sleep(1234)`, typed("password"), typed("1234"))
	scrubbed := `tab.fill({label: 'password'}, secret('PASSWORD_2')); tab.fill(pin, secret('PASSWORD_3')); sleep(1234)`
	equal(t, result.Scrubbed, scrubbed)
	equal(t, d.code(""), "const pw = secret('PASSWORD') // [secret PASSWORD]\n%%\nfill(field, pw)\n%%\n"+scrubbed)
	export, _ := Read(d.session, "")
	equal(t, export.Steps[0].Events[0].Text, "/?p=[secret PASSWORD]\n")
}

func TestAnyPasswordIsScrubbed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := "Zq" + rapid.String().Draw(t, "middle") + "7!xK"
		var s scrubber
		s.add("PASSWORD", password)
		source := fmt.Sprintf("await tab.fill('e1', %s); log(%s)", protocol.Quote(password), protocol.Quote("<"+password+">"))
		got := s.source("", source)
		if want := `await tab.fill('e1', secret('PASSWORD')); log('<[secret PASSWORD]>')`; got != want || s.source("", got) != got {
			t.Fatalf("%s became %s", source, got)
		}
	})
}

func TestQuoteReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		if outline := cell.OutlineOf("", "f("+protocol.Quote(text)+")"); outline == nil || outline.Literals[0].Value != text {
			t.Fatalf("%s does not read as %q", protocol.Quote(text), text)
		}
	})
}

func TestAJournalCutAnywhereGoesOn(t *testing.T) {
	d := newDiary(t)
	d.run("one()")
	whole, _ := os.ReadFile(Path(d.session))
	d.run("two()", button("e1", "Go", 1))
	d.Close()
	longer, _ := os.ReadFile(Path(d.session))
	_ = os.WriteFile(d.session.Path(protocol.PidFile), nil, 0o600)
	for length := len(whole); length < len(longer)-1; length += 7 {
		_ = os.WriteFile(Path(d.session), longer[:length], 0o600)
		next := openDiary(t, d.session)
		next.run("three()")
		next.Close()
		equal(t, strings.ReplaceAll(d.code(""), "%%\n\n", ""), "one()\n%%\nthree()")
	}
}

func TestAStoppedSessionStartsANewJournal(t *testing.T) {
	d := newDiary(t)
	d.run("old()")
	d.Close()
	next := openDiary(t, d.session)
	equal(t, d.code(""), "old()")
	next.run("fresh()")
	equal(t, d.code(""), "fresh()")
	if kept, _ := os.ReadFile(d.session.Path(previousFolder, fileName)); !strings.Contains(string(kept), "old()") {
		t.Errorf("the previous journal holds %s", kept)
	}
}

func TestRecordsWaitForADiskThatRefuses(t *testing.T) {
	d := newDiary(t)
	d.replaces = false
	blocker := d.session.Path(folder)
	_ = os.MkdirAll(filepath.Dir(blocker), 0o700)
	_ = os.WriteFile(blocker, nil, 0o600)
	d.run("const pw = 'hunter2'")
	d.run("fill(a, pw)", typed("hunter2"))
	if len(d.notices) != 1 || !strings.Contains(d.notices[0], "the journal cannot be written") {
		t.Errorf("the notices are %q", d.notices)
	}
	_ = os.Remove(blocker)
	d.run("three()")
	equal(t, d.code(""), "const pw = secret('PASSWORD')\n%%\nfill(a, pw)\n%%\nthree()")
}

func TestAnotherVersionIsRefused(t *testing.T) {
	d := newDiary(t)
	d.run("1")
	_ = os.WriteFile(Path(d.session), []byte(`{"start":{"version":3}}`+"\n"), 0o600)
	equal(t, d.code(""), Path(d.session)+" is of version 3, and this tabrepl reads up to version 2")
}

func TestVersion1IsRead(t *testing.T) {
	d := newDiary(t)
	d.run("1")
	_ = os.WriteFile(Path(d.session), []byte(`{"start":{"version":1}}
{"cell":1,"begin":{"time":"2026-01-02T03:04:05Z","source":"open('a')"}}
{"cell":1,"end":{"durationMs":1}}
`), 0o600)
	equal(t, d.code(""), "open('a')")
}

func TestAPasswordThatWasNeverFilledIsNotWritten(t *testing.T) {
	for _, source := range []string{
		`await tab.goto(url); await tab.fill({label: 'Password'}, 'zebra')`,
		`await tab.fill('#user', 'ada'); await tab.type("input[type=password]", "zebra's", {delayMs: 1})`,
		"await tab.act({action: 'fill', target: passwordField, value: `zebra`})",
		`await tab.network.authenticate({username: 'ada', password: 'zebra\n'})`,
		`await tab.fill({label: 'Password'}, 'zebra'`,
	} {
		d := newDiary(t)
		check := func(when string) {
			if written, _ := os.ReadFile(Path(d.session)); strings.Contains(string(written), "zebra") {
				t.Errorf("%s, the journal holds %s", when, written)
			}
		}
		e := d.begin(source)
		check("while it runs")
		result := protocol.Result{Error: protocol.Errorf(protocol.CodeFailed, "it failed before the fill")}
		e.End(&result, 0)
		if check("after it failed"); len(result.Passwords) != 1 {
			t.Errorf("%s: the passwords are %q", source, result.Passwords)
		}
	}
	if values := meantAsPasswords(`tab.fill('#search', 'password'); tab.fill({label: 'Password', role: 'textbox'}, word); tab.click('#password', 'x')`); values != nil {
		t.Errorf("%q pass for passwords", values)
	}
}
