package engine

import (
	"reflect"

	"github.com/grafana/sobek"
)

// maxTail is the longest end that is read from the pieces. For a longer one, joining them pays.
const maxTail = 256

// mendStrings lets a loop look at the end of the string that it is building. The engine keeps such a
// string in pieces, and would join them all at every look.
func (r *Realm) mendStrings() {
	fromEnd := func(call sobek.FunctionCall) int64 {
		if KindOf(call.Argument(0)) != Number {
			return 0
		}
		return -call.Argument(0).ToInteger()
	}
	for name, reach := range map[string]func(sobek.FunctionCall) int64{
		"at": fromEnd, "slice": fromEnd,
		"endsWith": func(call sobek.FunctionCall) int64 {
			if end, ok := call.Argument(0).(sobek.String); ok {
				return int64(end.Length())
			}
			return 0
		},
	} {
		patchMethod(r.PrototypeOf("String"), name, func(original NativeFunc) NativeFunc {
			return func(call sobek.FunctionCall) sobek.Value {
				if len(call.Arguments) == 1 && ropeOf(call.This) != nil {
					if length := reach(call); length > 0 && length <= maxTail {
						call.This = tail(call.This.(sobek.String), int(length))
					}
				}
				return original(call)
			}
		})
	}
}

// ropeOf returns the halves of a string that is still in pieces, or nil.
func ropeOf(v sobek.Value) *concatString {
	if v == nil || reflect.TypeOf(v).String() != "*sobek.concatString" {
		return nil
	}
	if rope := (*concatString)(dataOf(v)); rope.right != nil {
		return rope
	}
	return nil
}

// tail returns the last units of s, or all of it.
func tail(s sobek.String, length int) sobek.String {
	rope := ropeOf(s)
	switch {
	case rope == nil:
		return s.Substring(max(s.Length()-length, 0), s.Length())
	case rope.right.Length() >= length:
		return rope.right.Substring(rope.right.Length()-length, rope.right.Length())
	}
	return tail(rope.left, length-rope.right.Length()).Concat(rope.right)
}
