package checkpoint

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/file"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// A memberKey finds a method of a class by its text: its property may since have been given another value.
type memberKey struct {
	class  *sobek.Object
	static bool
	source string
}

func (d *decoder) shell(t tag) *sobek.Object {
	construct := func(class string, arguments ...sobek.Value) *sobek.Object {
		return engine.Construct(d.realm.Builtin(class), arguments...)
	}
	switch t {
	case tagObject:
		return d.realm.NewObject()
	case tagArray:
		return d.realm.NewArray()
	case tagMap:
		return construct("Map")
	case tagSet:
		return construct("Set")
	case tagError:
		made := construct("Error")
		engine.SetFrames(made, []sobek.StackFrame{})
		return made
	case tagDate:
		return construct("Date", d.realm.ToValue(d.float()))
	case tagRegExp:
		return construct("RegExp", d.string(), d.string())
	case tagBoxed:
		return d.value().ToObject(d.realm.Runtime)
	case tagArrayBuffer:
		return d.realm.ToValue(d.realm.NewArrayBuffer(bytes.Clone(d.bytes(d.int())))).(*sobek.Object)
	case tagView:
		return construct(d.text(), d.value(), d.realm.ToValue(d.int()), d.realm.ToValue(d.int()))
	case tagFunction:
		return d.function()
	case tagMember:
		member := d.members[memberKey{d.optional(), d.byte() != 0, d.text()}]
		if member == nil {
			lose("it holds a method that its class does not show")
		}
		return member
	}
	if constructor := d.optional(); slices.Contains(constructor.GetOwnPropertyNames(), "prototype") {
		return constructor.Get("prototype").(*sobek.Object)
	}
	return d.realm.NewObject() // the user gave one to a function that has none by nature
}

func (d *decoder) function() *sobek.Object {
	flags := d.byte()
	definition := cell.Definition{
		Strict: flags&isStrict != 0, Method: flags&isMethod != 0, SelfBound: flags&isSelfBound != 0,
		Source: d.text(), Position: file.Position{Filename: d.text(), Line: d.int(), Column: d.int()},
	}
	scopes, parent := d.int(), d.value()
	program, err := cell.Recompile(definition)
	if err != nil {
		lose("it holds a function that cannot stand alone: %v", err)
	}
	maker, err := d.realm.RunProgram(program)
	engine.Must(err)
	made := engine.Call(maker, nil, parent).(*sobek.Object)
	if definition.Method {
		p, _ := engine.Own(made, "method")
		method, _ := p.Value.(*sobek.Object)
		return cmp.Or(method, p.Getter, p.Setter)
	}
	if engine.KindOf(made) == engine.Class {
		if engine.DefinitionOf(made).Scopes != scopes {
			lose("it holds a class that closes over local variables")
		}
		for member, static := range members(made) {
			d.members[memberKey{made, static, engine.Source(member)}] = member
		}
	}
	return made
}

func (d *decoder) body(o *sobek.Object) {
	flags, kind := d.byte(), engine.KindOf(o)
	if flags&hasOtherPrototype != 0 {
		engine.Must(o.SetPrototype(d.optional()))
	}
	if kind != engine.Array && engine.HasProperties(o) {
		clearProperties(o)
	}
	switch kind {
	case engine.Array:
		d.elements(o, flags&isDense != 0)
	case engine.Map:
		set := d.builtins.named("Map.prototype.set")
		for range d.int() {
			engine.Call(set, o, d.value(), d.value())
		}
	case engine.Set:
		add := d.builtins.named("Set.prototype.add")
		for range d.int() {
			engine.Call(add, o, d.value())
		}
	}
	for attributes := d.byte(); attributes != 0; attributes = d.byte() {
		switch {
		case attributes == isOrdinary && kind == engine.Plain:
			engine.Put(o, d.name(), d.value())
		case attributes&hasSymbolKey != 0:
			d.define(o, d.value(), attributes)
		default:
			d.define(o, engine.NewString(d.realm.Runtime, d.name()), attributes)
		}
	}
	if flags&hasPrivateFields != 0 {
		d.privateFields(o)
	}
	if flags&hasFixedLength != 0 {
		engine.Must(o.DefineDataProperty("length", nil, sobek.FLAG_FALSE, sobek.FLAG_NOT_SET, sobek.FLAG_NOT_SET))
	}
	if flags&isNotExtensible != 0 {
		engine.Call(d.builtins.named("Object.preventExtensions"), nil, o)
	}
}

// clearProperties removes those that a shell came with, so that the body decides which there are and in what order.
func clearProperties(o *sobek.Object) {
	for _, p := range slices.Collect(engine.Properties(o)) {
		switch {
		case !p.Configurable:
		case p.Symbol != nil:
			engine.Must(o.DeleteSymbol(p.Symbol))
		default:
			engine.Must(o.Delete(p.Name))
		}
	}
}

func (d *decoder) elements(array *sobek.Object, dense bool) {
	length := d.int()
	if dense {
		values := make([]sobek.Value, length)
		for i := range values {
			values[i] = d.value()
		}
		engine.SetElements(array, values)
		return
	}
	for attributes := d.byte(); attributes != 0; attributes = d.byte() {
		d.define(array, d.realm.ToValue(strconv.Itoa(d.int())), attributes)
	}
	engine.Must(array.Set("length", length))
}

func (d *decoder) define(o *sobek.Object, key sobek.Value, attributes byte) {
	descriptor := d.realm.CreateObject(nil)
	has := func(name string, bit byte) { engine.Put(descriptor, name, d.realm.ToValue(attributes&bit != 0)) }
	has("enumerable", isEnumerable)
	has("configurable", isConfigurable)
	if attributes&isAccessor == 0 {
		has("writable", isWritable)
		engine.Put(descriptor, "value", d.value())
	} else {
		for _, half := range []string{"get", "set"} {
			if engine.Put(descriptor, half, d.value()); sobek.IsNull(descriptor.Get(half)) {
				engine.Put(descriptor, half, sobek.Undefined())
			}
		}
	}
	engine.Call(d.builtins.named("Object.defineProperty"), nil, o, key, descriptor)
}

func (d *decoder) privateFields(o *sobek.Object) {
	for range d.int() {
		class, fields := d.optional(), make([]sobek.Value, d.int())
		for i := range fields {
			fields[i] = d.value()
		}
		if class != nil {
			engine.SetPrivateFields(o, class, fields)
			continue
		}
		for _, static := range engine.PrivateFields(o) {
			copy(static, fields)
		}
	}
}
