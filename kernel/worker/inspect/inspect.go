// Package inspect prints values the way Node's util.inspect and util.format do.
//
// Looking changes nothing: no getter and no proxy trap runs. The only user code that does is a method
// that asks for it, under Symbol.for('nodejs.util.inspect.custom').
package inspect

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// Options are those of util.inspect.
type Options struct {
	Depth           int
	MaxArrayLength  int
	MaxStringLength int
	BreakLength     int
	// Compact is how many inner levels may share a line. 0 puts each entry on its own.
	Compact                                   int
	Colors, ShowHidden, Sorted, CustomInspect bool
}

// Defaults returns Node's default options.
func Defaults() Options {
	return Options{Depth: 2, MaxArrayLength: 100, MaxStringLength: 10_000, BreakLength: 80, Compact: 3, CustomInspect: true}
}

const (
	// Unlimited is the value of a limit that was given as null or Infinity.
	Unlimited = math.MaxInt32
	maxDepth  = 1000
	// budget bounds the text of one value, which shared references can make exponentially long.
	budget = 64 << 20
)

// An Inspector prints the values of one VM.
type Inspector struct {
	realm  *engine.Realm
	custom *sobek.Symbol
	poll   func()
	text   func(*sobek.Object) (string, bool)
}

// New makes an Inspector. It calls poll now and then, and prints an object as text, if text gives one.
func New(realm *engine.Realm, poll func(), text func(*sobek.Object) (string, bool)) *Inspector {
	return &Inspector{realm: realm, custom: realm.SymbolFor("nodejs.util.inspect.custom"), poll: poll, text: text}
}

// Inspect prints v.
func (in *Inspector) Inspect(v sobek.Value, options Options) string {
	options.Depth = min(options.Depth, maxDepth)
	p := printer{Inspector: in, Options: options}
	return p.value(v, 0)
}

// Override returns options as changed by a JavaScript options object. Any other value changes nothing.
func Override(options Options, changes sobek.Value) Options {
	object, ok := changes.(*sobek.Object)
	if !ok {
		return options
	}
	for name, limit := range map[string]*int{
		"depth": &options.Depth, "maxArrayLength": &options.MaxArrayLength,
		"maxStringLength": &options.MaxStringLength, "breakLength": &options.BreakLength, "compact": &options.Compact,
	} {
		switch v := object.Get(name); engine.KindOf(v) {
		case engine.Null:
			*limit = Unlimited
		case engine.Number:
			*limit = int(max(min(v.ToInteger(), Unlimited), -1))
		case engine.Boolean:
			*limit = int(v.ToInteger()) * Unlimited
		}
	}
	for name, flag := range map[string]*bool{
		"colors": &options.Colors, "showHidden": &options.ShowHidden, "sorted": &options.Sorted, "customInspect": &options.CustomInspect,
	} {
		if v := object.Get(name); engine.KindOf(v) != engine.Undefined {
			*flag = v.ToBoolean()
		}
	}
	return options
}

// A printer is the state of one Inspect.
type printer struct {
	*Inspector
	Options
	path     []*sobek.Object
	circular []*sobek.Object // those that something inside refers to
	indent   int
	deepest  int // the level of the object that was opened last
	spent    int
}

func (p *printer) value(v sobek.Value, level int) string {
	o, ok := v.(*sobek.Object)
	if !ok {
		text := p.primitive(v)
		p.spent += len(text)
		return text
	}
	p.poll()
	for engine.KindOf(o) == engine.Proxy {
		if o = engine.ProxyTarget(o); o == nil {
			return p.paint(special, "<Revoked Proxy>")
		}
	}
	if text, ok := p.ownWords(o, level); ok {
		return p.indented(text)
	}
	if slices.Contains(p.path, o) {
		if !slices.Contains(p.circular, o) {
			p.circular = append(p.circular, o)
		}
		return p.paint(special, "[Circular *"+strconv.Itoa(slices.Index(p.circular, o)+1)+"]")
	}
	return p.object(o, level)
}

func (p *printer) indented(text string) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", p.indent))
}

// ownWords returns the text of an object that has a say in how it prints.
func (p *printer) ownWords(o *sobek.Object, level int) (text string, ok bool) {
	if text, ok = p.text(o); ok || !p.CustomInspect {
		return text, ok
	}
	method := engine.LookupSymbol(o, p.custom)
	if _, isPrototype := engine.Own(o, "constructor"); !engine.KindOf(method).IsFunction() || isPrototype {
		return "", false
	}
	var result sobek.Value
	depth := p.realm.ToValue(p.Depth - level)
	if thrown := p.realm.Try(func() { result = engine.Call(method, o, depth, p.optionsObject(depth), p.Function()) }); thrown != nil {
		return "", false // the object is still worth seeing
	}
	switch {
	case result == o || level > maxDepth:
		return "", false
	case sobek.IsString(result):
		return result.String(), true
	}
	inner := *p
	inner.indent, inner.Depth = 0, p.Depth+1 // counted as a level, so that a chain of these ends
	return inner.value(result, level+1), true
}

func (p *printer) optionsObject(depth sobek.Value) sobek.Value {
	options := p.realm.NewObject()
	engine.Put(options, "depth", depth)
	for name, value := range map[string]any{
		"colors": p.Colors, "showHidden": p.ShowHidden, "sorted": p.Sorted, "compact": p.Compact, "breakLength": p.BreakLength,
		"maxArrayLength": p.MaxArrayLength, "maxStringLength": p.MaxStringLength,
		"stylize": func(text, kind string) string { return p.paint(styleNamed(kind), text) },
	} {
		engine.Put(options, name, p.realm.ToValue(value))
	}
	return options
}

// Function returns util.inspect.
func (in *Inspector) Function() *sobek.Object {
	return engine.NewFunction(in.realm.Runtime, "inspect", func(call sobek.FunctionCall) sobek.Value {
		return in.realm.ToValue(in.Inspect(call.Argument(0), Override(Defaults(), call.Argument(1))))
	})
}
