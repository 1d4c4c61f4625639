package checkpoint

import (
	"math"
	"unsafe"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

const (
	// stepsPerPause is how many values are written between two chances to give way.
	stepsPerPause = 256
	// longString is the length from which a string is written once, however often it is held.
	longString = 128
	// pieceLength is how much of a string or buffer is written in one step.
	pieceLength = 64 << 10
	// sharedOverhead is about the memory that it takes to remember one object.
	sharedOverhead = 100
	// maxNames bounds the table of property names: the keys of a dictionary never repeat.
	maxNames = 1 << 14
)

type encoder struct {
	*Codec
	writer
	room    int
	giveWay func() bool
	steps   int

	numbers map[unsafe.Pointer]int
	shared  []unsafe.Pointer // by number
	// Of the section being written:
	root   sobek.Value
	bodies []body
	names  map[string]int
}

// A body is an object that has its shell, and the prototype that came with that.
type body struct {
	object, prototype *sobek.Object
}

type gaveWay struct{}

// Save writes the bindings, but for those that would take it more than room bytes of memory.
// It asks giveWay every so often, and returns nil as soon as that says yes.
func (c *Codec) Save(bindings []Binding, room int, giveWay func() bool) (snapshot *Snapshot) {
	defer func() {
		if x := recover(); x != nil && x != (gaveWay{}) {
			panic(x)
		}
	}()
	e := encoder{Codec: c, room: room, giveWay: giveWay, numbers: map[unsafe.Pointer]int{}}
	e.byte(version)
	sections := make([]section, len(bindings))
	for i, binding := range bindings {
		size, shared := e.size(), len(e.shared)
		lost := c.attempt(func() { e.binding(binding) })
		if lost != "" {
			e.truncate(size)
			for _, identity := range e.shared[shared:] {
				delete(e.numbers, identity)
			}
			e.shared = e.shared[:shared]
		}
		sections[i] = section{Name: binding.Name, Kind: binding.Kind, Size: e.size() - size, Shared: len(e.shared) - shared, Lost: lost}
	}
	return &Snapshot{out: e.writer, sections: sections}
}

func (e *encoder) binding(binding Binding) {
	if binding.Lost != "" {
		lose("%s", binding.Lost)
	}
	if binding.Value == nil {
		lose("it is a getter")
	}
	e.root, e.bodies, e.names = binding.Value, e.bodies[:0], map[string]int{}
	e.value(binding.Value)
	for i := 0; i < len(e.bodies); i++ {
		e.body(e.bodies[i])
	}
}

// refuse loses the binding because of o.
func (e *encoder) refuse(o *sobek.Object, what string) {
	if e.root == sobek.Value(o) {
		lose("it is %s", what)
	}
	lose("it holds %s", what)
}

func (e *encoder) pause() {
	if e.size() > maxSize {
		lose("it takes the bindings past %d MiB", maxSize>>20)
	}
	if e.size()+len(e.shared)*sharedOverhead > e.room {
		lose("saving it would have passed --max-memory")
	}
	if e.rotate(); e.giveWay() {
		panic(gaveWay{})
	}
}

func (e *encoder) value(v sobek.Value) {
	if e.steps++; e.steps%stepsPerPause == 0 {
		e.pause()
	}
	switch kind := engine.KindOf(v); kind {
	case engine.Undefined:
		e.byte(tagUndefined)
	case engine.Null:
		e.byte(tagNull)
	case engine.Boolean:
		e.byte(tagFalse + flag(v.ToBoolean(), 1))
	case engine.Number:
		e.number(v.ToFloat())
	case engine.BigInt:
		e.byte(tagBigInt)
		e.text(v.String())
	case engine.String:
		if s := v.(sobek.String); s.Length() < longString {
			e.byte(tagString)
			e.text(engine.Text(s))
		} else if !e.refer(v) {
			e.longString(s)
		}
	case engine.Symbol:
		if !e.refer(v) {
			e.symbol(v.(*sobek.Symbol))
		}
	default:
		if !e.refer(v) {
			e.shell(v.(*sobek.Object), kind)
		}
	}
}

func (e *encoder) optional(o *sobek.Object) {
	if o == nil {
		e.byte(tagNull)
	} else {
		e.value(o)
	}
}

func (e *encoder) number(f float64) {
	if n := int32(f); float64(n) == f && (n != 0 || !math.Signbit(f)) {
		e.byte(tagInteger)
		e.int(int(n))
		return
	}
	e.byte(tagFloat)
	e.float(f)
}

// refer writes the number of v, if it has one.
func (e *encoder) refer(v sobek.Value) bool {
	number, ok := e.numbers[engine.Identity(v)]
	if ok {
		e.byte(tagShared)
		e.int(number)
	}
	return ok
}

func (e *encoder) share(v sobek.Value) {
	e.numbers[engine.Identity(v)] = len(e.shared)
	e.shared = append(e.shared, engine.Identity(v))
}

func (e *encoder) longString(s sobek.String) {
	e.byte(tagLongString)
	for start, length := 0, s.Length(); start < length; {
		end := min(start+pieceLength, length)
		if isLeadSurrogate := s.CharAt(end-1)&0xFC00 == 0xD800; isLeadSurrogate && end < length {
			end--
		}
		piece := s
		if length > pieceLength {
			piece = s.Substring(start, end)
		}
		e.text(engine.Text(piece))
		if start = end; length > pieceLength || len(e.part) >= partSize {
			e.pause()
		}
	}
	e.text("")
	e.share(s)
}

func (e *encoder) bytes(data []byte) {
	e.int(len(data))
	for len(data) > pieceLength {
		e.part, data = append(e.part, data[:pieceLength]...), data[pieceLength:]
		e.pause()
	}
	e.part = append(e.part, data...)
}

func (e *encoder) symbol(symbol *sobek.Symbol) {
	defer e.share(symbol)
	if key := engine.Call(e.builtins.named("Symbol.keyFor"), nil, symbol); sobek.IsString(key) {
		e.byte(tagRegisteredSymbol)
		e.text(engine.Text(key))
		return
	}
	for p := range engine.Properties(e.realm.Builtin("Symbol")) {
		if p.Value == sobek.Value(symbol) && !p.Configurable {
			e.byte(tagWellKnownSymbol)
			e.text(p.Name)
			return
		}
	}
	e.byte(tagSymbol)
	description, described := engine.Description(symbol)
	e.byte(flag(described, 1))
	e.text(description)
}

// name writes a property's name in full the first time, and then as its number.
func (e *encoder) name(name string) {
	number, ok := e.names[name]
	if e.int(number); !ok {
		e.text(name)
		if len(e.names) < maxNames {
			e.names[name] = len(e.names) + 1
		}
	}
}
