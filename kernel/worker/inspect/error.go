package inspect

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// ErrorName returns the name of an error, or of its class where that has not set one.
func ErrorName(o *sobek.Object) string {
	name := engine.LookupText(o, "name")
	if class := engine.ConstructorName(o); name == "" || name == "Error" && strings.HasSuffix(class, "Error") {
		return class
	}
	return name
}

func errorText(o *sobek.Object) string {
	text := ErrorName(o)
	if message := engine.LookupText(o, "message"); message != "" {
		text += ": " + message
	}
	if stack := ErrorStack(o); stack != "" {
		return text + "\n" + stack
	}
	return "[" + text + "]"
}

// ErrorStack returns the "at" lines of an error: those of its stack property if that was set by hand or
// came from a page, or else of where it was made.
func ErrorStack(o *sobek.Object) string {
	p, _ := engine.Own(o, "stack")
	var frames []sobek.StackFrame
	if engine.KindOf(o) == engine.Error {
		frames = engine.Frames(o)
	}
	if engine.KindOf(p.Value) != engine.String {
		return engine.Stack(frames)
	}
	var lines []string
	for line := range strings.Lines(p.Value.String()) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "at ") && len(lines) < engine.MaxFrames {
			lines = append(lines, "    "+line)
		}
	}
	return strings.Join(lines, "\n")
}
