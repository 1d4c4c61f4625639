package checkpoint

import (
	"bytes"
	"math/big"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

type decoder struct {
	*Codec
	reader
	shared  []sobek.Value // nil for those of a section that failed
	members map[memberKey]*sobek.Object
	// Of the section being read:
	bodies []*sobek.Object
	names  []string
}

func join(parts [][]byte) []byte { return bytes.Join(parts, nil) }

// Restore rebuilds the values of a checkpoint in a VM that has run no cell, and binds nothing.
// It lets go of parts, to have the memory for the values.
func (c *Codec) Restore(parts [][]byte) (restored []Binding, lost []protocol.Loss, err error) {
	sections, data, err := open(join(parts))
	clear(parts)
	if err != nil {
		return nil, nil, err
	}
	d := decoder{Codec: c, members: map[memberKey]*sobek.Object{}}
	for _, s := range sections {
		d.data, data = data[:s.Size], data[s.Size:]
		var value sobek.Value
		first := len(d.shared)
		if s.Lost == "" {
			s.Lost = c.attempt(func() { value = d.binding() })
		}
		if s.Lost == "" {
			restored = append(restored, Binding{Name: s.Name, Kind: s.Kind, Value: value})
			continue
		}
		lost = append(lost, protocol.Loss{Name: s.Name, Reason: s.Lost})
		d.shared = append(d.shared[:first], make([]sobek.Value, s.Shared)...)
	}
	return restored, lost, nil
}

func (d *decoder) binding() sobek.Value {
	d.bodies, d.names = d.bodies[:0], d.names[:0]
	value := d.value()
	for i := 0; i < len(d.bodies); i++ {
		d.body(d.bodies[i])
	}
	return value
}

func (d *decoder) value() sobek.Value {
	t := d.byte()
	switch t {
	case tagUndefined:
		return sobek.Undefined()
	case tagNull:
		return sobek.Null()
	case tagFalse, tagTrue:
		return d.realm.ToValue(t == tagTrue)
	case tagInteger:
		return d.realm.ToValue(d.int())
	case tagFloat:
		return d.realm.ToValue(d.float())
	case tagBigInt:
		n, _ := new(big.Int).SetString(d.text(), 10)
		return d.realm.ToValue(n)
	case tagString:
		return d.string()
	case tagUninitialized:
		return nil
	case tagShared:
		value := d.shared[d.int()]
		if value == nil {
			lose("it shares an object with a binding that was lost")
		}
		return value
	}
	var value sobek.Value
	if t < tagObject {
		value = d.bodiless(t)
	} else {
		shell := d.shell(t)
		value, d.bodies = shell, append(d.bodies, shell)
	}
	d.shared = append(d.shared, value)
	return value
}

func (d *decoder) string() sobek.Value { return engine.NewString(d.realm.Runtime, d.text()) }

// optional reads an object, or null as nil.
func (d *decoder) optional() *sobek.Object {
	o, _ := d.value().(*sobek.Object)
	return o
}

func (d *decoder) bodiless(t tag) sobek.Value {
	switch t {
	case tagLongString:
		var text strings.Builder
		for n := d.int(); n > 0; n = d.int() {
			text.Write(d.bytes(n))
		}
		return engine.NewString(d.realm.Runtime, text.String())
	case tagSymbol:
		described, description := d.byte() != 0, d.string()
		if !described {
			description = sobek.Undefined()
		}
		return engine.Call(d.realm.Builtin("Symbol"), nil, description)
	case tagRegisteredSymbol:
		return engine.Call(d.realm.Builtin("Symbol").Get("for"), nil, d.string())
	case tagWellKnownSymbol:
		return d.existing(d.realm.Builtin("Symbol").Get(d.text()))
	case tagBuiltin:
		if builtin := d.builtins.named(d.text()); builtin != nil {
			return builtin
		}
		return d.existing(nil)
	case tagProxy:
		return engine.Construct(d.realm.Builtin("Proxy"), d.value(), d.value())
	case tagForeignPrototype:
		return d.existing(d.optional().Get("prototype"))
	}
	kind := d.text()
	state, lost, err := d.Restore([][]byte{d.bytes(d.int())})
	if err != nil || len(lost) > 0 {
		lose("it holds %s that could not be saved", engine.WithArticle(kind))
	}
	value, err := d.externals.Revive(kind, state[0].Value)
	if err != nil {
		lose("it holds %s that could not be made again", engine.WithArticle(kind))
	}
	return d.existing(value)
}

func (d *decoder) existing(v sobek.Value) sobek.Value {
	if v == nil {
		lose("it holds something that had been added to a built-in")
	}
	return v
}

func (d *decoder) name() string {
	if number := d.int(); number > 0 {
		return d.names[number-1]
	}
	name := d.text()
	if len(d.names) < maxNames {
		d.names = append(d.names, name)
	}
	return name
}
