package notebook

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// titleWidth is how much of a cell its line of progress shows.
const titleWidth = 70

// say writes our own words, whole, whichever files are running. With JSON it writes line instead.
func (r *Replay) say(text string, line any) {
	r.printing.Lock()
	defer r.printing.Unlock()
	if !r.JSON {
		_, _ = io.WriteString(r.Stderr, display.Plain(text))
		return
	}
	if data, err := json.Marshal(line, protocol.JSONOptions()); err == nil {
		_, _ = r.Stdout.Write(append(data, '\n'))
	}
}

// cellLine is an event, with the file and the cell that it is of.
type cellLine struct {
	File           string `json:"file"`
	Index          int    `json:"index"`
	protocol.Event `json:",embed"`
}

func (r *run) event(event protocol.Event) {
	if r.JSON {
		r.say("", cellLine{r.path, r.ran, event})
		return
	}
	r.printing.Lock()
	defer r.printing.Unlock()
	r.Event(event)
}

func (r *run) progress(cell *Cell, result *protocol.Result) {
	state, label := "ok  ", ""
	if result.Error != nil {
		state = "FAIL"
	}
	if r.labelled {
		label = r.path + " "
	}
	total := strconv.Itoa(len(r.cells))
	r.say(fmt.Sprintf("%s %scell %*d/%s %7s  %s\n", state, label, len(total), r.ran, total, elapsed(result.DurationMs), withoutValues(cell.title())),
		cellLine{r.path, r.ran, protocol.Event{Kind: protocol.EventDone, Result: result}})
}

// title is the cell's first line, but for its deadline.
func (c *Cell) title() string {
	for line := range strings.Lines(c.Source) {
		if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "@timeout") {
			return display.Plain(protocol.Clip(line, titleWidth))
		}
	}
	return ""
}

var assignedLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("([^=!<>]=\\s*)[\\d'\"`{[].*") })

// withoutValues cuts a title at a literal that is assigned, which only a later cell may show to be a password.
func withoutValues(title string) string { return assignedLiteral().ReplaceAllString(title, "$1…") }

func (r *run) fail(f *failure) {
	r.failure = f
	r.say("\n"+r.account(f)+"\n", object{
		"type": "failure", "file": r.path, "index": r.ran, "error": f.result.Error, "observation": f.Observation, "screenshot": f.Screenshot,
	})
}

func (r *Replay) summarize(runs []*run) {
	var text strings.Builder
	var passed, failed int
	summary := object{"type": "summary"}
	for _, one := range runs {
		switch {
		case one.failure != nil:
			failed++
			if one.labelled {
				fmt.Fprintf(&text, "FAIL %s: %s\n", one.path, headline(one.failure.result.Error))
			}
		case one.finished:
			passed++
		}
		if r.Until > 0 && one.client != nil {
			summary["session"] = one.session.Name
			fmt.Fprintf(&text, "the session is open after cell %d: go on with tabrepl -s %s, and end it with tabrepl -s %[2]s stop\n", one.ran, one.session.Name)
		}
	}
	fmt.Fprintf(&text, "%s: %d passed, %d failed", protocol.Counted(len(runs), "file"), passed, failed)
	if rest := len(runs) - passed - failed; rest > 0 {
		fmt.Fprintf(&text, ", %d not finished", rest)
	}
	summary["ok"], summary["files"], summary["passed"], summary["failed"] = passed == len(runs), len(runs), passed, failed
	r.say(text.String()+"\n", summary)
}
