package notebook

import (
	"bufio"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

//go:embed report.css
var reportStyle string

const reportHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="tabrepl">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
`

// markup writes HTML. It leaves errors to the Flush of its writer.
type markup struct{ *bufio.Writer }

// put writes format as it is, and every argument as text.
func (m markup) put(format string, args ...any) {
	for i, arg := range args {
		args[i] = html.EscapeString(display.Plain(fmt.Sprint(arg)))
	}
	fmt.Fprintf(m, format+"\n", args...)
}

// writeReport writes one page that loads nothing and runs nothing.
func (n *Notebook) writeReport(out *bufio.Writer) error {
	m := markup{out}
	fmt.Fprintf(m, "%s<style>\n%s</style>\n", reportHead, reportStyle)
	m.put("<title>%s · tabrepl</title>\n<header>\n<h1>%[1]s</h1>", n.Title)
	m.summary(n)
	m.put("</header>\n<main>")
	count := 0
	for _, cell := range n.Cells {
		if cell.Kind != Code {
			m.put(`<p class="note">%s</p>`, cell.Source)
		} else if cell.Source != "" || cell.Run != nil {
			count++
			m.cell(count, cell)
		}
	}
	m.put("</main>\n</html>")
	return nil
}

func (m markup) summary(n *Notebook) {
	var started time.Time
	var ran, failed, actions int
	var taken float64
	for _, cell := range n.Cells {
		if cell.Run == nil {
			continue
		}
		if ran++; ran == 1 {
			started = cell.Run.Started
		}
		if cell.Run.Result.Error != nil {
			failed++
		}
		actions, taken = actions+len(cell.Run.Actions), taken+cell.Run.Result.DurationMs
	}
	facts := []string{protocol.Counted(ran, "cell")}
	if actions > 0 {
		facts = append(facts, protocol.Counted(actions, "action"))
	}
	if ran > 0 {
		facts = append(facts, elapsed(taken), started.Format("2 Jan 2006, 15:04 MST"))
	}
	m.put("<p>%s", strings.Join(facts, " · "))
	if failed > 0 {
		m.put(`· <strong>%s failed</strong>`, failed)
	}
	m.put("</p>")
}

func (m markup) cell(number int, cell *Cell) {
	state, words := "skipped", "not run"
	if run := cell.Run; run != nil && run.Result.Error != nil {
		state, words = "failed", "failed after "+elapsed(run.Result.DurationMs)
	} else if run != nil {
		state, words = "ok", elapsed(run.Result.DurationMs)
	}
	m.put(`<section class="%s" id="cell-%s"><h2><a href="#cell-%[2]s">Cell %[2]s</a> <span>%s</span></h2>`, state, number, words)
	if cell.Source != "" {
		m.put(`<pre class="code">%s</pre>`, cell.Source)
	}
	if cell.Run != nil {
		m.run(cell.Run)
	}
	m.put("</section>")
}

func (m markup) run(run *protocol.Step) {
	if run.Rest != "" {
		m.put(`<pre class="code rest">%s</pre>`, run.Rest)
	}
	if len(run.Actions) > 0 {
		m.put(`<ol class="actions">`)
		for _, action := range run.Actions {
			m.put("<li>%s</li>", action)
		}
		m.put("</ol>")
	}
	var text strings.Builder
	for i, event := range run.Events {
		if event.Image != nil {
			m.image(*event.Image)
			continue
		}
		if text.WriteString(plain(event)); i+1 == len(run.Events) || run.Events[i+1].Kind != event.Kind {
			m.put("<pre class=\"%s\">\n%s</pre>", event.Kind, strings.TrimSuffix(text.String(), "\n"))
			text.Reset()
		}
	}
	if run.Result.Error != nil {
		m.put(`<pre class="error">%s</pre>`, strings.TrimSuffix(display.Failure(&run.Result), "\n"))
	}
}

func (m markup) image(image protocol.Image) {
	data, mediaType, err := display.ReadImage(image.Path)
	if err != nil {
		m.put(`<pre class="notice">[image] %s</pre>`, err)
		return
	}
	m.put(`<img alt="Screenshot" width="%s" height="%s" src="data:%s;base64,%s">`,
		image.Width, image.Height, mediaType, base64.StdEncoding.EncodeToString(data))
}

func elapsed(ms float64) string {
	if ms < 999.5 {
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", ms/1000)
}
