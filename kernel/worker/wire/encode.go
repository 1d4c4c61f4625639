package wire

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	maxDepth = 1000
	maxSize  = protocol.MaxFrame / 2
)

// An Encoder writes values as JSON.
type Encoder struct {
	Realm *engine.Realm
	// Poll is called now and then, and may end the turn.
	Poll func()
	// Substitute may return the JSON to write for an object. To Plain, such an object is not plain data.
	Substitute func(*sobek.Object) (json []byte, ok bool)
	// Keep returns the ID by which the supervisor can invoke a function. When nil, functions go as source only.
	Keep func(function *sobek.Object) int

	out  []byte
	path []*sobek.Object
}

// Encode writes v as wire JSON. Like JSON.stringify it runs getters and toJSON, and throws what they throw.
func (e Encoder) Encode(v sobek.Value) ([]byte, error) {
	err := e.wire(v)
	return e.out, err
}

// errNotPlain ends the writing of plain data.
var errNotPlain = errors.New("not plain data")

// Plain writes v as JSON if that loses nothing. It runs no user code.
func (e Encoder) Plain(v sobek.Value) (json []byte, ok bool) {
	err := e.plain(v)
	return e.out, err == nil
}

// scalar writes v if JSON has a literal for it.
func (e *Encoder) scalar(v sobek.Value, kind engine.Kind) bool {
	switch kind {
	case engine.String:
		e.out = AppendString(e.out, engine.Text(v))
	case engine.Number:
		if f := v.ToFloat(); math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && math.Signbit(f) {
			return false
		}
		e.write(v.String())
	case engine.Null, engine.Boolean:
		e.write(v.String())
	default:
		return false
	}
	return true
}

func (e *Encoder) write(text string) { e.out = append(e.out, text...) }

// separate writes a comma, unless an array or object has just been opened.
func (e *Encoder) separate() {
	if last := e.out[len(e.out)-1]; last != '[' && last != '{' {
		e.write(",")
	}
}

func (e *Encoder) key(name string) {
	e.separate()
	e.out = append(AppendString(e.out, name), ':')
}

// nested checks the limits, and runs write with o on the path.
func (e *Encoder) nested(o *sobek.Object, write func() error) error {
	e.Poll()
	switch {
	case slices.Contains(e.path, o):
		return errors.New("contains itself")
	case len(e.path) >= maxDepth:
		return fmt.Errorf("nests more than %d levels deep", maxDepth)
	}
	e.path = append(e.path, o)
	err := write()
	e.path = e.path[:len(e.path)-1]
	return err
}

func (e *Encoder) checkSize() error {
	if len(e.out) > maxSize {
		return fmt.Errorf("is larger than %d MiB", maxSize>>20)
	}
	return nil
}

func (e *Encoder) plain(v sobek.Value) error {
	kind := engine.KindOf(v)
	if e.scalar(v, kind) {
		return e.checkSize()
	}
	o, ok := v.(*sobek.Object)
	if ok && e.Substitute != nil {
		if _, special := e.Substitute(o); special {
			return errNotPlain
		}
	}
	switch {
	case kind == engine.Array && o.Prototype() == e.Realm.ArrayPrototype:
		return e.nested(o, func() error { return e.plainArray(o) })
	case kind == engine.Plain && e.Realm.IsPlainObject(o):
		return e.nested(o, func() error { return e.plainObject(o) })
	}
	return errNotPlain
}

func (e *Encoder) plainArray(o *sobek.Object) error {
	for p := range engine.Properties(o) {
		if p.Enumerable {
			return errNotPlain
		}
	}
	e.write("[")
	count := 0
	for _, element := range engine.Elements(o) {
		e.separate()
		if err := e.plain(element.Value); err != nil {
			return err
		}
		count++
	}
	if e.write("]"); count != engine.Length(o) {
		return errNotPlain
	}
	return e.checkSize()
}

func (e *Encoder) plainObject(o *sobek.Object) error {
	e.write("{")
	for p := range engine.Properties(o) {
		if !p.Enumerable {
			continue
		}
		if p.Symbol != nil {
			return errNotPlain
		}
		e.key(p.Name)
		if err := e.plain(p.Value); err != nil {
			return err
		}
	}
	e.write("}")
	return e.checkSize()
}

func (e *Encoder) wire(v sobek.Value) error {
	if err := e.checkSize(); err != nil {
		return err
	}
	kind := engine.KindOf(v)
	switch {
	case e.scalar(v, kind):
	case kind == engine.Undefined:
		e.tag(protocol.TagUndefined)
	case kind == engine.Number && v.ToFloat() == 0:
		e.tag(protocol.TagNumber, "value", "-0")
	case kind == engine.Number:
		e.tag(protocol.TagNumber, "value", v.String())
	case kind == engine.BigInt:
		e.tag(protocol.TagBigInt, "value", v.String())
	case kind == engine.Symbol:
		e.tag(protocol.TagOther, "name", "a Symbol")
	default:
		o := v.(*sobek.Object)
		return e.nested(o, func() error { return e.wireObject(o, kind) })
	}
	return nil
}

// tag writes a tagged object whose other members are the given names and strings.
func (e *Encoder) tag(tag string, members ...string) {
	e.write(protocol.TagPrefix + `"` + tag + `"`)
	for pair := range slices.Chunk(members, 2) {
		e.key(pair[0])
		e.out = AppendString(e.out, pair[1])
	}
	e.write("}")
}

// extendTag adds a member to the tagged object just written.
func (e *Encoder) extendTag(name string, write func() error) error {
	e.out = e.out[:len(e.out)-1]
	e.key(name)
	err := write()
	e.write("}")
	return err
}

func (e *Encoder) wireObject(o *sobek.Object, kind engine.Kind) error {
	switch kind {
	case engine.Array:
		return e.wireArray(o)
	case engine.Date:
		e.tag(protocol.TagDate)
		return e.extendTag("value", func() error {
			if !e.scalar(e.Realm.ToValue(engine.Time(o)), engine.Number) {
				e.write("null")
			}
			return nil
		})
	case engine.RegExp:
		source, flags := engine.RegExpOf(o)
		e.tag(protocol.TagRegExp, "source", engine.Text(source), "flags", flags)
	case engine.ArrayBuffer, engine.TypedArray, engine.DataView:
		e.tag(protocol.TagBytes, "value", base64.StdEncoding.EncodeToString(engine.Bytes(o)))
	case engine.Map, engine.Set:
		return e.wireCollection(o, kind)
	case engine.Error:
		e.tag(protocol.TagError)
		fields := e.Realm.NewObject()
		for _, name := range []string{"name", "message", "stack"} {
			engine.Put(fields, name, e.Realm.ToValue(fmt.Sprint(o.Get(name))))
		}
		return e.extendTag("value", func() error { return e.wire(fields) })
	case engine.Function, engine.Class, engine.Native:
		return e.wireFunction(o, kind)
	case engine.Boxed:
		return e.wire(engine.Primitive(o))
	case engine.Proxy:
		if target := engine.ProxyTarget(o); target != nil && engine.KindOf(target) == engine.Array {
			return e.wireArray(o)
		}
		return e.wireMembers(o)
	case engine.Plain, engine.Foreign:
		return e.wireInstance(o)
	default:
		e.tag(protocol.TagOther, "name", engine.WithArticle(engine.ConstructorName(o)))
	}
	return nil
}

func (e *Encoder) wireArray(o *sobek.Object) error {
	e.write("[")
	for i := range o.Get("length").ToInteger() {
		e.separate()
		if err := e.wire(o.GetIdx(i)); err != nil {
			return err
		}
	}
	e.write("]")
	return nil
}

func (e *Encoder) wireCollection(o *sobek.Object, kind engine.Kind) error {
	var items []sobek.Value
	for key, value := range engine.Entries(o) {
		if kind == engine.Map {
			key = e.Realm.NewArray(key, value)
		}
		items = append(items, key)
	}
	if kind == engine.Map {
		e.tag(protocol.TagMap)
	} else {
		e.tag(protocol.TagSet)
	}
	return e.extendTag("value", func() error { return e.wireArray(engine.NewArray(e.Realm.Runtime, items)) })
}

func (e *Encoder) wireFunction(o *sobek.Object, kind engine.Kind) error {
	source := "function " + engine.LookupText(o, "name") + "() { [native code] }"
	if kind != engine.Native {
		source = engine.Source(o)
	}
	if e.tag(protocol.TagFunction, "source", source); e.Keep == nil {
		return nil
	}
	return e.extendTag("id", func() error {
		e.write(strconv.Itoa(e.Keep(o)))
		return nil
	})
}

func (e *Encoder) wireInstance(o *sobek.Object) error {
	if e.Substitute != nil {
		if json, ok := e.Substitute(o); ok {
			e.out = append(e.out, json...)
			return nil
		}
	}
	if e.Realm.IsPlainObject(o) {
		return e.wireMembers(o)
	}
	if toJSON := o.Get("toJSON"); engine.KindOf(toJSON).IsFunction() {
		return e.wire(engine.Call(toJSON, o))
	}
	if engine.KindOf(o) == engine.Plain && engine.PrivateFields(o) != nil {
		e.tag(protocol.TagOther, "name", engine.WithArticle(engine.ConstructorName(o))) // its properties are not the whole of it
		return nil
	}
	return e.wireMembers(o)
}

func (e *Encoder) wireMembers(o *sobek.Object) error {
	e.write("{")
	for p := range members(o) {
		if !p.Enumerable || p.Symbol != nil {
			continue
		}
		if p.Name == protocol.TagKey {
			return errors.New("has a property named " + protocol.TagKey + ", which is reserved")
		}
		if p.Value == nil {
			p.Value = o.Get(p.Name)
		}
		e.key(p.Name)
		if err := e.wire(p.Value); err != nil {
			return err
		}
	}
	e.write("}")
	return nil
}

// members is engine.Properties, but asks a Proxy.
func members(o *sobek.Object) func(yield func(engine.Property) bool) {
	if engine.KindOf(o) != engine.Proxy {
		return engine.Properties(o)
	}
	return func(yield func(engine.Property) bool) {
		for _, name := range o.Keys() {
			if !yield(engine.Property{Name: name, Enumerable: true}) {
				return
			}
		}
	}
}

// AppendString quotes WTF-8 text as JSON, with lone surrogates and all control characters as escapes.
func AppendString(out []byte, text string) []byte {
	out = append(out, '"')
	start := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' && c != 0x7F && c != 0xC2 && c != 0xED {
			i++
			continue
		}
		r, size := engine.DecodeRune(text[i:])
		if unicode.IsControl(r) || r == '"' || r == '\\' || utf16.IsSurrogate(r) {
			out, start = append(out, text[start:i]...), i+size
			if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
				out = append(out, '\\', `"\bfnrt`[short])
			} else {
				out = fmt.Appendf(out, `\u%04x`, r)
			}
		}
		i += size
	}
	return append(append(out, text[start:]...), '"')
}
