package inspect

import (
	"fmt"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// maxFrames is how many lines of a stack are shown, as in Node.
const maxFrames = 10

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
	if engine.KindOf(p.Value) != engine.String || strings.Contains(p.Value.String(), "\n\tat ") && Stack(frames) != "" {
		return Stack(frames)
	}
	var lines []string
	for line := range strings.Lines(p.Value.String()) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "at ") && line != "at native" && len(lines) < maxFrames {
			lines = append(lines, "    "+line)
		}
	}
	return strings.Join(lines, "\n")
}

// IsUserFrame reports whether a frame is in a cell or a module of the user's.
func IsUserFrame(frame *sobek.StackFrame) bool {
	name := frame.SrcName()
	return name != "" && name != "<native>" && !strings.HasPrefix(name, "tabrepl:") && !strings.HasPrefix(name, "node:")
}

// Stack prints the user's frames as Node does, innermost first.
func Stack(frames []sobek.StackFrame) string {
	var lines []string
	for i := range frames {
		frame := &frames[i]
		if !IsUserFrame(frame) {
			continue
		}
		if len(lines) == maxFrames {
			break
		}
		position := frame.Position()
		place := fmt.Sprintf("%s:%d:%d", position.Filename, position.Line, position.Column)
		if name := frame.FuncName(); name != "<anonymous>" {
			place = name + " (" + place + ")"
		}
		lines = append(lines, "    at "+place)
	}
	return strings.Join(lines, "\n")
}
