package protocol

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// TagKey marks a Tagged object in wire JSON. It is always that object's first member, and the
// worker refuses to send an object of the user's that has it.
const TagKey = "$tabrepl"

// TagPrefix is how a Tagged object starts. A quote inside a string is escaped, so nothing else does.
const TagPrefix = `{"` + TagKey + `":`

// Tagged stands in wire JSON for a value that plain JSON would lose.
//
// Results may come from a page, so the worker revives only data from them. TagFunction, TagSecret
// and TagOther go one way, from the worker; a handle comes back only as Reply.Handle.
type Tagged struct {
	Tag    string         `json:"$tabrepl"`
	Value  jsontext.Value `json:"value,omitzero"`
	Source string         `json:"source,omitzero"`
	Flags  string         `json:"flags,omitzero"`
	Name   string         `json:"name,omitzero"`
	ID     int            `json:"id,omitzero"`
}

// The tags, and the fields of Tagged that each one uses.
const (
	TagUndefined = "undefined" // also as a property's value, so that strict JSON can refuse it
	TagNumber    = "number"    // Value: "NaN", "Infinity", "-Infinity" or "-0"
	TagBigInt    = "bigint"    // Value: the digits, as a string
	TagDate      = "date"      // Value: milliseconds since 1970, or null when invalid
	TagRegExp    = "regexp"    // Source, Flags
	TagBytes     = "bytes"     // Value: base64
	TagMap       = "map"       // Value: [[key, value], ...]
	TagSet       = "set"       // Value: [value, ...]
	TagError     = "error"     // Value: {name, message, stack}
	TagFunction  = "function"  // Source; ID when the method takes callbacks
	TagSecret    = "secret"    // Name
	TagOther     = "other"     // Name: what it is, such as "a Promise"
)

// JSONOptions are how we read and write JSON: pages hold lone surrogates, and output is stable.
func JSONOptions() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
}

// Members yields an object's members, or an array's items with no names, in order and as slices of
// value. That must be valid JSON already: the sequence just ends at a fault.
func Members(value jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(value), JSONOptions(), jsontext.AllowDuplicateNames(true))
		_, _ = decoder.ReadToken() // a fault shows again in ReadValue
		for {
			var name string
			if value.Kind() == '{' {
				token, err := decoder.ReadToken()
				if err != nil || token.Kind() != '"' {
					return
				}
				name = token.String()
			}
			member, err := decoder.ReadValue()
			if end := int(decoder.InputOffset()); err != nil || !yield(name, value[end-len(member):end]) {
				return
			}
		}
	}
}
