package wire

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// MendJSONParse makes JSON.parse faster, and safe from input that nests deeply enough to overflow Go's stack.
// A long parse calls poll now and then.
func MendJSONParse(realm *engine.Realm, poll func()) {
	engine.Patch(realm.Builtin("JSON").Get("parse").(*sobek.Object), func(engine.NativeFunc) engine.NativeFunc {
		return func(call sobek.FunctionCall) sobek.Value {
			text := engine.Text(call.Argument(0).ToString())
			value, err := parse(realm, []byte(text), false, poll)
			if err != nil {
				panic(realm.NewError("SyntaxError", explain(text, err)))
			}
			if _, revives := sobek.AssertFunction(call.Argument(1)); !revives {
				return value
			}
			root := realm.NewObject()
			engine.Put(root, "", value)
			return applyReviver(realm, call.Argument(1), root, "")
		}
	})
}

// applyReviver passes holder[name] through reviver, after everything inside it.
func applyReviver(realm *engine.Realm, reviver sobek.Value, holder *sobek.Object, name string) sobek.Value {
	value := holder.Get(name)
	if o, ok := value.(*sobek.Object); ok {
		for _, key := range o.Keys() {
			// As in the standard, an object that the reviver has frozen is left as it is.
			if member := applyReviver(realm, reviver, o, key); sobek.IsUndefined(member) {
				_ = o.Delete(key)
			} else {
				_ = o.DefineDataProperty(key, member, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE)
			}
		}
	} else if value == nil {
		value = sobek.Undefined()
	}
	return engine.Call(reviver, holder, realm.ToValue(name), value)
}

// explain words a failure much as Node does, with a glimpse of the text: it is often a page of HTML.
func explain(text string, err error) string {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) || int(syntax.ByteOffset) >= len(text) {
		return "Unexpected end of JSON input"
	}
	offset := int(syntax.ByteOffset)
	position := strconv.Itoa(len(utf16.Encode([]rune(text[:offset]))))
	switch {
	case errors.Is(err, errTrailing):
		return "Unexpected non-whitespace character after JSON at position " + position
	case strings.Contains(syntax.Err.Error(), "max depth"):
		return "JSON nests more than 10000 levels deep at position " + position
	}
	const reach = 10
	before, after := "", ""
	if offset > reach {
		before = "..."
	}
	if offset+reach < len(text) {
		after = "..."
	}
	token, _ := utf8.DecodeRuneInString(text[offset:])
	glimpse := strings.ToValidUTF8(text[max(offset-reach, 0):min(offset+reach, len(text))], "")
	return fmt.Sprintf(`Unexpected token '%c', %s"%s"%s is not valid JSON`, token, before, glimpse, after)
}
