package wire

import (
	"encoding/base64"
	"math/big"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// revive returns the value that a tagged object stands for. The object may come from a page, so only
// data is revived, and one that makes no sense stays as it is.
func revive(realm *engine.Realm, tagged *sobek.Object) sobek.Value {
	var revived sobek.Value
	if thrown := realm.Try(func() { revived = reviveData(realm, tagged) }); thrown != nil || revived == nil {
		return tagged
	}
	return revived
}

func reviveData(realm *engine.Realm, tagged *sobek.Object) sobek.Value {
	value := engine.Lookup(tagged, "value")
	if value == nil {
		value = sobek.Undefined()
	}
	switch engine.LookupText(tagged, protocol.TagKey) {
	case protocol.TagUndefined:
		return sobek.Undefined()
	case protocol.TagNumber:
		return value.ToNumber()
	case protocol.TagBigInt:
		if n, ok := new(big.Int).SetString(value.String(), 10); ok {
			return realm.ToValue(n)
		}
	case protocol.TagDate:
		if sobek.IsNull(value) {
			value = sobek.NaN()
		}
		return engine.Construct(realm.Builtin("Date"), value)
	case protocol.TagRegExp:
		return engine.Construct(realm.Builtin("RegExp"), realm.ToValue(engine.LookupText(tagged, "source")), realm.ToValue(engine.LookupText(tagged, "flags")))
	case protocol.TagBytes:
		if data, err := base64.StdEncoding.DecodeString(value.String()); err == nil {
			return engine.Construct(realm.Builtin("Uint8Array"), realm.ToValue(realm.NewArrayBuffer(data)))
		}
	case protocol.TagMap:
		return engine.Construct(realm.Builtin("Map"), value)
	case protocol.TagSet:
		return engine.Construct(realm.Builtin("Set"), value)
	case protocol.TagError:
		if fields, ok := value.(*sobek.Object); ok {
			revived := NewError(realm, engine.LookupText(fields, "name"), engine.LookupText(fields, "message"))
			if stack := engine.LookupText(fields, "stack"); stack != "" {
				engine.Define(revived, "stack", realm.ToValue(stack))
			}
			return revived
		}
	}
	return nil
}

// NewError makes an error of the built-in class with this name, or else an Error that has the name.
func NewError(realm *engine.Realm, name, message string) *sobek.Object {
	switch name {
	case "Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "EvalError", "URIError":
		return realm.NewError(name, message)
	}
	made := realm.NewError("Error", message)
	if name != "" {
		engine.Define(made, "name", realm.ToValue(name))
	}
	return made
}
