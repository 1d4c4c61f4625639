package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/unistring"
)

// MaxFrames is how many lines of a stack are shown, as in Node.
const MaxFrames = 10

// IsUserFrame reports whether a frame is in a cell or a module of the user's.
func IsUserFrame(frame *sobek.StackFrame) bool {
	name := frame.SrcName()
	return name != "" && name != "<native>" && !strings.HasPrefix(name, "tabrepl:") && !strings.HasPrefix(name, "node:")
}

// Stack prints the user's frames as Node does, innermost first.
func Stack(frames []sobek.StackFrame) string {
	var lines []string
	for i := 0; i < len(frames) && len(lines) < MaxFrames; i++ {
		frame := &frames[i]
		if !IsUserFrame(frame) {
			continue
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

// StackText is what the stack property of an Error holds unless it is assigned to.
func StackText(o *sobek.Object) string {
	text := cmp.Or(LookupText(o, "name"), "Error")
	if message := LookupText(o, "message"); message != "" {
		text += ": " + message
	}
	if frames := Stack(Frames(o)); frames != "" {
		text += "\n" + frames
	}
	return text
}

type errorObject struct {
	baseObject
	stack          []sobek.StackFrame
	stackPropAdded bool
}

// stackGetter names the accessor that stands for an error's stack until that is first used.
const stackGetter = "%stack"

func isUnusedStack(p Property) bool {
	return p.Name == "stack" && p.Getter != nil && LookupText(p.Getter, "name") == stackGetter
}

// mendErrors gives every error a stack in Node's format, and the engine's commonest ones Node's words.
func (r *Realm) mendErrors() {
	get := NewFunction(r.Runtime, stackGetter, func(call sobek.FunctionCall) sobek.Value {
		for o, _ := call.This.(*sobek.Object); o != nil; {
			switch objectKind(o) {
			case Error:
				stack := r.ToValue(StackText(o))
				_ = o.DefineDataProperty("stack", stack, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_FALSE) // it may be frozen
				return stack
			case Proxy:
				o = ProxyTarget(o)
			default:
				o = o.Prototype()
			}
		}
		return sobek.Undefined()
	})
	set := r.ToValue(func(call sobek.FunctionCall) sobek.Value {
		Define(call.This.ToObject(r.Runtime), "stack", call.Argument(0))
		return sobek.Undefined()
	})
	finish := func(made *sobek.Object) *sobek.Object {
		e := as[errorObject](made)
		e.stackPropAdded = true
		Must(made.DefineAccessorProperty("stack", get, set, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
		last := len(e.propNames) - 1
		copy(e.propNames[1:], e.propNames[:last])
		e.propNames[0] = "stack"
		return made
	}
	for name := range strings.FieldsSeq("Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError") {
		reword := map[string]func(string) string{"TypeError": r.rewordTypeError, "SyntaxError": RewordSyntaxError}[name]
		patchConstructor(r.Builtin(name), func(original constructFunc) constructFunc {
			return func(arguments []sobek.Value, newTarget *sobek.Object) *sobek.Object {
				if reword != nil && len(arguments) == 1 && KindOf(arguments[0]) == String {
					if message := arguments[0].String(); reword(message) != message {
						arguments = []sobek.Value{r.ToValue(reword(message))}
					}
				}
				return finish(original(arguments, newTarget))
			}
		})
		Patch(r.Builtin(name), func(original NativeFunc) NativeFunc {
			return func(call sobek.FunctionCall) sobek.Value { return finish(original(call).(*sobek.Object)) }
		})
	}
}

// RewordSyntaxError tells a flag that the engine lacks from one that the language does.
func RewordSyntaxError(message string) string {
	_, flags, _ := strings.Cut(message, "Invalid flags supplied to RegExp constructor '")
	switch flags, _, _ = strings.Cut(flags, "'"); {
	case strings.Contains(flags, "d"):
		return "The regular expression flag d is not available in tabrepl: use match.index, or match inside tab.evaluate"
	case strings.Contains(flags, "v"):
		return "The regular expression flag v is not available in tabrepl: use u, or match inside tab.evaluate"
	}
	return message
}

// rewordTypeError looks at the instruction that is failing, to say which value was at fault.
func (r *Realm) rewordTypeError(message string) string {
	vm := field(reflect.ValueOf(r.Runtime).Elem(), "vm").Elem()
	program, pc := vm.FieldByName("prg"), int(vm.FieldByName("pc").Int())
	if program.IsNil() || pc < 0 || pc >= program.Elem().FieldByName("code").Len() {
		return message
	}
	instruction := strings.TrimPrefix(program.Elem().FieldByName("code").Index(pc).Elem().Type().Name(), "_")
	operand := func(depth int) sobek.Value {
		return field(vm, "stack").Index(int(vm.FieldByName("sp").Int()) - depth).Interface().(sobek.Value)
	}
	key, isRead := strings.CutPrefix(message, "Cannot read property '")
	key, _, _ = strings.Cut(key, "' of undefined")
	isWrite := message == "Cannot convert undefined or null to object"
	switch {
	case isRead && (instruction == "getProp" || instruction == "getPropCallee"):
		return fmt.Sprintf("Cannot read properties of %s (reading '%s')", operand(1), key)
	case isRead && (instruction == "getElem" || instruction == "getElemCallee"):
		return fmt.Sprintf("Cannot read properties of %s (reading '%s')", operand(2), key)
	case isWrite && strings.HasPrefix(instruction, "setProp") && !strings.Contains(instruction, "Recv"):
		name := program.Elem().FieldByName("code").Index(pc).Elem().String()
		return fmt.Sprintf("Cannot set properties of %s (setting '%s')", operand(2), nameOf(unistring.String(name)))
	case instruction == "checkObjectCoercible" && message == "Value is not object coercible":
		return fmt.Sprintf("Cannot destructure %s", operand(1))
	case instruction != "call" && instruction != "callVariadic":
		return message
	}
	member, missing := strings.CutPrefix(message, "Object has no member '")
	if !missing && !strings.HasPrefix(message, "Value is not an object: ") && !strings.HasPrefix(message, "Not a function: ") {
		return message
	}
	callee := calleeText(*fieldAt[*file.File](program.Elem(), "src"), r.CaptureCallStack(1, nil)[0].Position())
	if member = strings.TrimSuffix(member, "'"); missing && callee != member && !strings.HasSuffix(callee, "."+member) {
		callee = "(intermediate value)." + member
	}
	return cmp.Or(callee, "(intermediate value)") + " is not a function"
}

var dottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d_$#.?]*$`) })

// calleeText returns the dotted name that stands before a call's opening parenthesis, or "".
func calleeText(source *file.File, parenthesis file.Position) string {
	const longest = 200
	line := 0
	for text := range strings.Lines(source.Source()) {
		if line++; line == parenthesis.Line && parenthesis.Column <= len(text) {
			name := dottedName().FindString(text[max(parenthesis.Column-longest, 0):max(parenthesis.Column-1, 0)])
			if name = strings.TrimPrefix(strings.TrimSuffix(name, "?."), "..."); strings.IndexAny(name, ".?") == 0 {
				return "(intermediate value)" + name
			}
			return name
		}
	}
	return ""
}
