package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func BenchmarkStart(b *testing.B) {
	user := testbin.NewUser(b)
	compare("cold -e 1", 21, timed("tabrepl", func() { user.Eval("1") }).after(func() { user.OK("stop") }))
	medians := compare("warm -e 1", 101,
		timed("tabrepl", func() { user.Eval("1") }),
		timed("--version", func() { user.OK("--version") }))
	report("warm -e 1 over --version", "%.2f ms", millis(medians[0]-medians[1]))

	user.OK("stop")
	user.Eval("1")
	status := user.Status()
	report("idle supervisor and worker", "%.0f MiB resident", residentMiB(b, status.SupervisorPid, status.WorkerPid))
}

// formPage has five fields, and thanks by name a moment after each submission.
const formPage = `<!doctype html><title>Form</title>
<form onsubmit="event.preventDefault(); done.textContent = ''; setTimeout(() => done.textContent = 'Thanks, ' + f0.value)">
<label>Name <input id=f0></label><label>Street <input id=f1></label><label>City <input id=f2></label>
<label>Zip <input id=f3></label><label>Phone <input id=f4></label><button id=send>Send</button></form><p id=done></p>`

func BenchmarkCLI(b *testing.B) {
	url := serve(b, formPage)
	ours, theirs, raw := newSession(b).open(url), newAgentBrowser(b), rawCDP(b, url)
	theirs("open", url)

	compare("one trivial call that reaches the page", 101,
		timed("tabrepl", func() { ours.Eval(`tab.evaluate('1 + 1')`) }),
		timed("agent-browser", func() { theirs("eval", "1 + 1") }),
		timed("tabrepl --version", func() { ours.OK("--version") }),
		raw("Runtime.evaluate", `{"expression":"1 + 1"}`))

	round := 0
	fills := func(format string) (steps []string) {
		round++
		for field := range 5 {
			steps = append(steps, fmt.Sprintf(format, field, round))
		}
		return steps
	}
	compare("five fills, a click, a wait and a look", 31,
		timed("tabrepl", func() {
			ours.Eval(strings.Join(fills(`await tab.fill('#f%d', 'Ada%d');`), "") +
				fmt.Sprintf(`await tab.click('#send'); await tab.expect({text: 'Thanks, Ada%d'}); await tab.observe()`, round))
		}),
		timed("agent-browser", func() {
			steps := append([]string{"batch", "--bail"}, fills(`fill #f%d Ada%d`)...)
			theirs(append(steps, "click #send", fmt.Sprintf(`wait --text "Thanks, Ada%d"`, round), "snapshot")...)
		}))
}
