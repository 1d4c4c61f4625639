package checkpoint

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// shell writes what it takes to make an empty object of o's kind.
func (e *encoder) shell(o *sobek.Object, kind engine.Kind) {
	if e.foreign(o, kind) {
		e.share(o)
		return
	}
	var prototype *sobek.Object // when nil, the body names it
	switch kind {
	case engine.Plain:
		if constructor := constructorOf(o); constructor != nil {
			e.byte(tagPrototype)
			e.value(constructor)
			break
		}
		e.byte(tagObject)
		prototype = e.realm.ObjectPrototype
	case engine.Array:
		e.byte(tagArray)
		prototype = e.realm.ArrayPrototype
	case engine.Map:
		e.byte(tagMap)
	case engine.Set:
		e.byte(tagSet)
	case engine.Error:
		e.byte(tagError)
	case engine.Date:
		e.byte(tagDate)
		e.float(engine.Time(o))
	case engine.RegExp:
		source, flags := engine.RegExpOf(o)
		e.byte(tagRegExp)
		e.text(engine.Text(source))
		e.text(flags)
	case engine.Boxed:
		e.byte(tagBoxed)
		e.value(engine.Primitive(o))
	case engine.ArrayBuffer:
		e.byte(tagArrayBuffer)
		e.bytes(engine.Bytes(o))
	case engine.TypedArray, engine.DataView:
		view := engine.ViewOf(o)
		e.byte(tagView)
		e.text(view.Type)
		e.value(view.Buffer)
		e.int(view.Offset)
		if kind == engine.TypedArray {
			view.Size = engine.Length(o)
		}
		e.int(view.Size)
	case engine.Function, engine.Class:
		e.function(o, kind)
	default:
		e.refuse(o, describe(o, kind))
	}
	e.share(o)
	e.bodies = append(e.bodies, body{o, prototype})
}

// foreign writes o if it is one of those that have no body.
func (e *encoder) foreign(o *sobek.Object, kind engine.Kind) bool {
	switch kind {
	case engine.Array, engine.TypedArray, engine.Error:
		return false // whatever its class: saved as a view, a Buffer goes on sharing its memory
	case engine.Proxy:
		proxy := o.Export().(sobek.Proxy)
		if proxy.Target() == nil || proxy.Handler() == nil {
			e.refuse(o, "a revoked Proxy")
		}
		e.byte(tagProxy)
		e.value(proxy.Target())
		e.value(proxy.Handler())
		return true
	}
	if name, ok := e.builtins.nameOf(o, kind); ok {
		e.byte(tagBuiltin)
		e.text(name)
		return true
	}
	if constructor := constructorOf(o); constructor != nil {
		if external, _ := e.externals.Save(constructor); external == "" && engine.KindOf(constructor) != engine.Native {
			return false
		}
		e.byte(tagForeignPrototype)
		e.value(constructor)
		return true
	}
	external, state := e.externals.Save(o)
	if external == "" {
		return false
	}
	if state == nil {
		e.refuse(o, engine.WithArticle(external))
	}
	// Its state must be whole before it can be made, so it is a checkpoint of its own.
	parts, err := e.Codec.Save([]Binding{{Value: state}}, e.room, func() bool { return false }).Parts()
	engine.Must(err)
	e.byte(tagExternal)
	e.text(external)
	e.bytes(join(parts))
	return true
}

// constructorOf returns the function whose prototype o is, or nil.
func constructorOf(o *sobek.Object) *sobek.Object {
	if p, _ := engine.Own(o, "constructor"); engine.KindOf(p.Value).IsFunction() {
		constructor := p.Value.(*sobek.Object)
		if prototype, _ := engine.Own(constructor, "prototype"); prototype.Value == sobek.Value(o) {
			return constructor
		}
	}
	return nil
}

func describe(o *sobek.Object, kind engine.Kind) string {
	switch {
	case kind == engine.Native && engine.IsBound(o):
		return "a bound function"
	case kind == engine.Native:
		return "a built-in function"
	case kind == engine.Iterator:
		return "an iterator or generator"
	case kind == engine.Foreign:
		return "a module"
	case kind == engine.Arguments:
		return "an arguments object"
	}
	return engine.WithArticle(engine.ConstructorName(o))
}

func (e *encoder) function(o *sobek.Object, kind engine.Kind) {
	d, source := engine.DefinitionOf(o), engine.Source(o)
	if class, static := classOf(d.Home); class != nil {
		e.byte(tagMember)
		e.value(class)
		e.byte(flag(static, 1))
		e.text(source)
		return
	}
	// A class may have a scope of its own, which only making it again tells from one around it.
	if kind == engine.Class {
		locateClass(o, &d)
	}
	if d.Scopes > int(flag(kind == engine.Class, 1)) {
		e.refuse(o, closure(d))
	}
	e.byte(tagFunction)
	e.byte(flag(d.Strict, isStrict) | flag(d.Method, isMethod) | flag(d.SelfBound, isSelfBound))
	e.text(source)
	e.text(d.Position.Filename)
	e.int(d.Position.Line)
	e.int(d.Position.Column)
	e.int(d.Scopes)
	if parent := o.Prototype(); kind == engine.Class && parent != nil && parent != e.realm.PrototypeOf("Function") {
		e.value(parent)
	} else {
		e.byte(tagNull)
	}
}

func closure(d engine.Definition) string {
	if strings.ContainsAny(d.Position.Filename, `/\`) {
		return "a function of " + d.Position.Filename + ", which has to be loaded again"
	}
	return "a function that closes over local variables"
}

// classOf returns the class that a method with this home belongs to, or nil.
func classOf(home *sobek.Object) (class *sobek.Object, static bool) {
	if home == nil {
		return nil, false
	}
	if engine.KindOf(home) == engine.Class {
		return home, true
	}
	if constructor := constructorOf(home); constructor != nil && engine.KindOf(constructor) == engine.Class {
		return constructor, false
	}
	return nil, false
}

// locateClass works out the line that a class begins on from that of a member, since the engine does not keep it.
func locateClass(class *sobek.Object, d *engine.Definition) {
	source, anchor := engine.Source(class), "constructor"
	for member := range members(class) {
		if strings.Contains(source, engine.Source(member)) {
			anchor, d.Position = engine.Source(member), engine.DefinitionOf(member).Position
			break
		}
	}
	before, _, _ := strings.Cut(source, anchor)
	d.Position.Line, d.Position.Column = d.Position.Line-strings.Count(before, "\n"), 1
}

// members yields the methods, getters and setters of a class, and whether each is static.
func members(class *sobek.Object) func(yield func(member *sobek.Object, static bool) bool) {
	return func(yield func(*sobek.Object, bool) bool) {
		prototype, _ := engine.Own(class, "prototype")
		for _, home := range []*sobek.Object{prototype.Value.(*sobek.Object), class} {
			for p := range engine.Properties(home) {
				method, _ := p.Value.(*sobek.Object)
				for _, member := range []*sobek.Object{method, p.Getter, p.Setter} {
					if member != nil && engine.KindOf(member) == engine.Function && !yield(member, home == class) {
						return
					}
				}
			}
		}
	}
}

func (e *encoder) body(b body) {
	o, kind := b.object, engine.KindOf(b.object)
	prototype, private := o.Prototype(), engine.PrivateFields(o)
	flags := flag(b.prototype == nil || prototype != b.prototype, hasOtherPrototype) |
		flag(private != nil, hasPrivateFields) | flag(!engine.Extensible(o), isNotExtensible)
	if kind == engine.Array {
		length, _ := engine.Own(o, "length")
		flags |= flag(engine.IsDense(o), isDense) | flag(!length.Writable, hasFixedLength)
	}
	if e.byte(flags); flags&hasOtherPrototype != 0 {
		e.optional(prototype)
	}
	switch kind {
	case engine.Array:
		e.elements(o, flags&isDense != 0)
	case engine.Map, engine.Set:
		e.int(engine.Length(o))
		for key, value := range engine.Entries(o) {
			if e.value(key); kind == engine.Map {
				e.value(value)
			}
		}
	case engine.Error:
		if _, touched := engine.Own(o, "stack"); !touched {
			e.property(engine.Property{Name: "stack", Value: e.realm.ToValue(engine.StackText(o)), Writable: true, Configurable: true})
		}
	}
	for p := range engine.Properties(o) {
		e.property(p)
	}
	if e.byte(0); private != nil {
		e.privateFields(o, private)
	}
}

func (e *encoder) elements(array *sobek.Object, dense bool) {
	e.int(engine.Length(array))
	for i, element := range engine.Elements(array) {
		if dense {
			e.value(element.Value)
			continue
		}
		e.byte(attributes(element))
		e.int(i)
		e.slot(element)
	}
	if !dense {
		e.byte(0)
	}
}

func attributes(p engine.Property) byte {
	return isPresent | flag(p.Enumerable, isEnumerable) | flag(p.Writable, isWritable) |
		flag(p.Configurable, isConfigurable) | flag(p.Value == nil, isAccessor) | flag(p.Symbol != nil, hasSymbolKey)
}

func (e *encoder) property(p engine.Property) {
	if e.byte(attributes(p)); p.Symbol != nil {
		e.value(p.Symbol)
	} else {
		e.name(p.Name)
	}
	e.slot(p)
}

func (e *encoder) slot(p engine.Property) {
	if p.Value != nil {
		e.value(p.Value)
		return
	}
	e.optional(p.Getter)
	e.optional(p.Setter)
}

// privateFields writes each set of fields after its class, which is null for a class's own static ones.
func (e *encoder) privateFields(o *sobek.Object, private map[engine.Brand][]sobek.Value) {
	classes := map[engine.Brand]*sobek.Object{}
	for prototype := engine.Prototype(o); prototype != nil; prototype = engine.Prototype(prototype) {
		if class, static := classOf(prototype); class != nil && !static {
			classes[engine.BrandOf(class)] = class
		}
	}
	e.int(len(private))
	for brand, fields := range private {
		if classes[brand] == nil && (engine.KindOf(o) != engine.Class || len(private) > 1) {
			e.refuse(o, "an object with the private fields of a class that it does not inherit from")
		}
		e.optional(classes[brand])
		e.int(len(fields))
		for _, field := range fields {
			if field == nil {
				e.byte(tagUninitialized)
			} else {
				e.value(field)
			}
		}
	}
}
