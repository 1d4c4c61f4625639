package console

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	maxFrames = 20
	maxURL    = 500
	// framePrefix starts each frame in the description of an Error.
	framePrefix = "\n    at "
)

func fromCall(e *runtime.EventConsoleAPICalled) ConsoleEntry {
	entry := ConsoleEntry{Source: "console", Text: format(e.Args), Time: float64(e.Timestamp)}
	if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
		top := e.StackTrace.CallFrames[0]
		entry.Location = place(top.URL, top.LineNumber, top.ColumnNumber)
	}
	if e.Type == "assert" {
		entry.Text = "Assertion failed: " + entry.Text
	}
	for _, arg := range e.Args {
		entry.Stack = cmp.Or(entry.Stack, ownStack(arg))
	}
	if entry.Stack == "" && (e.Type == "trace" || levelOf(string(e.Type)) == levelError) {
		entry.Stack = stack(e.StackTrace)
	}
	return entry
}

func fromException(e *runtime.EventExceptionThrown) ConsoleEntry {
	details := e.ExceptionDetails
	entry := ConsoleEntry{
		Source: "exception", Text: details.Text, Time: float64(e.Timestamp),
		Location: place(details.URL, details.LineNumber, details.ColumnNumber), Stack: stack(details.StackTrace),
	}
	if thrown := details.Exception; thrown != nil {
		entry.Stack = cmp.Or(ownStack(thrown), entry.Stack)
		if text := describe(thrown); !strings.HasSuffix(entry.Text, text) {
			entry.Text += " " + text
		}
	}
	return entry
}

func fromBrowser(e *log.Entry) ConsoleEntry {
	entry := ConsoleEntry{Source: string(e.Source), Text: e.Text, Time: float64(e.Timestamp), Location: protocol.Clip(e.URL, maxURL), Stack: stack(e.StackTrace)}
	if len(e.Args) > 0 {
		entry.Text = substitute(e.Text, e.Args)
	}
	if e.URL != "" && e.LineNumber > 0 {
		entry.Location += ":" + strconv.FormatInt(e.LineNumber+1, 10)
	}
	return entry
}

// place counts lines and columns from 1, as editors do.
func place(url string, line, column int64) string {
	if url == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", protocol.Clip(url, maxURL), line+1, column+1)
}

func stack(trace *runtime.StackTrace) string {
	if trace == nil {
		return ""
	}
	var lines []string
	for _, frame := range trace.CallFrames[:min(len(trace.CallFrames), maxFrames)] {
		line := place(cmp.Or(frame.URL, "<anonymous>"), frame.LineNumber, frame.ColumnNumber)
		if frame.FunctionName != "" {
			line = frame.FunctionName + " (" + line + ")"
		}
		lines = append(lines, "at "+line)
	}
	return strings.Join(lines, "\n")
}

// ownStack returns where an Error was made, or "".
func ownStack(object *runtime.RemoteObject) string {
	if start := strings.Index(object.Description, framePrefix); object.Subtype == "error" && start >= 0 {
		return strings.ReplaceAll(object.Description[start:], framePrefix, "\nat ")[1:]
	}
	return ""
}

func format(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	if args[0].Type == "string" && len(args) > 1 {
		return substitute(describe(args[0]), args[1:])
	}
	return appendAll(describe(args[0]), args[1:])
}

// substitute fills in %s and its like. V8 has already converted the arguments of %s, %d and %f.
func substitute(template string, args []*runtime.RemoteObject) string {
	var text strings.Builder
	for i := 0; i < len(template); i++ {
		var verb byte
		if template[i] == '%' && i+1 < len(template) {
			verb = template[i+1]
		}
		switch {
		case verb == '%':
			text.WriteByte('%')
			i++
		case len(args) > 0 && strings.IndexByte("sdifoOc", verb) >= 0:
			if verb != 'c' { // a style
				text.WriteString(describe(args[0]))
			}
			args = args[1:]
			i++
		default:
			text.WriteByte(template[i])
		}
	}
	return appendAll(text.String(), args)
}

func appendAll(text string, args []*runtime.RemoteObject) string {
	words := []string{text}
	for _, arg := range args {
		words = append(words, describe(arg))
	}
	return strings.Join(words, " ")
}

func describe(object *runtime.RemoteObject) string {
	switch {
	case object.Type == "string":
		var text string
		_ = cdp.Unmarshal(object.Value, &text)
		return text
	case object.Preview != nil:
		return preview(object.Preview)
	case object.Subtype == "error":
		return headline(object.Description)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

func headline(errorDescription string) string {
	text, _, _ := strings.Cut(errorDescription, framePrefix)
	return strings.Clone(text)
}

func preview(p *runtime.ObjectPreview) string {
	switch {
	case p.Type == "string":
		return strconv.Quote(p.Description)
	case p.Subtype == "error":
		return headline(p.Description)
	case p.Type != "object", p.Subtype == "null", p.Subtype == "date", p.Subtype == "regexp", p.Subtype == "node":
		return p.Description
	}
	isList := p.Subtype == "array" || p.Subtype == "typedarray"
	var members []string
	for _, entry := range p.Entries {
		text := preview(entry.Value)
		if entry.Key != nil {
			text = preview(entry.Key) + " => " + text
		}
		members = append(members, text)
	}
	for _, property := range p.Properties {
		if _, err := strconv.Atoi(property.Name); isList && err == nil {
			members = append(members, propertyValue(property))
		} else if p.Subtype != "map" && p.Subtype != "set" && p.Subtype != "typedarray" {
			members = append(members, property.Name+": "+propertyValue(property))
		}
	}
	if p.Overflow {
		members = append(members, "…")
	}
	body := "{" + strings.Join(members, ", ") + "}"
	if isList {
		body = "[" + body[1:len(body)-1] + "]"
	}
	if p.Description == "Object" || strings.HasPrefix(p.Description, "Array(") && !p.Overflow {
		return body
	}
	return p.Description + " " + body
}

func propertyValue(p *runtime.PropertyPreview) string {
	switch {
	case p.ValuePreview != nil:
		return preview(p.ValuePreview)
	case p.Type == "string":
		return strconv.Quote(p.Value)
	case p.Type == "function":
		return "[Function]"
	case p.Type == "accessor":
		return "[Getter]"
	case p.Subtype == "error":
		return headline(p.Value)
	case p.Value == "Object":
		return "{…}"
	}
	return p.Value
}
