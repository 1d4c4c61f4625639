// Package display words a session's events and failures, the same way in every front end.
package display

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tabrepl/tabrepl/protocol"
)

// Terminal colours.
const (
	red    = "31"
	yellow = "33"
	dim    = "2"
)

// Printer writes a cell's own output to Stdout, and all else to Stderr.
type Printer struct {
	Stdout, Stderr io.Writer
	// Color is for what goes to Stderr. Values come coloured from the worker.
	Color bool
}

// Event prints one event. A closed stream is ignored: the cell's outcome still decides the exit code.
func (p Printer) Event(event protocol.Event) {
	switch text := Text(event); event.Kind {
	case protocol.EventStdout, protocol.EventValue, protocol.EventImage:
		_, _ = io.WriteString(p.Stdout, text)
	case protocol.EventStderr:
		_, _ = io.WriteString(p.Stderr, text)
	case protocol.EventNotice:
		p.complain(yellow, text)
	case protocol.EventPage:
		p.complain(dim, text)
	default:
	}
}

// Result prints why a request failed, if it did.
func (p Printer) Result(result *protocol.Result) {
	if result.Error != nil {
		p.complain(red, Failure(result))
	}
}

// Error prints a failure of the front end's own.
func (p Printer) Error(err error) {
	known := protocol.AsError(err)
	text := "tabrepl: " + known.Message + "\n"
	if known.Hint != "" {
		text += "hint: " + known.Hint + "\n"
	}
	p.complain(red, Plain(text))
}

func (p Printer) complain(color, text string) {
	if p.Color {
		text = "\x1b[" + color + "m" + strings.TrimSuffix(text, "\n") + "\x1b[0m\n"
	}
	_, _ = io.WriteString(p.Stderr, text)
}

// Text is an event as lines of text, or "" for one that does not print.
func Text(event protocol.Event) string {
	switch event.Kind {
	case protocol.EventImage:
		return event.Image.String() + "\n"
	case protocol.EventNotice:
		return "[tabrepl] " + Plain(event.Text)
	case protocol.EventPage:
		return Plain(event.Text)
	case protocol.EventAsk:
		return ""
	default:
		return event.Text
	}
}

// Failure is a failed result as lines of text: the error, where, what to try, and the tabs touched.
func Failure(result *protocol.Result) string {
	failure := result.Error
	var text strings.Builder
	text.WriteString(cmp.Or(failure.Name, "Error"))
	if failure.Code != "" {
		fmt.Fprintf(&text, " [%s]", failure.Code)
	}
	fmt.Fprintf(&text, ": %s\n", failure.Message)
	if failure.Stack != "" {
		text.WriteString(strings.TrimSuffix(failure.Stack, "\n") + "\n")
	}
	if failure.Hint != "" {
		fmt.Fprintf(&text, "hint: %s\n", failure.Hint)
	}
	if failure.Code != "" && failure.Dispatched && len(result.Tabs) > 0 {
		text.WriteString("the page was touched (dispatched: true)\n")
	}
	for _, tab := range result.Tabs {
		fmt.Fprintf(&text, "tab %s\n", Tab(tab))
	}
	return Plain(text.String())
}

// Tab is one line for a tab. The page chose its URL and title, so they are cut and quoted.
func Tab(tab protocol.TabInfo) string {
	return Plain(fmt.Sprintf("%s: %.300s %.200q", tab.Name, tab.URL, tab.Title))
}

// Plain makes text safe for a terminal: valid UTF-8, with no control character but newline and tab.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
