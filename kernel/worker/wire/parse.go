// Package wire converts between JavaScript values and JSON text: plain JSON for JSON.parse and for
// printing, and the tagged wire JSON of package protocol for calls to the supervisor.
package wire

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// maxNames bounds the table through which objects share the strings of their property names.
	maxNames = 4096
	bulkSize = 1 << 20
)

// A parser builds values straight from the tokens of JSON text.
type parser struct {
	realm  *engine.Realm
	in     *jsontext.Decoder
	tagged bool
	poll   func()

	names   map[string]string
	keys    []string      // of the open objects
	values  []sobek.Value // of the open objects and arrays
	scratch []byte
}

// Decode makes a value from wire JSON. Empty text is undefined.
func Decode(realm *engine.Realm, text []byte, poll func()) (sobek.Value, error) {
	if len(text) == 0 {
		return sobek.Undefined(), nil
	}
	return parse(realm, text, true, poll)
}

func parse(realm *engine.Realm, text []byte, tagged bool, poll func()) (sobek.Value, error) {
	if len(text) > bulkSize {
		defer engine.BulkAllocation()()
	}
	p := parser{realm: realm, tagged: tagged, poll: poll, names: map[string]string{}}
	// A bytes.Buffer is read in place.
	p.in = jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	value, err := p.value()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(text[p.in.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, &jsontext.SyntacticError{ByteOffset: int64(len(text) - len(rest)), Err: errTrailing}
	}
	return value, nil
}

var errTrailing = errors.New("text after the value")

func (p *parser) value() (sobek.Value, error) {
	switch p.in.PeekKind() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	}
	raw, err := p.in.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw[0] {
	case '"':
		return engine.NewString(p.realm.Runtime, string(p.unquote(raw))), nil
	case 'n':
		return sobek.Null(), nil
	case 't', 'f':
		return p.realm.ToValue(raw[0] == 't'), nil
	}
	number, _ := strconv.ParseFloat(string(raw), 64) // out of range is an infinity, as in JavaScript
	return p.realm.ToValue(number), nil
}

func (p *parser) array() (sobek.Value, error) {
	p.poll()
	if _, err := p.in.ReadToken(); err != nil {
		return nil, err
	}
	start := len(p.values)
	for p.in.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		p.values = append(p.values, item)
	}
	items := append(make([]sobek.Value, 0, len(p.values)-start), p.values[start:]...)
	p.values = p.values[:start]
	_, err := p.in.ReadToken()
	return engine.NewArray(p.realm.Runtime, items), err
}

func (p *parser) object() (sobek.Value, error) {
	p.poll()
	if _, err := p.in.ReadToken(); err != nil {
		return nil, err
	}
	firstKey, firstValue := len(p.keys), len(p.values)
	for p.in.PeekKind() != '}' {
		raw, err := p.in.ReadValue()
		if err != nil {
			return nil, err
		}
		p.keys = append(p.keys, p.name(raw))
		member, err := p.value()
		if err != nil {
			return nil, err
		}
		p.values = append(p.values, member)
	}
	keys, values := p.keys[firstKey:], p.values[firstValue:]
	object := p.realm.NewObject()
	engine.Reserve(object, len(keys))
	for i, key := range keys {
		engine.Put(object, key, values[i])
	}
	p.keys, p.values = p.keys[:firstKey], p.values[:firstValue]
	_, err := p.in.ReadToken()
	if p.tagged && len(keys) > 0 && keys[0] == protocol.TagKey {
		return revive(p.realm, object), err
	}
	return object, err
}

func (p *parser) name(raw []byte) string {
	text := p.unquote(raw)
	name, ok := p.names[string(text)]
	if !ok {
		if name = string(text); len(p.names) < maxNames {
			p.names[name] = name
		}
	}
	return name
}

// unquote decodes a valid JSON string to WTF-8, where the library would replace a lone surrogate.
// The result is good until the next call.
func (p *parser) unquote(raw []byte) []byte {
	rest := raw[1 : len(raw)-1]
	escape := bytes.IndexByte(rest, '\\')
	if escape < 0 {
		return rest
	}
	text := p.scratch[:0]
	for ; escape >= 0; escape = bytes.IndexByte(rest, '\\') {
		text, rest = append(text, rest[:escape]...), rest[escape:]
		if rest[1] != 'u' {
			text, rest = append(text, "\"\\/\b\f\n\r\t"[bytes.IndexByte([]byte(`"\/bfnrt`), rest[1])]), rest[2:]
			continue
		}
		r := codeUnit(rest)
		if rest = rest[len(`\u0000`):]; bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, codeUnit(rest)); pair != utf8.RuneError {
				r, rest = pair, rest[len(`\u0000`):]
			}
		}
		text = engine.AppendRune(text, r)
	}
	p.scratch = append(text, rest...)
	return p.scratch
}

func codeUnit(escape []byte) rune {
	unit, _ := strconv.ParseUint(string(escape[2:6]), 16, 16) // the decoder has checked the digits
	return rune(unit)
}
